"""Write types in ASL's notation, for messages."""

from __future__ import annotations

from collections.abc import Sequence

from verify.asl.build import literal_ranges
from verify.asl.constraints import ranges_of
from verify.core import nodes, types

_MOST_SHOWN = 6
_MOST_SHOWN_BITS = 128


def show(subject: types.Type) -> str:
    """A named integer or bitvector comes with what it stands for."""
    if subject.name is not None and isinstance(subject, types.IntType | types.BitsType):
        return f"`{subject.name}` (`{_structure(subject)}`)"
    return f"`{spelled(subject)}`"


def spelled(subject: types.Type) -> str:
    return subject.name or _structure(subject)


def overload_text(subject: types.Type) -> str:
    """As much of a type as tells overloads apart."""
    if isinstance(subject, types.TupleType):
        return f"({','.join(map(overload_text, subject.items))})"
    if isinstance(subject, types.ArrayType):
        return f"array of {overload_text(subject.element)}"
    if isinstance(subject, types.RecordType | types.EnumType):
        return spelled(subject)
    return _KEYWORDS[type(subject)]


_KEYWORDS = {
    types.BoolType: "boolean",
    types.IntType: "integer",
    types.RealType: "real",
    types.StringType: "string",
    types.BitsType: "bits",
}


def _listed(items: Sequence[str]) -> str:
    return ", ".join([*items[:_MOST_SHOWN], "..."] if len(items) > _MOST_SHOWN else items)


def _structure(subject: types.Type) -> str:
    if isinstance(subject, types.IntType) and (ranges := ranges_of(subject)) is not None:
        if subject.values and len(subject.values) > len(ranges):
            ranges = literal_ranges(subject.values[: _MOST_SHOWN + 1])
        ends = [(_bound(low), _bound(high)) for low, high in ranges[: _MOST_SHOWN + 1]]
        return f"integer{{{_listed([a if a == b else f'{a}..{b}' for a, b in ends])}}}"
    if isinstance(subject, types.BitsType):
        return f"bits({_bound(subject.width)}){_bitfields(subject)}"
    if isinstance(subject, types.TupleType):
        return f"({_listed([spelled(item) for item in subject.items[: _MOST_SHOWN + 1]])})"
    if isinstance(subject, types.ArrayType):
        return f"array [[{_bound(subject.length)}]] of {spelled(subject.element)}"
    if isinstance(subject, types.EnumType):
        return f"enumeration {{{_listed(subject.labels)}}}"
    if isinstance(subject, types.RecordType):
        return f"{subject.keyword} {{{_listed(list(subject.fields))}}}"
    return _KEYWORDS[type(subject)]


def _bitfields(vector: types.BitsType) -> str:
    fields = []
    for field in vector.bitfields[: _MOST_SHOWN + 1]:
        ranges = [f"{low + length - 1}:{low}" for low, length in field.ranges]
        inner = f": {field.type.name}" if field.type.name else _bitfields(field.type)
        fields.append(f"[{_listed(ranges)}] {field.name}{inner}")
    return f" {{{_listed(fields)}}}" if fields else ""


def _bound(expr: nodes.Expr, *, nested: bool = False) -> str:
    if isinstance(expr, nodes.Literal) and type(expr.type) is types.IntType:
        assert isinstance(expr.value, int)
        size = expr.value.bit_length()
        return str(expr.value) if size <= _MOST_SHOWN_BITS else f"<a number of {size} bits>"
    if isinstance(expr, nodes.LocalRef) and not expr.local.name.startswith("$"):
        return expr.local.name
    if isinstance(expr, nodes.GlobalRef):
        return expr.name
    if isinstance(expr, nodes.Unary) and expr.op is nodes.UnaryOp.NEGATE:
        return f"-{_bound(expr.operand, nested=True)}"
    if isinstance(expr, nodes.Binary):
        text = f"{_bound(expr.left, nested=True)} {expr.op.value} {_bound(expr.right, nested=True)}"
        return f"({text})" if nested else text
    return " ".join(expr.span.text.split())
