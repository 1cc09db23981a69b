"""Random terms, each built beside its value: no simplification or encoding may lose that value."""

import math
import random
from fractions import Fraction
from typing import NamedTuple

import pytest

from tests.smt.test_encodings import EXACT, ON_INTEGERS, ON_REALS, ON_TRUTHS, on_bits
from verify.smt import bitvectors, integers, logic
from verify.smt.hints import name_of
from verify.smt.model import Model
from verify.smt.solvers import Z3, Status
from verify.smt.tactics import Tactic
from verify.smt.tactics.query import Query
from verify.smt.terms import BOOL, INT, REAL, Term, bits_sort, const, is_bounded, postorder, symbol
from verify.symbolic import products
from verify.symbolic.premises import Premise

STEPS = 60
LARGEST_VALUE = 1 << 80
LARGEST_WIDTH = 40
RANGES = ((0, 1), (0, 7), (-4, 3), (-9, -2), (3, 300), (0, math.inf), (-math.inf, math.inf))
HIDING = {Tactic.UNINTERPRETED_ARITHMETIC, Tactic.SUM_ABSTRACTION, Tactic.UNINTERPRETED_CONVERSIONS}
ENCODINGS = [*EXACT, *(exact | HIDING for exact in EXACT), {Tactic.REAL_RELAXATION}]


class Known(NamedTuple):
    term: Term
    value: object


class Pool:
    """Later terms are built mostly from recent ones, so that they nest and share their parts."""

    def __init__(self, seed):
        self.random = chance = random.Random(seed)
        self.inputs = {}
        for low, high in chance.sample(RANGES, 4):
            variable = symbol(f"n {low} {high}", INT, (), low, high)
            self.inputs[variable] = chance.randint(max(low, -20), min(high, 300))
        for number, width in enumerate(chance.choices((1, 2, 3, 4, 9), k=3)):
            self.inputs[symbol(f"v {number} {width}", bits_sort(width))] = chance.getrandbits(width)
        self.inputs[symbol("flag", BOOL)] = chance.random() < 0.5
        self.inputs[symbol("r", REAL)] = Fraction(chance.randint(-5, 5), 2)
        self.known = [Known(*pair) for pair in self.inputs.items()]
        for _ in range(STEPS):
            made = self._step()
            if abs(made.value) < LARGEST_VALUE and made.term.width <= LARGEST_WIDTH:
                self.known.append(made)

    def _operand(self, sort):
        alike = [each for each in self.known if each.term.sort is sort]
        if self.random.random() < 0.7:
            return self.random.choice(alike[-self.random.choice((2, 4, STEPS)) :])
        value = self.random.choice((0, 1, 2, 3, 4, 8, -1, -3))
        term = bitvectors.bits(sort.width, value) if sort.width else const(sort, value)
        return Known(term, term.data)

    def _operators(self, sort):
        if sort is BOOL or sort is REAL:
            return ON_TRUTHS if sort is BOOL else ON_REALS
        size, start = self.random.randint(1, 10), self.random.randint(-6, 6)
        if sort is INT:
            return ON_INTEGERS | {
                lambda a, b: products.wrapped(a, size): lambda a, b: a % (1 << size),
                lambda a, b: integers.narrow(a, start, start + size): (
                    lambda a, b: a if start <= a <= start + size else start
                ),
            }
        low = start % sort.width
        length = min(size, sort.width - low)
        return on_bits(sort.width) | {
            lambda a, b: bitvectors.extract(a, low, length): lambda a, b: (
                (a >> low) % (1 << length)
            ),
            lambda a, b: bitvectors.resize(a, size): lambda a, b: a % (1 << size),
        }

    def _step(self):
        sort = self.random.choice(self.known).term.sort
        a, b = self._operand(sort), self._operand(sort)
        if self.random.random() < 0.2:
            condition = self._operand(BOOL)
            return Known(
                logic.ite(condition.term, a.term, b.term), (a if condition.value else b)[1]
            )
        build, compute = self.random.choice(list(self._operators(sort).items()))
        return Known(build(a.term, b.term), compute(a.value, b.value))

    def facts(self):
        return [logic.eq(term, const(term.sort, value)) for term, value in self.known]


def test_each_term_has_its_value_and_keeps_within_its_bounds():
    for seed in range(300):
        pool = Pool(seed)
        model = Model(pool.inputs)
        for term, value in pool.known:
            assert model.value(term) == value, seed
            assert term.low <= value <= term.high, seed
            assert not term.width or (term.low & value, term.high | value) == (term.low, term.high)


def test_a_true_premise_changes_no_value():
    for seed in range(100):
        pool = Pool(seed)
        model = Model(pool.inputs)
        premise = Premise(logic.all_of(pool.random.sample(pool.facts(), 4)), ())
        assert model.value(premise.formula), seed
        assert all(model.value(premise.fold(term)) == value for term, value in pool.known), seed


def is_finite(formula):
    """Only such formulas become pure bitvector queries, which z3 gets other tactics for."""
    return all(term.sort is BOOL or is_bounded(term) for term in postorder([formula]))


@pytest.mark.parametrize("encoding", ENCODINGS, ids=name_of)
def test_no_encoding_loses_the_model(encoding):
    for seed in range(15):
        facts = Pool(seed).facts()
        for formula in logic.all_of(facts), logic.all_of(filter(is_finite, facts)):
            assert Z3().check(Query(formula, encoding).script, 60, 60).status is Status.SAT, seed
