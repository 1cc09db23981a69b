"""The value that a `var` has when its declaration gives none."""

from __future__ import annotations

from fractions import Fraction

from verify.asl.build import number
from verify.asl.constraints import is_constrained
from verify.asl.describe import show
from verify.asl.polynomials import known_int
from verify.core import nodes, types
from verify.errors import InputError
from verify.source import Span

_PLAIN: dict[type, bool | Fraction | str] = {
    types.BoolType: False,
    types.RealType: Fraction(0),
    types.StringType: "",
}


def base_value(of: types.Type, span: Span) -> nodes.Expr:
    if isinstance(of, types.IntType):
        return nodes.Literal(of, span, _nearest_zero(of, span))
    if isinstance(of, types.BitsType):
        width = known_int(of.width)
        if width is None:
            return nodes.Slice(of, span, number(0), (nodes.BitRange(number(0), of.width),))
        if width < 0:
            raise InputError(f"{show(of)} has no value to start with", span)
        return nodes.Literal(of, span, 0)
    if isinstance(of, types.EnumType):
        return nodes.Literal(of, span, of.labels[0])
    if isinstance(of, types.TupleType):
        return nodes.MakeTuple(of, span, tuple([base_value(item, span) for item in of.items]))
    if isinstance(of, types.ArrayType):
        return nodes.MakeArray(of, span, base_value(of.element, span))
    if isinstance(of, types.RecordType):
        fields = [(name, base_value(field, span)) for name, field in of.fields.items()]
        return nodes.MakeRecord(of, span, tuple(fields))
    return nodes.Literal(of, span, _PLAIN[type(of)])


def _nearest_zero(of: types.IntType, span: Span) -> int:
    if not is_constrained(of):
        return 0
    if of.values is None:
        message = f"{show(of)} has no base value, because its bounds are not constants"
        raise InputError(message, span, "give an initial value")
    if not of.values:
        raise InputError(f"{show(of)} has no value to start with", span)
    nearest = [min(max(0, low), high) for low, high in of.values]
    return min(nearest, key=lambda value: (abs(value), -value))
