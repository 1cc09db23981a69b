"""Folding a premise into values."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from verify.smt import bitvectors, integers
from verify.smt.bitvectors import bits, extract
from verify.smt.integers import integer
from verify.smt.logic import all_of, and_, eq, not_, or_
from verify.smt.model import Model
from verify.smt.terms import BOOL, INT, TRUE, bits_sort, symbol
from verify.symbolic.premises import Premise


def inputs():
    return symbol("word", bits_sort(4)), symbol("flag", BOOL), symbol("n", INT, (), 0, 99)


def atom(kind, k):
    word, flag, n = inputs()
    return [
        flag,
        eq(extract(word, k % 3, 2), bits(2, k // 3)),
        eq(bitvectors.and_(word, bits(4, k)), bits(4, k // 2)),
        eq(word, bitvectors.concat(extract(word, 0, 2), bits(2, k))),
        eq(n, integer(k)),
        integers.le(n, integer(k)),
        integers.le(integer(k), n),
        or_(flag, eq(word, bits(4, k))),
    ][kind]


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 15), st.booleans()), max_size=4))
def test_it_means_the_same_and_changes_no_value_where_it_holds(parts):
    stated = all_of(atom(kind, k) if holds else not_(atom(kind, k)) for kind, k, holds in parts)
    premise = Premise(stated, ())
    ns = {99, *(max(0, k + step) for _, k, _ in parts for step in (-1, 0, 1))}
    for values in product(range(16), (False, True), ns):
        model = Model(dict(zip(inputs(), values, strict=True)))
        assert model.value(premise.formula) == model.value(stated)
        if model.value(stated):
            assert tuple(model.value(premise.fold(each)) for each in inputs()) == values


def test_fields_flags_and_short_ranges_fold():
    word, flag, n = inputs()
    opcode = eq(extract(word, 0, 2), bits(2, 1))
    folded = Premise(all_of([opcode, flag, integers.le(n, integer(3))]), ()).fold(
        {0: word, 1: flag, 2: n}
    )
    assert extract(folded[0], 0, 2) is bits(2, 1)
    assert folded[1] is TRUE
    assert folded[2].high == 3


def test_a_fact_about_an_element_follows_its_folded_index():
    n = inputs()[2]
    premise = Premise(and_(eq(n, integer(3)), symbol("valid", BOOL, (n,))), ())
    assert premise.fold(symbol("valid", BOOL, (integer(3),))) is TRUE
    assert not premise.fold(symbol("valid", BOOL, (integer(4),))).is_const
