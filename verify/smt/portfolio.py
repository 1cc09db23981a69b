"""Deciding a formula: cheap encodings first, then exact ones, then cases, with growing effort."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import inf

from verify.errors import VerifyError
from verify.smt import reals
from verify.smt.abstraction import Hidden, long_sums
from verify.smt.encodings import Encoding, Query, encode, encodings_for
from verify.smt.logic import all_of, and_, any_of, disjuncts, eq
from verify.smt.model import Model
from verify.smt.printer import Script
from verify.smt.replies import SolverError
from verify.smt.rewrite import rebuild, substitute, transform
from verify.smt.sampling import Sampler, can_sample
from verify.smt.solvers import Solver, Status
from verify.smt.terms import (
    BOOL,
    FALSE,
    REAL,
    TRUE,
    Constant,
    Op,
    Term,
    const,
    is_bounded,
    postorder,
)

FIRST_EFFORT = 0.5
EFFORT_GROWTH = 4
_MOST_CASES = 256
_FEW_VALUES = 256
_MOST_IRRATIONAL = 4
_ROUNDING = Fraction(1, 10**20)
_MOST_SIDES = 4
_MOST_SWITCHES = 3
_ENCODINGS_A_ROUND = 2
_ROUNDS_BEFORE_SPLITTING = 3
_SAMPLING_SHARE = 0.25
_SMALL_SHARE = 64  # with no other encoding to try, starting again only wastes work
_OPAQUE_SHARE = 8  # merely setting up the same search bit by bit costs about that much


class OutOfTime(VerifyError):
    """The time allowed for a property has run out."""


@dataclass(frozen=True)
class Unsat:
    scripts: tuple[Script, ...] = ()  # the queries that the answer rests on


@dataclass(frozen=True)
class Sat:
    model: Model
    exact: bool = True  # false when irrational values were rounded, so the model may not fit


@dataclass(frozen=True)
class Undecided:
    pass


Answer = Unsat | Sat | Undecided


def _index_variable(terms: list[Term]) -> Term | None:
    """The small variable that is compared with the most constants, as a written index is."""
    comparisons: dict[Term, int] = defaultdict(int)
    for term in terms:
        if term.op is Op.EQ and term.args[1].is_const:
            subject = term.args[0]
            is_variable = subject.op is Op.SYMBOL and not subject.args and is_bounded(subject)
            if is_variable and subject.high - subject.low < _MOST_CASES:
                comparisons[subject] += 1
    return max(comparisons, key=comparisons.__getitem__, default=None)


@dataclass
class _Problem:
    """A formula, and what is left to try on it. Work done at one effort is kept for the next."""

    formula: Term
    fixed: Mapping[Term, Constant] = field(default_factory=dict)
    may_split: bool = True
    may_guess: bool = True
    rounds: int = 0
    irrational_models: int = 0
    scripts: list[Script] = field(default_factory=list)
    queries: dict[Encoding, Query] = field(default_factory=dict)
    cases: list[_Problem] | None = None

    def __post_init__(self) -> None:
        self.terms = list(postorder([self.formula]))
        self.encodings = encodings_for(self.terms)

    @cached_property
    def sampler(self) -> Sampler | None:
        return Sampler(self.terms) if can_sample(self.terms) else None

    @cached_property
    def _sum_index(self) -> Term | None:
        return _index_variable(self.terms) if long_sums(self.terms) else None

    @cached_property
    def _switch(self) -> Term | None:
        """A choice, such as that of an action, whose sides are separate nonlinear real problems."""
        variable = _index_variable(self.terms) if self.encodings[0].relaxed else None
        is_few = variable is not None and variable.high - variable.low < _MOST_SIDES
        return variable if is_few and len(self.fixed) < _MOST_SWITCHES else None

    def is_best_split(self) -> bool:
        """A long sum that matters is hard as a whole, and easy once the written index is known."""
        if self.may_split and self._switch is not None:
            return True
        can_hide = any(Hidden.SUMS in encoding.hidden for encoding in self.encodings)
        return self.may_split and not can_hide and self._sum_index is not None

    def split(self) -> Iterator[_Problem]:
        variable = _index_variable(self.terms)
        parts = disjuncts(self.formula, _MOST_CASES)
        if variable is not None and (len(parts) < 2 or self.is_best_split()):
            for value in range(variable.low, variable.high + 1):
                case = substitute(self.formula, {variable: const(variable.sort, value)})
                yield _Problem(case, {**self.fixed, variable: value}, variable is self._switch)
        elif len(parts) > 1:
            yield from (_Problem(part, self.fixed, may_split=False) for part in parts)

    def guess(self, model: Model) -> _Problem:
        """The formula with the model's flags, masks and labels, so that only numbers are left."""
        fixed = dict(self.fixed)

        def visit(term: Term, args: tuple[Term, ...]) -> Term:
            term = rebuild(term, args)
            if term.op is not Op.SYMBOL or not all(arg.is_const for arg in args):
                return term
            if term.sort is not BOOL and not (
                is_bounded(term) and term.high - term.low < _FEW_VALUES
            ):
                return term
            fixed[term] = model.value(term)
            return const(term.sort, fixed[term])

        rest = transform(self.formula, visit, {})
        # A function that is still read somewhere has to agree with the values fixed for it.
        live = {term.data for term in postorder([rest]) if term.op is Op.SYMBOL}
        agree = all_of(eq(t, const(t.sort, value)) for t, value in fixed.items() if t.data in live)
        problem = _Problem(and_(agree, rest), fixed, False, False)
        problem.encodings = [encoding for encoding in problem.encodings if encoding.is_exact][::-1]
        return problem


