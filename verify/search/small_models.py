"""Asking the solver for a model with small numbers, which shrinking alone cannot always reach."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from verify import tuning
from verify.claims.instantiation import array_indices
from verify.smt import bitvectors, integers
from verify.smt.logic import all_of, and_
from verify.smt.model import Model
from verify.smt.portfolio import Portfolio, Sat
from verify.smt.terms import INT, REAL, Op, Term, is_nonlinear, postorder, subterms
from verify.symbolic.keys import Role


def _at_most(symbol: Term, magnitude: int) -> Term:
    if symbol.sort is not INT:
        return bitvectors.ule(symbol, bitvectors.bits(symbol.width, magnitude))
    nearest = min(max(0, symbol.low), symbol.high)
    return integers.within(symbol, nearest - magnitude, nearest + magnitude)


def _symbols(term: Term) -> list[Term]:
    return [each for each in postorder([term]) if each.op is Op.SYMBOL]


def _is_witness(symbol: Term) -> bool:
    """Of the engine's own, and so no part of a trace."""
    return bool(symbol.data.age >= 0 or symbol.data[0] is Role.WITNESS)


def numbers_in(formula: Term) -> list[Term]:
    """The unknown integers that are too wide to be labels."""
    symbols = (term for term in subterms(formula) if term.op is Op.SYMBOL)
    return [s for s in symbols if s.sort is INT and s.high - s.low > tuning.MAX_SMALL_RANGE]


def smaller_model(
    portfolio: Portfolio,
    formula: Term,
    model: Model,
    sizes: Iterable[Term] = (),
    method: Sequence[str] = (),
) -> Model:
    """The numbers in `sizes`, which are the bounds of loops, are then lowered one by one."""
    terms = subterms(formula)
    if any(term.sort is REAL and is_nonlinear(term) for term in terms):
        return model  # No effort is short enough there, as one step of the solver can take seconds.
    numbers = numbers_in(formula)
    # Moving an index means moving what is stored there, which only the solver can do.
    indices = [index for index in array_indices(terms) if not index.is_const]
    plain = (i.args[0] if i.op is Op.UNSIGNED else i for i in indices)
    pickers = [index for index in plain if index.op is Op.SYMBOL]

    def tighten(wish: Term) -> bool:
        nonlocal formula, model
        if not model.value(wish):
            answer = portfolio.solve(and_(wish, formula), tuning.FIRST_EFFORT, method)
            if not (isinstance(answer, Sat) and answer.exact):
                return False
            model = answer.model
        formula = and_(wish, formula)
        return True

    for magnitude in tuning.SMALL_MAGNITUDES:
        if tighten(all_of(_at_most(number, magnitude) for number in numbers)):
            break
    names = {each.data for size in sizes for each in _symbols(size)}
    bounds = [x for x in numbers if x.data in names and not any(map(_is_witness, _symbols(x)))]
    for number in bounds[: tuning.MAX_LOWERED_SIZES]:
        powers = (1 << n for n in range(abs(model.value(number)).bit_length()))
        any(tighten(_at_most(number, each)) for each in powers)
        high = abs(model.value(number))
        low = high // 2
        while low + 1 < high <= tuning.SMALL_MAGNITUDES[1]:
            middle = (low + high) // 2
            low, high = (low, middle) if tighten(_at_most(number, middle)) else (middle, high)
    tighten(all_of(_at_most(picker, tuning.MAX_SMALL_INDEX) for picker in pickers))
    return model
