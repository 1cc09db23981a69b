"""ASL's operators, but for the three that may skip their right operand."""

from __future__ import annotations

from collections.abc import Callable
from math import inf

from verify import tuning
from verify.core.nodes import Binary, BinaryOp, ErrorKind, Unary, UnaryOp
from verify.core.types import BitsType, RealType, StringType
from verify.smt import bitvectors, integers, reals
from verify.smt.integers import integer
from verify.smt.logic import eq, is_small_tree, ite, map_leaves, not_, or_
from verify.smt.tactics import Tactic
from verify.smt.terms import REAL, Op, Term
from verify.symbolic import bits
from verify.symbolic.conversion import numbered_string, string_number
from verify.symbolic.frame import Frame
from verify.symbolic.products import wrapped
from verify.symbolic.values import Sym, Unsupported, as_term

_Operator = Callable[[Term, Term], Term]

_ORDERINGS = {  # whether the operands are swapped, and whether the answer is negated
    BinaryOp.LE: (False, False),
    BinaryOp.GE: (True, False),
    BinaryOp.GT: (False, True),
    BinaryOp.LT: (True, True),
}
_INTEGER = {BinaryOp.ADD: integers.add, BinaryOp.SUB: integers.sub, BinaryOp.MUL: integers.mul}
_REAL = {BinaryOp.ADD: reals.add, BinaryOp.SUB: reals.sub, BinaryOp.MUL: reals.mul}
_MODULAR = {
    BinaryOp.ADD: bitvectors.add,
    BinaryOp.SUB: bitvectors.sub,
    BinaryOp.MUL: bitvectors.mul,
}
_BITWISE = {
    BinaryOp.AND: bitvectors.and_,
    BinaryOp.OR: bitvectors.or_,
    BinaryOp.XOR: bitvectors.xor,
}


def unary(node: Unary, operand: Sym) -> Sym:
    if node.op is UnaryOp.INVERT:
        return bits.invert(operand)
    term = as_term(operand)
    if node.op is UnaryOp.NOT:
        return not_(term)
    return reals.sub(reals.real(0), term) if term.sort is REAL else integers.negate(term)


def binary(frame: Frame, node: Binary, left: Sym, right: Sym) -> Sym:
    op = node.op
    if op is BinaryOp.EQ or op is BinaryOp.NE:
        equal = frame.executor.equality.equal(left, right)
        return equal if op is BinaryOp.EQ else not_(equal)
    if isinstance(node.type, StringType):
        return _join_strings(node, as_term(left), as_term(right))
    if isinstance(node.type, BitsType):
        return _on_bits(frame, node, left, right)
    a, b = as_term(left), as_term(right)
    if op in _ORDERINGS:
        swapped, negated = _ORDERINGS[op]
        holds = (reals.le if a.sort is REAL else integers.le)(*((b, a) if swapped else (a, b)))
        return not_(holds) if negated else holds
    if isinstance(node.type, RealType):
        return _on_reals(frame, node, a, b)
    return _INTEGER[op](a, b) if op in _INTEGER else _on_integers(frame, node, a, b)


def _join_strings(node: Binary, a: Term, b: Term) -> Term:
    are_strings = all(isinstance(side.type, StringType) for side in (node.left, node.right))
    if not (are_strings and a.is_const and b.is_const):
        raise Unsupported("joining strings that depend on data")
    return integer(string_number(numbered_string(a.data) + numbered_string(b.data)))


def _on_bits(frame: Frame, node: Binary, left: Sym, right: Sym) -> Sym:
    if node.op is BinaryOp.CONCAT:
        return bits.concat(left, right)
    if node.op in _BITWISE:
        return bits.bitwise(_BITWISE[node.op], left, right)
    if not isinstance(node.right.type, BitsType):
        right = low_bits(frame, as_term(right), bits.width_of(left))
    if not isinstance(node.left.type, BitsType):
        left = low_bits(frame, as_term(left), bits.width_of(right))
    return bits.arithmetic(_MODULAR[node.op], left, right)


def low_bits(frame: Frame, value: Term, width: Term) -> Sym:
    convert = wrapped if frame.executor.uses(Tactic.MODULAR_ARITHMETIC) else integers.to_bits
    return bits.cut_to(convert(value, width.high), width)


