from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.smt import integers, logic, reals
from verify.smt.budget import Budget
from verify.smt.integers import integer
from verify.smt.model import Model
from verify.smt.portfolio import Portfolio, Sat, Unsat
from verify.smt.solvers import Z3
from verify.smt.tactics.relaxation import Relaxation
from verify.smt.terms import INT, REAL, Op, bits_sort, postorder, symbol


def solve(formula):
    return Portfolio(Z3(), Budget(60)).solve(formula)


@settings(max_examples=60)
@given(st.integers(-9, 9), st.integers(0, 2), st.integers(0, 7), st.fractions(-3, 3))
def test_every_model_is_one_of_the_relaxed_formula(m_value, n_value, b_value, x_value):
    m, n = symbol("m", INT), symbol("n", INT, (), 0, 2)
    b, x = symbol("b", bits_sort(3)), symbol("x", REAL)
    model = Model({m: m_value, n: n_value, b: b_value, x: x_value})
    mixed = integers.sub(integers.mul(m, n), integers.mod(integers.unsigned(b), integer(3)))
    atoms = [
        integers.le(integers.add(m, n), reals.floor(x)),
        logic.eq(integers.narrow(m, 0, 5), n),
        reals.le(reals.mul(x, x), reals.from_integer(mixed)),
        logic.eq(b, symbol("f", bits_sort(3), (m,))),
    ]
    relaxation = Relaxation(logic.all_of(a if model.value(a) else logic.not_(a) for a in atoms))
    translated = relaxation.translations.items()
    free = {new: model.value(old) for old, new in translated if new.op is Op.SYMBOL}
    assert Model(free).value(relaxation.formula)
    assert {term.sort.text for term in postorder([relaxation.formula])} == {"Bool", "Real"}


def test_a_mixed_formula_is_proved_as_real_arithmetic():
    x, n = symbol("x", REAL), symbol("n", INT)
    value = reals.add(reals.mul(x, x), reals.from_integer(n))
    answer = solve(logic.and_(integers.lt(integer(0), n), reals.lt(value, reals.real(1))))
    assert isinstance(answer, Unsat)
    assert [script.logic for script in answer.scripts] == ["QF_NRA"]


def test_a_fractional_value_of_an_integer_is_not_a_model():
    x, n = symbol("x", REAL), symbol("n", INT, (), 0, 100)
    product = logic.eq(reals.mul(x, reals.from_integer(n)), reals.real(7))
    assert isinstance(solve(logic.and_(product, logic.eq(x, reals.real(2)))), Unsat)


def test_an_irrational_model_is_rounded_and_marked():
    x = symbol("x", REAL)
    answer = solve(logic.eq(reals.mul(x, x), reals.real(2)))
    assert isinstance(answer, Sat) and not answer.exact
    assert abs(answer.model.value(x) ** 2 - 2) < Fraction(1, 10**30)


@pytest.mark.parametrize("root", [Fraction(-12, 7), Fraction(1, 7), Fraction(12, 7)])
def test_a_rational_model_is_found_among_irrational_ones(root):
    x = symbol("x", REAL)
    product = reals.mul(reals.sub(reals.mul(x, x), reals.real(2)), reals.sub(x, reals.real(root)))
    answer = solve(logic.eq(product, reals.real(0)))
    assert answer.exact and answer.model.value(x) == root
