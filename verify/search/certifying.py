"""From searches to a certificate, for the kernel and the concrete engine to judge."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from verify import tuning
from verify.counterexample.replay import Replay
from verify.counterexample.shrink import shrunk
from verify.counterexample.trace import Goal, Trace
from verify.kernel.certificate import EMPTY, Abstraction, Certificate, Proof, Query, Split
from verify.kernel.conditions import Conditions
from verify.search.models import trace_in
from verify.search.outcomes import Open, Witness
from verify.search.slicing import callees_beside_claim
from verify.search.strategy import Search
from verify.smt.budget import OutOfTime
from verify.smt.portfolio import Sat
from verify.smt.terms import FALSE
from verify.symbolic.values import Unsupported


class Found(NamedTuple):
    certificate: Certificate = EMPTY
    open: Open | None = None  # why it falls short, if it does
    replays: Sequence[Replay] = ()  # once they have run: those of its traces that decide the claim

    @staticmethod
    def of(traces: Iterable[Trace]) -> Found:
        return Found(replace(EMPTY, traces=tuple(trace.to_json() for trace in traces)))


def as_found(end: Proof | Split | Witness | Open) -> Found:
    if isinstance(end, Split):
        return Found(replace(EMPTY, split=end))
    if isinstance(end, Open):
        return Found(open=end)
    if isinstance(end, Witness):
        return Found.of([end.replay.trace])
    return Found(replace(EMPTY, proof=end))


def _any_call(search: Search) -> Trace | None:
    """Most calls complete, so it pays to solve `requires` alone and run what comes out."""
    conditions, claim = search.conditions, search.claim
    if not (claim.from_any and claim.requires) or (system := conditions.encoded()) is None:
        return None
    answer = search.portfolio.solve(system.probe(0).premise, tuning.FIRST_EFFORT)
    if not isinstance(answer, Sat):
        return None
    trace = trace_in(system, answer.model, 0)
    replay = conditions.conjecture.replayer.replay(claim, trace, tuning.QUICK_FUEL)
    return trace if Goal.COMPLETION in replay.met else None


def seek_completion(search: Search, certificate: Certificate = EMPTY) -> Found:
    """Whether a claim about calls is about any call at all."""
    if (trace := search.sampler.completion) is not None:
        return Found(replace(certificate, witness=trace.to_json()))
    if (trace := _any_call(search)) is not None:
        return Found(replace(certificate, witness=trace.to_json()))
    # Once a call can complete from a state that the invariants allow, a run to it is a nicety.
    end = search.decide(Goal.COMPLETION, tuning.WITNESS_EFFORT, tuning.MAX_WITNESS_DEPTH)
    if isinstance(end, Proof):
        return Found(replace(certificate, vacuity=end))
    if isinstance(end, Witness):
        return Found(replace(certificate, witness=end.replay.trace.to_json()))
    if end.is_conceivable:
        return Found(replace(certificate, lacks_witness=True))
    return Found(open=end)


def _cannot_fail(search: Search) -> bool:
    """Whatever the state, and whatever the call gives. Its callees need no encoding for that."""
    conditions, claim = search.conditions, search.claim
    if not (claim.has_steps and conditions.conjecture.replayer.system.stays_well_typed):
        return False
    query = Query(Abstraction(hidden=callees_beside_claim(conditions.conjecture)))
    with suppress(Unsupported):
        return conditions.formula(Goal.ILL_DEFINED, 0, query, is_step=True) is FALSE
    return False


def ill_defined_first(search: Search, found: Replay) -> Replay:
    """A claim that can fail must not pass as an expected refutation."""
    if found.error is None and search.claim.expressions:
        depth = max(tuning.MAX_ILL_DEFINED_DEPTH, len(found.trace.moves))
        with suppress(OutOfTime), search.portfolio.budget.at_most(tuning.ILL_DEFINED_WORK):
            if _cannot_fail(search):
                return found
            failure = search.decide(Goal.ILL_DEFINED, tuning.ILL_DEFINED_EFFORT, depth)
            if isinstance(failure, Witness):
                return failure.replay
    return found


def for_keeping(certificate: Certificate, conditions: Conditions, *, is_filed: bool) -> Certificate:
    """As small as it can be. Only a file needs its witness."""
    replayer, claim = conditions.conjecture.replayer, conditions.conjecture.claim

    def trim(own: Conditions, query: Query, is_step: bool) -> Query:
        used = own.system(query.abstraction, is_step=is_step).executor.hidden_used
        plain = Query().abstraction
        # Only the very object that is a field's default is left out of the file.
        least = replace(query.abstraction, hidden=frozenset(used) or plain.hidden)
        return replace(query, abstraction=plain if least == plain else least)

    def trimmed(own: Conditions, proof: Proof) -> Proof:
        if proof.is_exhaustive:
            return proof
        own, *others = own.under(proof.inferred) if proof.inferred else [own]
        base, step = tuple(trim(own, q, False) for q in proof.base), trim(own, proof.step, True)
        support = tuple(map(trimmed, others, proof.support))
        return replace(proof, base=base, step=step, support=support)

    proof, vacuity = (
        each and trimmed(conditions, each) for each in (certificate.proof, certificate.vacuity)
    )
    witness = None
    if is_filed and certificate.witness is not None:
        found = replayer.replay(claim, Trace.from_json(certificate.witness) or Trace())
        witness = shrunk(
            replayer, claim, found, None, tuning.MAX_WITNESS_SHRINK_TRIALS, Goal.COMPLETION
        ).to_json()
    return replace(certificate, proof=proof, vacuity=vacuity, witness=witness)
