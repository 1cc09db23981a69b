"""Equality of values of any type, and the terms that stand for a value as an argument."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from verify import tuning
from verify.smt import integers
from verify.smt.integers import integer
from verify.smt.logic import all_of, and_, eq, implies, ite, or_
from verify.smt.terms import INT, TRUE, Op, Term, bits_sort
from verify.symbolic.keys import Key, Role
from verify.symbolic.unknowns import Unknown, leaf
from verify.symbolic.values import (
    Array,
    Packed,
    Ragged,
    Row,
    Store,
    Sym,
    Table,
    Uniform,
    as_array,
    as_ragged,
    differences,
    padded_alike,
)

_TOKEN = bits_sort(32)


class _Sampled(NamedTuple):
    """Two arrays, compared at one index that the solver picks."""

    a: Array
    b: Array
    at: Term
    agree: Term


class Equality:
    """Long arrays are compared at a free index.

    The solver can put it where they differ, so no real behaviour is lost. It can also put it
    elsewhere, which `instances` rules out for the indices that a query looks at.
    """

    def __init__(self, fresh: Callable[[str], Key]) -> None:
        self._fresh = fresh
        self._results: dict[tuple[Array, Array], Term] = {}
        self._tokens: dict[Array, Term] = {}
        self.sampled: list[_Sampled] = []

    def equal(self, a: Sym, b: Sym) -> Term:
        if a is b:
            return TRUE
        if isinstance(a, Term) and isinstance(b, Term) and a.sort is b.sort:
            return self._equal_terms(a, b)
        if isinstance(a, dict):
            assert isinstance(b, dict)
            return all_of(self.equal(part, b[key]) for key, part in a.items())
        if isinstance(a, Array) or isinstance(b, Array):
            pair = as_array(a), as_array(b)
            if pair not in self._results:
                self._results[pair] = self._equal_arrays(*pair)
            return self._results[pair]
        left, right = as_ragged(a), as_ragged(b)
        return and_(eq(left.width, right.width), eq(*padded_alike(left, right)))

    def _equal_terms(self, a: Term, b: Term) -> Term:
        """Two writes to a register file then come down to one comparison of their values."""
        if a.op is Op.ITE and b.op is Op.ITE and a.args[0] is b.args[0]:
            if a.args[2] is b.args[2]:
                return implies(a.args[0], self._equal_terms(a.args[1], b.args[1]))
            if a.args[1] is b.args[1]:
                return or_(a.args[0], self._equal_terms(a.args[2], b.args[2]))
        return eq(a, b)

    def _equal_arrays(self, a: Array, b: Array) -> Term:
        indices = list(map(integer, range(a.length))) if isinstance(a, Row) else differences(a, b)
        if indices is not None and (
            isinstance(a, Row) or len(indices) <= tuning.MAX_COMPARED_INDICES
        ):
            return all_of(self.equal(a.get(index), b.get(index)) for index in indices)
        index = leaf(self._fresh("at"), INT, (), 0, a.length - 1)
        agree = self.equal(a.get(index), b.get(index))
        if not agree.is_const:
            self.sampled.append(_Sampled(a, b, index, agree))
        return agree

    def instances(self, present: set[Term], indices: Iterable[Term]) -> Term:
        """That arrays which were found equal agree at each of `indices` too."""
        sampled = [pair for pair in self.sampled if pair.at in present]
        points = list(dict.fromkeys((*(pair.at for pair in sampled), *indices)))
        facts: list[Term] = []
        known = len(self.sampled)
        # Comparing elements can sample the arrays inside them, which then join the list.
        for a, b, _, agree in sampled:
            for point in points:
                if (
                    len(facts) < tuning.MAX_EQUALITY_INSTANCES
                    and point.low < a.length
                    and point.high >= 0
                ):
                    at = integers.narrow(point, 0, a.length - 1)
                    facts.append(implies(agree, self.equal(a.get(at), b.get(at))))
            sampled += self.sampled[known:]
            known = len(self.sampled)
        return all_of(facts)

    def arguments(self, values: Iterable[Sym]) -> tuple[Term, ...]:
        """Terms that can be all equal only for equal values, to pass to an unknown function."""
        terms: list[Term] = []
        for value in values:
            if isinstance(value, Term):
                terms += [value] if value.sort is not bits_sort(0) else []
            elif isinstance(value, Ragged):
                terms += self.arguments((value.padded, value.width))
            elif isinstance(value, dict):
                terms += self.arguments(value[key] for key in sorted(value))
            elif isinstance(value, Row):
                terms += self.arguments(value.items)
            else:
                terms.append(self._token(value))
        return tuple(terms)

    def _token(self, array: Array) -> Term:
        """Names the way in which a long array was built."""
        if array not in self._tokens:
            self._tokens[array] = self._new_token(array)
        return self._tokens[array]

    def _new_token(self, array: Array) -> Term:
        if array.merged_from is not None:
            condition, a, b = array.merged_from
            return ite(condition, self._token(a), self._token(b))
        parts: list[Sym]
        match array:
            case Unknown():
                return leaf(array.name / Role.TOKEN, _TOKEN, array.args)
            case Uniform():
                parts = [array.element]
            case Packed():
                parts = [array.term]
            case Store():
                parts = [array.base, array.index, array.value]
            case Table():
                entries = sorted(array.entries.items())
                parts = [array.base, *(x for at, value in entries for x in (integer(at), value))]
            case _:
                return leaf(self._fresh("array"), _TOKEN)
        return leaf(Key.of(Role.TOKEN, type(array).__name__), _TOKEN, self.arguments(parts))