def _on_reals(frame: Frame, node: Binary, a: Term, b: Term) -> Term:
    zero, one = reals.real(0), reals.real(1)
    if node.op is BinaryOp.POW:
        defined = or_(not_(eq(a, zero)), integers.le(integer(0), b))
        frame.require(defined, ErrorKind.ARITHMETIC, node.span)
        if a.is_const and b.is_const:
            return reals.real(a.data**b.data)
        size = integers.narrow(integers.maximum(b, integers.negate(b)), 0, inf)
        power = _power(frame, node, reals.mul, one, a, size)
        return ite(integers.le(integer(0), b), power, reals.div(one, power))
    a, b = (term if term.sort is REAL else reals.from_integer(term) for term in (a, b))
    if node.op is BinaryOp.REAL_DIV:
        frame.require(not_(eq(b, zero)), ErrorKind.ARITHMETIC, node.span)
        return reals.div(a, b)
    return _REAL[node.op](a, b)


def _on_integers(frame: Frame, node: Binary, a: Term, b: Term) -> Term:
    op = node.op
    least = 1 if op in (BinaryOp.DIV, BinaryOp.DIVRM, BinaryOp.MOD) else 0
    frame.require(integers.le(integer(least), b), ErrorKind.ARITHMETIC, node.span)
    b = integers.narrow(b, least, inf)
    if op is BinaryOp.MOD:
        is_reduced = frame.executor.uses(Tactic.STRENGTH_REDUCTION)
        return _remainder(a, b) if is_reduced else integers.mod(a, b)
    if op is BinaryOp.DIV:
        frame.require(eq(integers.mod(a, b), integer(0)), ErrorKind.ARITHMETIC, node.span)
    if op is BinaryOp.DIV or op is BinaryOp.DIVRM:
        return integers.div(a, b)
    if op is BinaryOp.POW and a is not integer(2):
        if a.is_const and b.is_const:
            return integer(a.data**b.data)
        return _power(frame, node, integers.mul, integer(1), a, b)
    scale = power_of_two(
        b if b.is_const else frame.at_most(b, tuning.MAX_SHIFT, "a shift", node.span)
    )
    if op is BinaryOp.POW:
        return scale
    return integers.mul(a, scale) if op is BinaryOp.SHL else integers.div(a, scale)


def _remainder(a: Term, b: Term) -> Term:
    """An index into a ring wraps at most once, which takes no division to see."""
    whole = integers.mod(a, b)
    if whole.op is not Op.MOD or b.is_const or a.low < 0 or not a.high <= 2 * b.high < inf:
        return whole
    less = integers.sub(a, b)
    wrapped_once = ite(integers.lt(less, b), less, whole)
    return integers.narrow(ite(integers.lt(a, b), a, wrapped_once), whole.low, whole.high)


def by_cases(value: Term, compute: Callable[[int], Term]) -> Term:
    """`compute` of whichever integer `value` is."""
    if is_small_tree(value):
        return map_leaves(value, lambda leaf: compute(leaf.data))
    result = compute(value.high)
    for case in range(value.high - 1, value.low - 1, -1):
        result = ite(eq(value, integer(case)), compute(case), result)
    return result


def power_of_two(exponent: Term) -> Term:
    if is_small_tree(exponent) or exponent.high - exponent.low < tuning.MAX_TREE_LEAVES:
        return by_cases(exponent, lambda case: integer(1 << case))
    width = exponent.high + 1
    power = bitvectors.shift_left(bitvectors.bits(width, 1), integers.to_bits(exponent, width))
    return integers.narrow(integers.unsigned(power), 1 << exponent.low, 1 << exponent.high)


def _power(
    frame: Frame, node: Binary, multiply: _Operator, one: Term, base: Term, exponent: Term
) -> Term:
    limit = tuning.MAX_SHIFT if base.is_const else tuning.MAX_EXPONENT
    exponent = frame.at_most(exponent, limit, "an exponent", node.span)
    powers = [one]
    for _ in range(exponent.high):
        powers.append(multiply(powers[-1], base))
    return by_cases(exponent, powers.__getitem__)
