"""Bitvectors, with the known bits of every term. One of width 0 is always a constant."""

from __future__ import annotations

from collections.abc import Callable

from verify.smt.logic import boolean, eq, is_small_tree, ite, map_leaves
from verify.smt.terms import BOOL, FALSE, TRUE, Op, Term, bits_sort, const, make


def bits(width: int, value: int) -> Term:
    return const(bits_sort(width), value & ((1 << width) - 1))


def _ones(a: Term) -> int:
    return (1 << a.width) - 1


def _signed_value(a: Term) -> int:
    return int(a.data - ((a.data >> (a.width - 1)) << a.width)) if a.width else 0


def invert(a: Term) -> Term:
    if a.op is Op.BV_NOT:
        return a.args[0]
    return make(Op.BV_NOT, (a,), a.sort, None, _ones(a) ^ a.high, _ones(a) ^ a.low)


def _ordered(a: Term, b: Term) -> tuple[Term, Term]:
    """The operands of a commutative operator, with any constant last."""
    return (b, a) if (a.is_const, a.serial) > (b.is_const, b.serial) else (a, b)


def and_(a: Term, b: Term) -> Term:
    a, b = _ordered(a, b)
    if a is b or not a.high & ~b.low:
        return a
    for mask, other in ((a, b), (b, a)):
        if mask.leaves == 2 and {arm.data for arm in mask.args[1:]} == {0, _ones(mask)}:
            return ite(mask.args[0], *(and_(other, arm) for arm in mask.args[1:]))
    return make(Op.BV_AND, (a, b), a.sort, None, a.low & b.low, a.high & b.high)


def or_(a: Term, b: Term) -> Term:
    a, b = _ordered(a, b)
    if a is b or not b.high & ~a.low:
        return a
    return make(Op.BV_OR, (a, b), a.sort, None, a.low | b.low, a.high | b.high)


def xor(a: Term, b: Term) -> Term:
    a, b = _ordered(a, b)
    if a is b:
        return bits(a.width, 0)
    if b.high == 0:
        return a
    unknown = (a.low ^ a.high) | (b.low ^ b.high)
    known_set = (a.low ^ b.low) & ~unknown
    return make(Op.BV_XOR, (a, b), a.sort, None, known_set, known_set | unknown)


def _arithmetic(op: Op, a: Term, b: Term, compute: Callable[[int, int], int]) -> Term:
    if a.is_const and b.is_const:
        return bits(a.width, compute(a.data, b.data))
    return make(op, (a, b), a.sort)


def add(a: Term, b: Term) -> Term:
    a, b = _ordered(a, b)
    if b.high == 0:
        return a
    if b.is_const and a.op is Op.BV_ADD and a.args[1].is_const:
        return add(a.args[0], bits(a.width, a.args[1].data + b.data))
    return _arithmetic(Op.BV_ADD, a, b, lambda x, y: x + y)


def sub(a: Term, b: Term) -> Term:
    if a is b:
        return bits(a.width, 0)
    return add(a, bits(a.width, -b.data)) if b.is_const else make(Op.BV_SUB, (a, b), a.sort)


def _exponent(a: Term) -> int | None:
    """n, if `a` is the constant 2^n."""
    return a.data.bit_length() - 1 if a.is_const and a.data.bit_count() == 1 else None


def mul(a: Term, b: Term) -> Term:
    a, b = _ordered(a, b)
    if b.high == 0:
        return b
    if (exponent := _exponent(b)) is not None:
        return shift_left(a, bits(a.width, exponent))
    return _arithmetic(Op.BV_MUL, a, b, lambda x, y: x * y)


