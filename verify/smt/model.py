"""A solver's answer, as an assignment under which any term can be evaluated."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from verify.smt.rewrite import rebuild, transform
from verify.smt.terms import Constant, Op, Term, const


class Model:
    """Symbols that the solver was not asked about take their value nearest to zero."""

    def __init__(self, answers: Mapping[Term, Constant]) -> None:
        """`answers` lists each symbol after the symbols in its arguments."""
        self._tables: dict[Hashable, dict[tuple[Constant, ...], Constant]] = {}
        self._values: dict[Term, Term] = {}
        for term, answer in answers.items():
            key = tuple(self.value(arg) for arg in term.args)
            self._tables.setdefault(term.data, {}).setdefault(key, answer)

    def value(self, term: Term) -> Any:
        return transform(term, self._evaluate, self._values).data

    def _evaluate(self, term: Term, args: tuple[Term, ...]) -> Term:
        if term.op is not Op.SYMBOL:
            return rebuild(term, args)
        answer = self._tables.get(term.data, {}).get(tuple(arg.data for arg in args), 0)
        return const(term.sort, min(max(answer, term.low), term.high))

    def points(self) -> Iterator[tuple[Any, tuple[Constant, ...]]]:
        """Each symbol's name, with each row of arguments at which it has an answer."""
        return ((name, point) for name, table in self._tables.items() for point in table)
