"""Which encodings of a formula to try, and in what order."""

from __future__ import annotations

from collections.abc import Sequence

from verify.smt.small import is_small
from verify.smt.tactics import Encoding, Tactic
from verify.smt.tactics.abstraction import is_hard, is_wide_conversion, long_sums
from verify.smt.tactics.words import searched_sorts
from verify.smt.terms import BOOL, INT, REAL, Op, Term, is_bounded, is_nonlinear

_DIRECT: Encoding = frozenset()
_NARROW: Encoding = frozenset({Tactic.NARROWING})


def encodings_for(terms: Sequence[Term], without: frozenset[Tactic]) -> list[Encoding]:
    """The cheapest first. At least one is exact."""
    order = _on_bits(terms)
    if Tactic.REAL_RELAXATION not in order[0] and searched_sorts(terms):
        order.insert(0, order[0] | {Tactic.UNINTERPRETED_SORTS})
    return list(dict.fromkeys(encoding - without for encoding in order))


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
