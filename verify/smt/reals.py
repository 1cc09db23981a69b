"""Exact real arithmetic."""

from __future__ import annotations

from fractions import Fraction
from math import floor as round_down

from verify.smt.logic import boolean, eq, is_small_tree, ite, map_leaves, not_, or_
from verify.smt.terms import BOOL, INT, REAL, TRUE, Op, Term, const, make


def real(value: Fraction | int) -> Term:
    return const(REAL, value)


def _is(a: Term, value: int) -> bool:
    return a.is_const and a.data == value


def add(a: Term, b: Term) -> Term:
    if a.is_const and b.is_const:
        return real(a.data + b.data)
    return a if _is(b, 0) else b if _is(a, 0) else make(Op.REAL_ADD, (a, b), REAL)


def sub(a: Term, b: Term) -> Term:
    if a.is_const and b.is_const:
        return real(a.data - b.data)
    return a if _is(b, 0) else make(Op.REAL_SUB, (a, b), REAL)


def mul(a: Term, b: Term) -> Term:
    if a.is_const and b.is_const:
        return real(a.data * b.data)
    if _is(a, 0) or _is(b, 1):
        return a
    return b if _is(b, 0) or _is(a, 1) else make(Op.REAL_MUL, (a, b), REAL)


def div(a: Term, b: Term) -> Term:
    """A zero divisor is replaced by 1."""
    return quotient(a, ite(eq(b, real(0)), real(1), b))


def quotient(a: Term, nonzero: Term) -> Term:
    if nonzero.is_const:
        return mul(a, real(1 / nonzero.data))
    return make(Op.REAL_DIV, (a, nonzero), REAL)


def le(a: Term, b: Term) -> Term:
    if a.is_const and b.is_const:
        return boolean(a.data <= b.data)
    return TRUE if a is b else make(Op.REAL_LE, (a, b), BOOL)


def lt(a: Term, b: Term) -> Term:
    return not_(le(b, a))


def is_apart(a: Term, value: Fraction, distance: Fraction) -> Term:
    return or_(lt(a, real(value - distance)), lt(real(value + distance), a))


def from_integer(a: Term) -> Term:
    if is_small_tree(a):
        return map_leaves(a, from_integer)
    return real(a.data) if a.is_const else make(Op.TO_REAL, (a,), REAL)


def floor(a: Term) -> Term:
    if a.op is Op.TO_REAL:
        return a.args[0]
    return const(INT, round_down(a.data)) if a.is_const else make(Op.FLOOR, (a,), INT)
