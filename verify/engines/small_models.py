"""Asking the solver for a model with small numbers, which shrinking alone cannot always reach."""

from __future__ import annotations

from verify.engines.lemmas import array_indices
from verify.smt import bitvectors, integers
from verify.smt.logic import all_of, and_
from verify.smt.model import Model
from verify.smt.portfolio import FIRST_EFFORT, Portfolio, Sat
from verify.smt.tactics.abstraction import is_nonlinear
from verify.smt.terms import INT, REAL, Op, Term, postorder

_MAGNITUDES = (4, 128, 4096)
_SMALL_RANGE = 64
_SMALL_INDEX = 1


def _at_most(symbol: Term, magnitude: int) -> Term:
    if symbol.sort is not INT:
        return bitvectors.ule(symbol, bitvectors.bits(symbol.width, magnitude))
    nearest = min(max(0, symbol.low), symbol.high)
    return integers.within(symbol, nearest - magnitude, nearest + magnitude)


def smaller_model(portfolio: Portfolio, formula: Term, model: Model) -> Model:
    terms = list(postorder([formula]))
    if any(term.sort is REAL and is_nonlinear(term) for term in terms):
        return model  # No effort is short enough there, as one step of the solver can take seconds.
    symbols = [term for term in terms if term.op is Op.SYMBOL]
    numbers = [s for s in symbols if s.sort is INT and s.high - s.low > _SMALL_RANGE]
    # Moving an index means moving what is stored there, which only the solver can do.
    indices = [index for index in array_indices(terms) if not index.is_const]
    plain = (i.args[0] if i.op is Op.UNSIGNED else i for i in indices)
    pickers = [index for index in plain if index.op is Op.SYMBOL]

    def tighten(wish: Term) -> bool:
        nonlocal formula, model
        if not model.value(wish):
            answer = portfolio.solve(and_(wish, formula), FIRST_EFFORT)
            if not (isinstance(answer, Sat) and answer.exact):
                return False
            model = answer.model
        formula = and_(wish, formula)
        return True

    for magnitude in _MAGNITUDES:
        if tighten(all_of(_at_most(number, magnitude) for number in numbers)):
            break
    tighten(all_of(_at_most(picker, _SMALL_INDEX) for picker in pickers))
    return model
