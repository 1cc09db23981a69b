"""Hard arithmetic as uninterpreted functions.

Most contracts need only that equal operands give equal products and quotients. The abstract
formula has every model of the exact one, so `unsat` carries over and `sat` must be checked.
"""

from __future__ import annotations

from verify.smt import floats
from verify.smt.rewrite import rebuild, transform
from verify.smt.terms import Op, Term, symbol


def is_nonlinear(term: Term) -> bool:
    if term.op in (Op.MUL, Op.REAL_MUL):
        return not any(arg.is_const for arg in term.args)
    return term.op in (Op.DIV, Op.MOD, Op.REAL_DIV) and not term.args[1].is_const


def is_hard(term: Term) -> bool:
    return is_nonlinear(term) or term.op in floats.ARITHMETIC


def _is_wide_conversion(term: Term) -> bool:
    """Solvers are slow to move more than a few bits between integers and bitvectors."""
    return (term.op is Op.TO_BITS and term.width > 8) or (
        term.op is Op.UNSIGNED and term.args[0].width > 8
    )


def abstract(root: Term, results: dict[Term, Term], *, conversions: bool) -> Term:
    """The abstract formula. `results` receives what became of each term."""

    def visit(term: Term, args: tuple[Term, ...]) -> Term:
        if is_hard(term) or (conversions and _is_wide_conversion(term)):
            name = f"${term.op.name}.{term.width}.{args[0].width}"
            return symbol(name, term.sort, args, term.low, term.high)
        return rebuild(term, args)

    return transform(root, visit, results)
