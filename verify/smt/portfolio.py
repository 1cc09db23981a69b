"""Deciding a formula: cheap encodings first, then exact ones, then cases, with growing effort."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import floor, inf
from typing import NamedTuple

from verify.errors import VerifyError
from verify.smt.abstraction import abstract, is_hard, is_nonlinear
from verify.smt.logic import disjuncts
from verify.smt.model import Model
from verify.smt.narrowing import Narrowing
from verify.smt.printer import Script, to_script
from verify.smt.relaxation import Relaxation
from verify.smt.replies import SolverError
from verify.smt.rewrite import substitute
from verify.smt.sampling import Sampler, can_sample
from verify.smt.solvers import Reply, Solver, Status
from verify.smt.terms import (
    BOOL,
    FALSE,
    INT,
    REAL,
    TRUE,
    Constant,
    Op,
    Term,
    const,
    is_bounded,
    postorder,
)

FIRST_EFFORT = 0.25
EFFORT_GROWTH = 4
_MOST_CASES = 256
_LONG_SUM = 16
_SAMPLING_SHARE = 0.25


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


class _Encoding(NamedTuple):
    narrow: bool  # integers as bitvectors
    exact: bool  # hard arithmetic as it is
    relaxed: bool = False  # everything as reals


@dataclass
class _Query:
    """One encoding of a formula, with the way back from its models."""

    script: Script
    symbols: dict[Term, Term]  # the formula's, and what each is before narrowing
    narrowing: Narrowing | None

    def answers(self, reply: Reply) -> dict[Term, Constant]:
        answers = dict(zip(self.symbols, reply.values, strict=True))
        if self.narrowing is not None:
            for term, abstracted in self.symbols.items():
                if term.sort is INT:
                    answers[term] = self.narrowing.decode(abstracted, int(answers[term]))
        return {term: floor(v) if term.sort is INT else v for term, v in answers.items()}


def _encode(formula: Term, encoding: _Encoding) -> _Query:
    renamed: dict[Term, Term] = {}
    symbols = [term for term in postorder([formula]) if term.op is Op.SYMBOL]
    if encoding.relaxed:
        relaxation = Relaxation(formula)
        formula, renamed = relaxation.formula, relaxation.translations
    elif not encoding.exact:
        formula = abstract(formula, renamed, conversions=not encoding.narrow)
    present = set(postorder([formula]))
    kept = {s: renamed.get(s, s) for s in symbols if renamed.get(s, s) in present}
    if not encoding.narrow:
        return _Query(to_script(formula, list(kept.values())), kept, None)
    narrowing = Narrowing(formula)
    wanted = [narrowing.translation(term) for term in kept.values()]
    return _Query(to_script(narrowing.formula, wanted), kept, narrowing)


def _has_long_sum(terms: list[Term]) -> bool:
    lengths: dict[Term, int] = {}
    for term in terms:
        if term.sort is INT and term.op in (Op.ADD, Op.ITE):
            is_step = term.op is Op.ADD and not term.args[1].is_const
            lengths[term] = max(lengths.get(arg, 0) for arg in term.args) + is_step
    return max(lengths.values(), default=0) >= _LONG_SUM


def _encodings(terms: list[Term]) -> list[_Encoding]:
    if any(term.sort is REAL and is_nonlinear(term) for term in terms):
        whole = _Encoding(narrow=False, exact=True)
        mixed = (t.sort not in (BOOL, REAL) or (t.op is Op.SYMBOL and t.args) for t in terms)
        return (
            [_Encoding(narrow=False, exact=False, relaxed=True), whole] if any(mixed) else [whole]
        )
    integers = [term for term in terms if term.sort is INT]
    whole_first = _has_long_sum(terms) or any(term.sort is REAL for term in terms)
    whole_first |= any(term.op is Op.SYMBOL and not is_bounded(term) for term in integers)
    forms: tuple[bool, ...] = (False, True) if whole_first else (True, False)
    if not integers:
        forms = (False,)
    if not any(is_hard(term) for term in terms):
        return [_Encoding(narrow, exact=True) for narrow in forms]
    return [_Encoding(narrow, exact) for narrow in forms for exact in (False, True)]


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
    scripts: list[Script] = field(default_factory=list)
    queries: dict[_Encoding, _Query] = field(default_factory=dict)
    cases: list[_Problem] | None = None

    def __post_init__(self) -> None:
        self.terms = list(postorder([self.formula]))
        self.encodings = _encodings(self.terms)

    @cached_property
    def sampler(self) -> Sampler | None:
        return Sampler(self.terms) if can_sample(self.terms) else None

    def split(self) -> Iterator[_Problem]:
        variable = _index_variable(self.terms)
        parts = disjuncts(self.formula, _MOST_CASES)
        if variable is not None and (len(parts) < 2 or _has_long_sum(self.terms)):
            for value in range(variable.low, variable.high + 1):
                case = substitute(self.formula, {variable: const(variable.sort, value)})
                yield _Problem(case, {variable: value}, may_split=False)
        elif len(parts) > 1:
            yield from (_Problem(part, may_split=False) for part in parts)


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
        return lambda effort: self._attempt(problem, effort, may_split=True)

    def solve(self, formula: Term, most_effort: float = inf) -> Answer:
        """Undecided once no single query may take more effort; OutOfTime at the deadline."""
        problem = _Problem(formula)
        effort = min(FIRST_EFFORT, most_effort)
        while effort <= most_effort:
            answer = self._attempt(problem, effort, may_split=effort < most_effort)
            if not isinstance(answer, Undecided):
                return answer
            effort *= EFFORT_GROWTH
        return Undecided()

    def _attempt(self, problem: _Problem, effort: float, may_split: bool) -> Answer:
        if problem.formula is FALSE:
            return Unsat()
        if problem.formula is TRUE:
            return Sat(Model(problem.fixed))
        if (found := self._sample(problem, effort)) is not None:
            return found
        for encoding in list(problem.encodings):
            answer = self._ask(problem, encoding, effort)
            if not isinstance(answer, Undecided):
                return answer
        if not (may_split and problem.may_split):
            return Undecided()
        if problem.cases is None:
            problem.cases = list(problem.split())
            problem.may_split = bool(problem.cases)
        return self._attempt_cases(problem, effort) if problem.cases else Undecided()

    def _attempt_cases(self, problem: _Problem, effort: float) -> Answer:
        assert problem.cases is not None
        while problem.cases:
            case = problem.cases.pop(0)
            answer = self._attempt(case, effort, may_split=False)
            if isinstance(answer, Sat):
                return answer
            if isinstance(answer, Undecided):
                # Its siblings are likely to be as hard, so all wait for the next round.
                problem.cases.append(case)
                return answer
            problem.scripts += answer.scripts
        return Unsat(tuple(problem.scripts))

    def _sample(self, problem: _Problem, effort: float) -> Sat | None:
        if problem.sampler is None:
            return None
        answers = problem.sampler.search(min(effort, self.seconds_left()) * _SAMPLING_SHARE)
        if answers is None:
            return None
        model = Model({**problem.fixed, **answers})
        return Sat(model) if model.value(problem.formula) else None

    def _ask(self, problem: _Problem, encoding: _Encoding, effort: float) -> Answer:
        if encoding not in problem.queries:
            problem.queries[encoding] = _encode(problem.formula, encoding)
        query = problem.queries[encoding]
        reply = self._solver.check(query.script, effort, self.seconds_left())
        if reply.status is Status.UNSAT:
            return Unsat((query.script,))
        if reply.status is Status.UNKNOWN:
            return Undecided()
        model = Model({**problem.fixed, **query.answers(reply)})
        if model.value(problem.formula):
            return Sat(model)
        if not encoding.exact:
            problem.encodings.remove(encoding)
            return Undecided()
        if reply.exact:
            raise SolverError("the solver's model does not satisfy the query")
        return Sat(model, exact=False)