class Portfolio:
    def __init__(self, solver: Solver, deadline: float) -> None:
        self._solver = solver
        self.deadline = deadline  # on the monotonic clock

    def seconds_left(self) -> float:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime
        return left

    def pose(self, formula: Term) -> Callable[[float], Answer]:
        """A function that works on the formula with the effort given, and can be called again."""
        problem = _Problem(formula)
        return lambda effort: self._attempt(problem, effort)

    def solve(self, formula: Term, most_effort: float = inf) -> Answer:
        """Undecided once no single query may take more effort; OutOfTime at the deadline."""
        problem = _Problem(formula)
        effort = min(FIRST_EFFORT, most_effort)
        while effort <= most_effort:
            if not isinstance(answer := self._attempt(problem, effort), Undecided):
                return answer
            effort *= EFFORT_GROWTH
        return Undecided()

    def sample(self, formula: Term, effort: float) -> Sat | None:
        """A model of a floating-point formula, if trying likely values finds one."""
        return self._sample(_Problem(formula), effort)

    def _attempt(self, problem: _Problem, effort: float) -> Answer:
        if problem.formula is FALSE:
            return Unsat()
        if problem.formula is TRUE:
            return Sat(Model(problem.fixed))
        if (found := self._sample(problem, effort)) is not None:
            return found
        problem.rounds += 1
        for encoding in list(problem.encodings):
            if problem.is_best_split() and problem.rounds < _ROUNDS_BEFORE_SPLITTING:
                break
            # One that is too coarse drops out, which lets a later one move up.
            rounds_behind = problem.encodings.index(encoding) // _ENCODINGS_A_ROUND
            if rounds_behind < problem.rounds:
                answer = self._ask(problem, encoding, effort / EFFORT_GROWTH**rounds_behind)
                if not isinstance(answer, Undecided):
                    return answer
        is_due = problem.is_best_split() or problem.rounds >= _ROUNDS_BEFORE_SPLITTING
        if not (problem.may_split and is_due):
            return Undecided()
        if problem.cases is None:
            problem.cases = list(problem.split())
            problem.may_split = bool(problem.cases)
        return self._attempt_cases(problem, effort) if problem.cases else Undecided()

    def _attempt_cases(self, problem: _Problem, effort: float) -> Answer:
        assert problem.cases is not None
        while problem.cases:
            # It leaves the list only once it is unsatisfiable, however this attempt ends.
            case = problem.cases[0]
            # What was too coarse for the whole, or settled the last case, is a guide to this one.
            guided = [encoding for encoding in problem.encodings if encoding in case.encodings]
            case.encodings = guided if any(e.is_exact for e in guided) else case.encodings
            answer = self._attempt(case, effort)
            if isinstance(answer, Sat):
                return answer
            if isinstance(answer, Undecided):
                # Its siblings are likely to be as hard, so all wait for the next round.
                problem.cases.append(problem.cases.pop(0))
                return answer
            del problem.cases[0]
            problem.scripts += answer.scripts
            problem.encodings.sort(key=lambda encoding: encoding not in list(case.queries)[-1:])
        return Unsat(tuple(problem.scripts))

    def _sample(self, problem: _Problem, effort: float) -> Sat | None:
        if problem.sampler is None:
            return None
        answers = problem.sampler.search(min(effort, self.seconds_left()) * _SAMPLING_SHARE)
        if answers is None:
            return None
        model = Model({**problem.fixed, **answers})
        return Sat(model) if model.value(problem.formula) else None

    def _rational(self, problem: _Problem, rounded: Model, effort: float) -> Sat | None:
        """A model away from one whose irrational values could not be rounded."""
        if problem.irrational_models >= _MOST_IRRATIONAL:
            return None
        variables = (t for t in problem.terms if t.op is Op.SYMBOL and t.sort is REAL)
        elsewhere = any_of(reals.is_apart(t, rounded.value(t), _ROUNDING) for t in variables)
        other = _Problem(and_(elsewhere, problem.formula), problem.fixed, may_split=False)
        other.irrational_models = problem.irrational_models + 1
        answer = self._attempt(other, effort)
        return answer if isinstance(answer, Sat) and answer.exact else None

    def _ask(self, problem: _Problem, encoding: Encoding, effort: float) -> Answer:
        if encoding not in problem.queries:
            problem.queries[encoding] = encode(problem.formula, encoding)
        query = problem.queries[encoding]
        share = _OPAQUE_SHARE if Hidden.WORDS in encoding.hidden else 1
        if query.script.is_small and len(problem.encodings) == 1:
            share = _SMALL_SHARE
        reply = self._solver.check(query.script, effort * share, self.seconds_left())
        if reply.status is Status.UNSAT:
            return Unsat((query.script,))
        if reply.status is Status.UNKNOWN:
            return Undecided()
        model = Model({**problem.fixed, **query.answers(reply)})
        if model.value(problem.formula):
            return Sat(model)
        if encoding.is_exact:
            if problem.fixed and Model(query.answers(reply)).value(problem.formula):
                return Undecided()  # It reads an array at a guessed place, and differs there.
            if reply.exact:
                raise SolverError("the solver's model does not satisfy the query")
            return self._rational(problem, model, effort) or Sat(model, exact=False)
        problem.encodings.remove(encoding)
        if problem.may_guess and not (encoding.relaxed or Hidden.WORDS in encoding.hidden):
            guessed = self._attempt(problem.guess(model), effort)
            if isinstance(guessed, Sat) and guessed.model.value(problem.formula):
                return guessed
        return Undecided()
