"""Types with their widths, lengths and bounds worked out."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from math import inf, prod
from typing import Any, Generic, TypeVar

from verify.core.nodes import Expr
from verify.core.types import (
    ArrayType,
    BitsType,
    BoolType,
    EnumType,
    IntType,
    RealType,
    RecordType,
    StringType,
    TupleType,
    Type,
)
from verify.core.values import SparseArray, Value

Number = TypeVar("Number")


@dataclass(frozen=True, eq=False)
class Shape(Generic[Number]):
    """`Number` is whatever stands for an integer in the engine that made it."""

    type: Type
    sizes: tuple[Number, ...] = ()  # a bitvector's width or an array's length
    ranges: tuple[tuple[Number, Number], ...] | None = None
    # By field name, by position in a tuple, or under None for an array's element.
    parts: Mapping[Any, Shape[Number]] = field(default_factory=dict)

    @property
    def size(self) -> Number:
        return self.sizes[0]

    @property
    def element(self) -> Shape[Number]:
        return self.parts[None]


def shape_of(type_: Type, evaluate: Callable[[Expr], Number]) -> Shape[Number]:
    parts: Mapping[Any, Type] = {}
    sizes: tuple[Number, ...] = ()
    match type_:
        case IntType(ranges=ranges) if ranges is not None:
            return Shape(type_, ranges=tuple((evaluate(a), evaluate(b)) for a, b in ranges))
        case BitsType():
            sizes = (evaluate(type_.width),)
        case ArrayType():
            sizes, parts = (evaluate(type_.length),), {None: type_.element}
        case TupleType():
            parts = dict(enumerate(type_.items))
        case RecordType():
            parts = type_.fields
    return Shape(type_, sizes, None, {key: shape_of(part, evaluate) for key, part in parts.items()})


def size_of_value(type_: Type) -> Expr:
    """The width or length of a value that exists already."""
    assert isinstance(type_, BitsType | ArrayType)
    return type_.normal_size or (type_.width if isinstance(type_, BitsType) else type_.length)


def loose_shape_of(
    type_: Type, size: Callable[[Expr], Number], bound: Callable[[Expr], Number | None]
) -> Shape[Number]:
    """For a value that exists already. An integer with a bound that has no value is unbounded."""

    def loosened(whole: Shape[Expr]) -> Shape[Number]:
        ends = [(bound(low), bound(high)) for low, high in whole.ranges or ()]
        known = tuple((low, high) for low, high in ends if low is not None and high is not None)
        ranges = known if whole.ranges is not None and len(known) == len(ends) else None
        parts = {key: loosened(part) for key, part in whole.parts.items()}
        is_sized = isinstance(whole.type, BitsType | ArrayType)
        sizes = (size(size_of_value(whole.type)),) if is_sized else ()
        return Shape(whole.type, sizes, ranges, parts)

    return loosened(shape_of(type_, lambda expression: expression))


def type_expressions(type_: Type) -> list[Expr]:
    """Every width, length and bound in the type."""
    found: list[Expr] = []
    shape_of(type_, found.append)
    return found


def assemble(shape: Shape[Any], parts: Mapping[Any, Value]) -> Value:
    """A record or a tuple, from its parts."""
    return tuple(parts.values()) if isinstance(shape.type, TupleType) else dict(parts)


def base_value(shape: Shape[int]) -> Value:
    """What a variable holds when it is declared without a value."""
    match shape.type:
        case BoolType():
            return False
        case IntType() if shape.ranges is not None:
            nearest = (min(max(0, low), high) for low, high in shape.ranges if low <= high)
            return min(nearest, key=lambda value: (abs(value), value < 0), default=0)
        case IntType() | BitsType():
            return 0
        case RealType():
            return Fraction(0)
        case StringType():
            return ""
        case EnumType(labels=labels):
            return labels[0]
        case ArrayType():
            return SparseArray(shape.size, base_value(shape.element))
    return assemble(shape, {key: base_value(part) for key, part in shape.parts.items()})


def fits(value: Any, shape: Shape[int]) -> bool:
    """Whether it is a value of the shape. It may be anything, since files hold traces too."""
    match shape.type, value:
        case IntType(), int() if type(value) is int:
            return shape.ranges is None or any(low <= value <= high for low, high in shape.ranges)
        case BitsType(), int() if type(value) is int:
            return value >= 0 and value.bit_length() <= shape.size
        case (BoolType(), bool()) | (RealType(), Fraction()) | (StringType(), str()):
            return True
        case EnumType(labels=labels), str():
            return value in labels
        case ArrayType(), SparseArray():
            elements = (value.default, *value.items.values()) if value.length else ()
            is_inside = all(0 <= index < value.length for index in value.items)
            return (
                is_inside
                and value.length == shape.size
                and all(fits(e, shape.element) for e in elements)
            )
        case TupleType(), tuple() if len(value) == len(shape.parts):
            return all(map(fits, value, shape.parts.values()))
        case RecordType(), dict() if value.keys() == shape.parts.keys():
            return all(fits(value[key], part) for key, part in shape.parts.items())
    return False


def count_of(shape: Shape[int]) -> float:
    """How many values it has, or more. Past 2^64 it is infinite."""
    count: float = inf
    match shape.type:
        case BoolType():
            count = 2
        case EnumType(labels=labels):
            count = len(labels)
        case IntType() if shape.ranges is not None:
            count = sum(max(0, high - low + 1) for low, high in shape.ranges)
        case BitsType() | ArrayType() if 0 <= shape.size <= 64:
            count = (count_of(shape.element) if shape.parts else 2) ** shape.size
        case TupleType() | RecordType():
            count = prod(map(count_of, shape.parts.values()))
    return count if count <= 1 << 64 else inf


def values_of(shape: Shape[int]) -> list[Value]:
    """All of them. Their count must be finite."""
    match shape.type:
        case BoolType():
            return [False, True]
        case EnumType(labels=labels):
            return list(labels)
        case IntType():
            ranges = shape.ranges or ()
            return [*sorted({n for low, high in ranges for n in range(low, high + 1)})]
        case BitsType():
            return list(range(1 << shape.size))
        case ArrayType():
            rows = product(values_of(shape.element) if shape.size else (), repeat=shape.size)
            return [
                SparseArray(shape.size, row[0] if row else 0, dict(enumerate(row))) for row in rows
            ]
    parts = product(*map(values_of, shape.parts.values()))
    return [assemble(shape, dict(zip(shape.parts, row, strict=True))) for row in parts]
