"""From plain values to symbolic ones, and back under a solver's model."""

from __future__ import annotations

from collections import Counter
from itertools import count
from typing import Any

from verify import tuning
from verify.core.shapes import Shape, assemble
from verify.core.types import (
    ArrayType,
    BitsType,
    BoolType,
    EnumType,
    IntType,
    RealType,
    StringType,
)
from verify.core.values import SparseArray, Value
from verify.smt import bitvectors
from verify.smt.integers import integer
from verify.smt.logic import boolean
from verify.smt.model import Model
from verify.smt.reals import real
from verify.smt.terms import Term
from verify.symbolic.bits import flatten
from verify.symbolic.unknowns import Unknown
from verify.symbolic.values import Array, Row, Sym, Table, Uniform, Unsupported

# A string is its number in bijective numeration, so that every natural number is one.
_ALPHABET = "".join(map(chr, (*range(97, 127), *range(32, 97)))) + "\n\t"


def string_number(text: str) -> int:
    number = 0
    for character in text:
        if character not in _ALPHABET:
            raise Unsupported(f"a string with the character {character!r}")
        number = number * len(_ALPHABET) + _ALPHABET.index(character) + 1
    return number


def numbered_string(number: int) -> str:
    text = ""
    while number:
        number, digit = divmod(number - 1, len(_ALPHABET))
        text = _ALPHABET[digit] + text
    return text


def lift(value: Any, shape: Shape[Term]) -> Sym:
    match shape.type:
        case BoolType():
            return boolean(value)
        case IntType():
            return integer(value)
        case RealType():
            return real(value)
        case StringType():
            return integer(string_number(value))
        case EnumType(labels=labels):
            return integer(labels.index(value))
        case BitsType():
            return bitvectors.bits(shape.size.data, value)
        case ArrayType():
            return _lift_array(value, shape.element)
    return {key: lift(value[key], part) for key, part in shape.parts.items()}


def _lift_array(array: SparseArray, element: Shape[Term]) -> Array:
    if array.length <= tuning.MAX_EAGER_LENGTH:
        return Row([lift(array[index], element) for index in range(array.length)])
    default = array.default
    if len(array.items) == array.length:
        # A loop wrote every element, so the old default is gone; take the commonest value.
        values = list(array.items.values())
        is_scalar = not element.parts
        default = Counter(values).most_common(1)[0][0] if is_scalar else values[-1]
    base = Uniform(array.length, lift(default, element))
    entries = {at: lift(item, element) for at, item in array.items.items() if item != default}
    return Table(base, entries) if entries else base


def value_in(model: Model, value: Sym, shape: Shape[Term]) -> Value:
    """The plain value of a scalar, or of anything that `unknown` made."""
    if isinstance(value, dict):
        parts = {key: value_in(model, value[key], part) for key, part in shape.parts.items()}
        return assemble(shape, parts)
    if isinstance(value, Row):
        items = [value_in(model, item, shape.element) for item in value.items]
        return SparseArray(value.length, items[-1] if items else 0, dict(enumerate(items)))
    if isinstance(value, Unknown):
        return _unknown_array_in(model, value)
    plain = model.value(flatten(value))
    if isinstance(shape.type, EnumType):
        return shape.type.labels[int(plain)]
    scalar: Value = numbered_string(plain) if isinstance(shape.type, StringType) else plain
    return scalar


def _unknown_array_in(model: Model, array: Unknown) -> Value:
    prefix = tuple(model.value(arg) for arg in array.args)
    depth = len(prefix)
    reads = (point for name, point in model.points() if name.starts_with(array.name))
    asked = (point for point in reads if len(point) > depth and point[:depth] == prefix)
    points = sorted({int(point[depth]) for point in asked if 0 <= point[depth] < array.length})
    element = array.element
    if element is None:
        return int(sum(model.value(flatten(array.get(integer(at)))) << at for at in points))
    items = {at: value_in(model, array.get(integer(at)), element) for at in points}
    elsewhere = min(next(at for at in count() if at not in items), array.length - 1)
    return SparseArray(array.length, value_in(model, array.get(integer(elsewhere)), element), items)
