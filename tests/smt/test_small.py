from itertools import combinations

import pytest

from verify.smt import bitvectors
from verify.smt.budget import Budget
from verify.smt.encodings import encodings_for
from verify.smt.logic import all_of, eq, not_
from verify.smt.portfolio import Portfolio, Sat, Unsat
from verify.smt.small import is_small
from verify.smt.solvers import Z3
from verify.smt.tactics import Tactic
from verify.smt.tactics.query import Query
from verify.smt.terms import INT, REAL, bits_sort, postorder, symbol


def pigeons(count, holes):
    places = [symbol(f"pigeon{n}", INT, (), 1, holes) for n in range(count)]
    return all_of(not_(eq(a, b)) for a, b in combinations(places, 2))


def test_a_small_formula_has_one_encoding():
    formula = pigeons(3, 3)
    assert encodings_for(list(postorder([formula])), frozenset()) == [{Tactic.NARROWING}]
    assert Query(formula, {Tactic.NARROWING}).script.is_small


@pytest.mark.parametrize(
    "make",
    [
        lambda: symbol("wide", bits_sort(17)),
        lambda: symbol("unbounded", INT),
        lambda: symbol("real", REAL),
        lambda: symbol("table", bits_sort(1), (symbol("index", bits_sort(2)),)),
    ],
)
def test_words_reals_and_functions_are_not_small(make):
    assert not is_small(postorder([make()]))


def test_small_formulas_are_decided_either_way():
    portfolio = Portfolio(Z3(), Budget(60))
    assert isinstance(portfolio.solve(pigeons(5, 4)), Unsat)
    assert isinstance(portfolio.solve(pigeons(4, 4)), Sat)
    a, b = symbol("a", bits_sort(8)), symbol("b", bits_sort(8))
    answer = portfolio.solve(eq(bitvectors.udiv(a, b), bitvectors.bits(8, 200)))
    assert (answer.model.value(a), answer.model.value(b)) == (200, 1)
