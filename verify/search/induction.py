"""The step of k-induction: if k states in a row do not meet the goal, can the next?"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from math import prod

import msgspec

from verify import tuning
from verify.claims.instantiation import Instances
from verify.concrete import DynamicError, OutOfFuel
from verify.core.shapes import count_of
from verify.counterexample.pinning import Diverged
from verify.counterexample.replay import NO_CLAIM, Replay, Replayer
from verify.counterexample.trace import Goal, Trace
from verify.kernel.certificate import Abstraction, Query
from verify.kernel.conditions import Conditions
from verify.kernel.theory import Conjecture
from verify.search.cegar import suspects
from verify.search.models import gap_in, trace_in
from verify.search.outcomes import Open, Outcome
from verify.search.small_models import numbers_in, smaller_model
from verify.search.tasks import Effort, Task, first_decisive
from verify.smt.portfolio import Unsat
from verify.smt.terms import Term
from verify.suite.system import Claim


def has_few_instances(replayer: Replayer, claim: Claim) -> bool:
    counts = (count_of(replayer.shape(local.type, {})) for local in claim.bound)
    return prod(counts) <= tuning.MAX_LISTED_INSTANCES


def _broken_lemmas(
    conjecture: Conjecture, trace: Trace | None, used: Collection[str]
) -> Iterator[str]:
    """Those with no bound names that are false of its first state."""
    machine = conjecture.replayer.machine
    if trace is None or trace.start is None:
        return
    conjecture.replayer.replay(NO_CLAIM, Trace(trace.start), tuning.TRIAL_FUEL)
    for name, lemma in conjecture.lemmas.items():
        if lemma is conjecture.claim or lemma.bound or lemma.condition is None or name in used:
            continue
        with suppress(DynamicError, OutOfFuel, Diverged):
            holds = machine.evaluate(lemma.condition, {}, fuel=tuning.TRIAL_FUEL)
            if holds is lemma.kind.is_reachability:
                yield name


class InductionStep:
    def __init__(
        self, conditions: Conditions, effort: Effort, goal: Goal, k: int, is_quick: bool
    ) -> None:
        """A quick one does without a costly number of instances."""
        self._is_quick = is_quick
        self._conditions, self._effort, self._goal, self._k = conditions, effort, goal, k
        self._conjecture = conditions.conjecture
        self._tried: set[Term] = set()
        self._breaking: Trace | None = None

    def attempt(self, abstraction: Abstraction) -> Task[Outcome]:
        self._tried.clear()
        tasks = map(self._solve, self._queries(abstraction))
        ends = yield from first_decisive(tasks, lambda end: isinstance(end, Query), 1)
        return next(end for end in reversed(ends) if end is not None)

    def _queries(self, abstraction: Abstraction) -> Iterator[Query]:
        """With ever stronger hypotheses."""
        more = (*self._conjecture.hypotheses, *self._conjecture.earlier)
        yield from [] if more else [Query(abstraction)]
        if len(self._conjecture.lemmas) > tuning.MAX_LEMMAS_AT_ONCE and not abstraction.lockstep:
            yield from self._with_few_lemmas(abstraction)
        lemmas = () if abstraction.lockstep else self._relevant_lemmas(abstraction)
        yield Query(abstraction, lemmas, Instances.RELEVANT)
        claims = [
            self._conjecture.claim,
            *more,
            *(self._conjecture.lemmas[name] for name in lemmas),
        ]
        if abstraction.recurrences or any(x.bound and x.kind.is_about_states for x in claims):
            yield Query(abstraction, lemmas, Instances.ALL)

    def _with_few_lemmas(self, abstraction: Abstraction) -> Iterator[Query]:
        """Each time with some more that rule out the state which broke the last induction."""
        lemmas: tuple[str, ...] = ()
        for _ in range(tuning.MAX_LEMMA_ROUNDS):
            broken = _broken_lemmas(self._conjecture, self._breaking, lemmas)
            if not (more := tuple(islice(broken, tuning.NEW_LEMMAS_A_ROUND))):
                return
            lemmas, self._breaking = (*lemmas, *more), None
            yield Query(abstraction, lemmas, Instances.RELEVANT)

    def _has_few_instances(self, query: Query) -> bool:
        conjecture = self._conjecture
        claims = [conjecture.claim, *conjecture.hypotheses, *conjecture.earlier]
        claims += (conjecture.lemmas[name] for name in query.lemmas)
        return all(has_few_instances(conjecture.replayer, claim) for claim in claims)

    def _solve(self, query: Query) -> Task[Outcome | None]:
        if query.instances is Instances.ALL and not self._has_few_instances(query):
            if self._is_quick:
                return None
            yield  # This is costly, and a short counterexample may make it needless.
        k, formula = self._k, self._conditions.formula(self._goal, self._k, query, is_step=True)
        system = self._conditions.system(query.abstraction, is_step=True)
        if formula in self._tried:
            return None
        self._tried.add(formula)
        answer = yield from self._effort.solve(formula, by_paths=query.abstraction.lockstep)
        if isinstance(answer, Unsat):
            return msgspec.structs.replace(query, method=answer.method)
        if (gap := gap_in(system, answer.model, k)) is not None:
            blamed = suspects(system, k, answer.model, formula)
            return Open.at(gap, blamed)
        trace, blamed = trace_in(system, answer.model, k), ()
        self._breaking, is_real = trace, False
        if system.executor.hidden_used or self._conjecture.forms:
            replay = self._replay(trace)
            # No callee is to blame for a state that really breaks the induction.
            if not (is_real := bool(replay.met & self._goal)):
                blamed = suspects(system, k, answer.model, formula, replay)
            elif self._conjecture.forms and answer.exact:  # A program can more easily come near it.
                numbers = filter(answer.model.value, numbers_in(formula))
                small = smaller_model(self._effort.portfolio, formula, answer.model, numbers)
                plainer = trace_in(system, small, k)
                trace = plainer if self._replay(plainer).met & self._goal else trace
        reason = "it does not follow by induction"
        return Open(
            reason, is_conceivable=True, breaks_induction=trace, is_real=is_real, suspects=blamed
        )

    def _replay(self, trace: Trace) -> Replay:
        return self._conjecture.replayer.replay(self._conjecture.claim, trace, tuning.QUICK_FUEL)

    def _relevant_lemmas(self, abstraction: Abstraction) -> tuple[str, ...]:
        """Those that speak of something that the run reads, or that such a lemma reads."""
        system = self._conjecture.replayer.system
        variables = {name for name, each in system.program.globals.items() if each.mutable}
        reads = {
            name: system.effects.of_nodes(claim.expressions).reads & variables
            for name, claim in self._conjecture.lemmas.items()
            if claim is not self._conjecture.claim
        }
        seen = set(self._conditions.system(abstraction, is_step=True).state(0).seen())
        while joined := [names for names in reads.values() if names & seen and names - seen]:
            seen = seen.union(*joined)
        return tuple(name for name in reads if reads[name] & seen)
