"""A formula that is being worked on, and what its shape suggests trying."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from verify import tuning
from verify.smt.encodings import encodings_for
from verify.smt.hints import Hint
from verify.smt.logic import all_of, and_, eq
from verify.smt.model import Model
from verify.smt.refutation import Unsat
from verify.smt.rewrite import rebuild, transform
from verify.smt.sampling import Sampler, can_sample
from verify.smt.small import has_computed_indices
from verify.smt.tactics import Encoding, Tactic, is_exact
from verify.smt.tactics.abstraction import is_wide_product, long_sums
from verify.smt.tactics.paths import PathSplit
from verify.smt.tactics.query import Query
from verify.smt.tactics.splitting import BoundSplit, DisjunctSplit, ValueSplit
from verify.smt.terms import BOOL, INT, Constant, Op, Term, const, is_bounded, postorder, subterms

_CONNECTIVES = (Op.AND, Op.OR, Op.NOT)


def _indices(terms: Iterable[Term]) -> Counter[Term]:
    """The small variables and fields, and with how many constants each is compared."""
    comparisons = Counter[Term]()
    for term in terms:
        if term.op is Op.EQ and term.args[1].is_const:
            subject = term.args[0]
            whole = subject.args[0] if subject.op is Op.EXTRACT else subject
            is_variable = whole.op is Op.SYMBOL and not whole.args and is_bounded(subject)
            if is_variable and subject.high - subject.low < tuning.MAX_QUERY_CASES:
                comparisons[subject] += 1
    return comparisons


def _guards(terms: Sequence[Term]) -> set[Term]:
    """The conditions behind many choices, but for those with a part that is behind many more."""
    choices: dict[Term, int] = defaultdict(int)  # each a set, with a bit for every choice
    for number, term in enumerate(t for t in terms if t.op is Op.ITE and t.sort is not BOOL):
        choices[term.args[0]] |= 1 << number
    for term in reversed(terms):
        if term.op in _CONNECTIVES and term in choices:
            for part in term.args:
                choices[part] |= choices[term]
    weights = {term: behind.bit_count() for term, behind in choices.items()}
    many = max(tuning.MIN_GUARDED_CHOICES, max(weights.values(), default=0) // 4)

    def is_whole(term: Term) -> bool:
        parts = term.args if term.op in _CONNECTIVES else ()
        return all(
            weights[part] < weights[term] + tuning.MIN_GUARDED_CHOICES // 2 for part in parts
        )

    return {t for t, weight in weights.items() if weight >= many and is_whole(t)}


@dataclass(frozen=True)
class Sat:
    model: Model
    exact: bool = True  # false when irrational values were rounded, so the model may not fit


@dataclass
class Cases:
    """A split by values, bounds or disjuncts, and how far it has got."""

    tactic: Tactic
    split: BoundSplit | ValueSplit | DisjunctSplit
    waiting: list[Problem]
    refuted: dict[Term, Unsat] = field(default_factory=dict)


@dataclass
class Paths:
    """A split by paths, and how far it has got."""

    split: PathSplit
    guards: set[Term]
    hint: Hint
    waiting: Problem | None = None
    refuted: list[Unsat] = field(default_factory=list)
    size: int = 0  # of the refuted paths together


@dataclass
class Problem:
    """Work done at one effort is kept for the next."""

    formula: Term
    without: frozenset[Tactic]
    fixed: Mapping[Term, Constant] = field(default_factory=dict)
    may_split: bool = True
    may_guess: bool = True
    by_paths: bool = False
    hint: Hint | None = None  # until it has been followed
    rounds: int = 0
    effort: float = 0  # the most that it has had as a whole
    model: Sat | None = None
    sketch: Mapping[Term, Constant] | None = None  # what the last query that had a model gave
    irrational_models: int = 0
    queries: dict[Encoding, Query] = field(default_factory=dict)
    wasted: dict[Encoding, float] = field(default_factory=dict)  # an effort that was too little
    cases: Cases | None = None
    paths: Paths | None = None

    @cached_property
    def terms(self) -> Sequence[Term]:
        return subterms(self.formula)

    @cached_property
    def encodings(self) -> list[Encoding]:
        """Those that have not turned out too coarse."""
        return encodings_for(self.terms, self.without)

    @cached_property
    def sampler(self) -> Sampler | None:
        return Sampler(self.terms) if can_sample(self.terms) else None

    @cached_property
    def _index(self) -> Term | None:
        if Tactic.VALUE_SPLIT in self.without:
            return None
        if self._chooser is not None:
            return self._chooser
        return next((each for each, _ in _indices(self.terms).most_common(1)), None)

    @cached_property
    def _chooser(self) -> Term | None:
        """What picks among several indices into a summed table, as the choice of an action does."""
        counts = _indices(self.terms if len(self.terms) <= tuning.MAX_CHOOSING_SIZE else ())
        least = max(tuning.MIN_ABSTRACTED_SUM, max(counts.values(), default=0) - 1)
        long = {each for each, count in counts.items() if count >= least}
        if len(long) < 2 or Tactic.VALUE_SPLIT in self.without or not long_sums(self.terms):
            return None
        few = (x for x in counts if x.op is Op.SYMBOL and x.high - x.low < tuning.MAX_CHOSEN_SIDES)
        for each in sorted(few, key=lambda x: x.high - x.low)[: tuning.MAX_TRIED_CHOOSERS]:
            cases = ValueSplit(self.formula, each).cases
            if all(len(long & _indices(postorder([case])).keys()) < 2 for case in cases):
                return each
        return None

    @cached_property
    def _has_indexed_sum(self) -> bool:
        return bool(long_sums(self.terms)) and self._index is not None

    @cached_property
    def _has_switch(self) -> bool:
        """A choice, such as that of an action, whose sides are separate nonlinear real problems."""
        variable = self._index if Tactic.REAL_RELAXATION in self.encodings[0] else None
        is_few = variable is not None and variable.high - variable.low < tuning.MAX_SWITCH_SIDES
        return is_few and len(self.fixed) < tuning.MAX_NESTED_SWITCHES

    def is_best_split(self) -> bool:
        """A long sum that matters is hard as a whole, and easy once the written index is known."""
        if self.may_split and (self._has_switch or self._chooser is not None):
            return True
        can_hide = any(Tactic.SUM_ABSTRACTION in encoding for encoding in self.encodings)
        return self.may_split and not can_hide and self._has_indexed_sum

    def split_by_values(self) -> Cases | None:
        if (variable := self._index) is None:
            return None
        split = ValueSplit(self.formula, variable)
        fixes = variable.op is Op.SYMBOL
        problems = [
            Problem(
                case,
                self.without,
                {**self.fixed, **({variable: value} if fixes else {})},
                (self._has_switch and fixes) or variable is self._chooser,
            )
            for value, case in enumerate(split.cases, variable.low)
        ]
        return Cases(Tactic.VALUE_SPLIT, split, problems)

    @cached_property
    def _unbounded(self) -> list[Term]:
        return [t for t in self.terms if t.op is Op.SYMBOL and t.sort is INT and not is_bounded(t)]

    @cached_property
    def states_bounds(self) -> bool:
        """It has bitvectors, and compares each integer that has no bound with two constants."""
        tests = (t.args for t in self.terms if t.op is Op.LE and any(a.is_const for a in t.args))
        compared = Counter(operand for pair in tests for operand in pair)
        has_bits = any(term.op is Op.UNSIGNED for term in self.terms)
        return has_bits and all(compared[term] > 1 for term in self._unbounded)

    @cached_property
    def by_bounds(self) -> Cases | None:
        """Where an integer with no bound meets bitvectors, as the amount of a shift does."""
        is_mixed = any(term.op is Op.TO_BITS for term in self.terms) or self.states_bounds
        free = self._unbounded
        if Tactic.BOUND_SPLIT in self.without or not (self.may_split and is_mixed and free):
            return None
        if any(term.args for term in free):
            return None
        sizes = (abs(t.data) for t in self.terms if t.is_const and t.sort is INT)
        limit = 2 << max((n for n in sizes if n < tuning.MAX_GUESSED_BOUND), default=1).bit_length()
        split = BoundSplit(self.formula, free, limit - 1)
        inside, outside = split.cases
        cases = [
            Problem(outside, self.without, self.fixed, False),
            Problem(inside, self.without, self.fixed),
        ]
        return Cases(Tactic.BOUND_SPLIT, split, cases)

    def split_by_disjuncts(self) -> Cases | None:
        if Tactic.DISJUNCT_SPLIT in self.without:
            return None
        split = DisjunctSplit(self.formula, tuning.MAX_QUERY_CASES)
        problems = [Problem(case, self.without, self.fixed, False) for case in split.cases]
        return Cases(Tactic.DISJUNCT_SPLIT, split, problems) if len(problems) > 1 else None

    @cached_property
    def unswitched(self) -> Cases | None:
        """Loops that are stated pass by pass in one case only. The other needs other encodings."""
        is_apt = self.may_split and self.formula.op is Op.OR and has_computed_indices(self.terms)
        if Tactic.DISJUNCT_SPLIT in self.without or not is_apt:
            return None
        split = DisjunctSplit(self.formula, 2)
        problems = [Problem(case, self.without, self.fixed) for case in split.cases]
        return Cases(Tactic.DISJUNCT_SPLIT, split, problems)

    def split_by_paths(self, hint: Hint) -> Paths | None:
        if Tactic.PATH_SPLIT in self.without or len(self.terms) < tuning.MIN_PATH_SPLIT_SIZE:
            return None
        guards = _guards(self.terms)
        return Paths(PathSplit(self.formula), guards, hint) if guards else None

    def guess(self, model: Model) -> Problem:
        """The formula with the model's flags, masks and labels, so that only numbers are left."""
        fixed = dict(self.fixed)

        def visit(term: Term, args: tuple[Term, ...]) -> Term:
            term = rebuild(term, args)
            if term.op is not Op.SYMBOL or not all(arg.is_const for arg in args):
                return term
            if term.sort is not BOOL and not (
                is_bounded(term) and term.high - term.low < tuning.MAX_GUESSED_VALUES
            ):
                return term
            fixed[term] = model.value(term)
            return const(term.sort, fixed[term])

        rest = transform(self.formula, visit, {})
        # A function that is still read somewhere has to agree with the values fixed for it.
        live = {term.data for term in postorder([rest]) if term.op is Op.SYMBOL}
        agree = all_of(eq(t, const(t.sort, value)) for t, value in fixed.items() if t.data in live)
        problem = Problem(and_(agree, rest), self.without, fixed, False, False)
        exact = [encoding for encoding in problem.encodings if is_exact(encoding)]
        # Numbers alone are easiest as integers, unless they come from words.
        is_of_words = not problem._unbounded and any(map(is_wide_product, problem.terms))
        problem.encodings = exact if is_of_words else exact[::-1]
        return problem
