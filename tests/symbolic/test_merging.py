"""Merging long arrays."""

from verify.smt.integers import integer
from verify.smt.terms import BOOL, INT, symbol
from verify.symbolic.equality import Equality
from verify.symbolic.keys import Key
from verify.symbolic.values import Table, Uniform, merge


def test_arrays_that_differ_only_in_how_they_were_written_merge_to_one_of_them():
    plain = Uniform(1000, symbol("x", INT))
    rewritten = Table(plain, {3: plain.get(integer(3))})
    merged = merge(symbol("c", BOOL), plain, rewritten)
    assert merged is plain
    assert Equality(Key.of).arguments([merged]) == Equality(Key.of).arguments([plain])
