"""One call in progress: where it is, what it holds, and how its paths part and meet again."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, NoReturn

from verify.core.nodes import ErrorKind, Function, Local
from verify.smt import integers
from verify.smt.logic import and_, any_of, implies, not_
from verify.smt.terms import FALSE, TRUE, Term
from verify.source import Span
from verify.symbolic.execution import Execution, Reader
from verify.symbolic.log import Assumption, Entry, Failure, Gap, Log, Nested
from verify.symbolic.values import Sym, Unsupported, merge

NOTHING: Sym = {}


class Halt(Exception):
    """The current path goes no further: it has returned, thrown or certainly failed."""


class Point(NamedTuple):
    """Where one path has got to."""

    path: Term
    locals: dict[Local, Sym]
    writes: Mapping[str, Sym]
    value: Sym = NOTHING


class Thrown(NamedTuple):
    exception: str | None  # the name of its type
    point: Point
    span: Span


class Mark(NamedTuple):
    entries: int
    returns: int
    throws: int


class Caller(Execution, ABC):
    is_aside = False

    @abstractmethod
    def call_from(self, caller: Frame, key: str, arguments: Sequence[Sym], span: Span) -> Sym:
        """The callee's result. Its log, its writes and its exceptions go into the caller."""

    @abstractmethod
    def aside(self) -> AbstractContextManager[None]:
        """For evaluating something that is no part of the run."""


