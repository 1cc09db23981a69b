"""The types of unary and binary operators."""

from __future__ import annotations

from verify.asl import intsets, ranges
from verify.asl.build import (
    BOOLEAN,
    REAL,
    STRING,
    arithmetic,
    exactly,
    fold,
    literal_int,
)
from verify.asl.describe import show
from verify.asl.limits import CONSTANT_SIZE, VECTOR_WIDTH
from verify.asl.polynomials import equal, known_int, simplified
from verify.asl.relations import clashes, is_singular
from verify.asl.sizes import bits_of
from verify.core.nodes import Binary, Expr, Literal, Unary, UnaryOp
from verify.core.nodes import BinaryOp as Op
from verify.core.types import BitsType, BoolType, IntType, RealType, Type
from verify.errors import InputError
from verify.source import Span

_OPERATORS = {op.value: op for op in Op} | {"<=>": Op.EQ}
_LOGICAL = frozenset({"&&", "||", "==>", "<=>"})
_ORDERINGS = frozenset({"<", "<=", ">", ">="})
_BITWISE = frozenset({"AND", "OR", "XOR", "+", "-"})
_FOR_BOOLEANS = {"AND": "&&", "OR": "||", "XOR": "!="}
_FOR_BITVECTORS = {"&&": "a AND b", "||": "a OR b", "^": "a XOR b"}
_SHIFTS = {"<<": "`LSL(x, n)`", ">>": "`LSR(x, n)` or `ASR(x, n)`"}


def unary(symbol: str, operand: Expr, span: Span) -> Expr:
    found = operand.type
    if symbol == "!" and isinstance(found, BoolType):
        return Unary(BOOLEAN, span, UnaryOp.NOT, operand)
    if symbol == "NOT" and isinstance(found, BitsType):
        return Unary(found, span, UnaryOp.INVERT, operand)
    if symbol == "-" and isinstance(found, RealType):
        return Unary(found, span, UnaryOp.NEGATE, operand)
    if symbol == "-" and isinstance(found, IntType):
        result, value = ranges.negated(found), literal_int(operand)
        if value is not None:
            return Literal(result, span, -value)
        return Unary(result, span, UnaryOp.NEGATE, operand)
    hint = "`!` negates a boolean, `NOT` a bitvector and `-` a number"
    raise InputError(f"`{symbol}` does not apply to {show(found)}", span, hint)


def binary(symbol: str, left: Expr, right: Expr, span: Span) -> Expr:
    op = _OPERATORS[symbol]
    one, other = left.type, right.type
    if type(one) is IntType and type(other) is IntType and op in intsets.ARITHMETIC:
        return _on_integers(op, left, right, span)
    result = _result_type(symbol, one, other, span)
    if result is None:
        message = f"`{symbol}` does not apply to {show(one)} and {show(other)}"
        raise InputError(message, span, _hint(symbol, one, other))
    return Binary(result, span, op, left, right)


def _on_integers(op: Op, left: Expr, right: Expr, span: Span) -> Expr:
    one, other = left.type, right.type
    assert isinstance(one, IntType) and isinstance(other, IntType)
    a, b = literal_int(left), literal_int(right)
    value = None
    if a is not None and b is not None:
        CONSTANT_SIZE.enforce(intsets.result_bits(op, a, b), span)
        value = fold(op, left, right)
        if value is not None and op is not Op.MOD and one is exactly(a) and other is exactly(b):
            return Literal(exactly(value), span, value)
    result = ranges.result_type(op, one, other)
    if result is None:
        message = f"`{op.value}` fails on every value of {show(one)} and {show(other)}"
        hint = "`DIV` must divide exactly; `DIVRM` rounds down" if op is Op.DIV else None
        raise InputError(message, span, hint)
    return Binary(result, span, op, left, right) if value is None else Literal(result, span, value)


def comparable(one: Type, other: Type) -> bool:
    """Whether `==` applies."""
    if isinstance(one, BitsType):
        return isinstance(other, BitsType) and equal(one.width, other.width)
    return clashes(one, other) and is_singular(one)


def ordered(one: Type, other: Type) -> bool:
    return type(one) is type(other) and isinstance(one, IntType | RealType)


def vector(width: Expr, span: Span) -> BitsType:
    VECTOR_WIDTH.enforce(known_int(width) or 0, span)
    return bits_of(width)


def _result_type(symbol: str, one: Type, other: Type, span: Span) -> Type | None:
    if symbol in ("==", "!="):
        return BOOLEAN if comparable(one, other) else None
    if symbol in _LOGICAL:
        return BOOLEAN if type(one) is BoolType and type(other) is BoolType else None
    if symbol in _ORDERINGS:
        return BOOLEAN if ordered(one, other) else None
    if symbol == "++":
        return STRING if is_singular(one) and is_singular(other) else None
    if isinstance(one, BitsType):
        if isinstance(other, BitsType) and symbol == "::":
            return vector(simplified(arithmetic(Op.ADD, one.width, other.width)), span)
        adds_integer = isinstance(other, IntType) and symbol in ("+", "-")
        fits = adds_integer or (symbol in _BITWISE and comparable(one, other))
        return bits_of(one.width) if fits else None
    kinds = type(one), type(other)
    if kinds == (RealType, RealType):
        return REAL if symbol in ("+", "-", "*", "/") else None
    if kinds == (RealType, IntType):
        return REAL if symbol in ("*", "^") else None
    return REAL if kinds == (IntType, RealType) and symbol == "*" else None


def _hint(symbol: str, one: Type, other: Type) -> str | None:
    kinds = {type(one), type(other)}
    if kinds == {BoolType} and symbol in _FOR_BOOLEANS:
        return f"on booleans, write `{_FOR_BOOLEANS[symbol]}`"
    if kinds == {IntType} and symbol == "/":
        return "on integers, write `DIV` or `DIVRM`"
    if kinds == {BitsType} and (symbol in _BITWISE or symbol in ("==", "!=")):
        return "the widths must be equal"
    if kinds == {BitsType} and symbol in _FOR_BITVECTORS:
        return f"on bitvectors, write `{_FOR_BITVECTORS[symbol]}`"
    if isinstance(one, BitsType) and symbol in _SHIFTS:
        return f"a bitvector is shifted by {_SHIFTS[symbol]}"
    if BitsType in kinds and kinds <= {BitsType, IntType}:
        return "`UInt` and `SInt` give a bitvector's value"
    return None
