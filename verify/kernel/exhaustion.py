"""The rule of exhaustion: the concrete engine runs every input, state and choice."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from verify import tuning
from verify.concrete import DynamicError, OutOfFuel, Snapshot
from verify.core.nodes import Local
from verify.core.shapes import Shape, count_of, values_of
from verify.core.values import Value, frozen
from verify.counterexample.replay import NO_CLAIM, Replay
from verify.counterexample.trace import Goal, Move, Trace
from verify.kernel.assumptions import summaries_in_reach
from verify.kernel.theory import Conjecture, Rejected
from verify.smt.budget import Budget
from verify.suite.system import Claim
from verify.symbolic.ghosts import Watch


def _listed(shape: Shape[int]) -> list[Value]:
    if count_of(shape) > tuning.MAX_EXHAUSTED_VALUES:
        raise Rejected("it has too many values to try")
    return values_of(shape)


class Exhaustion:
    def __init__(self, conjecture: Conjecture, budget: Budget) -> None:
        self._replayer, self._claim, self._budget = conjecture.replayer, conjecture.claim, budget
        self._system = conjecture.replayer.system
        self.runs = 0

    def counterexample(self) -> Trace | None:
        """None if the claim holds. Raises Rejected if not every run can be listed."""
        replayer, claim = self._replayer, self._claim
        if replayer.declares_arbitrary or summaries_in_reach(self._system, claim):
            raise Rejected("its runs depend on a summary, or on a chosen initial value")
        if Watch(claim.expressions).keys:
            raise Rejected("the concrete engine does not see every call that it asks about")
        for origin, lead_in in self._any_states() if claim.from_any else self._reachable_states():
            for arguments, bound in product(*map(self._rows, (claim.parameters, claim.bound))):
                for run in self._runs(claim, Trace(lead_in.start, (), bound, arguments), origin):
                    if run.met & Goal.DECISIVE:
                        pins = (*lead_in.pins, *run.trace.pins)
                        return replace(run.trace, moves=lead_in.moves, pins=pins)
                    if run.obstacle is not None:
                        raise Rejected(f"a run stops short: {run.obstacle}")
        return None

    def _rows(
        self, names: Sequence[Local], given: tuple[Value, ...] = ()
    ) -> Iterator[tuple[Value, ...]]:
        if len(given) == len(names):
            yield given
            return
        try:
            shape = self._replayer.exact_shape(
                names[len(given)].type, dict(zip(names, given, strict=False))
            )
        except (DynamicError, OutOfFuel):
            raise Rejected("the type of an input cannot be worked out") from None
        for value in _listed(shape):
            self._budget.step()
            yield from self._rows(names, (*given, value))

    def _runs(self, claim: Claim, trace: Trace, origin: Snapshot | None) -> Iterator[Replay]:
        """One for each sequence of choices, which are counted through as an odometer's digits."""
        digits: list[list[Value]] = []  # for each choice so far, the values that are left
        position = 0

        def choose(shape: Shape[int]) -> Value:
            nonlocal position
            if (position := position + 1) > len(digits):
                digits.append(_listed(shape))
            return digits[position - 1][-1]

        while True:
            position, machine, self.runs = 0, self._replayer.machine, self.runs + 1
            before = machine.fuel_used
            run = self._replayer.replay(
                claim, trace, tuning.QUICK_FUEL, origin=origin, choose=choose
            )
            self._budget.spend(tuning.RUN_PRICE + (machine.fuel_used - before) * tuning.FUEL_PRICE)
            if run.is_too_long or any(isinstance(site, str) for site in run.pinned):
                raise Rejected("a run is too long to follow, or meets a summary")
            yield run
            while digits and len(digits[-1]) == 1:
                digits.pop()
            if not digits:
                return
            digits[-1].pop()

    def _any_states(self) -> Iterator[tuple[None, Trace]]:
        """A global that nothing reads or writes cannot matter."""
        claim, declared = self._claim, self._system.program.globals
        used = self._system.effects.of_nodes([*claim.functions, *claim.expressions, *claim.bound])
        names = [name for name in sorted(used.reads) if declared[name].mutable]
        for values in product(
            *(_listed(self._replayer.shape(declared[n].type, {})) for n in names)
        ):
            yield None, Trace(dict(zip(names, values, strict=True)))

    def _reachable_states(self) -> Iterator[tuple[Snapshot, Trace]]:
        """Breadth first, until the actions lead to no new one. Each comes with a run to it."""
        replayer, found = self._replayer, list[tuple[Snapshot, Trace]]()
        names = [name for name, each in self._system.program.globals.items() if each.mutable]
        seen: set[Hashable] = set()

        def note(state: Snapshot, trace: Trace) -> None:
            replayer.machine.restore(state)
            if (key := frozen(tuple(map(replayer.machine.read, names)))) not in seen:
                seen.add(key)
                found.append((state, trace))

        for run in self._runs(NO_CLAIM, Trace(), None):
            if run.start is not None:
                note(run.start, run.trace)
        functions = dict.fromkeys(each.function for each in self._system.steps_of(self._claim))
        moves = [Move(each.key, row) for each in functions for row in self._rows(each.arguments)]
        for state, trace in found:
            yield state, trace
            for move in moves:
                for run in self._runs(NO_CLAIM, Trace(moves=(move,)), state):
                    if run.obstacle is None:
                        pins = (*trace.pins, *run.trace.pins)
                        note(run.runs[0].after, Trace(None, (*trace.moves, move), pins=pins))
