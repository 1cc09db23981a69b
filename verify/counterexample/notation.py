"""Values, types and places as ASL writes them, and the leaves at which two values differ."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from verify.core.nodes import Expr, GlobalRef, LocalRef
from verify.core.shapes import Shape, type_expressions
from verify.core.types import (
    ArrayType,
    BitsType,
    BoolType,
    IntType,
    RealType,
    StringType,
    TupleType,
)
from verify.core.values import SparseArray, Value
from verify.core.walk import walk

# Shows a value of a named type in the suite's own way, or gives None.
Formatter = Callable[[str, Value], str | None]

EVERY_INDEX = "[[*]]"
_WIDEST_BINARY = 16
_WIDEST_WHOLE = 512
_MOST_SINGLE_BITS = 32
_MOST_UNLISTED = 4  # more elements than this with one value are spoken of together
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"})


class Difference(NamedTuple):
    path: str  # such as `.tile.payload[[3]]`
    before: Value
    after: Value
    shape: Shape[int]


def literal(value: Any, shape: Shape[int]) -> str:
    """A scalar, as an ASL expression."""
    match shape.type:
        case BoolType():
            return "TRUE" if value else "FALSE"
        case BitsType():
            return _bits(value, shape.size)
        case RealType():
            return _real(Fraction(value))
        case StringType():
            return f'"{value.translate(_ESCAPES)}"'
    return str(value)


def _bits(value: int, width: int) -> str:
    if width <= _WIDEST_BINARY:
        return f"'{value:0{width}b}'" if width else "''"
    if value == 0 or value + 1 == 1 << width:
        return f"{'Ones' if value else 'Zeros'}{{{width}}}"
    return f"0x{value:X}[{width - 1}:0]"


def _real(value: Fraction) -> str:
    whole = f"{value.numerator}.0"
    return whole if value.denominator == 1 else f"({whole} / {value.denominator}.0)"


def shown(value: Value, shape: Shape[int], formatter: Formatter | None) -> str:
    own = formatter(shape.type.name, value) if formatter and shape.type.name else None
    return own or literal(value, shape)


def _rests_on_config(bound: Expr) -> bool:
    """A checker does not take such a bound for its value, so a test has to repeat its text."""
    kinds = {type(node) for node in walk([bound])}
    return GlobalRef in kinds and LocalRef not in kinds and bool(bound.span.text)


def _bound_text(bound: Expr, value: int) -> str:
    return " ".join(bound.span.text.split()) if _rests_on_config(bound) else str(value)


def type_text(shape: Shape[int]) -> str:
    if shape.type.name is not None:
        return shape.type.name
    match shape.type:
        case IntType(ranges=bounds) if bounds is not None and shape.ranges is not None:
            ends = (map(_bound_text, *pair) for pair in zip(bounds, shape.ranges, strict=True))
            return f"integer {{{', '.join('..'.join(dict.fromkeys(pair)) for pair in ends)}}}"
        case BitsType(width=width):
            return f"bits({_bound_text(width, shape.size)})"
        case ArrayType(length=length):
            return f"array [[{_bound_text(length, shape.size)}]] of {type_text(shape.element)}"
        case TupleType():
            return f"({', '.join(map(type_text, shape.parts.values()))})"
    names = {BoolType: "boolean", IntType: "integer", RealType: "real", StringType: "string"}
    return names[type(shape.type)]


def typed_literal(value: Value, shape: Shape[int]) -> str:
    """A scalar, in a form that can be assigned to the shape's type."""
    if any(map(_rests_on_config, type_expressions(shape.type))):
        return f"{literal(value, shape)} as {type_text(shape)}"
    return literal(value, shape)


def selector(key: str | int) -> str:
    return f".item{key}" if isinstance(key, int) else f".{key}"


def differences(before: Any, after: Any, shape: Shape[int], path: str = "") -> Iterator[Difference]:
    """Assigning each in turn to `before` gives `after`."""
    if before is after:
        return
    if isinstance(after, SparseArray):
        yield from _array_differences(before, after, shape.element, path)
    elif shape.parts:
        for key, part in shape.parts.items():
            yield from differences(before[key], after[key], part, path + selector(key))
    elif before != after:
        type_ = shape.type
        if (
            isinstance(type_, BitsType)
            and shape.size > _WIDEST_WHOLE
            and (flipped := before ^ after).bit_count() <= _MOST_SINGLE_BITS
        ):
            while flipped:
                at = (flipped & -flipped).bit_length() - 1
                bit = Shape(BitsType(type_.width), (1,))
                yield Difference(f"{path}[{at}]", before >> at & 1, after >> at & 1, bit)
                flipped &= flipped - 1
        else:
            yield Difference(path, before, after, shape)


def _array_differences(
    before: SparseArray, after: SparseArray, element: Shape[int], path: str
) -> Iterator[Difference]:
    listed = sorted(before.items.keys() | after.items.keys())
    if after.length - len(listed) <= _MOST_UNLISTED:
        listed = list(range(after.length))
    everywhere: list[Difference] = []
    if len(listed) < after.length:
        everywhere = list(differences(before.default, after.default, element, path + EVERY_INDEX))
    yield from everywhere
    for index in listed:
        at = f"{path}[[{index}]]"
        own = list(differences(before[index], after[index], element, at))
        if everywhere:
            # The assignments to every element have overwritten some leaves of this one.
            undone = differences(after.default, after[index], element, at)
            own = list({d.path: d for d in (*undone, *own)}.values())
        yield from own


def scalar_paths(shape: Shape[int], path: str = "") -> Iterator[str]:
    """The leaves that are not inside an array."""
    if not shape.parts:
        yield path
    elif not isinstance(shape.type, ArrayType):
        for key, part in shape.parts.items():
            yield from scalar_paths(part, path + selector(key))
