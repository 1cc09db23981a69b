"""Formulas that are little more than propositional: flags, labels and indices of small tables.

They have no word-level structure for a solver to exploit, so the one good way to decide them is
to hand their bits straight to a SAT solver, and let it run.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from verify import tuning
from verify.smt.terms import BOOL, INT, Op, Term


def is_small(terms: Iterable[Term]) -> bool:
    return all(_is_narrow(term) and not _is_lookup(term) for term in terms)


def _is_lookup(term: Term) -> bool:
    """An array that is read only at constant places is just so many variables."""
    return term.op is Op.SYMBOL and not all(arg.is_const for arg in term.args)


def _is_narrow(term: Term) -> bool:
    if term.sort is INT:
        return bool(max(-term.low, term.high) < 1 << (tuning.MAX_SMALL_QUERY_WIDTH - 1))
    return term.sort is BOOL or 0 < term.width <= tuning.MAX_SMALL_QUERY_WIDTH


def has_computed_indices(terms: Sequence[Term]) -> bool:
    """It reads many arrays at sums. Indices are then best left as integers, and data as bits."""
    reads = (term for term in terms if term.op is Op.SYMBOL and isinstance(term.data, tuple))
    sums = {term for term in reads for arg in term.args[:1] if arg.op is Op.ADD}
    return len(sums) >= tuning.MIN_COMPUTED_INDICES
