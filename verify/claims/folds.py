"""Guessing which accumulators of two loops stand for one another."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from verify import tuning
from verify.smt import bitvectors, integers
from verify.smt.logic import all_of, eq
from verify.smt.terms import INT, Op, Term, postorder
from verify.symbolic.recurrences import Loop, Series, series_of

Pairs = Sequence[tuple[Series, Series]]
_Resize = Callable[[Term, int], Term]


class Fold(NamedTuple):
    loop: Loop
    passes: Term
    read: list[Series]  # those of its accumulators whose final values the query reads


def _needed(fold: Fold) -> list[Series]:
    """With those that they are computed from, as the place of a maximum is from its value."""
    found, name = list(fold.read), fold.loop.recurrence.name
    for series in found:
        for term in postorder([series.template.at_end]):
            if term.op is Op.SYMBOL and term.data[:1] == name and len(term.args) == 1:
                other = series_of(fold.loop.value(term), fold.loop)
                found += [other] if other and other not in found else []
    return found


def _mismatch(one: Series, other: Series) -> int | None:
    """None if they could not stand for one another."""
    a, b = one.example, other.example
    if a.sort is b.sort:
        return 0
    narrower = min(a.width, b.width)
    if narrower >= tuning.MIN_ACCUMULATOR_BITS:
        return 1
    is_count = INT in (a.sort, b.sort) and max(a.width, b.width) >= tuning.MIN_ACCUMULATOR_BITS
    return 2 if is_count else None


def matchings(one: Fold, other: Fold, is_thorough: bool) -> Iterator[Pairs]:
    ours, theirs = _needed(one), _needed(other)
    rated = [(_mismatch(a, b), a, b) for a in ours for b in theirs]
    fitting = sorted((each for each in rated if each[0] is not None), key=lambda x: x[0] or 0)
    best: list[tuple[Series, Series]] = []
    for _, a, b in fitting:
        if not any(a == x or b == y for x, y in best):
            best.append((a, b))
    if best:
        yield best
    if is_thorough:
        singles = ([(a, b)] for _, a, b in fitting if a in one.read and b in other.read)
        yield from (each for each in singles if each != best)


def _alike(a: Term, b: Term, widen: _Resize | None) -> Term:
    if a.sort is b.sort:
        return eq(a, b)
    narrow, wide = sorted((a, b), key=lambda each: each.width)
    if narrow.sort is INT:
        return eq(integers.to_bits(narrow, wide.width), wide)
    if widen is None:
        return eq(narrow, bitvectors.resize(wide, narrow.width))
    return eq(widen(narrow, wide.width), wide)


def _agree(pairs: Pairs, widen: _Resize | None, ours: Term, theirs: Term) -> Term:
    return all_of(_alike(a.at(ours), b.at(theirs), widen) for a, b in pairs)


def relations(pairs: Pairs, is_thorough: bool) -> Iterator[Callable[[Term, Term], Term]]:
    """A wider accumulator has the narrower one as its low bits, and perhaps extends it."""
    yield partial(_agree, pairs, None)
    if is_thorough and any(_mismatch(*pair) == 1 for pair in pairs):
        yield from (
            partial(_agree, pairs, x) for x in (bitvectors.resize, bitvectors.resize_signed)
        )
