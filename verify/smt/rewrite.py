"""Rebuilding terms over new arguments, which simplifies them again."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from verify.smt import bitvectors, floats, integers, logic, reals
from verify.smt.terms import Op, Term, postorder, symbol

_BUILDERS: dict[Op, Callable[..., Term]] = {
    Op.NOT: logic.not_,
    Op.AND: logic.and_,
    Op.OR: logic.or_,
    Op.ITE: logic.ite,
    Op.EQ: logic.eq,
    Op.ADD: integers.add,
    Op.SUB: integers.sub,
    Op.MUL: integers.mul,
    Op.DIV: integers.div,
    Op.MOD: integers.mod,
    Op.LE: integers.le,
    Op.UNSIGNED: integers.unsigned,
    Op.BV_NOT: bitvectors.invert,
    Op.BV_AND: bitvectors.and_,
    Op.BV_OR: bitvectors.or_,
    Op.BV_XOR: bitvectors.xor,
    Op.BV_ADD: bitvectors.add,
    Op.BV_SUB: bitvectors.sub,
    Op.BV_MUL: bitvectors.mul,
    Op.BV_UDIV: bitvectors.udiv,
    Op.BV_UREM: bitvectors.urem,
    Op.BV_SHL: bitvectors.shift_left,
    Op.BV_LSHR: bitvectors.shift_right,
    Op.BV_ULE: bitvectors.ule,
    Op.BV_SLE: bitvectors.sle,
    Op.CONCAT: bitvectors.concat,
    Op.REAL_ADD: reals.add,
    Op.REAL_SUB: reals.sub,
    Op.REAL_MUL: reals.mul,
    Op.REAL_DIV: reals.quotient,
    Op.REAL_LE: reals.le,
    Op.TO_REAL: reals.from_integer,
    Op.FLOOR: reals.floor,
    Op.FLOAT_ADD: floats.add,
    Op.FLOAT_SUB: floats.sub,
    Op.FLOAT_MUL: floats.mul,
    Op.FLOAT_DIV: floats.div,
    Op.TO_FLOAT: floats.from_unsigned,
}


def rebuild(term: Term, args: tuple[Term, ...]) -> Term:
    """`term`'s operator applied to `args`."""
    if args == term.args:
        return term
    if (build := _BUILDERS.get(term.op)) is not None:
        return build(*args)
    match term.op:
        case Op.SYMBOL:
            return symbol(term.data, term.sort, args, term.low, term.high)
        case Op.NARROW:
            return integers.narrow(args[1], *term.data)
        case Op.TO_BITS:
            return integers.to_bits(args[0], term.width)
        case Op.EXTRACT:
            return bitvectors.extract(args[0], term.data[1], term.width)
        case Op.SIGN_EXTEND:
            return bitvectors.resize_signed(args[0], term.width)
    raise KeyError(term.op)


def transform(
    root: Term,
    visit: Callable[[Term, tuple[Term, ...]], Term],
    results: dict[Term, Term],
) -> Term:
    """Apply `visit(term, new arguments)` bottom-up to the terms that `results` lacks."""
    if root not in results:
        result_of = results.__getitem__
        for term in postorder([root], results):
            results[term] = visit(term, tuple(map(result_of, term.args)))
    return results[root]


def substitute(root: Term, replacements: Mapping[Term, Term]) -> Term:
    return transform(root, rebuild, dict(replacements))
