"""An Unsat comes only from the rules, and its method is only ever a hint."""

from dataclasses import replace

import pytest

from verify.smt import bitvectors, integers
from verify.smt.budget import Budget
from verify.smt.hints import Hint
from verify.smt.integers import integer
from verify.smt.logic import all_of, and_, any_of, eq, not_
from verify.smt.portfolio import Portfolio, Sat, Undecided, Unsat
from verify.smt.refutation import FALSE_IS_UNSAT, by_cases
from verify.smt.solvers import Z3, Reply, Status
from verify.smt.tactics import Tactic
from verify.smt.tactics.splitting import DisjunctSplit
from verify.smt.terms import INT, TRUE, bits_sort, symbol


class Watched:
    """z3, but for the queries that it is told to leave undecided."""

    def __init__(self, is_too_hard=lambda script, effort: False):
        self.is_too_hard, self.replies = is_too_hard, []

    def check(self, script, effort, seconds):
        is_hard = self.is_too_hard(script, effort)
        reply = Reply(Status.UNKNOWN) if is_hard else Z3().check(script, effort, seconds)
        self.replies.append(reply.status)
        return reply


def solve(solver, formula, method=(), without=()):
    return Portfolio(solver, Budget(60), frozenset(without)).solve(formula, 128, method)


def square_is(value):
    x = symbol("x", INT, (), 0, 100)
    return eq(integers.mul(x, x), integer(value))


def doubles_are(*values):
    x = symbol("v", bits_sort(8))
    return any_of(eq(bitvectors.add(x, x), bitvectors.bits(8, value)) for value in values)


def indexed_squares():
    index = symbol("i", INT, (), 0, 2)
    parts = (not_(and_(eq(index, integer(n)), not_(square_is(n + 5)))) for n in range(3))
    return all_of([*parts, not_(square_is(4))])


WAYS = {
    "uninterpreted-arithmetic": (lambda: and_(square_is(0), square_is(4)), lambda *_: False),
    "narrowing": (lambda: square_is(5), lambda *_: False),
    "effort=8": (lambda: square_is(5), lambda script, effort: effort < 8),
    "disjunct-split": (lambda: doubles_are(1, 3, 5), lambda script, _: "(or " in script.body),
    "value-split": (indexed_squares, lambda script, _: "_i " in script.body),
}


@pytest.mark.parametrize("word", WAYS)
def test_a_method_leads_straight_to_the_same_refutation(word):
    build, is_too_hard = WAYS[word]
    formula = build()
    found = solve(Watched(is_too_hard), formula)
    assert found.formula is formula and word in " ".join(found.method)
    again = solve(solver := Watched(is_too_hard), formula, found.method)
    assert (again.method, again.scripts) == (found.method, found.scripts)
    assert solver.replies == [Status.UNSAT] * len(found.scripts)


@pytest.mark.parametrize(
    "method",
    [
        [""],
        ["effort=0"],
        ["narrowing", "effort=0"],
        ["narrowing", "effort=" + "9" * 5000],
        ["narrowing+uninterpreted-arithmetic"],
        ["path-split", "*:path-split"],
        ["value-split", "*:value-split", "7,x::"],
        ["disjunct-split", "0:real-relaxation", "*:"],
    ],
)
def test_no_method_changes_an_answer(method):
    for formula in (square_is(5), doubles_are(1, 3), indexed_squares()):
        assert isinstance(solve(Z3(), formula, method), Unsat)
    for formula in (square_is(9), doubles_are(1, 2)):
        assert isinstance(solve(Z3(), formula, method), Sat)


@pytest.mark.parametrize("word", ["disjunct-split", "value-split"])
def test_a_split_that_is_switched_off_is_not_made_even_on_a_hint(word):
    build, is_too_hard = WAYS[word]
    splits = {Tactic.DISJUNCT_SPLIT, Tactic.VALUE_SPLIT}
    assert isinstance(solve(Watched(is_too_hard), build(), [word], splits), Undecided)


def test_a_rewrite_that_is_switched_off_is_not_made_even_on_a_hint():
    assert solve(Z3(), square_is(5), ["narrowing"], Tactic).method == ("direct",)


def test_only_the_cases_that_differ_are_named():
    methods = [["narrowing"], ["direct", "effort=8"], [], ["narrowing"]]
    hint = Hint.of_split(Tactic.VALUE_SPLIT, methods)
    assert hint.method == ("value-split", "*:narrowing", "1:direct", "effort=8")
    assert [hint.for_case(n).steps for n in (0, 1)] == [("narrowing",), ("direct",)]


def test_a_refutation_is_remembered():
    portfolio = Portfolio(solver := Watched(), Budget(60))
    first, asked = portfolio.solve(square_is(5)), len(solver.replies)
    assert portfolio.solve(square_is(5)) is first and len(solver.replies) == asked


def test_only_a_rule_makes_an_unsat():
    with pytest.raises(TypeError):
        Unsat(TRUE, (), (), object())
    with pytest.raises((TypeError, ValueError)):
        replace(FALSE_IS_UNSAT, formula=TRUE)


def test_a_split_needs_a_refutation_of_each_of_its_cases():
    split = DisjunctSplit(doubles_are(1, 2), 8)
    first = solve(Z3(), split.cases[0])
    for refutations in ([], [first], [first, first], [first, FALSE_IS_UNSAT]):
        with pytest.raises(ValueError):
            by_cases(split, refutations, ())
