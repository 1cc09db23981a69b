"""The engines that take turns with BMC and k-induction: concrete runs, exhaustion and inference."""

from __future__ import annotations

from contextlib import suppress

from verify import tuning
from verify.core.values import SparseArray
from verify.counterexample.replay import Replay
from verify.counterexample.shrink import with_fewer_moves
from verify.counterexample.trace import Goal
from verify.kernel.certificate import Proof
from verify.kernel.theory import Rejected
from verify.search.inference.attempts import Inference
from verify.search.outcomes import Open, Witness
from verify.search.restarts import Restarts
from verify.search.strategy import Search
from verify.search.tasks import Effort, Racer, Task, in_fair_shares
from verify.smt.budget import OutOfWork
from verify.smt.tactics import Tactic
from verify.smt.terms import TRUE
from verify.symbolic.values import Unsupported


def _shortened(search: Search, found: Replay) -> Witness:
    """The solver's trace reads best, if it finds one at once."""
    conjecture = search.conditions.conjecture
    with search.portfolio.budget.timing("counterexample"):
        found = with_fewer_moves(conjecture.replayer, conjecture.claim, found)
    steps, start, shorter = len(found.trace.moves), found.trace.start or {}, None
    # Moving an index means moving what is stored there, which shrinking cannot do.
    has_arrays = any(isinstance(value, SparseArray | dict) for value in start.values())
    if 1 < steps <= tuning.MAX_SHORTENED_STEPS or has_arrays:
        with suppress(Unsupported):
            shorter = search.decide(found.met & Goal.DECISIVE, tuning.FIRST_EFFORT, steps - 1)
    return shorter if isinstance(shorter, Witness) else Witness(found)


def _sampling(search: Search) -> Racer[Proof | Witness]:
    steps = None if search.claim.has_steps else tuning.ONE_CALL_SAMPLING_STEPS
    for work in tuning.SAMPLING_STEPS[:steps]:
        yield work
        if found := search.sampler.find(Goal.DECISIVE, work):
            return _shortened(search, found)
        if search.claim.has_steps and not search.sampler.has_moved and work > tuning.IDLE_WORK:
            break
    return None


def _restarts(search: Search, effort: Effort) -> Racer[Proof | Witness]:
    with suppress(Unsupported):
        if found := (yield from Restarts(search, effort).run()):
            conjecture = search.conditions.conjecture
            return Witness(with_fewer_moves(conjecture.replayer, conjecture.claim, found.replay))
    return None


def _exhaustion(search: Search) -> Racer[Proof | Witness]:
    conditions, budget = search.conditions, search.portfolio.budget
    for work in tuning.EXHAUSTION_STEPS:
        yield work
        try:
            with suppress(OutOfWork), budget.at_most(work):
                trace, _ = conditions.exhaust()
                if trace is None:
                    return Proof(is_exhaustive=True)
                if not budget.allows(len(trace.moves)):
                    return None
                replay = conditions.conjecture.replayer.replay(search.claim, trace)
                return Witness(replay) if replay.met & Goal.DECISIVE else None
        except Rejected:
            break
    return None


def _first_runs(search: Search) -> Witness | None:
    is_off = Tactic.CONCRETE_RUNS in search.portfolio.without
    if is_off or search.conditions.conjecture.case is not TRUE:  # Few would fall within a case.
        return None
    found = search.sampler.find(Goal.DECISIVE, tuning.FIRST_SAMPLING_WORK)
    return None if found is None else _shortened(search, found)


def decide_briefly(search: Search) -> Proof | Witness | Open:
    """A few concrete runs, and then the solver alone."""
    return _first_runs(search) or search.decide(Goal.DECISIVE)


def decide_fully(search: Search) -> Proof | Witness | Open:
    """With every engine, a few concrete runs first."""
    if search.conditions.conjecture.case is not TRUE:
        return search.decide(Goal.DECISIVE)
    if found := _first_runs(search):
        return found
    without = search.portfolio.without

    def engines(effort: Effort) -> Task[Proof | Witness | None]:
        first, *others = Inference(search, effort).attempts()
        offered: list[tuple[Tactic, Racer[Proof | Witness]]] = [
            (Tactic.CONCRETE_RUNS, _sampling(search)),
            (Tactic.INFERENCE, first),
            (Tactic.EXHAUSTION, _exhaustion(search)),
            (Tactic.CONCRETE_RUNS, _restarts(search, effort)),
            *((Tactic.INFERENCE, attempt) for attempt in others),
        ]
        racers = [racer for tactic, racer in offered if tactic not in without]
        return (yield from in_fair_shares(racers, effort))

    return search.decide(Goal.DECISIVE, engines=engines)
