"""Comparing two functions without expanding what they have in common."""

from __future__ import annotations

from collections import Counter

from verify.engines.bounded import has_dependent_type
from verify.engines.outcomes import Never, Witness
from verify.engines.replay import FUEL, Replayer
from verify.engines.small_models import smaller_model
from verify.engines.tasks import Effort
from verify.engines.trace import Goal
from verify.engines.unrolling import Unrolling
from verify.smt.budget import OutOfTime
from verify.smt.model import Model
from verify.smt.portfolio import Portfolio, Sat, Unsat
from verify.smt.terms import Term
from verify.suite.system import Claim
from verify.symbolic.hiding import Hiding, hidden_calls
from verify.symbolic.values import Unsupported

_MOST_EFFORT = 8
_MOST_ROUNDS = 16
_QUICK_FUEL = FUEL // 100


def compare_cheaply(
    replayer: Replayer, claim: Claim, portfolio: Portfolio, hiding: Hiding | None = None
) -> Never | Witness | None:
    """For a `same` claim, from any state, with loops paired. None leaves it to a full search."""
    try:
        for _ in range(_MOST_ROUNDS):
            unrolling = Unrolling(
                replayer,
                claim,
                from_any=True,
                passes=None,
                check_time=portfolio.budget.step,
                hiding=hiding,
                pairs_loops=True,
            )
            formula = unrolling.formula(0, Goal.DECISIVE, gaps=True)
            if hiding is None and not unrolling.executor.pairing.was_used:
                return None
            effort = Effort(portfolio)
            answer = effort.finish(effort.solve(formula, by_paths=True), _MOST_EFFORT)
            if isinstance(answer, Unsat):
                return Never(answer.scripts, summaries=unrolling.summaries_used)
            if answer is None:
                return None
            if claim.from_any and (
                found := _witness(replayer, claim, portfolio, unrolling, formula, answer)
            ):
                return found
            if hiding is None or not (suspects := _suspects(unrolling, answer.model)):
                return None
            hiding = hiding.revealing(suspects)
    except (OutOfTime, Unsupported):
        pass
    return None


def _witness(
    replayer: Replayer,
    claim: Claim,
    portfolio: Portfolio,
    unrolling: Unrolling,
    formula: Term,
    answer: Sat,
) -> Witness | None:
    def replayed(model: Model) -> Witness | None:
        trace = unrolling.trace(model, 0)
        if any(map(has_dependent_type, trace.pins)):
            return None
        replay = replayer.replay(claim, trace, frozenset(), _QUICK_FUEL)
        return Witness(replay) if replay.met & Goal.DECISIVE else None

    found = replayed(answer.model)
    # A smaller model reads better, and keeps a loop short enough to replay.
    if answer.exact and (found or not unrolling.executor.is_exact):
        return replayed(smaller_model(portfolio, formula, answer.model)) or found
    return found


def _suspects(unrolling: Unrolling, model: Model) -> list[str]:
    """What to reveal: the hidden functions that only one side calls, or else all that ran."""
    called = Counter(
        key for call in unrolling.probe(0).calls for key in hidden_calls(call.log, model)
    )
    return [key for key, sides in called.items() if sides == 1] or list(called)
