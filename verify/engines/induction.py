"""The step of k-induction: from any state in which the lemmas hold, the goal is not met."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from verify.engines.lemmas import Instantiator, with_array_equalities
from verify.engines.outcomes import Never, Open
from verify.engines.tasks import Effort, Task, first_decisive
from verify.engines.trace import Goal
from verify.engines.unrolling import Unrolling
from verify.results import Kind
from verify.smt.logic import all_of, and_, any_of, not_, or_
from verify.smt.portfolio import Unsat
from verify.smt.terms import Term
from verify.suite.system import Claim, System
from verify.symbolic.log import is_failure


class InductionStep:
    """The goal was not met in the first `steps` states; can it be in the next?"""

    def __init__(
        self,
        effort: Effort,
        unrolling: Unrolling,
        system: System,
        claim: Claim,
        goal: Goal,
        steps: int,
    ) -> None:
        self._effort, self._unrolling, self._system = effort, unrolling, system
        self._claim, self._goal, self._steps = claim, goal, steps

    def run(self, lemmas: Mapping[str, Claim]) -> Task[Never | Open]:
        attempts = self._attempts(lemmas)
        results = yield from first_decisive(attempts, lambda end: isinstance(end, Never), 1)
        return next(end for end in reversed(results) if end is not None)

    def _attempt(self, formula: Term, used: tuple[str, ...]) -> Task[Never | Open]:
        answer = yield from self._effort.solve(formula)
        if isinstance(answer, Unsat):
            return Never(answer.scripts, self._steps, used, self._unrolling.summaries_used)
        if (gap := self._unrolling.gap_in(answer.model, self._steps)) is not None:
            return Open(f"{gap.reason}, at {gap.span}", gap.hint)
        trace = self._unrolling.trace(answer.model, self._steps)
        broken = Open("it does not follow by induction", is_conceivable=True)
        return replace(broken, breaks_induction=trace)

    def _attempts(self, lemmas: Mapping[str, Claim]) -> Iterator[Task[Never | Open | None]]:
        """With ever stronger hypotheses."""
        unrolling, steps = self._unrolling, self._steps
        failure = unrolling.formula(steps, self._goal, gaps=True)
        not_met = (unrolling.assumed_at(depth, self._not_met(depth)) for depth in range(steps))
        formula = and_(all_of(not_met), failure)
        yield self._attempt(formula, ())
        relevant = self._relevant(lemmas)
        claims = list(relevant.values())
        if steps and self._claim.kind.is_about_states and self._goal is Goal.DECISIVE:
            claims += [self._claim] if self._claim not in claims else []
        instantiator = Instantiator(unrolling, steps, failure)
        tried = {formula}

        def stronger(*, thorough: bool) -> Task[Never | Open | None]:
            if thorough:
                yield  # This is costly, and a short counterexample may make it needless.
            facts = all_of(
                unrolling.assumed_at(
                    depth, instantiator.assumption(claim, unrolling.state(depth), thorough=thorough)
                )
                for claim in claims
                for depth in range(max(1, steps))
            )
            whole = with_array_equalities(unrolling.executor.equality, and_(facts, formula))
            if whole in tried:
                return None
            tried.add(whole)
            return (yield from self._attempt(whole, tuple(relevant)))

        yield stronger(thorough=False)
        if any(claim.bound for claim in claims):
            yield stronger(thorough=True)

    def _not_met(self, depth: int) -> Term:
        probe = self._unrolling.probe(depth)
        excused = probe.formula(Goal(0), gaps=True)
        if self._claim.kind in (Kind.ENSURES, Kind.REACHABLE_CALL) or self._goal is Goal.COMPLETION:
            # The encoding goes on past a cut loop even where a pass of it fails.
            excused = or_(excused, any_of(call.log.stops(is_failure) for call in probe.calls))
        return or_(excused, not_(probe.formula(self._goal, gaps=False)))

    def _relevant(self, lemmas: Mapping[str, Claim]) -> dict[str, Claim]:
        """Those that speak of something that the run reads, or that such a lemma reads."""
        program, effects = self._system.program, self._system.effects
        reads = {
            name: {
                g for g in effects.of_nodes(claim.expressions).reads if program.globals[g].mutable
            }
            for name, claim in lemmas.items()
        }
        seen = set(self._unrolling.state(0).seen())
        while joined := [names for names in reads.values() if names & seen and names - seen]:
            seen = seen.union(*joined)
        return {name: claim for name, claim in lemmas.items() if reads[name] & seen}
