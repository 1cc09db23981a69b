"""Seeded concrete runs: they refute common bugs at once, and show that calls complete."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from random import Random

from verify import tuning
from verify.concrete import DynamicError, OutOfFuel, Snapshot
from verify.core.values import Value
from verify.counterexample.pinning import Diverged
from verify.counterexample.replay import NO_CLAIM, Replay, Replayer
from verify.counterexample.trace import Goal, Move, Pin, Trace
from verify.search.values import Values, constants_in, fitting_values
from verify.smt.budget import Budget
from verify.suite.system import Action, Claim


class Sampler:
    """Each call goes on with new runs."""

    def __init__(self, replayer: Replayer, claim: Claim, budget: Budget, seed: int = 0) -> None:
        self._replayer, self._claim, self._budget = replayer, claim, budget
        system, self._random = replayer.system, Random(seed)
        program, entries = system.program, system.entries_of(claim)
        direct = {key for each in entries for key in system.effects.direct(each.key).calls}
        near = (each for each in map(program.function, sorted(direct)) if not each.is_library)
        self._values = Values(self._random, constants_in([*claim.expressions, *entries, *near]))
        self._longest = tuning.FIRST_WALK_STEPS
        self._work = 0.0
        self._ends: list[tuple[Snapshot | None, Trace]] = []  # of walks, from which others go on
        self.completion: Trace | None = None  # the shortest run so far in which the call completes
        self.on_state: Callable[[Snapshot], object] = lambda state: None
        self.on_run: Callable[[Replay], object] = lambda replay: None

    @cached_property
    def _state(self) -> list[str]:
        system, claim = self._replayer.system, self._claim
        reads = system.effects.of_nodes([*claim.functions, *claim.expressions]).reads
        return [name for name, x in system.program.globals.items() if x.mutable and name in reads]

    @property
    def has_moved(self) -> bool:
        """Some step has changed the state."""
        return bool(self._ends)

    def find(self, goal: Goal, work: float) -> Replay | None:
        self._work = work
        with self._budget.timing("concrete runs"):
            while self._work > 0:
                self._values.begin_run()
                trace = self._walk(goal) if self._claim.has_steps else self._one_call(goal)
                if trace is not None:
                    found = self._replayer.replay(self._claim, trace, tuning.QUICK_FUEL)
                    if found.met & goal:
                        return found
        return None

    def follow(self, trace: Trace) -> None:
        """A solver's run may start anywhere, but its steps can be tried from reachable states."""
        with self._budget.timing("concrete runs"):
            if not self._claim.has_steps:
                self._run(self._claim, trace)
                return
            first = self._run(NO_CLAIM, Trace())
            some = self._random.sample(self._ends, min(len(self._ends), tuning.MAX_FOLLOWED_STATES))
            for state, lead_in in ((first.start, first.trace), *self._ends[-2:], *some):
                step = self._run(NO_CLAIM, Trace(moves=trace.moves, pins=trace.pins), state)
                if not self._budget.allows(len(lead_in.moves) + len(trace.moves)):
                    continue
                if state and step.runs and step.obstacle is None and step.runs[0].after != state:
                    self.on_state(step.runs[0].after)
                    pins, moves = (*lead_in.pins, *step.trace.pins), (*lead_in.moves, *trace.moves)
                    self._ends.append((step.runs[0].after, Trace(moves=moves, pins=pins)))

    def _pay(self, price: float, fuel_before: int) -> None:
        work = price + (self._replayer.machine.fuel_used - fuel_before) * tuning.FUEL_PRICE
        work, self._values.draws = work + self._values.draws * tuning.DRAW_PRICE, 0
        self._work -= work
        self._budget.spend(work)

    def _run(self, claim: Claim, trace: Trace, origin: Snapshot | None = None) -> Replay:
        replayer, pick = self._replayer, self._values.any
        before = replayer.machine.fuel_used
        replay = replayer.replay(claim, trace, tuning.TRIAL_FUEL, origin=origin, choose=pick)
        self._pay(tuning.RUN_PRICE, before)
        self.on_run(replay)
        return replay

    def _probe(self, start: dict[str, Value] | None, origin: Snapshot | None) -> Replay | None:
        claim, pick = self._claim, self._values.any
        self._work -= tuning.RUN_PRICE * len(start or [0])
        arguments = fitting_values(self._replayer, claim.parameters, pick, {})
        bound = fitting_values(self._replayer, claim.bound, pick, {})
        if arguments is None or bound is None:
            return None
        return self._run(claim, Trace(start, (), bound, arguments), origin)

    def _noted(self, trace: Trace, met: Goal, goal: Goal) -> Trace | None:
        if Goal.COMPLETION in met and self.completion is None:
            self.completion = trace
        return trace if met & goal else None

    def _one_call(self, goal: Goal) -> Trace | None:
        replayer, random, calm = self._replayer, self._random, self._values.calm
        type_of = replayer.system.start_type
        changed = (name for name in self._state if random.random() >= calm)
        start = {name: self._values.any(replayer.shape(type_of(name), {})) for name in changed}
        replay = self._probe(start if self._claim.from_any else None, None)
        return self._noted(replay.trace, replay.met, goal) if replay else None

    def _step(self, action: Action, state: Snapshot) -> tuple[Snapshot, Move, list[Pin]] | None:
        """None unless it changes the state."""
        replayer, machine, pick = self._replayer, self._replayer.machine, self._values.any
        arguments = fitting_values(replayer, action.function.arguments, pick, {})
        machine.restore(state)
        before = machine.fuel_used
        pins = None if arguments is None else replayer.take_step(action, arguments, pick)
        self._pay(tuning.STEP_RUN_PRICE, before)
        if arguments is None or pins is None or (after := machine.snapshot()) == state:
            return None
        return after, Move(action.function.key, arguments), pins

    def _may_break(self, state: Snapshot) -> bool:
        """A quick look at a plain claim about states."""
        claim, machine = self._claim, self._replayer.machine
        if claim.bound or claim.requires or not claim.condition or self._replayer.system.summaries:
            return True
        machine.restore(state)
        with suppress(DynamicError, OutOfFuel, Diverged):
            holds = machine.evaluate(claim.condition, {}, fuel=tuning.TRIAL_FUEL)
            return holds is claim.kind.is_reachability
        return True

    def _walk(self, goal: Goal) -> Trace | None:
        """Each walk favours a few actions, so that some go far in one direction."""
        actions, random = self._replayer.system.actions, self._random
        weights = [random.choice((0.01, 1, 1, 1, 1, 10)) for _ in actions]
        if self._ends and random.random() < 0.5:
            state, lead_in = random.choice(self._ends)
        else:
            first = self._run(NO_CLAIM, Trace())
            state, lead_in = first.start, first.trace
        moves, pins = list(lead_in.moves), list(lead_in.pins)
        steps, self._longest = self._longest, min(2 * self._longest, tuning.MAX_WALK_STEPS)
        steps = random.choice((steps, *(tuning.FIRST_WALK_STEPS * n for n in (1, 2, 4, 8))))
        is_new = True
        for action in random.choices(actions, weights, k=steps):
            if state is None or self._work < 0:
                break
            # Late states are many, and tell less of the first phases of a run.
            if is_new and random.random() * len(moves) < 2 * tuning.FIRST_WALK_STEPS:
                self.on_state(state)
            is_tried = self._claim.functions or (is_new and goal and self._may_break(state))
            replay = self._probe(None, state) if is_tried else None
            if replay and (replay.met & goal or (replay.met and self.completion is None)):
                whole = replace(replay.trace, moves=tuple(moves), pins=(*pins, *replay.trace.pins))
                if self._noted(whole, replay.met, goal):
                    return whole
            if not self._budget.allows(len(moves) + 1):
                break
            step = self._step(action, state)
            if step is not None:
                state, move, chosen = step
                moves.append(move)
                pins += chosen
            is_new = step is not None
        if len(lead_in.moves) < len(moves) < tuning.MAX_WALK_STEPS:
            self._ends.append((state, Trace(moves=tuple(moves), pins=tuple(pins))))
        return None
