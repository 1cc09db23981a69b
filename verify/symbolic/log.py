"""What happened on the way through a run: errors, gaps in the encoding, assumptions and choices.

Order matters. An entry counts only if the run got past all those before it, so an assumption
can never hide an earlier error. Each condition is relative to the start of its own log.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field

from verify.core.nodes import ErrorKind
from verify.core.shapes import Shape
from verify.smt.logic import all_of, and_, implies, not_, or_
from verify.smt.model import Model
from verify.smt.terms import FALSE, TRUE, Term
from verify.source import Span
from verify.symbolic.values import Sym


@dataclass(slots=True, eq=False)
class Failure:
    condition: Term
    kind: ErrorKind
    span: Span


@dataclass(slots=True, eq=False)
class Gap:
    """Past this point the encoding says nothing, so a proof must show that it is not reached."""

    condition: Term
    reason: str
    span: Span
    hint: str | None = None


@dataclass(slots=True, eq=False)
class Assumption:
    condition: Term


@dataclass(slots=True, eq=False)
class Choice:
    """Values that replay must pin: `site` is an ARBITRARY node or a summarised function's key."""

    condition: Term
    site: Hashable
    values: tuple[tuple[Sym, Shape[Term]], ...]


@dataclass(slots=True, eq=False)
class Nested:
    """A callee's log. One that is `aside` can stop a run, but the run does not go on from it."""

    condition: Term
    log: Log
    span: Span | None = None
    aside: bool = False


Stop = Failure | Gap
Entry = Failure | Gap | Assumption | Choice | Nested
Selector = Callable[[Stop], bool]


def is_gap(stop: Stop) -> bool:
    return isinstance(stop, Gap)


def is_failure(stop: Stop) -> bool:
    return isinstance(stop, Failure)


def is_stop(stop: Stop) -> bool:
    return True


@dataclass(eq=False)
class Log:
    entries: tuple[Entry, ...] = ()
    _passes: Term | None = None
    _stops: dict[Selector, Term] = field(default_factory=dict)

    @staticmethod
    def of(*parts: Log | Term) -> Log:
        """Logs and assumptions, one after another."""
        return Log(tuple(Nested(TRUE, p) if isinstance(p, Log) else Assumption(p) for p in parts))

    def passes(self) -> Term:
        """The run gets to the end."""
        if self._passes is None:
            self._passes = all_of(map(gets_past, self.entries))
        return self._passes

    def stops(self, wanted: Selector) -> Term:
        """The run stops at a wanted entry."""
        if wanted not in self._stops:
            self._stops[wanted] = self.reaches(wanted, FALSE)
        return self._stops[wanted]

    def reaches(self, wanted: Selector, finally_: Term) -> Term:
        """The run stops at a wanted entry, or gets to the end where `finally_` holds."""
        later = finally_
        for entry in reversed(self.entries):
            if isinstance(entry, Failure | Gap) and wanted(entry):
                later = or_(entry.condition, later)
                continue
            if later is not FALSE:
                later = and_(gets_past(entry), later)
            if isinstance(entry, Nested):
                later = or_(and_(entry.condition, entry.log.stops(wanted)), later)
        return later

    def taken(self, model: Model, wanted: Selector = is_stop) -> Iterator[Stop | Choice]:
        """The choices made under the model, in order, and the entries that would stop it."""
        for entry in self.entries:
            if isinstance(entry, Assumption) or not model.value(entry.condition):
                continue
            if not isinstance(entry, Nested):
                yield entry
            elif not entry.aside or model.value(entry.log.stops(wanted)):
                yield from entry.log.taken(model, wanted)


def gets_past(entry: Entry) -> Term:
    if isinstance(entry, Failure | Gap):
        return not_(entry.condition)
    if isinstance(entry, Nested) and not entry.aside:
        return implies(entry.condition, entry.log.passes())
    return entry.condition if isinstance(entry, Assumption) else TRUE
