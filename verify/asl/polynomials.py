"""Decide when two widths or bounds are equal, by writing them as polynomials over variables."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, replace
from fractions import Fraction
from functools import lru_cache
from math import lcm

from verify.asl.build import (
    BOOLEAN,
    COMPARISONS,
    INTEGER,
    arithmetic,
    literal_int,
    minus,
    number,
)
from verify.core import nodes
from verify.core.fingerprint import digest
from verify.core.nodes import BinaryOp as Op
from verify.core.nodes import Expr, Global, Local
from verify.core.types import BoolType, IntType
from verify.core.walk import walk
from verify.errors import InputError
from verify.source import Span

Monomial = frozenset[tuple[Local | Global, int]]
Polynomial = dict[Monomial, int | Fraction]

_ONE: Monomial = frozenset()
_MOST_TERMS = 64
_HIGHEST_POWER = 8
_MOST_FACTOR_BITS = 1 << 12


def polynomial(expr: Expr) -> Polynomial | None:
    if isinstance(expr, nodes.Literal):
        value = literal_int(expr)
        return None if value is None else {_ONE: value} if value else {}
    if isinstance(expr, nodes.LocalRef):
        return _of_variable(expr.local)
    if isinstance(expr, nodes.Binary):
        return _of_binary(expr)
    if isinstance(expr, nodes.GlobalRef):
        return None if expr.declaration is None else _of_variable(expr.declaration)
    if isinstance(expr, nodes.Cast | nodes.Unproved):
        return polynomial(expr.subject)
    if isinstance(expr, nodes.Unary) and expr.op is nodes.UnaryOp.NEGATE:
        operand = polynomial(expr.operand)
        return None if operand is None else _sum({}, operand, -1)
    return None


def _of_variable(variable: Local | Global) -> Polynomial | None:
    if variable.definition is not None:
        return polynomial(variable.definition)
    declared = variable.type
    if not isinstance(declared, IntType):
        return None
    if declared.parameter is not None and declared.claimed is None:
        variable = declared.parameter
    elif declared.ranges is not None and len(declared.ranges) == 1:
        low, high = declared.ranges[0]
        if low is high and (exact := polynomial(low)) is not None:
            return exact
    return {frozenset({(variable, 1)}): 1}


@lru_cache(maxsize=1 << 12)
def _of_binary(expr: nodes.Binary) -> Polynomial | None:
    op = expr.op
    if op not in (Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.SHL):
        return None
    left = polynomial(expr.left)
    right = None if left is None else polynomial(expr.right)
    if left is None or right is None:
        return None
    if op is Op.ADD or op is Op.SUB:
        return _sum(left, right, 1 if op is Op.ADD else -1)
    if op is Op.MUL:
        return _product(left, right)
    if op is Op.SHL:
        shift = literal_int(expr.right)
        fits = shift is not None and 0 <= shift <= _MOST_FACTOR_BITS
        return _product(left, {_ONE: 1 << shift}) if shift is not None and fits else None
    if len(right) != 1:
        return None
    ((divisor, factor),) = right.items()
    if factor < 0 and not divisor:
        return None
    inverse = frozenset((variable, -power) for variable, power in divisor)
    return _product(left, {inverse: 1 / Fraction(factor)})


def _sum(left: Polynomial, right: Polynomial, sign: int) -> Polynomial | None:
    total = dict(left)
    for monomial, factor in right.items():
        total[monomial] = total.get(monomial, 0) + sign * factor
        if not total[monomial]:
            del total[monomial]
    return total if len(total) <= _MOST_TERMS else None


def _product(left: Polynomial, right: Polynomial) -> Polynomial | None:
    total: Polynomial = {}
    for one, a in left.items():
        for other, b in right.items():
            powers = dict(one)
            for variable, power in other:
                powers[variable] = powers.get(variable, 0) + power
            factor = a * b
            size = factor.numerator.bit_length() + factor.denominator.bit_length()
            if size > _MOST_FACTOR_BITS or any(
                not 0 <= p <= _HIGHEST_POWER for p in powers.values()
            ):
                return None
            monomial = frozenset(item for item in powers.items() if item[1])
            total[monomial] = total.get(monomial, 0) + factor
    return _sum({}, total, 1)


def _expression(terms: Polynomial, span: Span) -> Expr:
    # One division at the end fails only when the whole value is not an integer.
    denominator = lcm(*(factor.denominator for factor in terms.values()))
    total: Expr | None = None
    for monomial in sorted(terms, key=lambda m: (not m, sorted((v.name, p) for v, p in m))):
        factor = int(terms[monomial] * denominator)
        size = factor if total is None else abs(factor)
        term: Expr | None = None if size == 1 and monomial else number(size)
        for variable, power in sorted(monomial, key=lambda item: item[0].name):
            for _ in range(power):
                part = reference(variable, span)
                term = part if term is None else arithmetic(Op.MUL, term, part, span)
        assert term is not None
        op = Op.ADD if factor > 0 else Op.SUB
        total = term if total is None else arithmetic(op, total, term, span)
    total = total or number(0)
    return total if denominator == 1 else arithmetic(Op.DIV, total, number(denominator), span)


def reference(variable: Local | Global, span: Span) -> Expr:
    if isinstance(variable, Local):
        return nodes.LocalRef(variable.type, span, variable)
    return nodes.GlobalRef(variable.type, span, variable.name, declaration=variable)


def normal_form(expr: Expr) -> Expr | None:
    if type(expr) is nodes.Literal:
        return expr if type(expr.type) is IntType else None
    terms = polynomial(expr)
    return None if terms is None else _expression(terms, expr.span)


def simplified(expr: Expr) -> Expr:
    return normal_form(expr) or expr


def known_int(expr: Expr) -> int | None:
    if type(expr) is nodes.Literal:
        return literal_int(expr)
    terms = polynomial(expr)
    if terms is None or terms.keys() - {_ONE}:
        return None
    value = terms.get(_ONE, 0)
    return int(value) if value.denominator == 1 else None


def equal(one: Expr, other: Expr) -> bool:
    """True only if the two have the same value wherever both have one."""
    if one is other:
        return True
    if isinstance(one, nodes.Unproved):
        return equal(one.subject, other)
    if isinstance(other, nodes.Unproved):
        return equal(one, other.subject)
    if type(one) is nodes.Literal and type(other) is nodes.Literal:
        return one.value == other.value and _same_width(one, other)
    terms = polynomial(one)
    if terms is not None and (other_terms := polynomial(other)) is not None:
        return terms == other_terms
    if type(one) is not type(other) or isinstance(one, nodes.Arbitrary | nodes.MakeArray):
        return False
    if isinstance(one, nodes.Let) and isinstance(other, nodes.Let):
        renamed = _replaced(other.body, {other.local: reference(one.local, one.span)})
        return equal(one.value, other.value) and equal(one.body, renamed)
    return _equal_parts(one, other)


def identical(one: Expr, other: Expr) -> bool:
    """True only if the two also fail alike."""
    if isinstance(one, nodes.Binary) and isinstance(other, nodes.Binary) and one is not other:
        same_left = one.op is other.op and identical(one.left, other.left)
        return same_left and identical(one.right, other.right)
    if isinstance(one, nodes.LocalRef) and isinstance(other, nodes.LocalRef):
        return one.local is other.local
    return one is other or (digest(one) == digest(other) and _locals(one) == _locals(other))


def _locals(expr: Expr) -> list[Local]:
    """A digest leaves out which they are."""
    return [part.local for part in walk([expr]) if isinstance(part, nodes.LocalRef)]


def _same_width(one: Expr, other: Expr) -> bool:
    width, other_width = getattr(one.type, "width", None), getattr(other.type, "width", None)
    if width is None or other_width is None:
        return type(one.type) is type(other.type)
    return equal(width, other_width)


def _equal_parts(one: Expr | nodes.BitRange, other: object) -> bool:
    return all(
        _equal_part(getattr(one, part.name), getattr(other, part.name))
        for part in fields(one)
        if part.name not in ("type", "span")
    )


def _equal_part(one: object, other: object) -> bool:
    if isinstance(one, Expr) and isinstance(other, Expr):
        return equal(one, other)
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(_equal_part, one, other))
    return _equal_parts(one, other) if isinstance(one, nodes.BitRange) else one == other


def substituted(expr: Expr, values: Mapping[Local, Expr]) -> Expr:
    """A width or a bound from a signature, with the values of a call's parameters put in."""
    if isinstance(expr, nodes.Literal | nodes.GlobalRef):
        return expr
    if isinstance(expr, nodes.LocalRef):
        return values.get(expr.local, expr)
    if isinstance(expr, nodes.Binary) and isinstance(expr.type, IntType):
        left, right = substituted(expr.left, values), substituted(expr.right, values)
        return arithmetic(expr.op, left, right, expr.span)
    if isinstance(expr, nodes.Binary) and expr.type is BOOLEAN:
        left, right = substituted(expr.left, values), substituted(expr.right, values)
        a, b = literal_int(left), literal_int(right)
        if a is not None and b is not None:
            return nodes.Literal(BOOLEAN, expr.span, COMPARISONS[expr.op](a, b))
        return replace(expr, left=left, right=right)
    if isinstance(expr, nodes.Unary) and isinstance(expr.type, IntType | BoolType):
        operand = substituted(expr.operand, values)
        return minus(operand) if isinstance(expr.type, IntType) else replace(expr, operand=operand)
    if isinstance(expr, nodes.Conditional):
        condition = substituted(expr.condition, values)
        if isinstance(condition, nodes.Literal):
            return substituted(expr.then if condition.value else expr.otherwise, values)
        then, otherwise = substituted(expr.then, values), substituted(expr.otherwise, values)
        result = INTEGER if isinstance(expr.type, IntType) else expr.type
        return nodes.Conditional(result, expr.span, condition, then, otherwise)
    if any(isinstance(part, nodes.LocalRef) and part.local in values for part in walk([expr])):
        raise InputError("a signature may use its parameters only in arithmetic", expr.span)
    return expr


def _replaced(expr: Expr, values: Mapping[Local, Expr]) -> Expr:
    """The tests that a pattern lowers to, on another subject."""
    if isinstance(expr, nodes.LocalRef):
        return values.get(expr.local, expr)
    if isinstance(expr, nodes.Binary):
        return replace(expr, left=_replaced(expr.left, values), right=_replaced(expr.right, values))
    return expr
