"""Constructors for the types and expressions that the checker makes up."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from verify.asl import intsets
from verify.asl.intsets import IntSet
from verify.asl.limits import CONSTANT_SIZE
from verify.core.nodes import Binary, BinaryOp, Expr, Literal, Unary, UnaryOp
from verify.core.types import BitsType, BoolType, IntType, RealType, StringType, TupleType
from verify.source import Source, Span

NOWHERE = Source("<built-in>", "").whole()
BOOLEAN = BoolType()
INTEGER = IntType()
REAL = RealType()
STRING = StringType()
NOTHING = TupleType(())

# An inferred set of more intervals than this is shown to the engines as its two ends.
_MOST_SHOWN_INTERVALS = 16

COMPARISONS: dict[BinaryOp, Callable[[Any, Any], bool]] = {
    BinaryOp.EQ: operator.eq,
    BinaryOp.NE: operator.ne,
    BinaryOp.LT: operator.lt,
    BinaryOp.LE: operator.le,
    BinaryOp.GT: operator.gt,
    BinaryOp.GE: operator.ge,
}


@lru_cache(maxsize=1 << 14)
def number(value: int) -> Literal:
    return Literal(INTEGER, NOWHERE, value)


def literal_int(expr: Expr) -> int | None:
    if type(expr) is Literal and type(expr.type) is IntType:
        assert isinstance(expr.value, int)
        return expr.value
    return None


def literal_ranges(values: IntSet) -> tuple[tuple[Expr, Expr], ...]:
    return tuple([(number(low), number(high)) for low, high in values])


def inferred_integers(values: IntSet, precision_lost: bool = False) -> IntType:
    shown = values if len(values) <= _MOST_SHOWN_INTERVALS else intsets.hull(values)
    return IntType(literal_ranges(shown or ((1, 0),)), values=values, precision_lost=precision_lost)


@lru_cache(maxsize=1 << 14)
def exactly(value: int) -> IntType:
    return inferred_integers(((value, value),))


@lru_cache(maxsize=1 << 10)
def bits(width: int) -> BitsType:
    return BitsType(number(width))


def fold(op: BinaryOp, left: Expr, right: Expr) -> int | None:
    """The result of arithmetic on two integer literals, unless it fails or is too large."""
    a, b = literal_int(left), literal_int(right)
    if a is None or b is None or op not in intsets.ARITHMETIC or not intsets.is_defined(op, a, b):
        return None
    if intsets.result_bits(op, a, b) > CONSTANT_SIZE.most:
        return None
    return intsets.ARITHMETIC[op](a, b)


def arithmetic(op: BinaryOp, left: Expr, right: Expr, span: Span | None = None) -> Expr:
    value = fold(op, left, right)
    if value is not None:
        return number(value)
    return Binary(
        INTEGER, span or (right.span if left.span is NOWHERE else left.span), op, left, right
    )


def minus(operand: Expr) -> Expr:
    value = literal_int(operand)
    return (
        Unary(INTEGER, operand.span, UnaryOp.NEGATE, operand) if value is None else number(-value)
    )
