"""Which encodings of a formula to try, and in what order."""

from __future__ import annotations

from collections.abc import Sequence

from verify import tuning
from verify.smt import floats
from verify.smt.small import has_computed_indices, is_small
from verify.smt.tactics import Encoding, Tactic
from verify.smt.tactics.abstraction import is_hard, is_scaling, is_wide_conversion, long_sums
from verify.smt.tactics.bit_indexing import is_wide_shift
from verify.smt.tactics.int_blasting import is_arithmetic
from verify.smt.tactics.words import searched_sorts
from verify.smt.terms import BOOL, INT, REAL, Op, Term, is_bounded, is_nonlinear

_DIRECT: Encoding = frozenset()
_PRODUCTS = (Op.MUL, Op.DIV, Op.MOD, Op.BV_MUL, Op.BV_UDIV, Op.BV_UREM)
_NARROW: Encoding = frozenset({Tactic.NARROWING})
_AS_THEY_ARE: Encoding = frozenset(
    {Tactic.UNINTERPRETED_ARITHMETIC, Tactic.UNINTERPRETED_CONVERSIONS}
)


def encodings_for(terms: Sequence[Term], without: frozenset[Tactic]) -> list[Encoding]:
    """The cheapest first. At least one is exact."""
    order = _on_bits(terms)
    is_indexing = has_computed_indices(terms)
    words = _only_if(searched_sorts(terms), Tactic.UNINTERPRETED_SORTS)
    if Tactic.REAL_RELAXATION not in order[0] and words and not is_indexing:
        order.insert(0, order[0] | words)
    if _is_wide_arithmetic(terms):
        blasted = frozenset({Tactic.INT_BLASTING})
        place = 1 if len(terms) <= tuning.MAX_EARLY_BLASTED_SIZE else len(order)
        order[place:place] = [
            blasted | _only_if(any(map(is_hard, terms)), Tactic.UNINTERPRETED_ARITHMETIC),
            blasted,
        ]
    if sum(map(is_wide_shift, terms)) > 1:
        is_finite = all(is_bounded(term) for term in terms if term.sort is INT)
        order.insert(1, _only_if(is_finite, Tactic.NARROWING) | {Tactic.BIT_INDEXING})
    if is_indexing:
        divides = _only_if(any(map(is_scaling, terms)), Tactic.UNINTERPRETED_QUOTIENTS)
        order[:0] = [_AS_THEY_ARE | divides | words, _AS_THEY_ARE | divides, _AS_THEY_ARE]
    elif _has_much_data(terms) and Tactic.CONTROL_SKELETON not in without:
        order.insert(0, _NARROW | {Tactic.CONTROL_SKELETON})
    return list(dict.fromkeys(encoding - without for encoding in order))


def _has_much_data(terms: Sequence[Term]) -> bool:
    return len(terms) >= tuning.MIN_SKELETON_SIZE and not is_small(terms)


def _is_wide_arithmetic(terms: Sequence[Term]) -> bool:
    """Products or quotients of words, with no bitwise operator that integers would lose."""
    widths = (
        int(min(max(each.high, -each.low), 1 << 64)).bit_length()
        for term in terms
        if term.op in _PRODUCTS
        for each in (term, *term.args)
        if each.sort is not REAL
    )
    is_wide = any(width > tuning.MAX_SMALL_QUERY_WIDTH for width in widths)
    has_words = any(term.width for term in terms)
    is_hard_for_bits = is_wide or any(term.op is Op.REAL_DIV for term in terms)
    return (
        has_words
        and is_hard_for_bits
        and all(is_arithmetic(t) and t.op not in floats.ARITHMETIC for t in terms)
    )


def _only_if(applies: object, tactic: Tactic) -> Encoding:
    return frozenset({tactic}) if applies else _DIRECT


def _on_bits(terms: Sequence[Term]) -> list[Encoding]:
    if any(term.sort is REAL and is_nonlinear(term) for term in terms):
        mixed = (t.sort not in (BOOL, REAL) or (t.op is Op.SYMBOL and t.args) for t in terms)
        return [_only_if(any(mixed), Tactic.REAL_RELAXATION), _DIRECT]
    arithmetic = _only_if(any(map(is_hard, terms)), Tactic.UNINTERPRETED_ARITHMETIC)
    integers = [term for term in terms if term.sort is INT]
    if not integers:
        return [arithmetic, _DIRECT]
    sums = _only_if(long_sums(terms), Tactic.SUM_ABSTRACTION)
    if not (sums or arithmetic) and is_small(terms):
        return [_NARROW]
    conversions = _only_if(any(map(is_wide_conversion, terms)), Tactic.UNINTERPRETED_CONVERSIONS)
    is_unbounded = any(term.op is Op.SYMBOL and not is_bounded(term) for term in integers)
    if is_unbounded or any(term.sort is REAL for term in terms):
        coarse = [sums | arithmetic | conversions, _NARROW | sums | arithmetic, arithmetic]
    else:
        coarse = [_NARROW | sums | arithmetic, _NARROW | sums, arithmetic | conversions]
    return [*coarse, _DIRECT, _NARROW]
