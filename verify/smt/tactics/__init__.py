"""The optional rewrites and engines behind a proof. No rewrite loses a model of its formula."""

from __future__ import annotations

from enum import Enum
from typing import TypeAlias


class Tactic(Enum):
    """Each value is the name that users and certificates know it by."""

    # Encodings of a query.
    NARROWING = "narrowing"
    UNINTERPRETED_ARITHMETIC = "uninterpreted-arithmetic"
    UNINTERPRETED_CONVERSIONS = "uninterpreted-conversions"
    UNINTERPRETED_QUOTIENTS = "uninterpreted-quotients"
    UNINTERPRETED_SORTS = "uninterpreted-sorts"
    SUM_ABSTRACTION = "sum-abstraction"
    REAL_RELAXATION = "real-relaxation"
    INT_BLASTING = "int-blasting"
    BIT_INDEXING = "bit-indexing"
    CONTROL_SKELETON = "control-skeleton"
    # Splits of a query.
    VALUE_SPLIT = "value-split"
    DISJUNCT_SPLIT = "disjunct-split"
    PATH_SPLIT = "path-split"
    BOUND_SPLIT = "bound-split"
    # In the symbolic executor.
    PREMISE_PROPAGATION = "premise-propagation"
    MULTIPLIER_RECOGNITION = "multiplier-recognition"
    DIVIDER_RECOGNITION = "divider-recognition"
    MODULAR_ARITHMETIC = "modular-arithmetic"
    STRENGTH_REDUCTION = "strength-reduction"
    LOOP_ACCELERATION = "loop-acceleration"
    RECURRENCES = "recurrences"
    CALL_MEMOIZATION = "call-memoization"
    # Engines that take turns with the solver.
    CONCRETE_RUNS = "concrete-runs"
    EXHAUSTION = "exhaustion"
    INFERENCE = "inference"
    PROGRAMS = "programs"

    @property
    def is_equivalence(self) -> bool:
        """Otherwise it adds models, so `unsat` carries over and `sat` must be checked."""
        return self not in _ADDING_MODELS


_ADDING_MODELS = {
    Tactic.UNINTERPRETED_ARITHMETIC,
    Tactic.UNINTERPRETED_CONVERSIONS,
    Tactic.UNINTERPRETED_QUOTIENTS,
    Tactic.UNINTERPRETED_SORTS,
    Tactic.SUM_ABSTRACTION,
    Tactic.REAL_RELAXATION,
    Tactic.BIT_INDEXING,
    Tactic.INT_BLASTING,
    Tactic.CONTROL_SKELETON,
}

Encoding: TypeAlias = frozenset[Tactic]  # those that rewrite a formula on its way to a solver


def is_exact(encoding: Encoding) -> bool:
    return all(tactic.is_equivalence for tactic in encoding)


def is_as_coarse(encoding: Encoding, other: Encoding) -> bool:
    """Whether it adds models in every way that the other does."""
    return all(tactic.is_equivalence for tactic in other - encoding)
