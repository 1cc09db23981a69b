"""A *form* is one result of a decoder. Every engine knows it by the same number."""

from __future__ import annotations

from typing import Any

from verify.core.types import BitsType, BoolType, EnumType, IntType, RecordType, TupleType, Type


def form_part(result: Type | None) -> tuple[str | int | None, Type] | None:
    """The whole result, or else the field or item that has the most labels, with its type."""
    if isinstance(result, BoolType | IntType | EnumType | BitsType):
        return None, result
    parts: dict[Any, Type] = {}
    if isinstance(result, RecordType | TupleType):
        parts = dict(result.fields if isinstance(result, RecordType) else enumerate(result.items))
    labels = {key: len(each.labels) for key, each in parts.items() if isinstance(each, EnumType)}
    key = max(labels, key=labels.__getitem__, default=None)
    return None if key is None else (key, parts[key])


def form_number(result: Type | None, value: Any) -> int:
    """Of a plain value: a label's position, a bitvector's value, or 1 for TRUE."""
    part = form_part(result)
    assert part is not None
    key, type_ = part
    own = value if key is None else value[key]
    return type_.labels.index(own) if isinstance(type_, EnumType) else int(own)
