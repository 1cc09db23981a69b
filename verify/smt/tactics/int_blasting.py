"""Bitvectors, and quotients of whole reals, as integers.

A solver that works on bits is slow to see that a product by one constant divides by another. Over
the integers that is linear. An operator with no arithmetic meaning becomes an unknown function.
"""

from __future__ import annotations

from verify.smt import integers
from verify.smt.integers import integer
from verify.smt.logic import eq, ite, not_
from verify.smt.rewrite import rebuild, transform
from verify.smt.terms import INT, Op, Term, symbol

_MODULAR = {Op.BV_ADD: integers.add, Op.BV_SUB: integers.sub, Op.BV_MUL: integers.mul}
_BITWISE = (Op.BV_AND, Op.BV_OR, Op.BV_XOR, Op.BV_SHL, Op.BV_LSHR)


def _is_sign_flip(term: Term) -> bool:
    mask = term.args[-1]
    return term.op is Op.BV_XOR and mask.is_const and mask.data == 1 << term.width - 1


def _is_low_mask(term: Term) -> bool:
    mask = term.args[-1]
    return term.op is Op.BV_AND and mask.is_const and not mask.data & mask.data + 1


def is_arithmetic(term: Term) -> bool:
    """Whether it keeps its whole meaning."""
    return term.op not in _BITWISE or _is_sign_flip(term) or _is_low_mask(term)


def _signed(value: Term, width: int) -> Term:
    is_positive = integers.lt(value, integer(1 << width - 1))
    return ite(is_positive, value, integers.add(value, integer(-1 << width)))


def _wrapped(value: Term, width: int) -> Term:
    return integers.mod(value, integer(1 << width))


def _number(term: Term, args: tuple[Term, ...]) -> Term:
    """The unsigned value of a bitvector, given those of its operands."""
    width, ones = term.width, integer((1 << term.width) - 1)
    match term.op:
        case Op.CONST:
            return integer(term.data)
        case Op.SYMBOL:
            return symbol(term.data, INT, args, 0, ones.data)
        case Op.ITE:
            return ite(*args)
        case Op.TO_BITS:
            return _wrapped(args[0], width)
        case Op.CONCAT:
            return integers.add(integers.mul(args[0], integer(1 << term.args[1].width)), args[1])
        case Op.EXTRACT:
            return _wrapped(integers.div(args[0], integer(1 << term.data[1])), width)
        case Op.SIGN_EXTEND:
            return _wrapped(_signed(args[0], term.args[0].width), width)
        case Op.BV_NOT:
            return integers.sub(ones, args[0])
        case Op.BV_UDIV:
            return ite(eq(args[1], integer(0)), ones, integers.div(*args))
        case Op.BV_UREM:
            return ite(eq(args[1], integer(0)), args[0], integers.mod(*args))
        case op if op in _MODULAR:
            return _wrapped(_MODULAR[op](*args), width)
        case Op.BV_XOR if _is_sign_flip(term):
            flipped = integers.add(_signed(args[0], width), args[1])
            return integers.narrow(flipped, 0, ones.data)
        case Op.BV_AND if _is_low_mask(term):
            return _wrapped(args[0], args[1].data.bit_length())
    return symbol(f"$bits.{term.op.name}.{width}.{term.args[0].width}", INT, args, 0, ones.data)


def _whole(term: Term) -> Term | None:
    """The integer that a real is, by its form."""
    if term.op is Op.TO_REAL:
        return term.args[0]
    if term.is_const:
        return integer(int(term.data)) if term.data.denominator == 1 else None
    if term.op is Op.ITE:
        a, b = map(_whole, term.args[1:])
        return None if a is None or b is None else ite(term.args[0], a, b)
    return None


def _fraction(term: Term) -> tuple[Term, Term] | None:
    """A numerator and a positive denominator. A real quotient's divisor is never zero."""
    if term.op is Op.REAL_SUB and _whole(term.args[0]) is integer(0):
        inner = _fraction(term.args[1])
        return inner and (integers.negate(inner[0]), inner[1])
    if term.op is not Op.REAL_DIV:
        return None
    a, b = map(_whole, term.args)
    if a is None or b is None:
        return None
    is_negative = integers.lt(b, integer(0))
    return ite(is_negative, integers.negate(a), a), ite(is_negative, integers.negate(b), b)


def _translated(term: Term, args: tuple[Term, ...]) -> Term:
    if term.sort.text.startswith("(_ BitVec"):
        return _number(term, args)
    match term.op:
        case Op.UNSIGNED:
            return args[0]
        case Op.BV_ULE:
            return integers.le(*args)
        case Op.BV_SLE:
            return integers.le(*(_signed(arg, term.args[0].width) for arg in args))
        case Op.FLOOR if parts := _fraction(args[0]):
            return integers.div(*parts)
        case Op.REAL_LE if _whole(args[0]) is integer(0) and (parts := _fraction(args[1])):
            return not_(integers.lt(parts[0], integer(0)))
    return rebuild(term, args)


def as_integers(formula: Term, results: dict[Term, Term]) -> Term:
    """`results` receives what became of each term."""
    return transform(formula, _translated, results)
