"""How types relate: equality, satisfaction, clashes and common ancestors."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from verify.asl import constraints, ranges
from verify.asl.polynomials import equal, simplified, substituted
from verify.asl.sizes import array_of, bits_of
from verify.core.nodes import Expr, Local
from verify.core.types import (
    ArrayType,
    Bitfield,
    BitsType,
    EnumType,
    IntType,
    RecordType,
    TupleType,
    Type,
)

Relation = Callable[[Type, Type], bool]


def is_singular(subject: Type) -> bool:
    return not isinstance(subject, TupleType | ArrayType | RecordType)


def anonymous(subject: Type) -> Type:
    return subject if subject.name is None else replace(subject, name=None)


def _pairwise(relation: Relation, ones: Sequence[Type], others: Sequence[Type]) -> bool:
    return len(ones) == len(others) and all(map(relation, ones, others))


def same_type(one: Type, other: Type) -> bool:
    if one.name is not None or other.name is not None:
        return one.name == other.name
    return _alike(one, other, same_type)


def same_structure(one: Type, other: Type) -> bool:
    """Equal once every name is replaced by what it stands for."""
    return (one.name is not None and one.name == other.name) or _alike(one, other, same_structure)


def _alike(one: Type, other: Type, parts_alike: Relation) -> bool:
    if one is other:
        return True
    if isinstance(one, IntType) and isinstance(other, IntType):
        return constraints.same_values(one, other)
    if isinstance(one, BitsType) and isinstance(other, BitsType):
        return (
            equal(one.width, other.width)
            and [(f.name, f.ranges) for f in one.bitfields]
            == [(f.name, f.ranges) for f in other.bitfields]
            and _pairwise(
                same_type, [f.type for f in one.bitfields], [f.type for f in other.bitfields]
            )
        )
    if isinstance(one, EnumType) and isinstance(other, EnumType):
        return one.labels == other.labels
    if isinstance(one, TupleType) and isinstance(other, TupleType):
        return _pairwise(parts_alike, one.items, other.items)
    if isinstance(one, ArrayType) and isinstance(other, ArrayType):
        return equal(one.length, other.length) and parts_alike(one.element, other.element)
    if isinstance(one, RecordType) and isinstance(other, RecordType):
        return (
            one.keyword == other.keyword
            and list(one.fields) == list(other.fields)
            and _pairwise(parts_alike, list(one.fields.values()), list(other.fields.values()))
        )
    return type(one) is type(other)


def satisfies(found: Type, wanted: Type) -> bool:
    """Whether a value of type `found` may be stored in a place of type `wanted`."""
    if found is wanted:
        return True
    if found.name is not None and wanted.name is not None:
        return found.name == wanted.name
    if isinstance(found, IntType):
        return isinstance(wanted, IntType) and constraints.is_within(found, wanted)
    if isinstance(found, BitsType):
        if not isinstance(wanted, BitsType) or not ranges.width_fits(found, wanted):
            return False
        is_plain = found.name is None and not found.bitfields
        return is_plain or _has_bitfields(found, wanted.bitfields)
    if isinstance(found, TupleType):
        return isinstance(wanted, TupleType) and _pairwise(satisfies, found.items, wanted.items)
    return _alike(found, wanted, same_type)


def _has_bitfields(found: BitsType, wanted: Sequence[Bitfield]) -> bool:
    if not wanted:
        return True
    own = {field.name: field for field in found.bitfields}
    return all(
        field.name in own
        and own[field.name].ranges == field.ranges
        and _has_bitfields(own[field.name].type, field.type.bitfields)
        for field in wanted
    )


def may_cast(found: Type, wanted: Type) -> bool:
    if isinstance(found, TupleType) and isinstance(wanted, TupleType):
        return _pairwise(may_cast, found.items, wanted.items)
    if isinstance(found, IntType | BitsType):
        return type(found) is type(wanted)
    return same_structure(found, wanted)


def cast_cannot_fail(found: Type, wanted: Type) -> bool:
    """For two types that `may_cast` accepts."""
    if isinstance(found, TupleType) and isinstance(wanted, TupleType):
        return _pairwise(cast_cannot_fail, found.items, wanted.items)
    if isinstance(found, IntType) and isinstance(wanted, IntType):
        return constraints.is_within(found, wanted)
    if isinstance(found, BitsType) and isinstance(wanted, BitsType):
        return ranges.width_fits(found, wanted)
    return True


def clashes(one: Type, other: Type) -> bool:
    """Whether overloading cannot tell the two apart."""
    if type(one) is not type(other):
        return False
    if isinstance(one, EnumType) and isinstance(other, EnumType):
        return one.labels is other.labels or one.labels == other.labels
    if isinstance(one, TupleType) and isinstance(other, TupleType):
        return _pairwise(clashes, one.items, other.items)
    if isinstance(one, ArrayType) and isinstance(other, ArrayType):
        return clashes(one.element, other.element)
    return not isinstance(one, RecordType) or (one.name is not None and one.name == other.name)


def all_clash(ones: Sequence[Type], others: Sequence[Type]) -> bool:
    return _pairwise(clashes, ones, others)


def common_ancestor(one: Type, other: Type) -> Type | None:
    """The type of a value that may have either type."""
    if type(one) is not type(other):
        return None
    if same_type(one, other):
        lost = isinstance(other, IntType) and other.precision_lost
        return other if lost else one
    if _alike(one, other, same_type):
        both_named = one.name is not None and other.name is not None
        return anonymous(one) if both_named else one if one.name is not None else other
    if isinstance(one, IntType) and isinstance(other, IntType):
        return constraints.joined(one, other)
    if isinstance(one, BitsType) and isinstance(other, BitsType):
        return bits_of(one.width) if equal(one.width, other.width) else None
    if isinstance(one, ArrayType) and isinstance(other, ArrayType):
        element = common_ancestor(one.element, other.element)
        return (
            array_of(one.length, element) if element and equal(one.length, other.length) else None
        )
    if isinstance(one, TupleType) and isinstance(other, TupleType):
        items = [item for item in map(common_ancestor, one.items, other.items) if item is not None]
        return TupleType(tuple(items)) if len(items) == len(one.items) == len(other.items) else None
    return None


def instantiated(declared: Type, values: Mapping[Local, Expr]) -> Type:
    """A type from a signature, for a call with these parameters."""
    if declared.name is not None:
        return declared
    if isinstance(declared, BitsType) and not declared.bitfields:
        return bits_of(simplified(substituted(declared.width, values)))
    if isinstance(declared, IntType) and declared.values is None and declared.ranges is not None:
        ends = {end: substituted(end, values) for pair in declared.ranges for end in pair}
        put_in = tuple((ends[low], ends[high]) for low, high in declared.ranges)
        return ranges.instance(declared, put_in)
    if isinstance(declared, TupleType):
        return TupleType(tuple(instantiated(item, values) for item in declared.items))
    if isinstance(declared, ArrayType):
        length = simplified(substituted(declared.length, values))
        return array_of(length, instantiated(declared.element, values))
    return declared