class Frame:
    """Failures go in the log and leave `path` alone, which keeps merged values small."""

    def __init__(self, executor: Caller, outer: Reader, span: Span) -> None:
        self.executor = executor
        self.function: Function | None = None  # that is being run
        self.span = span  # of the statement being run
        self.path = TRUE  # relative to the start of this call
        self.locals: dict[Local, Sym] = {}
        self.writes: Mapping[str, Sym] = {}  # to globals; replaced, never changed
        self.history: Mapping[str, Sym] = {}  # in a contract, the writes made before it began
        self.reads: dict[str, Sym] = {}  # of globals as they were when the call began
        self.entries: list[Entry] = []
        self.returns: list[Point] = []
        self.throws: list[Thrown] = []
        self._outer = outer

    def read_at_entry(self, name: str) -> Sym:
        value = self.reads.get(name)
        if value is None:
            value = self.reads[name] = self._outer(name)
        return value

    def read(self, name: str) -> Sym:
        value = self.writes.get(name)
        return self.read_at_entry(name) if value is None else value

    def read_history(self, name: str) -> Sym:
        """For counting calls, since those that a contract makes itself do not count."""
        return self.history[name] if name in self.history else self.read_at_entry(name)

    def write(self, name: str, value: Sym) -> None:
        self.writes = {**self.writes, name: value}

    def point(self, value: Sym = NOTHING) -> Point:
        return Point(self.path, dict(self.locals), self.writes, value)

    def global_at(self, point: Point, name: str) -> Sym:
        return point.writes[name] if name in point.writes else self.read_at_entry(name)

    def resume(self, point: Point) -> None:
        self.path, self.locals, self.writes = point.path, dict(point.locals), point.writes

    def mark(self) -> Mark:
        return Mark(len(self.entries), len(self.returns), len(self.throws))

    def rewind(self, point: Point, mark: Mark) -> None:
        self.resume(point)
        del self.entries[mark.entries :], self.returns[mark.returns :], self.throws[mark.throws :]

    def subframe(self, span: Span) -> Frame:
        """For evaluating something here with a log of its own."""
        inner = Frame(self.executor, self.read_at_entry, span)
        inner.locals, inner.writes, inner.history = dict(self.locals), self.writes, self.writes
        return inner

    def finished_log(self) -> Log:
        """The log of a run that nothing encloses, so that an exception is an error."""
        uncaught = [Failure(t.point.path, ErrorKind.UNCAUGHT, t.span) for t in self.throws]
        return Log((*self.entries, *uncaught))

    def require(self, condition: Term, kind: ErrorKind, span: Span) -> None:
        if condition is not TRUE and (failing := and_(self.path, not_(condition))) is not FALSE:
            self.entries.append(Failure(failing, kind, span))
        if condition is FALSE:
            raise Halt

    def fail(self, kind: ErrorKind, span: Span) -> NoReturn:
        self.entries.append(Failure(self.path, kind, span))
        raise Halt

    def leave(self, result: Sym) -> NoReturn:
        self.returns.append(Point(self.path, {}, self.writes, result))
        raise Halt

    def rely_on(self, condition: Term, reason: str, span: Span, hint: str | None = None) -> None:
        """The encoding is faithful only where the condition holds."""
        if (missed := and_(self.path, not_(condition))) is not FALSE:
            self.entries.append(Gap(missed, reason, span, hint))
        if condition is FALSE:
            raise Halt

    def at_most(self, value: Term, limit: int, what: str, span: Span) -> Term:
        """`value`, with a bound that a proof then has to establish."""
        within = integers.le(value, integers.integer(limit))
        self.rely_on(within, f"unsupported: {what} that can exceed {limit}", span)
        return integers.narrow(value, value.low, limit)

    def assume(self, condition: Term) -> None:
        if (fact := implies(self.path, condition)) is not TRUE:
            self.entries.append(Assumption(fact))

    def include(self, log: Log, span: Span | None = None) -> None:
        if log.entries:
            self.entries.append(Nested(self.path, log, span))

    def attempt(self, run: Callable[[], Sym | None]) -> Point | None:
        """Where `run` gets to from here, or None if no path comes out of it."""
        if self.path is FALSE:
            return None
        path, returns, throws = self.path, len(self.returns), len(self.throws)
        try:
            value = run()
        except Halt:
            return None
        except Unsupported as construct:
            # Every path that is still inside `run` is given up, and not just the current one.
            left = [*self.returns[returns:], *(thrown.point for thrown in self.throws[throws:])]
            lost = and_(path, not_(any_of(point.path for point in left)))
            self.entries.append(Gap(lost, f"unsupported: {construct}", self.span))
            return None
        return Point(self.path, self.locals, self.writes, NOTHING if value is None else value)

    def fork(
        self,
        condition: Term,
        then: Callable[[], Sym | None],
        otherwise: Callable[[], Sym | None],
        *,
        assigns_locals: bool = True,
    ) -> Sym:
        """Run both arms and merge what they leave."""
        condition = self.executor.known.get(condition, condition)
        if condition.is_const:
            value = then() if condition.data else otherwise()
            return NOTHING if value is None else value
        self.executor.count_step()
        path, locals_, writes = self.path, self.locals, self.writes
        departures = len(self.returns) + len(self.throws)
        ends: list[Point] = []
        for guard, arm in ((condition, then), (not_(condition), otherwise)):
            self.path, self.writes = and_(path, guard), writes
            self.locals = dict(locals_) if assigns_locals else locals_
            if (end := self.attempt(arm)) is not None:
                ends.append(end)
        if not ends:
            raise Halt
        some_left = departures != len(self.returns) + len(self.throws)
        self.path = any_of(end.path for end in ends) if some_left else path
        joined = ends[0] if len(ends) == 1 else self._merge(condition, *ends)
        self.locals, self.writes = joined.locals, joined.writes
        return joined.value

    def join(self, points: Sequence[Point]) -> Sym:
        """Go on from paths that exclude one another."""
        if not points:
            raise Halt
        self.path = any_of(point.path for point in points)
        joined = points[-1]
        for point in reversed(points[:-1]):
            joined = self._merge(point.path, point, joined)
        self.locals, self.writes = dict(joined.locals), joined.writes
        return joined.value

    def _merge(self, condition: Term, a: Point, b: Point) -> Point:
        locals_, writes = a.locals, a.writes
        if locals_ is not b.locals:
            others = b.locals
            locals_ = {
                local: value if value is others[local] else merge(condition, value, others[local])
                for local, value in locals_.items()
                if local in others
            }
        if writes is not b.writes:
            writes = {
                name: merge(condition, self.global_at(a, name), self.global_at(b, name))
                for name in {**a.writes, **b.writes}
            }
        return Point(FALSE, locals_, writes, merge(condition, a.value, b.value))
