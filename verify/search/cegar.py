"""Counterexample-guided abstraction refinement: the one loop that every command uses.

A model that does not replay first reveals the hidden callees that may be to blame. After that,
paired loops are taken apart, cut loops become recurrences, and then they are unrolled.
"""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from math import inf

from msgspec.structs import replace

from verify import tuning
from verify.counterexample.replay import Replay
from verify.counterexample.trace import Goal
from verify.kernel.certificate import Abstraction
from verify.kernel.conditions import Conditions
from verify.kernel.transition_system import TransitionSystem
from verify.search.outcomes import Open, Outcome
from verify.search.slicing import element_functions
from verify.search.tasks import Task, first_decisive
from verify.smt.model import Model
from verify.smt.tactics import Tactic
from verify.smt.terms import Term
from verify.suite.system import Claim
from verify.symbolic.execution import Execution
from verify.symbolic.havoc import hidden_calls
from verify.symbolic.log import Log


def suspects(
    system: TransitionSystem, depth: int, model: Model, formula: Term, replay: Replay | None = None
) -> tuple[str, ...]:
    """The hidden callees to reveal, given a model that is no real run."""
    executor, calls = system.executor, system.probe(depth).calls
    if not executor.hidden_used:
        return ()
    if len(calls) > 1:
        sides = Counter(key for call in calls for key in hidden_calls(call.log, model))
        if sides:
            return tuple([key for key in sides if sides[key] == 1] or sides)
    hidden = hidden_calls(Log.of(*system.logs(depth)), model, formula)
    # The two runs part at a call that both make, so the later ones can stay hidden.
    made = {key for run in (replay.runs if replay else ()) for key in run.path.calls}
    shared = [key for key in hidden if key in made]
    # Revealing what they really called saves rounds, but few procedures' writes matter.
    inner = (key for outer in shared for key in executor.effects.of_function(outer).calls & made)
    safe, function = executor.settings.safe, executor.program.function
    return (*(shared or hidden), *(key for key in inner if key not in safe or function(key).result))


def may_recur(claim: Claim, executor: Execution) -> bool:
    """Over several steps, stating the passes would delay the unrolling that finds the trace."""
    is_cut = executor.has_cut_bare_loop and executor.settings.passes is None
    return is_cut and not claim.has_steps and executor.uses(Tactic.RECURRENCES)


class Cegar:
    """It can be run again, and then goes on from the abstraction that it had got to."""

    def __init__(
        self,
        conditions: Conditions,
        first: Abstraction,
        unrollings: Sequence[int],
        *,
        is_step: bool,
        patience: float | None = None,
        irrelevant: frozenset[str] = frozenset(),
        goal: Goal = Goal.DECISIVE,
    ) -> None:
        """An attempt runs alone for `patience` rounds, and then beside the next.

        The `irrelevant` callees are revealed only when no others are suspected.
        """
        self._irrelevant, self._goal = irrelevant, goal
        self._patience = patience or tuning.REFINEMENT_PATIENCE
        self._conditions, self._is_step = conditions, is_step
        self._current = first
        self._unrollings = list(unrollings)  # those that are still to be tried
        self._has_unrolled = False
        self._hidden_when_cut = first.hidden

    def run(self, attempt: Callable[[Abstraction], Task[Outcome]]) -> Task[Outcome]:
        stuck: dict[Abstraction, Open] = {}

        def tried(abstraction: Abstraction) -> Task[Outcome]:
            if isinstance(end := (yield from attempt(abstraction)), Open):
                end = stuck[abstraction] = dataclasses.replace(end, abstraction=abstraction)
            return end

        def attempts() -> Iterator[Task[Outcome]]:
            yield tried(self._current)
            while (finer := self._refined(stuck.get(self._current))) is not None:
                self._current = finer
                yield tried(finer)

        # What to reveal is known only once an attempt has ended.
        must_wait = self._current.hidden and not self._current.lockstep
        patience = inf if must_wait else self._patience
        ends = yield from first_decisive(attempts(), lambda e: not isinstance(e, Open), patience)
        if not isinstance(ends[-1], Open):
            return ends[-1]
        cut = [end for abstraction, end in stuck.items() if abstraction.unroll is None]
        is_conceivable = any(end.is_conceivable for end in stuck.values())
        return dataclasses.replace(cut[-1] if cut else ends[-1], is_conceivable=is_conceivable)

    def _refined(self, end: Open | None) -> Abstraction | None:
        """`end` is None if the current attempt is taking too long."""
        current, unrollings = self._current, self._unrollings
        executor = self._conditions.system(current, is_step=self._is_step).executor
        if current.unroll is None:
            self._hidden_when_cut = current.hidden
        if end is not None and end.suspects:
            revealed = current.hidden.intersection(end.suspects)
            revealed = revealed - self._irrelevant or revealed
            # Its callers would no longer be cheap, and be hidden in its place.
            calls = executor.effects.of_function
            revealed |= {key for key in executor.found_cheap if calls(key).calls & revealed}
            finer = replace(current, hidden=current.hidden - revealed)
            # Loops are cut to prove, and a few passes of them are the quickest way to refute.
            if executor.is_exact or current.lockstep or self._has_unrolled or not unrollings:
                return finer
            self._has_unrolled = True
            return replace(finer, unroll=unrollings[0], unswitch=False)
        if current.lockstep and (executor.pairing.was_used or executor.hidden_used):
            return Abstraction()
        is_plain = current.unroll is None and not (current.recurrences or current.lockstep)
        if is_plain and may_recur(self._conditions.conjecture.claim, executor):
            shared = element_functions(self._conditions.conjecture.replayer.system, executor)
            hidden, unswitch = current.hidden | shared, Goal.COMPLETION not in self._goal
            return replace(current, recurrences=True, hidden=hidden, unswitch=unswitch)
        if current.unroll is not None:
            del unrollings[:1]
            if current.hidden != self._hidden_when_cut:
                unswitch = current.recurrences and Goal.COMPLETION not in self._goal
                return replace(current, unroll=None, unswitch=unswitch)
        if executor.is_exact or not unrollings:
            return None
        self._has_unrolled = True
        return replace(current.without_recurrences(), unroll=unrollings[0], lockstep=False)
