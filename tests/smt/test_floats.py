from itertools import product

import pytest

from verify.smt import bitvectors, floats, logic
from verify.smt.bitvectors import bits
from verify.smt.bitwuzla_solver import Bitwuzla, BitwuzlaFirst, is_installed
from verify.smt.budget import Budget
from verify.smt.portfolio import Portfolio, Sat, Unsat
from verify.smt.printer import Script, to_script
from verify.smt.replies import SolverError
from verify.smt.solvers import Z3, Reply, Status
from verify.smt.terms import INT, bits_sort, symbol

needs_bitwuzla = pytest.mark.skipif(not is_installed(), reason="bitwuzla is not installed")
SOLVERS = [
    pytest.param(Z3(), id="z3"),
    pytest.param(Bitwuzla(), id="bitwuzla", marks=needs_bitwuzla),
]


def number(name):
    return symbol(name, bits_sort(64))


def solve(solver, formula):
    return Portfolio(solver, Budget(120)).solve(formula)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_result_can_be_no_other_nan(solver):
    total = floats.add(number("a"), floats.nearest(1))
    other_nan = logic.and_(floats.is_nan(total), logic.not_(logic.eq(total, bits(64, floats.NAN))))
    assert isinstance(solve(solver, other_nan), Unsat)


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_theory_finds_what_sampling_cannot(solver):
    a = number("a")
    answer = solve(solver, logic.eq(floats.add(a, floats.nearest(1)), floats.nearest(1235)))
    assert isinstance(answer, Sat)
    assert answer.model.value(a) == floats.nearest_pattern(1234)


@pytest.mark.parametrize("solver", SOLVERS)
def test_results_pass_through_choices_and_functions(solver):
    a = number("a")
    doubled = floats.add(a, a)
    chosen = logic.ite(floats.is_finite(a), doubled, a)
    looked_up = symbol("table", bits_sort(8), (floats.sub(chosen, floats.nearest(1)),))
    at_five = symbol("table", bits_sort(8), (floats.nearest(5),))
    formula = logic.and_(logic.eq(a, floats.nearest(3)), logic.not_(logic.eq(looked_up, at_five)))
    assert solver.check(to_script(formula, [looked_up]), 60, 60).status is Status.UNSAT


def test_only_results_that_are_read_as_bits_get_a_variable():
    a = number("a")
    chain = floats.mul(floats.add(floats.div(a, number("b")), a), a)
    script = to_script(bitvectors.ule(chain, a))
    assert script.logic == "QF_BVFP"
    assert script.body.count("declare-fun") == 3


@needs_bitwuzla
def test_bitwuzla_gets_the_queries_without_integers():
    class Other:
        def check(self, script, effort, seconds):
            return Reply(Status.UNKNOWN)

    a = number("a")
    solver = BitwuzlaFirst(Other())
    assert solver.check(to_script(logic.eq(floats.add(a, a), a)), 60, 60).status is Status.SAT
    assert (
        solver.check(to_script(logic.eq(symbol("m", INT), symbol("n", INT))), 60, 60).status
        is Status.UNKNOWN
    )


@needs_bitwuzla
def test_bitwuzla_declines_integers_and_reports_errors():
    integers = to_script(logic.eq(symbol("m", INT), symbol("n", INT)))
    assert Bitwuzla().check(integers, 1, 1).status is Status.UNKNOWN
    with pytest.raises(SolverError):
        Bitwuzla().check(Script("QF_BV", "(assert false)(assert undeclared)", ()), 1, 1)


@pytest.mark.parametrize("op", floats.ON_PATTERNS)
def test_the_facts_hold_of_the_real_result_and_of_no_other_sign(op):
    sizes = [0, 1, floats.nearest_pattern(0.5), (0x7FF0 << 48) - 1, 0x7FF0 << 48, floats.NAN + 1]
    for a, b in product([sign | size for sign in (0, 1 << 63) for size in sizes], repeat=2):
        result = floats.ON_PATTERNS[op](a, b)
        other_class = 0 if result == floats.NAN else floats.NAN
        for claimed in (result, result ^ 1 << 63, other_class):
            fact = floats.facts_about(op, bits(64, a), bits(64, b), bits(64, claimed))
            assert fact.data is (claimed == result)
