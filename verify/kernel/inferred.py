"""What search has guessed, and the claims that must be proved before it may be used."""

from __future__ import annotations

from dataclasses import replace

from verify.core.annotations import CallLemma
from verify.errors import InputError
from verify.kernel.certificate import Inferred
from verify.kernel.theory import Conjecture, Rejected
from verify.results import Kind
from verify.suite.guesses import call_claim, state_claim, with_loop_invariants
from verify.suite.system import Claim


def strengthened(plain: Conjecture, inferred: Inferred) -> list[Conjecture]:
    """The conjecture with the guesses, then each about a call, then the invariants as one.

    A loop invariant needs no claim of its own, since the encoding has a gap wherever it fails.
    """
    system, claim = plain.replayer.system, plain.claim
    program, loops = system.program, [(x.function, x.number, x.invariant) for x in inferred.loops]
    try:
        own = with_loop_invariants(program, claim, loops)
        calls = [
            call_claim(program, claim.bound, each.function, each.requires, each.ensures)
            for each in inferred.calls
        ]
        calls = [with_loop_invariants(program, each, loops) for each in calls]
        state = state_claim(program, inferred.forall, inferred.invariants, loops)
    except InputError as error:
        raise Rejected(f"what it infers is not ASL here: {error.message}") from None
    # A call's proof may assume these of the calls inside it, by induction on their depth.
    lemmas = as_lemmas(calls)
    stated = (expression for each in calls for expression in each.expressions)
    if not system.effects.of_nodes(stated).calls.isdisjoint(lemmas):
        raise Rejected("what it infers of calls is stated by means of those calls")
    if (state and not claim.has_steps) or (calls and (claim.kind is Kind.SAME or system.summaries)):
        raise Rejected("what it infers cannot serve this claim")
    bare = Conjecture(plain.replayer, claim, plain.lemmas, footprint=plain.footprint)
    known = {**plain.calls, **lemmas}
    found = [replace(plain, claim=own, calls=known, hypotheses=(state,) if state else ())]
    found += [replace(bare, claim=each, calls=lemmas) for each in calls]
    # Each may assume the other in earlier states, by induction on the length of the run.
    earlier = (claim,) if claim.is_lemma else ()
    return found + ([replace(bare, claim=state, earlier=earlier)] if state else [])


def as_lemmas(claims: list[Claim]) -> dict[str, list[CallLemma]]:
    lemmas: dict[str, list[CallLemma]] = {}
    for each in claims:
        lemma = CallLemma(each.requires, each.condition, each.result)
        lemmas.setdefault(each.functions[0].key, []).append(lemma)
    return lemmas
