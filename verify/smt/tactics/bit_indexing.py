"""Comparing two shifted words at one bit, whose position the solver picks.

Words that differ do so at some bit, so no model is lost. Shifts then only add to the position,
where a solver that works on all the bits has to match two barrel shifters.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from verify import tuning
from verify.smt import integers
from verify.smt.integers import integer
from verify.smt.logic import and_, boolean, eq, ite, not_, or_
from verify.smt.rewrite import rebuild, transform
from verify.smt.terms import BOOL, INT, Op, Term, symbol

_BITWISE: dict[Op, Callable[[Term, Term], Term]] = {
    Op.BV_AND: and_,
    Op.BV_OR: or_,
    Op.BV_XOR: lambda a, b: not_(eq(a, b)),
}


def is_wide_shift(term: Term) -> bool:
    return term.op in (Op.BV_SHL, Op.BV_LSHR) and term.width >= tuning.MIN_INDEXED_WIDTH


def at_one_bit(formula: Term, results: dict[Term, Term]) -> Term:
    """`results` receives what became of each term."""
    numbers: dict[Term, int] = {}
    shifted: set[Term] = set()

    @cache
    def bit(word: Term, at: Term) -> Term:
        """Where `at` is a position in the word. Elsewhere it is anything."""
        args = word.args
        if word.is_const and word.data in (0, (1 << word.width) - 1):
            return boolean(word.data != 0)
        match word.op if bit.cache_info().currsize < tuning.MAX_INDEXED_BITS else None:
            case Op.ITE:
                return ite(args[0], bit(args[1], at), bit(args[2], at))
            case Op.BV_NOT:
                return not_(bit(args[0], at))
            case Op.BV_AND | Op.BV_OR | Op.BV_XOR:
                return _BITWISE[word.op](bit(args[0], at), bit(args[1], at))
            case Op.EXTRACT:
                return bit(args[0], integers.add(at, integer(word.data[1])))
            case Op.SIGN_EXTEND:
                return bit(args[0], integers.minimum(at, integer(args[0].width - 1)))
            case Op.CONCAT:
                above = integers.sub(at, integer(args[1].width))
                return ite(integers.le(integer(0), above), bit(args[0], above), bit(args[1], at))
            case Op.BV_SHL:
                source = integers.sub(at, integers.unsigned(args[1]))
                return and_(integers.le(integer(0), source), bit(args[0], source))
            case Op.BV_LSHR:
                source = integers.add(at, integers.unsigned(args[1]))
                return and_(integers.lt(source, integer(word.width)), bit(args[0], source))
        return symbol(f"$bit{numbers.setdefault(word, len(numbers))}", BOOL, (at,))

    def visit(term: Term, args: tuple[Term, ...]) -> Term:
        is_shifted = is_wide_shift(term) or not shifted.isdisjoint(term.args)
        if is_shifted and term.width:
            shifted.add(term)
        elif is_shifted and term.op is Op.EQ:
            at = symbol(f"$position{len(results)}", INT, (), 0, args[0].width - 1)
            return eq(bit(args[0], at), bit(args[1], at))
        return rebuild(term, args)

    return transform(formula, visit, results)
