from contextlib import suppress

import pytest

from verify.smt import bitvectors, integers
from verify.smt.budget import Budget, OutOfTime
from verify.smt.integers import integer
from verify.smt.logic import all_of, eq, not_, or_
from verify.smt.portfolio import Portfolio, Sat, Undecided, Unsat
from verify.smt.solvers import Z3, Reply, Status
from verify.smt.terms import INT, bits_sort, symbol


def solve(*facts):
    return Portfolio(Z3(), Budget(60)).solve(all_of(facts))


def number(name):
    return symbol(name, INT, (), 0, 65535)


def test_a_smaller_rectangle_has_no_larger_area():
    a, b, c, d = map(number, "abcd")
    larger = integers.lt(integers.mul(c, d), integers.mul(a, b))
    assert isinstance(solve(integers.le(a, c), integers.le(b, d), larger), Unsat)


def test_repairing_a_model_keeps_a_function_consistent_with_its_fixed_values():
    def flag(index):
        return symbol("flag", bits_sort(1), (index,))

    x, y, one = number("x"), number("y"), bitvectors.bits(1, 1)
    others = [eq(flag(integer(at)), one) for at in (1, 7, 13)]
    answer = solve(eq(integers.mul(x, y), integer(91)), *others, not_(eq(flag(x), one)))
    assert isinstance(answer, Sat)
    assert answer.model.value(x) == 91


def test_a_quotient_with_few_values_is_found_by_comparing():
    a, b = symbol("a", INT, (), -20, 20), symbol("b", INT, (), 1, 5)
    quarter = integers.narrow(integers.div(a, b), 0, 3)
    for dividend, divisor in ((0, 1), (5, 2), (14, 5), (15, 5), (19, 5)):
        given = eq(a, integer(dividend)), eq(b, integer(divisor))
        assert isinstance(solve(*given, not_(eq(quarter, integer(dividend // divisor)))), Unsat)


class OnlyCases:
    """Leaves a disjunction undecided. It runs out of time on the first case, if told to."""

    def __init__(self, interrupts):
        self.interrupts = interrupts

    def check(self, script, effort, seconds):
        if "(or " in script.body:
            return Reply(Status.UNKNOWN)
        if self.interrupts:
            self.interrupts = False
            raise OutOfTime
        return Z3().check(script, effort, seconds)


@pytest.mark.parametrize("interrupts", [False, True])
def test_asking_again_never_skips_the_case_that_has_a_model(interrupts):
    x, y = symbol("x", bits_sort(8)), symbol("y", bits_sort(8))
    impossible = eq(bitvectors.add(x, x), bitvectors.bits(8, 1))
    portfolio = Portfolio(OnlyCases(interrupts), Budget(60))
    attempt = portfolio.pose(or_(eq(x, y), impossible))
    answers = set()
    for effort in range(1, 7):
        with suppress(OutOfTime):
            answers.add(type(attempt(effort)))
    assert answers == {Undecided, Sat}