def udiv(a: Term, b: Term) -> Term:
    if (exponent := _exponent(b)) is not None:
        return shift_right(a, bits(a.width, exponent))
    return _arithmetic(Op.BV_UDIV, a, b, lambda x, y: x // y if y else -1)


def urem(a: Term, b: Term) -> Term:
    if (exponent := _exponent(b)) is not None:
        return resize(extract(a, 0, exponent), a.width)
    return _arithmetic(Op.BV_UREM, a, b, lambda x, y: x % y if y else x)


def shift_left(a: Term, amount: Term) -> Term:
    if amount.is_const:
        places = min(amount.data, a.width)
        return concat(extract(a, 0, a.width - places), bits(places, 0))
    return a if a.high == 0 else make(Op.BV_SHL, (a, amount), a.sort)


def shift_right(a: Term, amount: Term) -> Term:
    if amount.is_const:
        places = min(amount.data, a.width)
        return resize(extract(a, places, a.width - places), a.width)
    return make(Op.BV_LSHR, (a, amount), a.sort, None, 0, (1 << a.high.bit_length()) - 1)


def ule(a: Term, b: Term) -> Term:
    if a is b or a.high <= b.low:
        return TRUE
    return FALSE if a.low > b.high else make(Op.BV_ULE, (a, b), BOOL)


def sle(a: Term, b: Term) -> Term:
    if a.is_const and b.is_const:
        return boolean(_signed_value(a) <= _signed_value(b))
    return TRUE if a is b else make(Op.BV_SLE, (a, b), BOOL)


def _sign_copies(a: Term, count: int) -> Term:
    return ite(eq(extract(a, a.width - 1, 1), bits(1, 0)), bits(count, 0), bits(count, -1))


def concat(upper: Term, lower: Term) -> Term:
    if upper.width == 0 or lower.width == 0:
        return upper if upper.width else lower
    if upper.op is Op.EXTRACT and lower.op is Op.EXTRACT:
        whole = upper.args[0]
        if whole is lower.args[0] and upper.data[1] == lower.data[0] + 1:
            return extract(whole, lower.data[1], upper.width + lower.width)
    if upper.op is Op.ITE and upper.leaves == 2 and upper is _sign_copies(lower, upper.width):
        return resize_signed(lower, upper.width + lower.width)
    if upper.is_const and lower.op is Op.CONCAT and lower.args[0].is_const:
        return concat(concat(upper, lower.args[0]), lower.args[1])
    low = upper.low << lower.width | lower.low
    high = upper.high << lower.width | lower.high
    return make(Op.CONCAT, (upper, lower), bits_sort(upper.width + lower.width), None, low, high)


def extract(a: Term, start: int, length: int) -> Term:
    """`length` bits from bit `start` upwards."""
    if length == a.width:
        return a
    mask = (1 << length) - 1
    low, high = a.low >> start & mask, a.high >> start & mask
    if low == high:
        return bits(length, low)
    if a.op is Op.EXTRACT:
        return extract(a.args[0], a.data[1] + start, length)
    if a.op is Op.SIGN_EXTEND and start + length <= a.args[0].width:
        return extract(a.args[0], start, length)
    if a.op is Op.CONCAT:
        upper, lower = a.args
        from_lower = max(0, min(length, lower.width - start))
        upper_part = extract(upper, max(0, start - lower.width), length - from_lower)
        return concat(upper_part, extract(lower, min(start, lower.width), from_lower))
    if is_small_tree(a):
        return map_leaves(a, lambda leaf: extract(leaf, start, length))
    return make(Op.EXTRACT, (a,), bits_sort(length), (start + length - 1, start), low, high)


def resize(a: Term, width: int) -> Term:
    """Cut, or extend with zeros."""
    return extract(a, 0, width) if width <= a.width else concat(bits(width - a.width, 0), a)


def resize_signed(a: Term, width: int) -> Term:
    """Cut, or extend with copies of the top bit."""
    if width <= a.width or a.width == 0 or not a.high >> (a.width - 1):
        return resize(a, width)
    if a.is_const:
        return bits(width, _signed_value(a))
    return make(Op.SIGN_EXTEND, (a,), bits_sort(width), (width - a.width,))
