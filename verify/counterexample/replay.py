"""Running a trace on the concrete engine. Nothing is refuted or reached in any other way."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial

from verify import tuning
from verify.concrete import DynamicError, Machine, Observer, OutOfFuel, Snapshot
from verify.core.nodes import Expr, Function, GlobalRef, Local, LocalRef
from verify.core.shapes import Shape, fits, loose_shape_of, type_expressions
from verify.core.types import Type
from verify.core.values import Value
from verify.core.walk import walk
from verify.counterexample.declaring import FailsForSomeChoices, choices_that_declare
from verify.counterexample.pinning import Diverged, Path, Pinning
from verify.counterexample.trace import Goal, Move, Pin, Trace
from verify.results import Kind
from verify.suite.system import Action, Claim, System
from verify.symbolic.ghosts import Watch

_Call = tuple[Function, tuple[Value, ...]]

NO_CLAIM = Claim(Kind.INVARIANT, from_any=False)  # for a trace of which only the steps matter


@dataclass
class Run:
    """One call that the trace makes."""

    function: Function
    arguments: tuple[Value, ...]
    before: Snapshot
    after: Snapshot
    path: Path
    result: Value | None = None
    error: DynamicError | None = None

    def is_excepted_by(self, claim: Claim) -> bool:
        first = dict(reversed(self.path.forms))
        return any(first.get(key) in forms for key, forms in claim.excepted.items())


@dataclass
class Replay:
    trace: Trace  # with only the pins that were used
    watched: frozenset[str]  # the functions whose calls the claim asks about
    met: Goal = field(default_factory=lambda: Goal(0))
    start: Snapshot | None = None
    runs: list[Run] = field(default_factory=list)
    bindings: dict[Local, Value] = field(default_factory=dict)
    error: DynamicError | None = None  # in the claim's own expressions
    pinned: tuple[Hashable, ...] = ()
    pin_shapes: Sequence[Shape[int]] = ()  # of all the values of the trace's pins
    obstacle: str | None = None  # why it stopped short
    is_too_long: bool = False  # for its fuel


class Replayer:
    """Raises DynamicError if a global's declared initial value fails, whatever is chosen."""

    def __init__(self, system: System, observer: Observer | None = None) -> None:
        self.system, self.declares_arbitrary = system, True
        self._plain_shapes: dict[Type, Shape[int]] = {}  # those that depend on nothing
        self._hooks = Pinning(self.shape)
        self._hooks.observer = observer
        self._watched = cache(lambda claim: frozenset(Watch(system.contracts_for(claim)).keys))
        self.machine = self._hooks.machine = self._new_machine()
        self.entered = self._hooks.entered  # the functions that have run; anyone may clear it
        self.declared = self.machine.snapshot()
        self.declares_arbitrary = bool(self._hooks.used)

    def _new_machine(self) -> Machine:
        program = self.system.program
        try:
            return Machine(program, hooks=self._hooks)
        except DynamicError:
            if not self._hooks.used or (pins := choices_that_declare(program)) is None:
                raise
        self._hooks.begin(pins, {})
        try:
            return Machine(program, hooks=self._hooks)
        except DynamicError as error:
            raise FailsForSomeChoices(error.kind, error.span, error.detail, error.stack) from None

    @cached_property
    def initial(self) -> Snapshot | None:
        """The state after `init`, or None if that depends on a choice. May raise DynamicError."""
        init = self.system.init
        if self.declares_arbitrary or init is None:
            return None if self.declares_arbitrary else self.declared
        self._hooks.begin((), self.system.summaries)
        self.machine.restore(self.declared)
        try:
            with suppress(Diverged):
                self.machine.call(init.key, (), tuning.INIT_FUEL)
        except DynamicError:
            if not self._hooks.used:
                raise
        return None if self._hooks.used else self.machine.snapshot()

    def read(self, snapshot: Snapshot, name: str) -> Value:
        now = self.machine.snapshot()
        self.machine.restore(snapshot)
        try:
            return self.machine.read(name)
        finally:
            self.machine.restore(now)

    def _integer(self, node: Expr, bindings: Mapping[Local, Value]) -> int:
        literal = getattr(node, "value", None)
        value = literal if isinstance(literal, int) else self.machine.evaluate(node, bindings)
        assert isinstance(value, int)
        return value

    def exact_shape(self, type_: Type, bindings: Mapping[Local, Value]) -> Shape[int]:
        """For an argument. Raises DynamicError if a bound has no value."""
        if type_ in self._plain_shapes:
            return self._plain_shapes[type_]
        integer = partial(self._integer, bindings=bindings)
        shape = loose_shape_of(type_, integer, integer)
        varying = (LocalRef, GlobalRef) if self.declares_arbitrary else LocalRef
        if not any(isinstance(node, varying) for node in walk(type_expressions(type_))):
            self._plain_shapes[type_] = shape
        return shape

    def shape(self, type_: Type, bindings: Mapping[Local, Value]) -> Shape[int]:
        if type_ in self._plain_shapes:
            return self._plain_shapes[type_]

        def bound(node: Expr) -> int | None:
            with suppress(DynamicError, Diverged):
                return self._integer(node, bindings)
            return None

        return loose_shape_of(type_, lambda node: self._integer(node, bindings), bound)

    def admits(self, claim: Claim, trace: Trace) -> bool:
        """Whether it starts where the claim's runs do. Replay checks all that comes after."""
        declared = self.system.program.globals
        if claim.inside and trace.pins:  # Its call is run twice, and must go the same way.
            return False
        if trace.start is None or trace.moves or not claim.from_any:
            return trace.start is None and (
                claim.has_steps or (claim.from_init and not trace.moves)
            )
        are_variables = all(name in declared and declared[name].mutable for name in trace.start)
        return are_variables and (self.declares_arbitrary or self._fits_state(trace.start))

    def _fits_state(self, start: Mapping[str, Value]) -> bool:
        type_of = self.system.start_type
        return all(fits(value, self.shape(type_of(name), {})) for name, value in start.items())

    def replay(
        self,
        claim: Claim,
        trace: Trace,
        fuel: int | None = None,
        *,
        pinned: bool = True,
        origin: Snapshot | None = None,
        choose: Callable[[Shape[int]], Value] | None = None,
        decoders: Iterable[str] = (),
        asks_bodies: bool = False,
    ) -> Replay:
        """Unless `pinned`, every body runs and each ARBITRARY takes ASLRef's value.

        `origin` takes the place of the first state, and `choose` that of pins that the trace lacks.
        With `asks_bodies`, a summary that lacks a pin answers as its function's body does.
        Each run's path has the forms that the `decoders` gave.
        """
        fuel = fuel or tuning.REPLAY_FUEL
        pins, summaries = (trace.pins, self.system.summaries_for(claim)) if pinned else ((), {})
        initial = origin or (self.initial if trace.start is None else None)
        replay = Replay(trace, self._watched(claim))
        caught = claim.inside.callee.key if claim.inside else None
        decoders = *decoders, *claim.excepted
        self._hooks.begin(pins, summaries, replay.watched, choose, decoders, caught)
        self._hooks.asks_bodies = asks_bodies
        try:
            self._start(trace, initial, fuel)
            replay.start = self.machine.snapshot()
            self._take_moves(claim, replay, fuel)
            (self._probe if claim.inside is None else self._probe_inside)(claim, replay, fuel)
        except (Diverged, OutOfFuel, DynamicError) as obstacle:
            is_error = isinstance(obstacle, DynamicError)
            replay.met &= Goal.COMPLETION
            replay.obstacle = "a step fails" if is_error else str(obstacle) or "it runs too long"
            replay.is_too_long = isinstance(obstacle, OutOfFuel)
        replay.trace = replace(replay.trace, pins=tuple(self._hooks.taken))
        replay.pinned, replay.pin_shapes = tuple(self._hooks.used), tuple(self._hooks.shapes)
        return replay

    def take_step(
        self, action: Action, arguments: tuple[Value, ...], choose: Callable[[Shape[int]], Value]
    ) -> list[Pin] | None:
        """A quick one from the machine's state, for search. Gives its choices, if it completes."""
        machine, function, fuel = self.machine, action.function, tuning.TRIAL_FUEL
        self._hooks.begin((), self.system.summaries, choose=choose)
        with suppress(Diverged, OutOfFuel, DynamicError):
            bindings = dict(zip(function.arguments, arguments, strict=True))
            if action.requires is None or machine.evaluate(action.requires, bindings, fuel=fuel):
                machine.call(function.key, arguments, fuel)
                return self._hooks.taken
        return None

    def _start(self, trace: Trace, initial: Snapshot | None, fuel: int) -> None:
        machine = self.machine
        machine.restore(initial or self.declared)
        if self.declares_arbitrary and initial is None:
            machine.reset()
            # Only now are the constants known, on which the types of the variables may depend.
            if not self._fits_state(trace.start or {}):
                raise Diverged("the first state does not fit its types")
        if trace.start is not None:
            for name, value in trace.start.items():
                machine.write(name, value)
        elif initial is None and self.system.init is not None:
            machine.call(self.system.init.key, (), fuel)

    def _bind(self, names: Sequence[Local], values: Sequence[Value]) -> dict[Local, Value]:
        if len(names) != len(values):
            raise Diverged("the trace has too few values, or too many")
        bindings: dict[Local, Value] = {}
        for local, value in zip(names, values, strict=True):
            if not fits(value, self.exact_shape(local.type, bindings)):
                raise Diverged(f"`{local.name}` does not fit its type")
            bindings[local] = value
        return bindings

    def _run(
        self, function: Function, arguments: tuple[Value, ...], fuel: int, is_compared: bool = False
    ) -> Run:
        before, path = self.machine.snapshot(), self._hooks.begin_call(is_compared=is_compared)
        run = Run(function, arguments, before, before, path)
        try:
            run.result = self.machine.call(function.key, arguments, fuel)
        except DynamicError as error:
            run.error = error
        finally:
            self._hooks.begin_call()
        run.after = self.machine.snapshot()
        return run

    def _enabled(self, move: Move, fuel: int) -> Action:
        """One function may be listed as several actions, each with its own `requires`."""
        for action in self.system.actions:
            if action.function.key == move.action:
                bindings = self._bind(action.function.arguments, move.arguments)
                guard = action.requires
                with suppress(DynamicError):
                    if guard is None or self.machine.evaluate(guard, bindings, fuel=fuel):
                        return action
        raise Diverged("a step does not meet its action's `requires`")

    def _take_moves(self, claim: Claim, replay: Replay, fuel: int) -> None:
        for number, move in enumerate(replay.trace.moves, 1):
            function = self._enabled(move, fuel).function
            replay.runs.append(self._run(function, move.arguments, fuel))
            may_fail = claim.inside and number == len(replay.trace.moves)
            if replay.runs[-1].error is not None and not may_fail:
                raise Diverged("a step fails")
            if claim.kind.is_about_states and replay.runs[-1].is_excepted_by(claim):
                raise Diverged("a step has an excepted form")

    def _holds(self, expression: Expr, replay: Replay, run: Run | None, fuel: int) -> bool | None:
        """None when it is ill-defined."""
        before, calls = (run.before, run.path.calls) if run else (None, [])
        try:
            return bool(
                self.machine.evaluate(
                    expression, replay.bindings, before=before, calls=calls, fuel=fuel
                )
            )
        except DynamicError as error:
            replay.met |= Goal.ILL_DEFINED
            replay.error = error
            return None

    def _probe_inside(self, claim: Claim, replay: Replay, fuel: int) -> None:
        """A call that the last step made is made again. A wrapper must break the claim too."""
        inside = claim.inside
        assert inside is not None
        is_wrapped = inside.callee is not claim.functions[0]
        for arguments, state in replay.runs[-1].path.caught if replay.runs else ():
            trace = replace(replay.trace, arguments=inside.own(arguments))
            for real in (None, (inside.callee, arguments))[: 1 + is_wrapped]:
                own = replace(replay, trace=trace, met=Goal(0), runs=[*replay.runs])
                self.machine.restore(state)
                with suppress(Diverged):
                    self._probe(claim, own, fuel, real)
                if Goal.TARGET not in own.met:
                    break
            else:
                vars(replay).update(vars(own))
                return

    def _probe(self, claim: Claim, replay: Replay, fuel: int, real: _Call | None = None) -> None:
        """`real` is made in place of the claim's own call."""
        trace = replay.trace
        if trace.arguments[: len(claim.widths)] != claim.widths:
            raise Diverged("the trace is for other widths")
        replay.bindings = self._bind(claim.parameters, trace.arguments)
        replay.bindings |= self._bind(claim.bound, trace.bound)
        if claim.requires is not None and not self._holds(claim.requires, replay, None, fuel):
            return
        before, runs = self.machine.snapshot(), []
        for function, arguments in (
            [real] if real else [(f, trace.arguments) for f in claim.functions]
        ):
            self.machine.restore(before)
            runs.append(self._run(function, arguments, fuel, claim.kind is Kind.SAME))
        replay.runs += runs
        if any(run.is_excepted_by(claim) for run in runs):
            return
        completed = [run.error is None for run in runs]
        if all(completed):
            replay.met |= Goal.COMPLETION
        if claim.kind is Kind.SAFE:
            is_target = not completed[0]
        elif claim.kind is Kind.SAME:
            alike = runs[0].result == runs[1].result and runs[0].after == runs[1].after
            is_target = not alike if all(completed) else any(completed)
        elif claim.condition is not None and all(completed):
            if claim.result is not None and runs[0].result is not None:
                replay.bindings[claim.result] = runs[0].result
            holds = self._holds(claim.condition, replay, runs[0] if runs else None, fuel)
            is_target = holds is claim.kind.is_reachability
        else:
            is_target = False
        if is_target:
            replay.met |= Goal.TARGET
