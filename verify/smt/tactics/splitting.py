"""Splitting a formula into cases, of which one has a model if the formula has."""

from __future__ import annotations

from collections.abc import Sequence

from verify.smt.integers import within
from verify.smt.logic import and_, any_of, eq, not_
from verify.smt.rewrite import substitute
from verify.smt.terms import FALSE, INT, TRUE, Op, Term, const, symbol


class ValueSplit:
    """A case for each value of a bounded variable or a field of a word, from the lowest up."""

    def __init__(self, formula: Term, variable: Term) -> None:
        self.formula = formula
        values = (const(variable.sort, value) for value in range(variable.low, variable.high + 1))
        # A field's word is still in the formula, and must agree.
        self.cases = tuple(
            and_(
                TRUE if variable.op is Op.SYMBOL else eq(variable, value),
                substitute(formula, {variable: value}),
            )
            for value in values
        )


class BoundSplit:
    """The integers with no bound all lie within `limit` of zero, or one of them does not.

    In the first case they have bounds, and so can become bitvectors.
    """

    def __init__(self, formula: Term, variables: Sequence[Term], limit: int) -> None:
        self.formula = formula
        ends = {x: (max(x.low, -limit), min(x.high, limit)) for x in variables}
        ends = {x: (low, high) for x, (low, high) in ends.items() if low <= high}
        inside = substitute(formula, {x: symbol(x.data, INT, (), *ends[x]) for x in ends})
        outside = any_of(not_(within(x, *ends[x])) for x in ends)
        self.cases = (inside, and_(outside, formula))


class DisjunctSplit:
    """At most `limit` cases, whose disjunction is the formula.

    Only a conjunction's right operand is split: by convention, the context is on the left.
    """

    def __init__(self, formula: Term, limit: int) -> None:
        self.formula = formula
        finished: list[Term] = []
        pending = [(TRUE, formula)]
        while pending:
            context, goal = pending.pop()
            negated = goal.op is Op.NOT
            inner = goal.args[0] if negated else goal
            if inner.op in (Op.AND, Op.OR) and len(finished) + len(pending) + 2 <= limit:
                left, right = (not_(arg) if negated else arg for arg in inner.args)
                if (inner.op is Op.AND) != negated:
                    pending.append((and_(context, left), right))
                else:
                    pending += [(context, right), (context, left)]
            else:
                finished.append(and_(context, goal))
        self.cases = tuple(case for case in finished if case is not FALSE)
