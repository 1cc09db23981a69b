"""Keep values within their types' ranges as they flow, in tuples, arrays and records too."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.asl import ranges
from verify.core.nodes import Expr, Unproved
from verify.core.shapes import type_expressions
from verify.core.types import ArrayType, IntType, RecordType, TupleType, Type


def _parts(whole: Type) -> Sequence[Type]:
    if isinstance(whole, TupleType):
        return whole.items
    if isinstance(whole, ArrayType):
        return (whole.element,)
    return tuple(whole.fields.values()) if isinstance(whole, RecordType) else ()


def _with_parts(whole: Type, parts: Sequence[Type]) -> Type:
    if all(new is old for new, old in zip(parts, _parts(whole), strict=True)):
        return whole
    if isinstance(whole, TupleType):
        return replace(whole, items=tuple(parts))
    if isinstance(whole, ArrayType):
        return replace(whole, element=parts[0])
    assert isinstance(whole, RecordType)
    return replace(whole, fields=dict(zip(whole.fields, parts, strict=True)))


def _fits(found: Type, wanted: Type) -> bool:
    if isinstance(found, IntType) and isinstance(wanted, IntType):
        return ranges.fits(found, wanted)
    return found is wanted or all(map(_fits, _parts(found), _parts(wanted)))


def _to_be_shown(found: Type, wanted: Type) -> Type:
    if _fits(found, wanted):
        return wanted
    if isinstance(wanted, IntType):
        return ranges.to_be_shown(wanted)
    return _with_parts(wanted, list(map(_to_be_shown, _parts(found), _parts(wanted))))


def converted(value: Expr, wanted: Type, found: Type | None = None) -> Expr:
    """A value that ASL accepts as a `wanted`, marked if it is not sure to be one.

    `found` is what is known of the value, if that is more than its own type.
    """
    found = found or value.type
    if _fits(found, wanted):
        return value
    return Unproved(_to_be_shown(found, wanted), value.span, value)


def either(inferred: Type, one: Type, other: Type) -> Type:
    """The type that ASL gives to a value of either type, with ranges that hold both."""
    if isinstance(inferred, IntType) and isinstance(one, IntType) and isinstance(other, IntType):
        return ranges.either(inferred, one, other)
    if one is other:
        return inferred
    return _with_parts(inferred, list(map(either, _parts(inferred), _parts(one), _parts(other))))


def has_failing_bound(subject: Type) -> bool:
    return not all(map(ranges.cannot_fail, type_expressions(subject)))
