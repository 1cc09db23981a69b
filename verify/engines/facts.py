"""What is established about an encoding as a whole, before any one of its properties.

None of it depends on which properties are selected, so neither does any verdict.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from verify.concrete import DynamicError, OutOfFuel
from verify.engines.outcomes import Never, Open, Witness
from verify.engines.replay import Replayer
from verify.engines.search import Search
from verify.engines.summary_checks import SummaryStatus, check_summary
from verify.engines.tasks import Effort
from verify.engines.trace import Goal
from verify.engines.vacuity import seek_completion
from verify.results import Kind, Verdict
from verify.smt.budget import OutOfTime
from verify.smt.portfolio import FIRST_EFFORT, Portfolio
from verify.suite.system import Action, Claim
from verify.symbolic.values import Unsupported

_LEMMA_EFFORT = 32

NewPortfolio = Callable[[], Portfolio]  # each has the full time allowed for one property


@dataclass(frozen=True)
class Flaw:
    """It gives its verdict to every property that depends on it."""

    verdict: Verdict
    reason: str
    hint: str | None = None
    proof: Never | None = None


@dataclass
class Facts:
    lemmas: dict[str, Never] = field(default_factory=dict)  # the inductive invariants, by id
    seconds: dict[str, float] = field(default_factory=dict)  # spent on each candidate
    fatal: Flaw | None = None  # for every property
    flaw: Flaw | None = None  # in the initial state or the actions
    unseen_actions: list[str] = field(default_factory=list)  # not shown to complete
    summaries: dict[str, SummaryStatus] = field(default_factory=dict)

    def proofs_behind(self, proof: Never) -> list[Never]:
        """The proof, and those of every lemma that it leans on."""
        names = list(proof.lemmas)
        for name in names:
            names += [used for used in self.lemmas[name].lemmas if used not in names]
        return [proof, *(self.lemmas[name] for name in names)]


def establish_summaries(
    replayer: Replayer, new_portfolio: NewPortfolio
) -> dict[str, SummaryStatus]:
    summaries = replayer.system.summaries.items()
    return {key: check_summary(replayer, summary, new_portfolio()) for key, summary in summaries}


def establish_reachability(
    replayer: Replayer, candidates: Mapping[str, Claim], new_portfolio: NewPortfolio
) -> Facts:
    try:
        _ = replayer.initial
    except DynamicError as error:
        return Facts(flaw=Flaw(Verdict.VACUOUS, f"`init` fails: {error.message}, at {error.span}"))
    except OutOfFuel:
        return Facts(flaw=Flaw(Verdict.UNKNOWN, "`init` runs too long"))
    facts = _inductive_subset(replayer, candidates, new_portfolio)
    lemmas = {name: candidates[name] for name in facts.lemmas}
    for action in replayer.system.actions:
        flaw = _check_action(replayer, action, lemmas, new_portfolio(), facts)
        if flaw is not None and (facts.flaw is None or facts.flaw.verdict is Verdict.UNKNOWN):
            facts.flaw = flaw
    return facts


def _inductive_subset(
    replayer: Replayer, candidates: Mapping[str, Claim], new_portfolio: NewPortfolio
) -> Facts:
    """The most candidates that hold at the start, and that together keep each other true."""
    alive = dict(sorted(candidates.items()))
    proofs: dict[str, Never] = {}
    seconds = dict.fromkeys(alive, 0.0)
    while name := next((name for name in alive if name not in proofs), None):
        started = time.monotonic()
        proof = _one_step_proof(replayer, alive[name], alive, new_portfolio())
        seconds[name] += time.monotonic() - started
        if proof is None:
            del alive[name]
            proofs = {other: kept for other, kept in proofs.items() if name not in kept.lemmas}
        else:
            proofs[name] = proof
    return Facts(proofs, seconds)


def _one_step_proof(
    replayer: Replayer, claim: Claim, assumed: Mapping[str, Claim], portfolio: Portfolio
) -> Never | None:
    search = Search(replayer, portfolio, claim, {})
    try:
        effort = Effort(portfolio)
        base = effort.finish(search.bounded(effort, Goal.DECISIVE, 0), _LEMMA_EFFORT)
        if not isinstance(base, Never):
            return None
        effort = Effort(portfolio)
        induction = search.induction(effort, Goal.DECISIVE, 1, assumed)
        step = effort.finish(induction, FIRST_EFFORT)
        if step is None and search.scout() is None:
            step = effort.finish(induction, _LEMMA_EFFORT)
    except (OutOfTime, Unsupported):
        return None
    return step.after(base) if isinstance(step, Never) else None


def _check_action(
    replayer: Replayer,
    action: Action,
    lemmas: Mapping[str, Claim],
    portfolio: Portfolio,
    facts: Facts,
) -> Flaw | None:
    name = action.function.name
    claim = Claim(Kind.SAFE, False, (action.function,), requires=action.requires)
    search = Search(replayer, portfolio, claim, lemmas)
    if action.requires is not None:
        parameters = action.function.arguments
        guard = Claim(Kind.INVARIANT, False, bound=parameters, condition=action.requires)
        failure = Search(replayer, portfolio, guard, lemmas).decide(Goal.ILL_DEFINED)
        if isinstance(failure, Witness) and (error := failure.replay.error) is not None:
            reason = (
                f"the `requires` of the action {name} can fail: {error.message}, at {error.span}"
            )
            return Flaw(Verdict.ILL_DEFINED, reason)
        if isinstance(failure, Open):
            reason = f"the `requires` of the action {name} may be able to fail: {failure.reason}"
            return Flaw(Verdict.UNKNOWN, reason, failure.hint)
    completion = seek_completion(search)
    if isinstance(completion, Never):
        return Flaw(Verdict.VACUOUS, f"the action {name} can never complete", proof=completion)
    if isinstance(completion, Open):
        if not completion.is_conceivable:
            reason = f"it is not known whether the action {name} can complete: {completion.reason}"
            return Flaw(Verdict.UNKNOWN, reason, completion.hint)
        facts.unseen_actions.append(name)
    return None
