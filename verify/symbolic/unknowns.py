"""Values about which nothing is known but their type."""

from __future__ import annotations

from math import inf

from verify import tuning
from verify.core.shapes import Shape
from verify.core.types import (
    ArrayType,
    BitsType,
    BoolType,
    EnumType,
    IntType,
    RealType,
    StringType,
)
from verify.smt import integers
from verify.smt.integers import integer
from verify.smt.logic import all_of, and_, any_of, eq, ite
from verify.smt.terms import BOOL, INT, REAL, TRUE, Bound, Sort, Term, bits_sort, symbol
from verify.symbolic.bits import cut_to
from verify.symbolic.keys import Key, Role
from verify.symbolic.values import Array, Row, Sym, Unsupported, as_term

Ranges = tuple[tuple[Term, Term], ...]


class Unknown(Array):
    """Each leaf is an uninterpreted function of `args` and the index. No element means bits."""

    def __init__(
        self, length: int, element: Shape[Term] | None, name: Key, args: tuple[Term, ...]
    ) -> None:
        super().__init__(length)
        self.element, self.name, self.args = element, name / Role.ELEMENT, args

    def _read(self, index: Term) -> Sym:
        args = (*self.args, index)
        if self.element is None:
            return leaf(self.name, bits_sort(1), args)
        return unknown(self.element, self.name, args)


def leaf(
    name: Key, sort: Sort, args: tuple[Term, ...] = (), low: Bound = -inf, high: Bound = inf
) -> Term:
    """A symbol. Uses of one name at different types do not constrain each other."""
    signature = (*[arg.sort for arg in args], sort, low, high)
    return symbol(name / signature, sort, args, low, high)


def constant_length(shape: Shape[Term]) -> int:
    if not shape.size.is_const:
        raise Unsupported("an array whose length depends on data")
    return max(0, int(shape.size.data))


def unknown(shape: Shape[Term], name: Key, args: tuple[Term, ...] = ()) -> Sym:
    """Any value of the shape. Equal names and arguments give equal values."""
    match shape.type:
        case BoolType():
            return leaf(name, BOOL, args)
        case IntType():
            return _unknown_integer(shape.ranges, name, args)
        case RealType():
            return leaf(name, REAL, args)
        case StringType():
            return leaf(name, INT, args, 0)
        case EnumType(labels=labels):
            return leaf(name, INT, args, 0, len(labels) - 1)
        case BitsType():
            return _unknown_bits(shape.size, name, args)
        case ArrayType():
            length = constant_length(shape)
            is_grid = isinstance(shape.element.type, ArrayType)
            most = tuning.MAX_EAGER_GRID_LEAVES if is_grid else tuning.MAX_EAGER_LEAVES
            if length > tuning.MAX_EAGER_LENGTH or _leaves(shape) > most:
                return Unknown(length, shape.element, name, args)
            return Row([unknown(shape.element, name / i, args) for i in range(length)])
    return {key: unknown(part, name / key, args) for key, part in shape.parts.items()}


def _leaves(shape: Shape[Term]) -> int:
    """A long array counts as one, since it is lazy."""
    if not isinstance(shape.type, ArrayType):
        return sum(map(_leaves, shape.parts.values())) or 1
    length = constant_length(shape) if shape.size.is_const else 0
    return 1 if length > tuning.MAX_EAGER_LENGTH else length * _leaves(shape.element)


def _unknown_bits(width: Term, name: Key, args: tuple[Term, ...]) -> Sym:
    if width.is_const and width.data > tuning.MAX_FLAT_WIDTH:
        return Unknown(width.data, None, name, args)
    if width.high > tuning.MAX_UNKNOWN_WIDTH:
        raise Unsupported("a bitvector whose width depends on data and has no small bound")
    return cut_to(leaf(name, bits_sort(max(0, width.high)), args), integers.narrow(width, 0, inf))


def _unknown_integer(ranges: Ranges | None, name: Key, args: tuple[Term, ...]) -> Term:
    if not ranges:
        return leaf(name, INT, args)
    if len(ranges) > 1 and (members := _few_members(ranges)):
        # As a tree of constants, so that products, quotients and widths fold away.
        position = leaf(name, INT, args, 0, len(members) - 1)
        value = integer(members[-1])
        for earlier in range(len(members) - 2, -1, -1):
            value = ite(eq(position, integer(earlier)), integer(members[earlier]), value)
        return value
    least, most = min(low.low for low, _ in ranges), max(high.high for _, high in ranges)
    value = leaf(name, INT, args, least, max(least, most))
    fallback = ranges[0][0]
    for low, high in ranges[1:]:
        fallback = ite(integers.le(low, high), low, fallback)
    return ite(in_ranges(value, ranges), value, fallback)


def _few_members(ranges: Ranges) -> list[int]:
    if not all(low.is_const and high.is_const for low, high in ranges):
        return []
    if sum(max(0, high.data - low.data + 1) for low, high in ranges) > tuning.MAX_TREE_LEAVES:
        return []
    members = {value for low, high in ranges for value in range(low.data, high.data + 1)}
    return sorted(members, key=lambda value: (abs(value), value < 0))


def in_ranges(value: Term, ranges: Ranges) -> Term:
    return any_of(
        eq(value, low) if low is high else and_(integers.le(low, value), integers.le(value, high))
        for low, high in ranges
    )


def is_inhabited(shape: Shape[Term]) -> Term:
    """Whether the shape has any value at all."""
    if shape.ranges is not None:
        return any_of(integers.le(low, high) for low, high in shape.ranges)
    sized = integers.le(integer(0), as_term(shape.size)) if shape.sizes else TRUE
    return and_(sized, all_of(is_inhabited(part) for part in shape.parts.values()))
