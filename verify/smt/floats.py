"""IEEE 754 binary64 on 64-bit vectors, rounding to nearest-even. Every NaN result is `NAN`.

Comparisons and classes are plain bit tests, so only arithmetic needs the floating-point theory.
"""

from __future__ import annotations

import math
import operator
import struct
from collections.abc import Callable
from fractions import Fraction

from verify.smt import bitvectors, integers
from verify.smt.bitvectors import bits, extract
from verify.smt.logic import and_, eq, is_small_tree, ite, map_leaves, not_, or_
from verify.smt.terms import Op, Term, bits_sort, make

NAN = 0x7FF8 << 48
_INFINITY = 0x7FF0 << 48
_ONE = 0x3FF0 << 48
_SIGN = 1 << 63
_OVERFLOWS = 1 << 1024


def _encode(value: float) -> int:
    return NAN if math.isnan(value) else int.from_bytes(struct.pack(">d", value))


def _on_patterns(compute: Callable[[float, float], float]) -> Callable[[int, int], int]:
    return lambda a, b: _encode(compute(*struct.unpack(">dd", struct.pack(">QQ", a, b))))


ON_PATTERNS = {
    Op.FLOAT_ADD: _on_patterns(operator.add),
    Op.FLOAT_SUB: _on_patterns(operator.sub),
    Op.FLOAT_MUL: _on_patterns(operator.mul),
    Op.FLOAT_DIV: _on_patterns(lambda a, b: a / b if b else a * math.copysign(math.inf, b)),
}
ARITHMETIC = frozenset({*ON_PATTERNS, Op.TO_FLOAT})


def nearest_pattern(value: Fraction | int) -> int:
    try:
        return _encode(float(value))
    except OverflowError:
        return _INFINITY if value > 0 else _SIGN | _INFINITY


def nearest(value: Fraction | int) -> Term:
    return bits(64, nearest_pattern(value))


def exact_value(pattern: int) -> Fraction | None:
    (value,) = struct.unpack(">d", pattern.to_bytes(8))
    return Fraction(value) if math.isfinite(value) else None


def _is(a: Term, pattern: int) -> bool:
    return a.is_const and a.data == pattern


def _magnitude(a: Term) -> Term:
    return extract(a, 0, 63)


def _is_negative(a: Term) -> Term:
    return eq(extract(a, 63, 1), bits(1, 1))


def is_nan(a: Term) -> Term:
    return not_(bitvectors.ule(_magnitude(a), bits(63, _INFINITY)))


def is_finite(a: Term) -> Term:
    return not_(bitvectors.ule(bits(63, _INFINITY), _magnitude(a)))


def less_or_equal(a: Term, b: Term) -> Term:
    below = bitvectors.ule(_magnitude(a), _magnitude(b))
    above = bitvectors.ule(_magnitude(b), _magnitude(a))
    zeros = and_(eq(_magnitude(a), bits(63, 0)), eq(_magnitude(b), bits(63, 0)))
    a_negative, b_negative = _is_negative(a), _is_negative(b)
    ordered = ite(a_negative, or_(not_(b_negative), above), ite(b_negative, zeros, below))
    return and_(not_(or_(is_nan(a), is_nan(b))), ordered)


def less(a: Term, b: Term) -> Term:
    return and_(less_or_equal(a, b), not_(less_or_equal(b, a)))


def _as_result(a: Term) -> Term:
    """What an operation gives that leaves the value of `a` as it is."""
    return a if a.op in ARITHMETIC else ite(is_nan(a), bits(64, NAN), a)


def _arithmetic(op: Op, a: Term, b: Term) -> Term:
    if a.is_const and b.is_const:
        return bits(64, ON_PATTERNS[op](a.data, b.data))
    if is_small_tree(a) and b.is_const:
        return map_leaves(a, lambda leaf: _arithmetic(op, leaf, b))
    if is_small_tree(b) and a.is_const:
        return map_leaves(b, lambda leaf: _arithmetic(op, a, leaf))
    return make(op, (a, b), a.sort)


def _ordered(a: Term, b: Term) -> tuple[Term, Term]:
    return (b, a) if (a.is_const, a.serial) > (b.is_const, b.serial) else (a, b)


def add(a: Term, b: Term) -> Term:
    a, b = _ordered(a, b)
    if _is(b, 0):
        return ite(eq(a, bits(64, _SIGN)), b, _as_result(a))
    return _arithmetic(Op.FLOAT_ADD, a, b)


def sub(a: Term, b: Term) -> Term:
    return _arithmetic(Op.FLOAT_SUB, a, b)


def mul(a: Term, b: Term) -> Term:
    a, b = _ordered(a, b)
    return _as_result(a) if _is(b, _ONE) else _arithmetic(Op.FLOAT_MUL, a, b)


def div(a: Term, b: Term) -> Term:
    return _as_result(a) if _is(b, _ONE) else _arithmetic(Op.FLOAT_DIV, a, b)


def facts_about(op: Op, a: Term, b: Term, result: Term) -> Term:
    """When the result is NaN, and its sign: all that many proofs need of an operation."""
    (a_zero, b_zero), (a_huge, b_huge) = (
        [eq(_magnitude(operand), bits(63, size)) for operand in (a, b)] for size in (0, _INFINITY)
    )
    like_signs = eq(_is_negative(a), _is_negative(b))
    if op in (Op.FLOAT_ADD, Op.FLOAT_SUB):
        cancels = not_(like_signs) if op is Op.FLOAT_ADD else like_signs
        invalid = and_(and_(a_huge, b_huge), cancels)
        outweighs = not_(bitvectors.ule(_magnitude(a), _magnitude(b)))
        tie = eq(_magnitude(a), _magnitude(b))
        difference_is_negative = and_(not_(tie), eq(outweighs, _is_negative(a)))
        sign = eq(_is_negative(result), ite(cancels, difference_is_negative, _is_negative(a)))
    else:
        if op is Op.FLOAT_DIV:
            b_zero, b_huge = b_huge, b_zero
        invalid = or_(and_(a_zero, b_huge), and_(a_huge, b_zero))
        sign = eq(_is_negative(result), not_(like_signs))
    gives_nan = or_(or_(is_nan(a), is_nan(b)), invalid)
    return ite(gives_nan, eq(result, bits(64, NAN)), and_(not_(is_nan(result)), sign))


def from_unsigned(a: Term) -> Term:
    if a.is_const:
        return nearest(a.data)
    if is_small_tree(a):
        return map_leaves(a, from_unsigned)
    used = extract(a, 0, a.high.bit_length())
    return make(Op.TO_FLOAT, (used,), bits_sort(64), None, 0, _SIGN - 1)


def from_integer(a: Term) -> Term:
    def of_magnitude(size: Term) -> Term:
        bounded = integers.narrow(integers.minimum(size, integers.integer(_OVERFLOWS)), 0, math.inf)
        return from_unsigned(integers.to_bits(bounded, int(bounded.high).bit_length()))

    if a.low >= 0:
        return of_magnitude(a)
    negative = bitvectors.or_(of_magnitude(integers.negate(a)), bits(64, _SIGN))
    return ite(integers.lt(a, integers.integer(0)), negative, of_magnitude(a))
