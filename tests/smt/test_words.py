import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.smt import bitvectors, integers, logic
from verify.smt.bitvectors import bits
from verify.smt.budget import Budget
from verify.smt.model import Model
from verify.smt.portfolio import Portfolio, Sat, Unsat
from verify.smt.printer import to_script
from verify.smt.selection import second_opinions
from verify.smt.solvers import Z3, Status
from verify.smt.tactics.words import searched_sorts, with_opaque_words
from verify.smt.terms import bits_sort, subterms, symbol

WORD = bits_sort(200)


def entry(index):
    return symbol("table", WORD, (index,))


def is_absent(key, rows=32):
    return logic.all_of(logic.not_(logic.eq(key, entry(bits(5, row)))) for row in range(rows))


def solve(formula):
    return Portfolio(Z3(), Budget(60)).solve(formula)


@pytest.mark.parametrize(("rows", "expected"), [(15, set()), (16, {WORD})])
def test_only_a_long_search_hides_its_keys(rows, expected):
    assert searched_sorts(subterms(is_absent(symbol("key", WORD), rows))) == expected


def test_a_search_is_proved_without_the_bits_of_its_keys():
    key = symbol("key", WORD)
    answer = solve(logic.and_(is_absent(key), logic.eq(key, entry(symbol("i", bits_sort(5))))))
    assert isinstance(answer, Unsat)
    assert "BitVec 200" not in answer.scripts[0].body
    pytest.importorskip("cvc5")
    second = second_opinions("z3", answer.scripts[0])["cvc5"]
    assert second.check(answer.scripts[0], 60, 60).status is Status.UNSAT


def test_the_bits_come_back_where_they_matter():
    key = symbol("key", WORD)
    follows = logic.eq(entry(bits(5, 0)), bitvectors.add(key, bits(200, 1)))
    answer = solve(logic.and_(is_absent(key), follows))
    assert isinstance(answer, Sat)
    assert answer.model.value(follows)
    small = bitvectors.ule(key, bits(200, 0))
    impossible = logic.and_(small, logic.not_(logic.eq(key, bits(200, 0))))
    assert isinstance(solve(logic.and_(is_absent(key), impossible)), Unsat)


@settings(max_examples=20)
@given(st.integers(0, 3), st.integers(0, 3), st.integers(0, 3))
def test_whatever_has_a_model_keeps_one(a_value, b_value, c_value):
    a, b, c = symbol("a", WORD), symbol("b", WORD), symbol("c", bits_sort(8))
    model = Model({a: a_value, b: b_value, c: c_value})
    words = [a, b, bits(200, 1), bits(200, 2), bitvectors.resize(c, 200)]
    words += [bitvectors.add(a, b), bitvectors.mul(a, b), logic.ite(bitvectors.ule(a, b), a, b)]
    atoms = [is_absent(a), *(logic.eq(x, y) for x in words for y in words)]
    atoms += [logic.eq(bitvectors.extract(x, at, 8), c) for x in (a, b) for at in (0, 1)]
    atoms += [integers.le(integers.unsigned(a), integers.unsigned(c))]
    formula = logic.all_of(atom if model.value(atom) else logic.not_(atom) for atom in atoms)
    script = to_script(with_opaque_words(formula, {}))
    assert script.has_opaque_sorts
    assert Z3().check(script, 60, 60).status is Status.SAT
