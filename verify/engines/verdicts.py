"""From searches to a claim's verdict."""

from __future__ import annotations

from dataclasses import dataclass

from verify.engines.outcomes import Never, Open, Witness
from verify.engines.replay import Replay
from verify.engines.search import Search
from verify.engines.trace import Goal, Trace
from verify.engines.vacuity import seek_completion
from verify.results import Kind, Verdict
from verify.suite.system import Claim

_ILL_DEFINED_EFFORT = 4
_ILL_DEFINED_DEPTH = 4


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: str | None = None
    hint: str | None = None
    proof: Never | None = None
    replay: Replay | None = None
    depth: int | None = None
    breaks_induction: Trace | None = None
    lacks_witness: bool = False  # proved, but no run was found in which the call completes


def decide(search: Search, claim: Claim, known: Never | Witness | None = None) -> Decision:
    """`known` was found earlier: a proof with the other invariants, or a scout's trace."""
    found = search.compare() if claim.kind is Kind.SAME else known
    outcome = found or search.decide(Goal.DECISIVE)
    if isinstance(outcome, Open):
        verdict = Verdict.UNKNOWN if outcome.depth is None else Verdict.BOUNDED
        return Decision(
            verdict,
            outcome.reason,
            outcome.hint,
            depth=outcome.depth,
            breaks_induction=outcome.breaks_induction,
        )
    if isinstance(outcome, Witness):
        return _with_trace(search, claim, outcome.replay)
    proved = Decision(claim.kind.without_trace, proof=outcome)
    if claim.kind.is_about_states:
        return proved
    completion = seek_completion(search)
    if isinstance(completion, Never):
        calls = "no call meets `requires` and completes" if claim.requires else "no call completes"
        return Decision(Verdict.VACUOUS, calls, proof=completion)
    if isinstance(completion, Witness):
        return proved
    if completion.is_conceivable:
        return Decision(proved.verdict, proof=outcome, lacks_witness=True)
    reason = f"it holds, but it is not known whether any call completes: {completion.reason}"
    return Decision(Verdict.UNKNOWN, reason, completion.hint)


def _with_trace(search: Search, claim: Claim, replay: Replay) -> Decision:
    if replay.error is None and claim.expressions:
        depth = max(_ILL_DEFINED_DEPTH, len(replay.trace.moves))
        failure = search.decide(Goal.ILL_DEFINED, _ILL_DEFINED_EFFORT, depth)
        replay = failure.replay if isinstance(failure, Witness) else replay
    if (error := replay.error) is not None:
        reason = f"its own expression can fail: {error.message}, at {error.span}"
        return Decision(Verdict.ILL_DEFINED, reason, "guard it with `&&` or `==>`", replay=replay)
    return Decision(claim.kind.with_trace, replay=replay)
