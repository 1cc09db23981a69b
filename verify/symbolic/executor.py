"""The symbolic engine's entry points, and how one function calls another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from operator import is_
from typing import NamedTuple

from verify import tuning
from verify.core.annotations import Summary
from verify.core.effects import EffectAnalysis
from verify.core.nodes import ErrorKind, Expr, Function, Local
from verify.core.program import Program
from verify.core.shapes import Shape
from verify.core.types import Type
from verify.smt import integers
from verify.smt.integers import integer
from verify.smt.logic import and_, any_of, not_
from verify.smt.tactics import Tactic
from verify.smt.terms import FALSE, Term
from verify.source import Span
from verify.symbolic import expressions
from verify.symbolic.binary64 import binary64_native
from verify.symbolic.decoding import Decoded, Decoding
from verify.symbolic.execution import Reader, Settings, TooHeavy
from verify.symbolic.frame import NOTHING, Caller, Frame, Halt, Point, Thrown
from verify.symbolic.ghosts import APART, initial_ghost, is_ghost
from verify.symbolic.havoc import hide, meets, stand_in
from verify.symbolic.lockstep import CutLoop, Side
from verify.symbolic.log import Choice, Log, is_gap
from verify.symbolic.natives import Native, native_for
from verify.symbolic.statements import run_block
from verify.symbolic.values import Sym


class State:
    """The mutable globals. Each is worked out when it is first read."""

    def __init__(self, source: Reader, values: Mapping[str, Sym] | None = None) -> None:
        self._source = source
        self._values = dict(values or {})

    def read(self, name: str) -> Sym:
        if name not in self._values:
            self._values[name] = initial_ghost(name) if is_ghost(name) else self._source(name)
        return self._values[name]

    def after(self, writes: Mapping[str, Sym]) -> State:
        return State(self.read, {n: value for n, value in writes.items() if not is_ghost(n)})

    def apart(self) -> State:
        """For a run that is not one of those compared, and so shares no choice with any other."""
        return State(self.read, {APART: integer(1)})

    def seen(self) -> Mapping[str, Sym]:
        return {name: value for name, value in self._values.items() if not is_ghost(name)}


class Outcome(NamedTuple):
    """`value` and `writes` hold where the log passes. If it never does, `value` is None."""

    value: Sym | None
    writes: Mapping[str, Sym]
    log: Log


class _Call(NamedTuple):
    reads: Mapping[str, Sym]
    end: Point | None
    throws: list[Thrown]
    log: Log
    loops: frozenset[CutLoop]  # those in the log that another run's loops could be paired with


def _fingerprint(value: Sym) -> Hashable:
    return (
        tuple((k, _fingerprint(v)) for k, v in value.items()) if isinstance(value, dict) else value
    )


class Executor(Caller):
    def __init__(
        self,
        program: Program,
        constants: Reader,
        settings: Settings,
        check_time: Callable[[], object] = lambda: None,
        effects: EffectAnalysis | None = None,
    ) -> None:
        super().__init__(
            program, constants, settings, check_time, effects or EffectAnalysis(program)
        )
        self._decoding: Decoding | None = None
        self.found_cheap: set[str] = set()  # hidden callees that were encoded after all
        self._too_heavy: set[str] = set()
        self._calls: dict[Hashable, list[_Call]] = {}
        self._natives: dict[str, Native | None] = {}
        self._pending: Counter[str] = Counter()
        self._asked_for: set[str] = set()
        self._limited: tuple[str, ...] = ()  # the pending calls that have a recursion limit

    def call(
        self, key: str, arguments: Sequence[Sym], state: State, decoding: Decoding | None = None
    ) -> Outcome:
        self._asked_for.add(key)
        span = self.program.function(key).span
        frame, self._decoding = Frame(self, state.read, span), decoding
        try:
            return self._finish(frame, lambda: self.call_from(frame, key, arguments, span))
        finally:
            self._decoding = None

    def call_each(
        self,
        keys: Sequence[str],
        arguments: Sequence[Sym],
        state: State,
        decoding: Decoding | None = None,
    ) -> list[Outcome]:
        """One function, or two to compare, from the same state."""
        self.pairing.unpaired.clear()
        outcomes = []
        for side, key in zip(Side, keys, strict=False):
            self.pairing.is_second_run = side is Side.SECOND
            with self.pairing.on(side if self.settings.pairs_loops else None):
                outcomes.append(self.call(key, arguments, state, decoding))
        return outcomes

    @contextmanager
    def aside(self) -> Iterator[None]:
        outer, self._decoding, self.is_aside = (self._decoding, self.is_aside), None, True
        try:
            with self.pairing.suspended():
                yield
        finally:
            self._decoding, self.is_aside = outer

    def evaluate(
        self,
        expression: Expr,
        bindings: Mapping[Local, Sym],
        state: State,
        writes: Mapping[str, Sym] | None = None,
    ) -> Outcome:
        """The expression after `writes` to `state`, which `old` sees without them."""
        frame = Frame(self, state.read, expression.span)
        frame.locals, frame.writes = dict(bindings), writes or {}
        frame.history = frame.writes
        return self._finish(frame, lambda: expressions.evaluate(frame, expression))

    def shape(self, type_: Type, bindings: Mapping[Local, Sym], span: Span) -> Shape[Term]:
        frame = Frame(self, self._constants, span)
        frame.locals = dict(bindings)
        return expressions.loose_shape(frame, type_)

    def _finish(self, frame: Frame, run: Callable[[], Sym]) -> Outcome:
        self.calls_by_run.append(set())
        end = frame.attempt(run)
        if end is None:
            return Outcome(None, {}, Log.of(frame.finished_log(), FALSE))
        return Outcome(end.value, end.writes, frame.finished_log())

    def call_from(self, caller: Frame, key: str, arguments: Sequence[Sym], span: Span) -> Sym:
        function = self.program.function(key)
        if key not in self._natives:
            self._natives[key] = self._native(function)
            if self._natives[key] is not None:
                self.settings.footprint.bodies |= {key, *self.effects.of_function(key).calls}
        self.watch.note_call(caller, key)
        self.note_call(key)
        if (native := self._natives[key]) is not None and key not in self.settings.summaries:
            return native(caller, arguments[function.parameter_count :], span)
        try:
            call = self._remembered_call(caller, function, arguments, span)
        except Decoded as found:
            found.path = and_(caller.path, found.path)
            raise
        caller.include(call.log, span)
        for thrown in call.throws:
            point = thrown.point
            path, writes = and_(caller.path, point.path), {**caller.writes, **point.writes}
            caller.throws.append(
                thrown._replace(point=Point(path, dict(caller.locals), writes, point.value))
            )
        if call.end is None:
            raise Halt
        if call.throws:
            caller.path = and_(caller.path, not_(any_of(t.point.path for t in call.throws)))
        if call.end.writes:
            caller.writes = {**caller.writes, **call.end.writes}
        if self._decoding is None:
            return call.end.value
        return self._decoding.returned(caller, function, call.end.value)

    def _native(self, function: Function) -> Native | None:
        if (native := binary64_native(self.program, function)) is None:
            return native_for(function)
        hidden = self.effects.of_function(function.key).calls
        return None if hidden & self.watch.keys else native

    def _remembered_call(
        self, caller: Frame, function: Function, arguments: Sequence[Sym], span: Span
    ) -> _Call:
        # Whether a summary may stand in for a callee depends on what encloses the call.
        handlers = self.handlers if self.settings.summaries else ()
        may_pair = self.settings.pairs_loops and not self.pairing.is_suspended
        decoding = self._decoding if self._decoding and self._decodes(function.key) else None
        is_aside = self.is_aside and bool(self.settings.lemmas)
        context = self._limited, handlers, may_pair, decoding, is_aside
        signature = (function, context, *map(_fingerprint, arguments))
        earlier = self._calls.setdefault(signature, [])
        for call in earlier:
            reads_alike = all(map(is_, map(caller.read, call.reads), call.reads.values()))
            if reads_alike and self.pairing.share(call.loops):
                return call
        self._limit_depth(caller, function, arguments, span)
        choices = self._choices
        call = self._run(caller, function, arguments)
        if choices == self._choices and self.uses(Tactic.CALL_MEMOIZATION):
            earlier.insert(0, call)
            del earlier[tuning.REMEMBERED_CALLS :]
        return call

    def _decodes(self, key: str) -> bool:
        return not self.effects.of_function(key).calls.isdisjoint(self._decoding or ())

    def _limit_depth(
        self, caller: Frame, function: Function, arguments: Sequence[Sym], span: Span
    ) -> None:
        is_certain = all(isinstance(a, Term) and a.is_const for a in arguments)
        most = max(tuning.MAX_OPEN_RECURSION, self.settings.passes or 0)
        if is_certain or function.recursion_limit is not None:
            most = tuning.MAX_RECURSION
        if self._pending[function.key] > most:
            self.is_exact = False
            reason = f"{function.name} can recurse more than {most} times"
            caller.rely_on(FALSE, reason, span, "give it a `recurselimit`, or a summary")
            raise Halt

    def _run(self, caller: Frame, function: Function, arguments: Sequence[Sym]) -> _Call:
        self.check_time()
        frame = Frame(self, caller.read, function.span)
        frame.function = function
        frame.locals = dict(zip(function.arguments, arguments, strict=True))
        limited, loops_before = self._limited, len(self.pairing.met)
        self._pending[function.key] += 1
        if function.recursion_limit is not None:
            self._limited += (function.key,)
        try:
            fell_off = frame.attempt(lambda: self._run_body(frame, function, arguments))
        finally:
            self._pending[function.key] -= 1
            self._limited = limited
        if fell_off is not None:
            frame.returns.append(fell_off._replace(locals={}))
        frame.path = any_of(point.path for point in frame.returns)
        end = frame.attempt(lambda: frame.join(frame.returns))
        loops = frozenset(self.pairing.met[loops_before:])
        return _Call(frame.reads, end, frame.throws, Log(tuple(frame.entries)), loops)

    def _admits_every_run(self, summary: Summary) -> bool:
        """A summary is held against a call that nothing encloses, and this one may differ."""
        may_be_caught = any(
            handler.otherwise is not None or name in (c.exception.name for c in handler.catchers)
            for handler in self.handlers
            for name in summary.throws
        )
        return summary.calls.isdisjoint(self._limited) and not may_be_caught

    def _run_body(self, frame: Frame, function: Function, arguments: Sequence[Sym]) -> Sym:
        """Or its summary."""
        if function.key in self.settings.summaries or function.key in self.settings.hidden:
            self.settings.footprint.interfaces.add(function.key)
        if (summary := self.settings.summaries.get(function.key)) is None:
            return self._run_or_hide(frame, function, arguments)

        def summarised() -> None:
            if self._admits_every_run(summary):
                self.summaries_used.add(function.key)
                frame.leave(stand_in(frame, summary, arguments))
            # A choice with no values tells replay to run the body too.
            frame.entries.append(Choice(frame.path, function.key, ()))

        frame.fork(meets(frame, summary.requires), summarised, lambda: None)
        return self._run_or_hide(frame, function, arguments)

    def _run_or_hide(self, frame: Frame, function: Function, arguments: Sequence[Sym]) -> Sym:
        is_inner = self._pending[function.key] > 1 and function.key in self.settings.lemmas
        if function.key in self.settings.hidden and (
            is_inner or function.key not in self._asked_for
        ):
            # A try that is undone would leave its loops and its choices to the other run.
            patience = None if self.settings.shares_outcomes else self.settings.patience
            if patience is not None and function.key not in self._too_heavy:
                self._try_statements(frame, function, patience)
            if (result := hide(frame, function, arguments, self._limited)) is not None:
                self.hidden_used.add(function.key)
                return result
        return self._run_statements(frame, function)

    def _try_statements(self, frame: Frame, function: Function, steps: int) -> None:
        """Leaves the call, unless that takes more steps or is not exact. Then nothing is kept."""
        start, mark, was_exact = frame.point(), frame.mark(), self.is_exact
        outer, before = self._limit, self.steps
        self._limit, self.is_exact = before + steps, True
        try:
            with suppress(TooHeavy):
                frame.attempt(lambda: frame.leave(self._run_statements(frame, function)))
                self.count_step()
                log = Log(tuple(frame.entries[mark.entries :]))
                if self.is_exact and log.stops(is_gap) is FALSE:
                    self.found_cheap.add(function.key)
                    raise Halt
            # An enclosing try pays only a share, so it can succeed around a few heavy callees.
            self._steps -= self.steps - before - steps * tuning.HEAVY_CALLEE_SHARE
        finally:
            self._limit, self.is_exact = outer, was_exact
        self._too_heavy.add(function.key)
        frame.rewind(start, mark)
        self.count_step()

    def _run_statements(self, frame: Frame, function: Function) -> Sym:
        self.settings.footprint.bodies.add(function.key)
        if function.recursion_limit is not None:
            limit = expressions.scalar(frame, function.recursion_limit)
            within = integers.le(integer(self._pending[function.key]), limit)
            frame.require(within, ErrorKind.RECURSION_LIMIT, function.span)
        run_block(frame, function.body)
        if function.result is not None:
            # The checker has shown that no real path gets here, but a cut loop can seem to.
            frame.rely_on(FALSE, f"{function.name} is not shown to return", function.span)
            raise Halt
        return NOTHING
