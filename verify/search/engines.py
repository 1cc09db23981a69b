"""The engines that take turns with BMC and k-induction: concrete runs, exhaustion and inference."""

from __future__ import annotations

from contextlib import suppress

from verify import tuning
from verify.counterexample.replay import Replay
from verify.counterexample.shrink import with_fewer_moves
from verify.counterexample.trace import Goal
from verify.kernel.certificate import Proof
from verify.kernel.theory import Rejected
from verify.results import Kind
from verify.search.inference.engine import Inference
from verify.search.outcomes import Open, Witness
from verify.search.strategy import Search
from verify.search.tasks import Effort, Task
from verify.smt.budget import OutOfWork
from verify.smt.terms import TRUE


def _shortened(search: Search, found: Replay) -> Witness:
    """The solver's trace is the shortest, if it finds one at once."""
    conjecture = search.conditions.conjecture
    with search.portfolio.budget.timing("counterexample"):
        found = with_fewer_moves(conjecture.replayer, conjecture.claim, found)
    steps = len(found.trace.moves)
    shorter = None
    if 1 < steps <= tuning.MAX_SHORTENED_STEPS:
        shorter = search.decide(found.met & Goal.DECISIVE, tuning.FIRST_EFFORT, steps - 1)
    return shorter if isinstance(shorter, Witness) else Witness(found)


def _sampling(search: Search, effort: Effort) -> Task[Witness | None]:
    while effort.level <= tuning.MAX_SAMPLING_EFFORT:
        if found := search.sampler.find(Goal.DECISIVE, effort.level * tuning.CONCRETE_SHARE):
            return _shortened(search, found)
        yield
    return None


def _exhaustion(search: Search, effort: Effort) -> Task[Proof | Witness | None]:
    conditions, budget = search.conditions, search.portfolio.budget
    while effort.level <= tuning.MAX_EXHAUSTION_EFFORT:
        try:
            with suppress(OutOfWork), budget.at_most(effort.level * tuning.EXHAUSTION_SHARE):
                trace, _ = conditions.exhaust()
                if trace is None:
                    return Proof(is_exhaustive=True)
                replay = conditions.conjecture.replayer.replay(search.claim, trace)
                return Witness(replay) if replay.met & Goal.DECISIVE else None
        except Rejected:
            return None
        yield
    return None


def decide_fully(search: Search) -> Proof | Witness | Open:
    """With every engine, a few concrete runs first."""
    if search.conditions.conjecture.case is not TRUE:  # Runs would seldom fall within the case.
        return search.decide(Goal.DECISIVE)
    if found := search.sampler.find(Goal.DECISIVE, tuning.FIRST_SAMPLING_WORK):
        return _shortened(search, found)

    def engines(effort: Effort) -> list[Task[Proof | Witness | None]]:
        inference = [] if search.claim.kind is Kind.SAME else [Inference(search, effort).run()]
        return [*inference, _exhaustion(search, effort), _sampling(search, effort)]

    return search.decide(Goal.DECISIVE, engines=engines)
