"""Floating-point operations on bits, restated in SMT-LIB's floating-point theory.

The theory has no way from a float back to its bits. So the bits of a result are a new variable,
which a side condition ties to the float, and only where something other than arithmetic reads them.
"""

from __future__ import annotations

from collections.abc import Sequence

from verify.smt import floats, logic
from verify.smt.bitvectors import bits
from verify.smt.terms import BOOL, FLOAT, Op, Term, make, postorder, symbol


def _from_bits(pattern: Term) -> Term:
    return make(Op.FLOAT_OF_BITS, (pattern,), FLOAT)


def _ties(pattern: Term, value: Term) -> Term:
    """The theory has one NaN, so equality alone would leave a NaN's bits open."""
    same = make(Op.EQ, (_from_bits(pattern), value), BOOL)
    one_nan = logic.implies(floats.is_nan(pattern), logic.eq(pattern, bits(64, floats.NAN)))
    return logic.and_(same, one_nan)


def in_float_theory(formula: Term, wanted: Sequence[Term]) -> tuple[Term, list[Term]]:
    """A formula with the same models, and what became of `wanted`. Fit only for printing."""
    lowered: dict[Term, Term] = {}
    values: dict[Term, Term] = {}  # as floats, for results and for choices among results
    results: dict[Term, Term] = {}  # the float that each new variable stands for

    def as_float(term: Term) -> Term:
        return values[term] if term in values else _from_bits(lowered[term])

    for term in postorder([formula, *wanted]):
        args = tuple(lowered[arg] for arg in term.args)
        if term.op in floats.ARITHMETIC:
            operands = args if term.op is Op.TO_FLOAT else tuple(map(as_float, term.args))
            values[term] = make(term.op, operands, FLOAT)
            lowered[term] = symbol(f"$float.{len(results)}", term.sort)
            results[lowered[term]] = values[term]
            continue
        lowered[term] = make(term.op, args, term.sort, term.data, term.low, term.high)
        if term.op is Op.ITE and any(arm in values for arm in term.args[1:]):
            values[term] = make(Op.ITE, (args[0], *map(as_float, term.args[1:])), FLOAT)

    conditions: list[Term] = []
    visited: dict[Term, None] = {}
    pending = [lowered[root] for root in (formula, *wanted)]
    while pending:
        for term in list(postorder([pending.pop()], visited)):
            visited[term] = None
            if term in results:
                conditions.append(_ties(term, results[term]))
                pending.append(results[term])
    whole = logic.and_(logic.all_of(conditions), lowered[formula])
    return whole, [lowered[term] for term in wanted]
