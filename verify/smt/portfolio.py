"""Deciding a formula: cheap encodings first, then exact ones, then cases, with growing effort.

No proof rests on this file: an `Unsat` comes only from the rules in `refutation`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf

from verify import tuning
from verify.smt import reals
from verify.smt.backbone import backbone
from verify.smt.budget import Budget
from verify.smt.hints import Hint, name_of
from verify.smt.logic import and_, any_of, boolean
from verify.smt.model import Model
from verify.smt.problem import Cases, Paths, Problem, Sat
from verify.smt.refutation import FALSE_IS_UNSAT, Unsat, by_cases, by_solver
from verify.smt.replies import SolverError
from verify.smt.solvers import Reply, Solver, Status
from verify.smt.tactics import Encoding, Tactic, is_as_coarse, is_exact
from verify.smt.tactics.paths import tests_of_premise
from verify.smt.tactics.query import Query
from verify.smt.terms import FALSE, REAL, TRUE, Constant, Op, Term, size

__all__ = ["Answer", "Portfolio", "Sat", "Undecided", "Unsat"]

_ROUNDING = Fraction(1, 10**20)
_TOO_COARSE_TO_GUESS = {
    Tactic.CONTROL_SKELETON,
    Tactic.REAL_RELAXATION,
    Tactic.UNINTERPRETED_SORTS,
    Tactic.UNINTERPRETED_QUOTIENTS,
    Tactic.BIT_INDEXING,
}


@dataclass(frozen=True)
class Undecided:
    pass


Answer = Unsat | Sat | Undecided


class Portfolio:
    def __init__(
        self, solver: Solver, budget: Budget, without: frozenset[Tactic] = frozenset()
    ) -> None:
        self._solver, self.budget, self.without = solver, budget, without
        self._refuted = {FALSE: FALSE_IS_UNSAT}
        self._posed: dict[Term, Problem] = {}  # so that asking again repeats no work

    def close(self) -> None:
        """Frees the solver's memory now. Python's collector cannot see it, and would come late."""
        del self._solver

    def pose(
        self, formula: Term, method: Sequence[str] = (), *, by_paths: bool = False
    ) -> Callable[[float], Answer]:
        """A function that works on the formula with the effort given, and can be called again.

        `method` is tried first, with the effort that it names. It may be any words at all.
        """
        if formula not in self._posed:
            hint = Hint.read(method)
            self._posed[formula] = Problem(formula, self.without, by_paths=by_paths, hint=hint)
        problem = self._posed[formula]

        def attempt(effort: float) -> Answer:
            if problem.model is None and (effort > problem.effort or formula in self._refuted):
                with self.budget.timing("tactics"):
                    answer = self._attempt(problem, effort)
                problem.effort, problem.model = effort, answer if isinstance(answer, Sat) else None
                return answer
            return problem.model or Undecided()

        return attempt

    def solve(
        self,
        formula: Term,
        most_effort: float = inf,
        method: Sequence[str] = (),
        *,
        by_paths: bool = False,
    ) -> Answer:
        """Undecided once no single query may take more effort. Raises OutOfTime."""
        attempt = self.pose(formula, method, by_paths=by_paths)
        effort = min(tuning.FIRST_EFFORT, most_effort)
        while isinstance(answer := attempt(effort), Undecided):
            if not 0 < (effort := effort * tuning.EFFORT_GROWTH) <= most_effort:
                break
            self.budget.spend(tuning.QUERY_PRICE)
        return answer

    def sample(self, formula: Term, effort: float) -> Sat | None:
        """A model of a floating-point formula, if trying likely values finds one."""
        with self.budget.timing("tactics"):
            return self._sample(Problem(formula, self.without), effort)

    def sketch(self, formula: Term, effort: float) -> Mapping[Term, Constant] | None:
        """Values under the coarsest encoding, which need not be those of any model.

        The work is kept for when the formula is posed in earnest.
        """
        self.pose(formula)
        problem = self._posed[formula]
        if problem.unswitched and problem.unswitched.waiting:
            problem = problem.unswitched.waiting[-1]
        if not (problem.sketch or problem.formula in self._refuted or formula.is_const):
            with self.budget.timing("tactics"):
                answer = self._ask(problem, problem.encodings[0], effort)
            if isinstance(answer, Unsat):
                self._refuted[problem.formula] = answer
        return problem.sketch

    def backbone(self, formula: Term, tests: Iterable[Term]) -> dict[Term, Term]:
        """Some of the tests that have one value wherever the formula holds, with that value."""
        with self.budget.timing("tactics"):
            values = backbone(formula, tests, self._glance)
        return {test: boolean(holds) for test, holds in values.items()}

    def _glance(self, formula: Term) -> dict[Term, Constant] | Unsat | None:
        if formula.is_const:
            return None if formula.data else FALSE_IS_UNSAT
        encodings = Problem(formula, self.without).encodings
        query = Query(formula, next(x for x in encodings if not x & _TOO_COARSE_TO_GUESS))
        reply = self._check(query, tuning.BACKBONE_EFFORT, Hint())
        if isinstance(reply, Unsat):
            return reply
        return query.answers(reply) if reply.status is Status.SAT else None

    def _attempt(self, problem: Problem, effort: float) -> Answer:
        if problem.formula in self._refuted:
            return self._refuted[problem.formula]
        if problem.formula is TRUE:
            return Sat(Model(problem.fixed))
        answer = (
            self._follow_hint(problem, effort)
            or self._attempt_skeleton(problem, effort)
            or self._attempt_unswitched(problem, effort)
            or self._attempt_paths(problem, effort)
            or self._sample(problem, effort)
            or self._attempt_round(problem, effort)
        )
        if isinstance(answer, Unsat):
            self._refuted[problem.formula] = answer
        return answer

    def _follow_hint(self, problem: Problem, effort: float) -> Sat | Unsat | None:
        hint, problem.hint = problem.hint, None
        if hint is None or not hint.steps:
            return None
        answer: Answer = Undecided()
        cases = None
        if hint.starts_with(Tactic.PATH_SPLIT.value):
            problem.paths = self._split_by_paths(problem, hint)
        elif hint.starts_with(Tactic.VALUE_SPLIT.value):
            cases = problem.split_by_values()
        elif hint.starts_with(Tactic.BOUND_SPLIT.value):
            cases = problem.by_bounds
        elif hint.starts_with(Tactic.DISJUNCT_SPLIT.value):
            cases = problem.unswitched or problem.split_by_disjuncts()
        elif named := [each for each in problem.encodings if hint.starts_with(name_of(each))]:
            answer = self._ask(problem, named[0], effort, hint)
        if cases is not None:
            for case in cases.waiting:
                case.hint = hint.for_case(cases.split.cases.index(case.formula))
            answer = self._attempt_cases(problem, cases, effort)
        return None if isinstance(answer, Undecided) else answer

    def _attempt_skeleton(self, problem: Problem, effort: float) -> Sat | Unsat | None:
        """Once, and before any split, since it is far smaller than the formula."""
        if Tactic.CONTROL_SKELETON not in (first := problem.encodings[0]):
            return None
        answer = self._ask(problem, first, effort)
        problem.encodings = [each for each in problem.encodings if each != first]
        return None if isinstance(answer, Undecided) else answer

    def _attempt_unswitched(self, problem: Problem, effort: float) -> Answer | None:
        cases = problem.unswitched
        return None if cases is None else self._attempt_cases(problem, cases, effort)

    def _attempt_round(self, problem: Problem, effort: float) -> Answer:
        problem.rounds += 1
        if (problem.rounds > 1 or problem.states_bounds) and problem.by_bounds is not None:
            answer = self._attempt_cases(problem, problem.by_bounds, effort)
            if not isinstance(answer, Undecided):
                return answer
        for encoding in list(problem.encodings):
            if problem.is_best_split() and problem.rounds < tuning.ROUNDS_BEFORE_SPLITTING:
                break
            # One that is too coarse drops out, which lets a later one move up.
            if encoding not in problem.encodings:
                continue
            rounds_behind = problem.encodings.index(encoding) // tuning.ENCODINGS_A_ROUND
            if rounds_behind < problem.rounds:
                answer = self._ask(problem, encoding, effort / tuning.EFFORT_GROWTH**rounds_behind)
                if not isinstance(answer, Undecided):
                    return answer
        is_due = problem.is_best_split() or problem.rounds >= tuning.ROUNDS_BEFORE_SPLITTING
        if not (problem.may_split and is_due):
            return Undecided()
        if problem.cases is None and not problem.is_best_split():
            problem.cases = problem.split_by_disjuncts()
        problem.cases = problem.cases or problem.split_by_values()
        if problem.cases is None:
            problem.may_split = False
            return Undecided()
        return self._attempt_cases(problem, problem.cases, effort)

    def _attempt_cases(self, problem: Problem, cases: Cases, effort: float) -> Answer:
        while cases.waiting:
            case = cases.waiting[0]
            # What was too coarse for the whole, or settled the last case, is a guide to this one.
            is_alike = cases.tactic is not Tactic.BOUND_SPLIT and cases is not problem.unswitched
            if is_alike and not case.rounds and case.hint is None:
                guided = [encoding for encoding in problem.encodings if encoding in case.encodings]
                if cases.tactic is Tactic.VALUE_SPLIT:  # Sums share more once the index is known.
                    sums = [each for each in case.encodings if Tactic.SUM_ABSTRACTION in each]
                    guided = list(dict.fromkeys([*sums[:1], *guided]))
                case.encodings = guided if any(map(is_exact, guided)) else case.encodings
            answer = self._attempt(case, effort)
            if isinstance(answer, Sat):
                return answer
            del cases.waiting[0]
            if isinstance(answer, Undecided):
                # Its siblings are likely to be as hard, so all wait for the next round.
                cases.waiting.append(case)
                return answer
            cases.refuted[case.formula] = answer
            problem.encodings.sort(key=lambda encoding: encoding not in list(case.queries)[-1:])
        refutations = [cases.refuted[case] for case in cases.split.cases]
        hint = Hint.of_split(cases.tactic, [each.method for each in refutations])
        return by_cases(cases.split, refutations, hint.method)

    def _split_by_paths(self, problem: Problem, hint: Hint) -> Paths | None:
        if (paths := problem.split_by_paths(hint)) is not None:
            # Tests that the premise settles add no path.
            paths.guards.update(backbone(*tests_of_premise(problem.formula), self._glance))
        return paths

    def _attempt_paths(self, problem: Problem, effort: float) -> Answer | None:
        """The solver lists the paths that can occur. None if they are many, or no smaller."""
        if problem.by_paths and problem.paths is None:
            problem.paths = self._split_by_paths(problem, Hint())
        problem.by_paths = False
        while (paths := problem.paths) is not None:
            if paths.waiting is None:
                found = self._attempt(Problem(paths.split.cases[-1], self.without), effort)
                if isinstance(found, Unsat):
                    refutations = [*paths.refuted, found]
                    hint = Hint.of_split(Tactic.PATH_SPLIT, [r.method for r in paths.refuted])
                    return by_cases(paths.split, refutations, hint.method)
                if isinstance(found, Undecided) or len(paths.refuted) == tuning.MAX_PATHS:
                    break
                paths.split.add_path(paths.guards, found.model)
                path = paths.split.paths[-1]
                if not paths.refuted and size(path) > tuning.MAX_PATH_SHARE * len(problem.terms):
                    break
                hint = paths.hint.for_case(len(paths.refuted))
                paths.waiting = Problem(path, self.without, problem.fixed, hint=hint)
            if not isinstance(answer := self._attempt(paths.waiting, effort), Unsat):
                return answer
            paths.refuted.append(answer)
            paths.waiting = None
            # There may be dozens more. The whole is tried once they have cost as much as it would.
            before, paths.size = paths.size, paths.size + size(paths.split.paths[-1])
            if before < len(problem.terms) <= paths.size and not paths.hint.steps:
                whole = self._ask(problem, problem.encodings[0], tuning.FIRST_EFFORT)
                if not isinstance(whole, Undecided):
                    return whole
        problem.paths = None
        return None

    def _sample(self, problem: Problem, effort: float) -> Sat | None:
        if problem.sampler is None:
            return None
        answers = problem.sampler.search(
            min(effort, self.budget.seconds_left()) * tuning.SAMPLING_SHARE
        )
        if answers is None:
            return None
        model = Model({**problem.fixed, **answers})
        return Sat(model) if model.value(problem.formula) else None

    def _rational(self, problem: Problem, rounded: Model, effort: float) -> Sat | None:
        """A model away from one whose irrational values could not be rounded."""
        if problem.irrational_models >= tuning.MAX_IRRATIONAL_MODELS:
            return None
        variables = (t for t in problem.terms if t.op is Op.SYMBOL and t.sort is REAL)
        elsewhere = any_of(reals.is_apart(t, rounded.value(t), _ROUNDING) for t in variables)
        other = Problem(and_(elsewhere, problem.formula), self.without, problem.fixed, False)
        other.irrational_models = problem.irrational_models + 1
        answer = self._attempt(other, effort)
        return answer if isinstance(answer, Sat) and answer.exact else None

    def _check(self, query: Query, effort: float, hint: Hint) -> Unsat | Reply:
        self.budget.spend(
            tuning.QUERY_PRICE + len(query.script.body) * tuning.QUERY_CHARACTER_PRICE
        )
        effort = min(effort, self.budget.work)
        seconds = min(
            self.budget.seconds_left(),
            max(effort, tuning.FIRST_EFFORT) * tuning.MAX_SECONDS_AN_EFFORT,
        )
        with self.budget.timing("solver"):
            reply = by_solver(self._solver, query, effort, seconds, hint.method)
        if isinstance(reply, Reply) and reply.status is Status.UNKNOWN:
            self.budget.spend(effort)
        else:
            self.budget.spent += reply.effort  # An answer is never held against a limit on work.
        return reply

    def _ask(
        self, problem: Problem, encoding: Encoding, effort: float, hint: Hint | None = None
    ) -> Answer:
        if encoding not in problem.queries:
            problem.queries[encoding] = Query(problem.formula, encoding)
        query = problem.queries[encoding]
        share = tuning.OPAQUE_EFFORT_FACTOR if Tactic.UNINTERPRETED_SORTS in encoding else 1
        if query.script.is_small and len(problem.encodings) == 1:
            share = tuning.SMALL_QUERY_EFFORT_FACTOR
        if query.script.has_computed_indices and not is_exact(encoding):
            share = max(share, tuning.INDEXING_EFFORT_FACTOR)
        level = effort if hint is None else hint.effort
        allowed = level * share * (1 if hint is None else tuning.HINT_EFFORT_FACTOR)
        if allowed <= problem.wasted.get(encoding, 0):
            return Undecided()
        reply = self._check(query, allowed, Hint((name_of(encoding),), level))
        if isinstance(reply, Unsat):
            return reply
        if reply.status is Status.UNKNOWN:
            problem.wasted[encoding] = allowed
            return Undecided()
        problem.sketch = query.answers(reply)
        model = Model({**problem.fixed, **problem.sketch})
        if model.value(problem.formula):
            return Sat(model)
        if is_exact(encoding):
            if problem.fixed and Model(query.answers(reply)).value(problem.formula):
                return Undecided()  # It reads an array at a guessed place, and differs there.
            if reply.exact:
                raise SolverError("the solver's model does not satisfy the query")
            return self._rational(problem, model, effort) or Sat(model, exact=False)
        problem.encodings = [x for x in problem.encodings if not is_as_coarse(x, encoding)]
        if problem.may_guess and not encoding & _TOO_COARSE_TO_GUESS:
            guess = problem.guess(model)
            guessed = guess.formula is not problem.formula and self._attempt(guess, effort)
            if isinstance(guessed, Sat) and guessed.model.value(problem.formula):
                return guessed
        return Undecided()
