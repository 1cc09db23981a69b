"""The rules that turn a certificate into theorems. A wrong one gives a true theorem, or none."""

from __future__ import annotations

from collections.abc import Iterator, Set
from functools import partial

from msgspec.structs import replace

from verify import tuning
from verify.claims.instantiation import Instances
from verify.counterexample.trace import Goal, Trace
from verify.kernel.cases import digest_of, selector, within
from verify.kernel.certificate import Abstraction, Certificate, Proof, Query, Split
from verify.kernel.conditions import Conditions
from verify.kernel.theorem import Case, Name, Relation, Role, Theorem
from verify.kernel.theory import Rejected, Theory
from verify.smt.portfolio import Portfolio, Sat
from verify.smt.refutation import Unsat
from verify.smt.terms import TRUE
from verify.symbolic.executor import Executor


def _refutations(
    conditions: Conditions, goal: Goal, proof: Proof
) -> Iterator[tuple[Executor, Unsat]]:
    """No run of fewer than k steps meets the goal, and none meets it first after k more."""
    conjecture, claim = conditions.conjecture, conditions.conjecture.claim
    if len(proof.base) != proof.k:
        raise Rejected("its base cases do not meet its step")
    if proof.k and not claim.has_steps:
        raise Rejected("a claim that takes no steps has no induction")
    if conjecture.case is not TRUE and proof.k != (not claim.functions):
        raise Rejected("a case is about one call, or one step")
    if claim.has_steps and not (proof.k or conjecture.replayer.system.stays_well_typed):
        raise Rejected("it does not show that the state keeps to its types")
    for depth, query in enumerate((*proof.base, proof.step)):
        is_step = depth == proof.k
        formula = conditions.formula(goal, depth, query, is_step=is_step)
        answer = conditions.portfolio.solve(formula, method=query.method)
        if not isinstance(answer, Unsat) or answer.formula is not formula:
            raise Rejected(f"its {'step' if is_step else 'base case'} does not hold")
        yield conditions.system(query.abstraction, is_step=is_step).executor, answer


class Checker:
    def __init__(
        self,
        theory: Theory,
        name: Name,
        given: Set[Name],
        portfolio: Portfolio,
        *,
        keeps_queries: bool = False,
    ) -> None:
        self._name, self._portfolio, self._keeps_queries = name, portfolio, keeps_queries
        self._conjecture = within(theory.conjecture(name.whole, given), name.cases, portfolio)
        self._claim, self._replayer = self._conjecture.claim, self._conjecture.replayer
        self.conditions = Conditions(self._conjecture, portfolio)

    def check(self, certificate: Certificate) -> Iterator[Theorem]:
        """Raises Rejected, Unsupported or OutOfTime at the first part that does not check."""
        if self._claim.inside is not None:
            raise Rejected("no rule speaks of the calls inside a step")
        if certificate.proof is not None and certificate.proof.is_exhaustive:
            yield self._exhaustion()
        elif certificate.proof is not None:
            yield self._induction(Goal.DECISIVE, certificate.proof)
        elif certificate.split is not None:
            yield self._by_cases(certificate.split)
        if self._name.cases:
            return
        if certificate.witness is not None:
            yield self._completion(Trace.from_json(certificate.witness))
        elif certificate.vacuity is not None:
            yield self._induction(Goal.COMPLETION, certificate.vacuity)
        elif certificate.lacks_witness:
            yield self._conceivable_completion()

    def _by_cases(self, split: Split) -> Theorem:
        """Each case is an obligation of its own. These are they, whatever the certificate has."""
        if self._claim.from_init:
            raise Rejected("a claim about the first state has no cases")
        term = digest_of(selector(self._conjecture, split.function, self._portfolio), self._claim)
        cases = [Case(split.function, term, (value,), is_rest=False) for value in split.cases]
        cases.append(Case(split.function, term, tuple(split.cases), is_rest=True))
        needs = (self._name._replace(cases=(*self._name.cases, case)) for case in cases)
        return Theorem(self._name, Relation.HOLDS, (*needs, *self._conjecture.needs))

    def _exhaustion(self) -> Theorem:
        counterexample, runs = self.conditions.exhaust()
        if counterexample is not None:
            raise Rejected("one of its runs breaks the claim")
        return Theorem(self._name, Relation.HOLDS, self._conjecture.needs, runs=runs)

    def _induction(self, goal: Goal, proof: Proof) -> Theorem:
        if proof.inferred and goal is not Goal.DECISIVE:
            raise Rejected("nothing may be inferred to show that it is vacuous")
        claims = self.conditions.under(proof.inferred) if proof.inferred else [self.conditions]
        if len(claims) != 1 + len(proof.support):
            raise Rejected("it does not prove all that it infers")
        parts = list(zip(claims, (proof, *proof.support), strict=True))
        needs, summaries, queries = set(self._conjecture.needs), set[str](), list[str]()
        for conditions, part in parts:
            grounds = conditions.conjecture.grounds
            needs.update(Name(Role.PROPERTY, name) for name in part.step.lemmas)
            for executor, answer in _refutations(conditions, goal, part):
                needs.update(
                    Name(Role.SAFE, k) for k in executor.hidden_used & self._conjecture.safe
                )
                needs.update(n for k in executor.hidden_used for n in grounds.get(k, ()))
                summaries |= executor.summaries_used
                queries += [
                    script.text("unsat") for script in answer.scripts if self._keeps_queries
                ]
        return Theorem(
            self._name,
            Relation.HOLDS if goal is Goal.DECISIVE else Relation.NEVER_COMPLETES,
            needs=tuple(sorted(needs, key=repr)),
            is_inductive=all(part.k or not part.step.lemmas for _, part in parts) and proof.k > 0,
            summaries=tuple(sorted(summaries)),
            queries=tuple(queries),
        )

    def _completion(self, trace: Trace | None) -> Theorem:
        if trace is not None and self._replayer.admits(self._claim, trace):
            with self._portfolio.budget.timing("replay"):
                if Goal.COMPLETION in self._replayer.replay(self._claim, trace).met:
                    return Theorem(self._name, Relation.COMPLETES)
        raise Rejected("its witness does not show that the call can complete")

    def _conceivable_completion(self) -> Theorem:
        """Induction with every lemma does not rule a completion out. The certificate has no say."""
        tried = [Query(instances=Instances.ALL)]
        if self._claim.has_steps:
            tried.append(Query(lemmas=tuple(self._conjecture.lemmas), instances=Instances.ALL))
        for k, query in enumerate(tried):
            formula = partial(self.conditions.formula, Goal.COMPLETION, k, is_step=k > 0)
            if not isinstance(self._portfolio.solve(formula(query, gaps=False)), Sat):
                continue
            # A cut loop can seem to end where no real one does.
            finer = [Abstraction(tuning.UNROLLINGS[-1])]
            finer += [] if self._claim.has_steps else [Abstraction(recurrences=True)]
            others = (formula(replace(query, abstraction=each)) for each in finer)
            answers = (self._portfolio.solve(each, tuning.WITNESS_EFFORT) for each in others)
            if not any(isinstance(each, Unsat) for each in answers):
                return Theorem(self._name, Relation.MAY_COMPLETE)
        raise Rejected("it does not show that the call can complete")
