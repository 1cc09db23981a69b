"""The verification conditions of a claim: each is unsatisfiable if its part of a proof is right."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cache

from verify.claims.instantiation import Instances, Instantiator, with_array_equalities, with_passes
from verify.counterexample.trace import Goal, Trace
from verify.kernel.certificate import Abstraction, Inferred, Query
from verify.kernel.exhaustion import Exhaustion
from verify.kernel.inferred import strengthened
from verify.kernel.theory import Conjecture, Rejected
from verify.kernel.transition_system import TransitionSystem
from verify.results import Kind
from verify.smt.logic import all_of, and_, any_of, eq, not_, or_
from verify.smt.portfolio import Portfolio
from verify.smt.terms import Term
from verify.symbolic.log import is_failure
from verify.symbolic.premises import is_about_inputs


class Conditions:
    """Each is built once, so checking what search has just found costs nothing more.

    Building one may raise Unsupported or OutOfTime.
    """

    def __init__(self, conjecture: Conjecture, portfolio: Portfolio) -> None:
        self.conjecture, self.portfolio = conjecture, portfolio
        self._claim = conjecture.claim
        self._systems: dict[tuple[Abstraction, bool], TransitionSystem] = {}
        self._cases: dict[Abstraction, dict[Term, Term]] = {}
        self._formulas: dict[tuple[TransitionSystem, Hashable], Term] = {}
        self.under, self.exhaust = cache(self._under), cache(self._exhaust)

    def _under(self, inferred: Inferred) -> list[Conditions]:
        return [
            Conditions(each, self.portfolio) for each in strengthened(self.conjecture, inferred)
        ]

    def _exhaust(self) -> tuple[Trace | None, int]:
        exhaustion = Exhaustion(self.conjecture, self.portfolio.budget)
        with self.portfolio.budget.timing("exhaustion"):
            return exhaustion.counterexample(), exhaustion.runs

    def system(self, abstraction: Abstraction, *, is_step: bool) -> TransitionSystem:
        """A step of an induction starts from any state, and a base case where the runs do."""
        from_any = self._claim.from_any or (is_step and self._claim.has_steps)
        key = abstraction, from_any
        if key not in self._systems:
            with self.portfolio.budget.timing("encoding"):
                system = TransitionSystem(self.conjecture, abstraction, from_any, self.portfolio)
                system.executor.unswitched = self._unswitched(abstraction)
            self._systems[key] = system
        return self._systems[key]

    def encoded(self) -> TransitionSystem | None:
        """One for which a formula has been built, if any has."""
        return next((key[0] for key in self._formulas), None)

    def _unswitched(self, abstraction: Abstraction) -> dict[Term, Term]:
        """Tests in the loops that go one way in every violation, such as one of a layout.

        The recurrences are encoded for that case alone, and the loops merely cut for the other.
        So any condition on the inputs would do.
        """
        if not abstraction.unswitch or self._claim.has_steps:
            return {}
        cut = abstraction.without_recurrences()
        if cut not in self._cases:
            violation = self.formula(Goal.DECISIVE, 0, Query(cut), is_step=False)
            tests = self.system(cut, is_step=False).executor.loop_tests
            self._cases[cut] = self.portfolio.backbone(violation, filter(is_about_inputs, tests))
        return self._cases[cut]

    def formula(
        self, goal: Goal, depth: int, query: Query, *, is_step: bool, gaps: bool = True
    ) -> Term:
        """A run of `depth` steps meets the goal or, with `gaps`, leaves the encoding.

        In a step, no earlier state of the run meets the goal, and the lemmas hold in each. With
        no earlier state, they hold in the only one.
        """
        if query.abstraction.lockstep and (depth or query.lemmas):
            raise Rejected("loops are paired only in a single call, with no lemma")
        if query.lemmas and not (self._claim.has_steps and is_step):
            raise Rejected("a lemma serves only in a step between reachable states")
        if strangers := [name for name in query.lemmas if name not in self.conjecture.lemmas]:
            raise Rejected(f"it needs `{strangers[0]}`, which is not a proved invariant")
        system = self.system(query.abstraction, is_step=is_step)
        key = system, (goal, depth, query.lemmas, query.instances, gaps)
        if key not in self._formulas:
            try:
                with self.portfolio.budget.timing("encoding"):
                    built = self._built(system, goal, depth, query, gaps)
                    inputs, instances = system.inputs(depth), query.instances
                    built = with_passes(system.executor, inputs, built, instances)
                    if known := self._unswitched(query.abstraction):
                        case = all_of(eq(*pair) for pair in known.items())
                        cut = query.abstraction.without_recurrences()
                        other = self.formula(goal, depth, Query(cut), is_step=is_step, gaps=gaps)
                        system.executor.adopt(self.system(cut, is_step=is_step).executor)
                        built = or_(and_(not_(case), other), and_(case, built))
                    self._formulas[key] = built
            except BaseException:
                del self._systems[query.abstraction, system.from_any]  # It may be half built.
                raise
        return self._formulas[key]

    def _built(
        self, system: TransitionSystem, goal: Goal, depth: int, query: Query, gaps: bool
    ) -> Term:
        formula = failure = system.formula(depth, goal, gaps=gaps)
        if system.from_any:
            earlier = (system.assumed_at(d, self._not_met(system, goal, d)) for d in range(depth))
            formula = and_(all_of(earlier), failure)
        if query.instances is Instances.NONE:
            return formula
        conjecture = self.conjecture
        claims = [conjecture.lemmas[name] for name in query.lemmas]
        claims += conjecture.hypotheses if system.from_any else ()
        if system.from_any and depth and self._claim.kind.is_about_states and goal is Goal.DECISIVE:
            claims += [self._claim, *conjecture.earlier]  # It held for all its bound values, too.
        if claims:
            instantiator = Instantiator(
                system.executor, system.inputs(depth), [failure], query.instances
            )
            facts = all_of(
                system.assumed_at(earlier, instantiator.assumption(claim, system.state(earlier)))
                for claim in claims
                for earlier in range(max(1, depth))
            )
            formula = and_(facts, formula)
        return with_array_equalities(system.executor.equality, formula)

    def _not_met(self, system: TransitionSystem, goal: Goal, depth: int) -> Term:
        probe = system.probe(depth)
        excused = probe.formula(Goal(0), gaps=True)
        if self._claim.kind in (Kind.ENSURES, Kind.REACHABLE_CALL) or goal is Goal.COMPLETION:
            # The encoding goes on past a cut loop even where a pass of it fails.
            excused = or_(excused, any_of(call.log.stops(is_failure) for call in probe.calls))
        return or_(excused, not_(probe.formula(goal, gaps=False)))
