"""Each term operator, in each encoding, means to a solver what Python's own arithmetic says."""

import math
import operator
from fractions import Fraction
from itertools import product

import pytest

from verify.smt import bitvectors, integers, logic, reals
from verify.smt.cvc5_solver import Cvc5
from verify.smt.model import Model
from verify.smt.pysmt_solver import ThroughPysmt
from verify.smt.solvers import Z3, Status
from verify.smt.tactics import Tactic
from verify.smt.tactics.query import Query
from verify.smt.terms import BOOL, INT, REAL, bits_sort, const, symbol

EXACT = (frozenset(), frozenset({Tactic.NARROWING}))
COARSE = [exact | {each} for exact in EXACT for each in Tactic if "UNINTERPRETED" in each.name]


def signed(value, width):
    return value - (value >> width - 1 << width)


def on_bits(width):
    ones = (1 << width) - 1
    return {
        bitvectors.and_: operator.and_,
        bitvectors.or_: operator.or_,
        bitvectors.xor: operator.xor,
        bitvectors.add: lambda a, b: a + b & ones,
        bitvectors.sub: lambda a, b: a - b & ones,
        bitvectors.mul: lambda a, b: a * b & ones,
        bitvectors.udiv: lambda a, b: a // b if b else ones,
        bitvectors.urem: lambda a, b: a % b if b else a,
        bitvectors.shift_left: lambda a, b: a << min(b, width) & ones,
        bitvectors.shift_right: lambda a, b: a >> min(b, width),
        bitvectors.ule: operator.le,
        bitvectors.sle: lambda a, b: signed(a, width) <= signed(b, width),
        bitvectors.concat: lambda a, b: a << width | b,
        logic.eq: operator.eq,
        lambda a, b: bitvectors.invert(a): lambda a, b: a ^ ones,
        lambda a, b: bitvectors.extract(a, width // 2, 1): lambda a, b: a >> width // 2 & 1,
        lambda a, b: bitvectors.resize_signed(a, width + 2): (
            lambda a, b: signed(a, width) % (4 << width)
        ),
        lambda a, b: integers.unsigned(a): lambda a, b: a,
        lambda a, b: integers.signed(a): lambda a, b: signed(a, width),
    }


ON_INTEGERS = {
    integers.add: operator.add,
    integers.sub: operator.sub,
    integers.mul: operator.mul,
    integers.div: lambda a, b: a // max(b, 1),
    integers.mod: lambda a, b: a % max(b, 1),
    integers.le: operator.le,
    integers.lt: operator.lt,
    integers.minimum: min,
    integers.maximum: max,
    logic.eq: operator.eq,
    lambda a, b: integers.narrow(a, -1, 2): lambda a, b: a if -1 <= a <= 2 else -1,
    lambda a, b: integers.to_bits(a, 2): lambda a, b: a % 4,
    lambda a, b: integers.le(integers.div(a, b), integers.integer(1)): (
        lambda a, b: a // max(b, 1) <= 1
    ),
    lambda a, b: integers.choose(integers.le(a, b), integers.add(a, b), a): (
        lambda a, b: a + b if a <= b else a
    ),
    lambda a, b: reals.from_integer(a): lambda a, b: Fraction(a),
}
ON_REALS = {
    reals.add: operator.add,
    reals.sub: operator.sub,
    reals.mul: operator.mul,
    reals.div: lambda a, b: a / (b or 1),
    reals.le: operator.le,
    reals.lt: operator.lt,
    lambda a, b: reals.floor(a): lambda a, b: math.floor(a),
}
ON_TRUTHS = {
    logic.and_: operator.and_,
    logic.or_: operator.or_,
    logic.implies: operator.le,
    logic.eq: operator.eq,
    lambda a, b: logic.ite(a, logic.not_(b), b): operator.ne,
}


def hold(operators, sort, lefts, rights, solver=None, bounded=True):
    """One query for each operator: every pair of operands has symbols of its own."""
    solver = solver or Z3()

    def operand(name, values):
        bounds = (min(values), max(values)) if sort is INT and bounded else ()
        return symbol(f"{name} {sort.text} {bounds}", sort, (), *bounds)

    for build, compute in operators.items():
        given, right = [], []
        for number, pair in enumerate(product(lefts, rights)):
            free = operand(f"a{number}", lefts), operand(f"b{number}", rights)
            fixed, term, value = [const(sort, v) for v in pair], build(*free), compute(*pair)
            assert Model(dict(zip(free, pair, strict=True))).value(term) == value
            assert build(*fixed).data == value
            assert Model({free[0]: pair[0]}).value(build(free[0], fixed[1])) == value
            assert Model({free[1]: pair[1]}).value(build(fixed[0], free[1])) == value
            given += map(logic.eq, free, fixed)
            right.append(logic.eq(term, const(term.sort, value)))
        inputs, outputs = logic.all_of(given), logic.all_of(right)
        for encoding in EXACT:
            script = Query(logic.and_(inputs, logic.not_(outputs)), encoding).script
            assert solver.check(script, 60, 60).status is Status.UNSAT, (build, encoding)
        whole = logic.and_(inputs, outputs)
        for script in {Query(whole, encoding).script for encoding in (*EXACT, *COARSE)}:
            assert solver.check(script, 60, 60).status is Status.SAT, build


@pytest.mark.parametrize("width", [1, 2, 3, 63, 64, 65, 128])
def test_bitvectors(width):
    values = range(1 << width) if width < 3 else (0, 3, 1 << width - 1, (1 << width) - 1)
    hold(on_bits(width), bits_sort(width), values, values)


@pytest.mark.parametrize(
    "lefts, rights, bounded",
    [
        (range(-4, 4), (-1, 1, 2, 3), True),
        ((0, 1, 4, 7), (0, 3, 8), True),
        ((-(2**64), -1, 2**63), (1, 2**63 + 1), True),
        ((-7, 0, 5), (-1, 2, 3), False),
    ],
    ids=["signed", "natural", "wide", "unbounded"],
)
def test_integers(lefts, rights, bounded):
    widened = {lambda a, b: integers.to_bits(a, 65): lambda a, b: a % 2**65}
    hold(ON_INTEGERS | widened, INT, lefts, rights, bounded=bounded)


def test_reals_and_truths():
    values = Fraction(-3, 2), Fraction(0), Fraction(2)
    hold(ON_REALS, REAL, values, values)
    hold(ON_TRUTHS, BOOL, (False, True), (False, True))


@pytest.mark.parametrize("solver", [Cvc5(), ThroughPysmt("cvc5")], ids=["cvc5", "pySMT"])
def test_other_parsers_read_every_operator_alike(solver):
    hold(on_bits(3), bits_sort(3), (2, 5), (0, 6), solver)
    hold(ON_INTEGERS, INT, (-7, 5), (1, 3), solver)
    hold(ON_REALS, REAL, (Fraction(-3, 2),), (Fraction(0), Fraction(2)), solver)
