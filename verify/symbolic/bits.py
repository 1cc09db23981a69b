"""Slices and joins of bitvectors in all three forms: one term, ragged, or an array of bits.

Callers have checked every position and length, and narrowed them to match.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from verify import tuning
from verify.smt import bitvectors, integers
from verify.smt.integers import integer
from verify.smt.logic import and_, is_small_tree, ite, map_leaves
from verify.smt.terms import Term
from verify.symbolic.values import (
    Array,
    Computed,
    Packed,
    Ragged,
    Sym,
    Unsupported,
    as_array,
    as_ragged,
    as_term,
    padded_alike,
)


def width_of(value: Sym) -> Term:
    if isinstance(value, Ragged):
        return value.width
    return integer(value.length if isinstance(value, Array) else as_term(value).width)


def _shifted(shift: Callable[[Term, Term], Term], value: Term, amount: Term) -> Term:
    if value.width == 0:
        return value
    if is_small_tree(amount):
        return map_leaves(amount, lambda places: _shifted(shift, value, places))
    places = integers.minimum(amount, integer(value.width))
    return shift(value, integers.to_bits(places, value.width))


def _low_ones(width: int, count: Term) -> Term:
    return bitvectors.invert(_shifted(bitvectors.shift_left, bitvectors.bits(width, -1), count))


def cut_to(value: Term, width: Term) -> Sym:
    """The low `width` bits of `value`, extended with zeros as far as needed."""
    padded = bitvectors.resize(value, width.high)
    if width.is_const:
        return padded
    return Ragged(bitvectors.and_(padded, _low_ones(padded.width, width)), width)


def flatten(value: Sym) -> Term:
    """As one term, padded if it is ragged."""
    if isinstance(value, Ragged):
        return value.padded
    if isinstance(value, Packed):
        return value.term
    if not isinstance(value, Array):
        return as_term(value)
    if value.length > tuning.MAX_FLATTENED_WIDTH:
        raise Unsupported(f"arithmetic on a bitvector of {value.length} bits")
    return _joined([as_term(value.get(integer(i))) for i in reversed(range(value.length))])


def _joined(parts: list[Term]) -> Term:
    if len(parts) <= 2:
        return reduce(bitvectors.concat, parts, bitvectors.bits(0, 0))
    middle = len(parts) // 2
    return bitvectors.concat(_joined(parts[:middle]), _joined(parts[middle:]))


def _bit(array: Array, position: Term) -> Term:
    return as_term(array.get(integers.narrow(position, 0, array.length - 1)))


def _is_lazy(value: Sym, position: Term) -> bool:
    if isinstance(value, Term):
        return value.width > tuning.MAX_FLAT_WIDTH and not position.is_const
    return isinstance(value, Array)


def read(value: Sym, low: Term, length: Term) -> Sym:
    is_fixed = low.is_const and length.is_const and isinstance(value, Term)
    if is_fixed and low.data + length.data <= as_term(value).width:
        return bitvectors.extract(as_term(value), low.data, length.data)
    if _is_lazy(value, low):
        array = as_array(value)
        if length.is_const and length.data == array.length:
            return array
        part = Computed(length.high, lambda index: _bit(array, integers.add(low, index)))
        if length.is_const and length.data > tuning.MAX_FLAT_WIDTH:
            return part
        return cut_to(flatten(part), length)
    return cut_to(_shifted(bitvectors.shift_right, flatten(value), low), length)


def write(target: Sym, low: Term, value: Sym) -> Sym:
    """`target` with `value` in place of the bits from `low` upwards."""
    length = width_of(value)
    if _is_lazy(target, low) or isinstance(value, Array):
        return _write_lazily(as_array(target), low, value)
    whole, part = flatten(target), flatten(value)
    if low.is_const and length.is_const:
        end = min(whole.width, low.data + part.width)
        above = bitvectors.extract(whole, end, whole.width - end)
        below = bitvectors.extract(whole, 0, min(low.data, whole.width))
        result = bitvectors.resize(_joined([above, part, below]), whole.width)
    else:
        mask = _shifted(bitvectors.shift_left, _low_ones(whole.width, length), low)
        placed = _shifted(bitvectors.shift_left, bitvectors.resize(part, whole.width), low)
        result = bitvectors.or_(bitvectors.and_(whole, bitvectors.invert(mask)), placed)
    return Ragged(result, target.width) if isinstance(target, Ragged) else result


def _write_lazily(target: Array, low: Term, value: Sym) -> Array:
    length = width_of(value)
    source = value if isinstance(value, Array) else Packed(flatten(value))
    if length.high <= tuning.MAX_SINGLE_BIT_WRITES and (length.is_const or length.high == 0):
        for offset in map(integer, range(source.length)):
            position = integers.narrow(integers.add(low, offset), 0, target.length - 1)
            target = target.put(position, source.get(offset))
        return target

    def compute(index: Term) -> Sym:
        offset = integers.sub(index, low)
        inside = and_(integers.le(low, index), integers.lt(offset, length))
        return ite(inside, _bit(source, offset), _bit(target, index))

    return Computed(target.length, compute)


def concat(upper: Sym, lower: Sym) -> Sym:
    if isinstance(upper, Term) and isinstance(lower, Term):
        return bitvectors.concat(upper, lower)
    if isinstance(upper, Array) or isinstance(lower, Array):
        top, bottom = as_array(upper), as_array(lower)
        if not top.length or not bottom.length:
            return top if top.length else bottom
        split = integer(bottom.length)
        return Computed(
            top.length + bottom.length,
            lambda index: ite(
                integers.lt(index, split),
                _bit(bottom, index),
                _bit(top, integers.sub(index, split)),
            ),
        )
    high, low = as_ragged(upper), as_ragged(lower)
    most = high.padded.width + low.padded.width
    raised = _shifted(bitvectors.shift_left, bitvectors.resize(high.padded, most), low.width)
    padded = bitvectors.or_(raised, bitvectors.resize(low.padded, most))
    return cut_to(padded, integers.add(high.width, low.width))


def arithmetic(operator: Callable[[Term, Term], Term], a: Sym, b: Sym) -> Sym:
    """An operator whose low bits depend only on its operands' low bits, on equal widths."""
    # Flattening a ragged operand too would make its padding count as part of its width.
    left, right = (as_ragged(flatten(side) if isinstance(side, Array) else side) for side in (a, b))
    width = right.width if right.width.is_const else left.width
    return cut_to(operator(*padded_alike(left, right)), width)


def bitwise(operator: Callable[[Term, Term], Term], a: Sym, b: Sym) -> Sym:
    if isinstance(a, Array) or isinstance(b, Array):
        left, right = as_array(a), as_array(b)
        return Computed(left.length, lambda index: operator(_bit(left, index), _bit(right, index)))
    return arithmetic(operator, a, b)


def invert(value: Sym) -> Sym:
    return bitwise(lambda bits, _: bitvectors.invert(bits), value, value)


def signed(value: Sym) -> Term:
    if not isinstance(value, Ragged):
        return integers.signed(flatten(value))
    padded, top = value.padded, integers.maximum(integers.sub(value.width, integer(1)), integer(0))
    sign = bitvectors.resize(_shifted(bitvectors.shift_right, padded, top), 1)
    above = bitvectors.invert(_low_ones(padded.width, value.width))
    copies = bitvectors.and_(bitvectors.resize_signed(sign, padded.width), above)
    return integers.signed(bitvectors.or_(padded, copies))
