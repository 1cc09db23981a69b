"""What is known of the decoders' results in the call that a claim is about."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from verify.core.forms import form_part
from verify.core.nodes import Function
from verify.smt import integers
from verify.smt.integers import integer, is_among
from verify.smt.logic import and_, boolean, ite, not_
from verify.smt.terms import BOOL, FALSE, INT, TRUE, Term, const
from verify.symbolic.frame import Frame, Halt
from verify.symbolic.ghosts import is_first_call
from verify.symbolic.values import Sym


@dataclass(eq=False)
class Decoded(Exception):
    """The decoder at which the executor was to stop has returned."""

    form: Term
    path: Term = TRUE  # on which it was called

    @staticmethod
    @contextmanager
    def under(path: Term) -> Iterator[None]:
        try:
            yield
        except Decoded as found:
            found.path = and_(path, found.path)
            raise


def _as_integer(term: Term) -> Term:
    if term.sort is BOOL:
        return ite(term, integer(1), integer(0))
    return term if term.sort is INT else integers.unsigned(term)


@dataclass(eq=False)
class Decoding:
    """Each mapping is by the decoder's key, and speaks of its first call."""

    expected: Mapping[str, int] = field(default_factory=dict)  # this is checked
    excepted: Mapping[str, frozenset[int]] = field(default_factory=dict)  # such a run is left out
    stops_at: str | None = None
    _first: dict[str, Term] = field(default_factory=dict)

    def __iter__(self) -> Iterator[str]:
        return iter([*self.expected, *self.excepted, *filter(None, [self.stops_at])])

    def returned(self, caller: Frame, function: Function, result: Sym) -> Sym:
        """With an expected form as a constant, so that all that depends on it folds."""
        key = function.key
        if not (key in self.expected or key in self.excepted or key == self.stops_at):
            return result
        field_, _ = form_part(function.result) or (None, None)
        form = result[field_] if isinstance(result, dict) and field_ is not None else result
        if not isinstance(form, Term):
            return result
        if key == self.stops_at:
            raise Decoded(_as_integer(form), caller.path)
        if key in self.expected and self._first.setdefault(key, form) is form:
            number = self.expected[key]
            reason = f"{function.name} is not shown to give the form of this case"
            caller.rely_on(is_among(_as_integer(form), [number]), reason, function.span)
            form = boolean(bool(number)) if form.sort is BOOL else const(form.sort, number)
        if key in self.excepted:
            is_listed = is_among(_as_integer(form), self.excepted[key])
            caller.assume(goes_on := not_(and_(is_first_call(caller, key), is_listed)))
            if goes_on is FALSE:
                raise Halt
        return {**result, field_: form} if isinstance(result, dict) else form
