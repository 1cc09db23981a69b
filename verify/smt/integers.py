"""Mathematical integers, with the interval of every term."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import reduce
from math import inf

from verify import tuning
from verify.smt import bitvectors
from verify.smt.logic import and_, any_of, boolean, eq, is_small_tree, ite, map_leaves, not_
from verify.smt.terms import (
    BOOL,
    FALSE,
    INT,
    TRUE,
    Bound,
    Op,
    Term,
    bits_sort,
    const,
    make,
)


def integer(value: int) -> Term:
    return const(INT, value)


def _plus(a: Bound, b: Bound) -> Bound:
    # Adding a huge integer to an infinity would overflow Python's floats.
    return a if isinstance(a, float) else b if isinstance(b, float) else a + b


def _times(a: Bound, b: Bound) -> Bound:
    if a == 0 or b == 0:
        return 0
    if isinstance(a, float) or isinstance(b, float):
        return inf if (a > 0) == (b > 0) else -inf
    return a * b


def _floor_quotient(a: Bound, b: Bound) -> Bound:
    if isinstance(a, float):
        return a
    return (0 if a >= 0 else -1) if isinstance(b, float) else a // b


def add(a: Term, b: Term) -> Term:
    if a.is_const:
        a, b = b, a
    if b.is_const:
        if b.data == 0:
            return a
        if a.op is Op.ADD and a.args[1].is_const:
            return add(a.args[0], integer(a.args[1].data + b.data))
        if 1 < a.leaves <= tuning.MAX_TINY_TREE_LEAVES:
            return map_leaves(a, lambda leaf: add(leaf, b))
    return make(Op.ADD, (a, b), INT, None, _plus(a.low, b.low), _plus(a.high, b.high))


def _offset_form(a: Term) -> tuple[Term, int]:
    return (a.args[0], a.args[1].data) if a.op is Op.ADD and a.args[1].is_const else (a, 0)


def sub(a: Term, b: Term) -> Term:
    if b.is_const:
        return add(a, integer(-b.data))
    (a_base, a_offset), (b_base, b_offset) = _offset_form(a), _offset_form(b)
    if a_base is b_base:
        return integer(a_offset - b_offset)
    if a.is_const and is_small_tree(b):
        return map_leaves(b, lambda leaf: sub(a, leaf))
    return make(Op.SUB, (a, b), INT, None, _plus(a.low, -b.high), _plus(a.high, -b.low))


def negate(a: Term) -> Term:
    return sub(integer(0), a)


def mul(a: Term, b: Term) -> Term:
    if a.is_const:
        a, b = b, a
    if b.is_const:
        if b.data == 1:
            return a
        if a.op is Op.MUL and a.args[1].is_const:
            return mul(a.args[0], integer(a.args[1].data * b.data))
    if is_small_tree(b):
        return map_leaves(b, lambda leaf: mul(a, leaf))
    if is_small_tree(a):
        return map_leaves(a, lambda leaf: mul(leaf, b))
    corners = [_times(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    return make(Op.MUL, (a, b), INT, None, min(corners), max(corners))


def choose(condition: Term, a: Term, b: Term) -> Term:
    """`ite`, but a sum that grows on one side stays a sum, which solvers can then cancel."""
    zero = integer(0)
    for op, combine in ((Op.ADD, add), (Op.SUB, sub)):
        if a.op is op and a.args[0] is b:
            return combine(b, ite(condition, a.args[1], zero))
        if b.op is op and b.args[0] is a:
            return combine(a, ite(condition, zero, b.args[1]))
    return ite(condition, a, b)


def div(a: Term, b: Term) -> Term:
    """Rounds down. A divisor below 1 is replaced by a positive one."""
    b = narrow(b, 1, inf)
    if is_small_tree(b):
        return map_leaves(b, lambda leaf: div(a, leaf))
    if b.is_const:
        if b.data == 1:
            return a
        if is_small_tree(a):
            return map_leaves(a, lambda leaf: div(leaf, b))
        if a.op is Op.MUL and a.args[1].is_const and a.args[1].data % b.data == 0:
            return mul(a.args[0], integer(a.args[1].data // b.data))
    corners = [_floor_quotient(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    return make(Op.DIV, (a, b), INT, None, min(corners), max(corners))


def mod(a: Term, b: Term) -> Term:
    """The remainder that goes with `div`."""
    b = narrow(b, 1, inf)
    if a.low >= 0 and a.high < b.low:
        return a
    if is_small_tree(b):
        return map_leaves(b, lambda leaf: mod(a, leaf))
    if b.is_const:
        if a.leaves and a.leaves <= tuning.MAX_TINY_TREE_LEAVES:
            return map_leaves(a, lambda leaf: integer(leaf.data % b.data))
        if a.op is Op.MUL and a.args[1].is_const and a.args[1].data % b.data == 0:
            return integer(0)
    high = _plus(b.high, -1)
    return make(Op.MOD, (a, b), INT, None, 0, min(high, a.high) if a.low >= 0 else high)


def _is_hard_quotient(a: Term) -> bool:
    return a.op is Op.DIV and not a.args[1].is_const


def le(a: Term, b: Term) -> Term:
    if a.high <= b.low:
        return TRUE
    if a.low > b.high:
        return FALSE
    (a_base, a_offset), (b_base, b_offset) = _offset_form(a), _offset_form(b)
    if a_base is b_base:
        return boolean(a_offset <= b_offset)
    if b.is_const and is_small_tree(a):
        return map_leaves(a, lambda leaf: le(leaf, b))
    if a.is_const and is_small_tree(b):
        return map_leaves(b, lambda leaf: le(a, leaf))
    if b.is_const and _is_hard_quotient(a):
        return lt(a.args[0], mul(a.args[1], integer(b.data + 1)))
    if a.is_const:
        # One form for both directions, so that a test and its opposite are seen as such.
        return not_(le(b, integer(a.data - 1)))
    return make(Op.LE, (a, b), BOOL)


def lt(a: Term, b: Term) -> Term:
    return not_(le(b, a))


def within(a: Term, low: Bound, high: Bound) -> Term:
    above = le(integer(low), a) if isinstance(low, int) else TRUE
    return and_(above, le(a, integer(high)) if isinstance(high, int) else TRUE)


def is_among(a: Term, values: Iterable[int]) -> Term:
    """Through all its choices, so that the tests on the way to a value come to light."""
    wanted, found = sorted(set(values)), dict[Term, Term]()

    def visit(part: Term) -> Term:
        if part not in found:
            if part.op is Op.ITE:
                found[part] = ite(part.args[0], visit(part.args[1]), visit(part.args[2]))
            else:
                near = wanted[bisect_left(wanted, part.low) : bisect_right(wanted, part.high)]
                found[part] = any_of(eq(part, integer(value)) for value in near)
        return found[part]

    return visit(a)


def narrow(a: Term, low: Bound, high: Bound) -> Term:
    """`a` where it is within the bounds, and otherwise one of the bounds.

    This gives a value that has passed a check the interval that the check established.
    """
    if low <= a.low and a.high <= high:
        return a
    fallback = integer(int(low if isinstance(low, int) else high))
    if a.high < low or high < a.low:
        return fallback
    if is_small_tree(a):
        return map_leaves(a, lambda leaf: narrow(leaf, low, high))
    if _is_hard_quotient(a) and high - low < tuning.MAX_TINY_TREE_LEAVES:
        # A quotient with few values is found by comparing, with no division at all.
        for value in range(int(high), int(low), -1):
            fallback = ite(within(a, value, value), integer(value), fallback)
        return fallback
    least = min(max(low, a.low), fallback.data)
    most = max(min(high, a.high), fallback.data)
    return make(Op.NARROW, (within(a, low, high), a, fallback), INT, (low, high), least, most)


def unsigned(a: Term) -> Term:
    if is_small_tree(a):
        return map_leaves(a, unsigned)
    if a.op is Op.CONCAT and a.args[0].high == 0:
        return unsigned(a.args[1])
    if a.op is Op.TO_BITS and a.args[0].low >= 0 and a.args[0].high < 1 << a.width:
        return a.args[0]
    if a.op in (Op.BV_ADD, Op.ITE) and (total := _long_sum(a)) is not None:
        return total
    return make(Op.UNSIGNED, (a,), INT, None, a.low, a.high)


def _long_sum(word: Term) -> Term | None:
    """A sum over a table that cannot wrap, as integers, so that the same tactics apply to it."""
    summands, pending = list[Term](), [word]
    while pending and len(summands) + len(pending) <= tuning.MAX_CONVERTED_SUM:
        part = pending.pop()
        if part.op is Op.BV_ADD:
            pending += part.args
        elif (
            part.op is Op.ITE
            and (grown := part.args[1]).op is Op.BV_ADD
            and part.args[2] in grown.args
        ):
            added = grown.args[grown.args[0] is part.args[2]]
            pending += [part.args[2], ite(part.args[0], added, const(part.sort, 0))]
        else:
            summands.append(part)
    if pending or len(summands) < tuning.MIN_ABSTRACTED_SUM:
        return None
    numbers = [
        ite(x.args[0], *map(unsigned, x.args[1:])) if x.op is Op.ITE else unsigned(x)
        for x in summands
    ]
    is_wide = any(number.high > 1 for number in numbers)
    fits = sum(number.high for number in numbers) < 1 << word.width
    return reduce(add, numbers) if is_wide and fits else None


def signed(a: Term) -> Term:
    if a.width == 0:
        return integer(0)
    if a.op is Op.SIGN_EXTEND:
        return signed(a.args[0])
    # Flipping the sign bit gives the value plus a bias, which has an exact interval.
    bias = 1 << (a.width - 1)
    if a.high < bias:
        return unsigned(a)
    return add(unsigned(bitvectors.xor(a, const(a.sort, bias))), integer(-bias))


def to_bits(a: Term, width: int) -> Term:
    """The low `width` bits in two's complement."""
    sort = bits_sort(width)
    if a.is_const:
        return const(sort, a.data & ((1 << width) - 1))
    if is_small_tree(a):
        return map_leaves(a, lambda leaf: to_bits(leaf, width))
    if a.op is Op.UNSIGNED:
        return bitvectors.resize(a.args[0], width)
    used = min(width, a.high.bit_length()) if a.low >= 0 and isinstance(a.high, int) else width
    return bitvectors.resize(make(Op.TO_BITS, (a,), bits_sort(used), (used,)), width)


def minimum(a: Term, b: Term) -> Term:
    return narrow(ite(le(a, b), a, b), min(a.low, b.low), min(a.high, b.high))


def maximum(a: Term, b: Term) -> Term:
    return narrow(ite(le(a, b), b, a), max(a.low, b.low), max(a.high, b.high))
