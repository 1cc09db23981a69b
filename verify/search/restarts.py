"""BMC of a single step, from one concrete reachable state after another.

Whatever the helpers compute of such a state folds to a constant, and a payload that no step has
written keeps its default. So the query is about one step's arguments, however the code is written.
"""

from __future__ import annotations

from copy import copy
from dataclasses import replace
from itertools import cycle, islice

from verify import tuning
from verify.concrete import Snapshot
from verify.counterexample.replay import Replay
from verify.counterexample.trace import Goal, Move, Trace
from verify.kernel.conditions import Conditions
from verify.kernel.theory import Conjecture
from verify.results import Kind
from verify.search.outcomes import Witness
from verify.search.strategy import Search
from verify.search.tasks import Effort, Racer, Task, advance, first_decisive
from verify.suite.guesses import guess_source
from verify.suite.system import Action, Claim


def after(lead_in: Trace, rest: Trace) -> Trace:
    return replace(rest, moves=(*lead_in.moves, *rest.moves), pins=(*lead_in.pins, *rest.pins))


class Restarts:
    def __init__(self, search: Search, effort: Effort) -> None:
        self._conjecture, self._effort = search.conditions.conjecture, effort
        self._replayer, self._claim = self._conjecture.replayer, search.claim

    def _solved(self, claim: Claim, state: Snapshot, depth: int) -> Task[Replay | None]:
        replayer = copy(self._replayer)
        replayer.initial = state
        conjecture = Conjecture(replayer, claim, footprint=self._conjecture.footprint)
        search = Search(Conditions(conjecture, self._effort.portfolio), tuning.UNROLLINGS[:1])
        end = yield from search.bounded(self._effort, Goal.TARGET, depth)
        return end.replay if isinstance(end, Witness) else None

    def _changing(self, action: Action) -> Claim | None:
        """That the action changes a variable which the claim reads."""
        system, claim = self._replayer.system, self._claim
        read = system.effects.of_nodes([*claim.functions, *claim.expressions]).reads
        written = {place.name for place in system.effects.of_function(action.function.key).writes}
        if not (names := sorted(read & written) or sorted(written)):
            return None
        text = guess_source(f"!unchanged({', '.join(names)})")
        changes = system.program.parse_contract(text, (), after_call=True)
        return Claim(Kind.REACHABLE_CALL, False, (action.function,), (), action.requires, changes)

    def run(self) -> Racer[Witness]:
        replayer, lead_in, waiting = self._replayer, Trace(), list[Task[Witness | None]]()
        yield tuning.RESTART_DELAY
        if not self._claim.has_steps or (state := replayer.initial) is None:
            return None
        for action in islice(cycle(replayer.system.actions), tuning.MAX_RESTARTS):
            changing = self._changing(action)
            if changing is None or (step := (yield from self._solved(changing, state, 0))) is None:
                continue
            move = Move(action.function.key, step.trace.arguments)
            state, lead_in = (
                step.runs[0].after,
                after(lead_in, Trace(None, (move,), pins=step.trace.pins)),
            )
            budget = self._effort.portfolio.budget
            for depth in (n for n in (0, 1) if budget.allows(len(lead_in.moves) + n)):
                # To show that there is no violation here is often harder than to find a later one.
                task = self._violation(lead_in, state, depth)
                if (finished := advance(task)) is None:
                    waiting.insert(0, task)
                elif finished.value:
                    return finished.value
            yield tuning.RESTART_DELAY
        ends = yield from first_decisive(iter(waiting), bool, tuning.REFINEMENT_PATIENCE)
        return ends[-1] if ends else None

    def _violation(self, lead_in: Trace, state: Snapshot, depth: int) -> Task[Witness | None]:
        if not (found := (yield from self._solved(self._claim, state, depth))):
            return None
        whole = self._replayer.replay(self._claim, after(lead_in, found.trace))
        return Witness(whole) if whole.met & Goal.DECISIVE else None
