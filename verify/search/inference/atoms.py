"""The language of guesses: clauses over polynomials of features.

Each has three readings: its truth in a row of values, its term at a hole, and its ASL text.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from enum import Enum
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from verify.core.nodes import Binary
from verify.core.types import BitsType, BoolType, EnumType, RealType
from verify.search.inference.features import Feature, enclosed, text_of
from verify.search.inference.holes import Hole
from verify.smt import integers, reals
from verify.smt.integers import integer
from verify.smt.logic import all_of, and_, eq, not_, or_
from verify.smt.terms import BOOL, FALSE, REAL, Term

Number = int | Fraction | float  # a float is exact, and much quicker to compare
# A value for each feature, or None where it fails. A label is its position, and TRUE is 1.
Row = tuple[Number | None, ...]
_SHORT_DENOMINATORS = frozenset(1 << n for n in range(13))
Monomial = tuple[int, ...]  # the features to multiply


def as_number(value: int | Fraction) -> Number:
    if isinstance(value, int) or value.denominator == 1:
        return int(value)
    is_short = abs(value.numerator) < 1 << 40 and value.denominator in _SHORT_DENOMINATORS
    return float(value) if is_short else value


class Polynomial(NamedTuple):
    parts: tuple[tuple[int, Monomial], ...]  # each with its coefficient
    modulus: int = 0

    @staticmethod
    def of(feature: int) -> Polynomial:
        return Polynomial(((1, (feature,)),))

    @property
    def features(self) -> list[int]:
        return [feature for _, monomial in self.parts for feature in monomial]

    def values(self, rows: Sequence[Row]) -> list[Number | None]:
        match self.parts, self.modulus:
            case ((1, (a,)),), 0:
                return [row[a] for row in rows]
            case ((1, (a,)), (-1, (b,))), 0:
                pairs = ((row[a], row[b]) for row in rows)
                return [None if x is None or y is None else x - y for x, y in pairs]
        return list(map(self.value, rows))

    def value(self, row: Row) -> Number | None:
        total: Number = 0
        for coefficient, monomial in self.parts:
            term: Number = coefficient
            for feature in monomial:
                if (factor := row[feature]) is None:
                    return None
                term *= Fraction(factor) if isinstance(factor, float) else factor
            total += term
        return total % self.modulus if self.modulus else total


class Relation(Enum):
    """Each is written so, or so if it is negated."""

    EQUAL = "==", "!="
    AT_MOST = "<=", ">"
    BELOW = "<", ">="


COMPARE = {Relation.EQUAL: operator.eq, Relation.AT_MOST: operator.le, Relation.BELOW: operator.lt}


class Literal(NamedTuple):
    polynomial: Polynomial
    relation: Relation
    bound: int
    is_positive: bool = True

    @property
    def negated(self) -> Literal:
        return self._replace(is_positive=not self.is_positive)

    def holds(self, row: Row) -> bool | None:
        if (value := self.polynomial.value(row)) is None:
            return None
        return bool(COMPARE[self.relation](value, self.bound)) == self.is_positive

    def sides(self) -> tuple[list[tuple[int, Monomial]], ...]:
        """With only positive coefficients."""
        parts = (*self.polynomial.parts, *([] if self.polynomial.modulus else [(-self.bound, ())]))
        return [p for p in parts if p[0] > 0], [(-c, monomial) for c, monomial in parts if c < 0]

    def term(self, hole: Hole) -> Term:
        values = {
            n: value for n in self.polynomial.features if (value := hole.values[n]) is not None
        }
        first = values[self.polynomial.features[0]]
        if first.sort is BOOL:
            return first if self.is_positive else not_(first)
        theory = reals if first.sort is REAL else integers
        constant = reals.real if first.sort is REAL else integer
        numbers = {n: integers.unsigned(each) if each.width else each for n, each in values.items()}

        def total(side: list[tuple[int, Monomial]]) -> Term:
            products = (
                reduce(theory.mul, map(numbers.__getitem__, m), constant(c)) for c, m in side
            )
            return reduce(theory.add, products, constant(0))

        left, right = map(total, self.sides())
        if modulus := self.polynomial.modulus:
            left, right = (
                integers.mod(integers.sub(left, right), integer(modulus)),
                integer(self.bound),
            )
        compare = {Relation.EQUAL: eq, Relation.AT_MOST: theory.le, Relation.BELOW: theory.lt}
        atom: Term = compare[self.relation](left, right)
        return atom if self.is_positive else not_(atom)

    def text(self, features: Sequence[Feature]) -> str:
        first = features[self.polynomial.features[0]]
        type_, sign = first.expression.type, self.relation.value[not self.is_positive]
        if isinstance(type_, BoolType):
            return _flag_text(first, self.is_positive)
        if isinstance(type_, EnumType):
            own = [enclosed(features[n].text) for n in self.polynomial.features]
            return f"{own[0]} {sign} {own[1] if own[1:] else type_.labels[self.bound]}"
        suffix = ".0" if isinstance(type_, RealType) else ""

        def total(side: list[tuple[int, Monomial]]) -> str:
            return " + ".join(product_text(c, m) for c, m in side) or f"0{suffix}"

        def product_text(coefficient: int, monomial: Monomial) -> str:
            factors = [number_text(features[feature]) for feature in monomial]
            return " * ".join(
                [f"{coefficient}{suffix}"] * (coefficient != 1 or not factors) + factors
            )

        left, right = map(total, self.sides())
        if modulus := self.polynomial.modulus:
            whole = left if right == "0" else f"{enclosed(left)} - {enclosed(right)}"
            return f"{enclosed(whole)} MOD {modulus} {sign} {self.bound}"
        return f"{left} {sign} {right}"


def _flag_text(feature: Feature, is_positive: bool) -> str:
    """A comparison needs no parentheses, and is negated by turning its sign."""
    opposite = {a: b for each in Relation for a, b in (each.value, each.value[::-1])}
    if isinstance(node := feature.expression, Binary) and (sign := node.op.value) in opposite:
        left, right = text_of(node.left), text_of(node.right)
        if feature.text == f"{left} {sign} {right}":
            return f"{left} {sign if is_positive else opposite[sign]} {right}"
    return ("" if is_positive else "!") + enclosed(feature.text)


def number_text(feature: Feature) -> str:
    is_bits = isinstance(feature.expression.type, BitsType)
    return f"UInt({feature.text})" if is_bits else enclosed(feature.text)


class Clause(NamedTuple):
    """It is read from the left, as `||` is, so a literal can guard a later one that could fail."""

    literals: tuple[Literal, ...]

    def holds(self, row: Row) -> bool:
        truths = (literal.holds(row) for literal in self.literals)
        return bool(next((truth for truth in truths if truth is not False), False))

    def term(self, hole: Hole) -> Term:
        rest = FALSE
        for literal in reversed(self.literals):
            defined = all_of(hole.defined[feature] for feature in literal.polynomial.features)
            rest = FALSE if defined is FALSE else and_(defined, or_(literal.term(hole), rest))
        return rest

    def text(self, features: Sequence[Feature]) -> str:
        if not self.literals:
            return "FALSE"
        *guards, last = self.literals
        if not guards:
            return last.text(features)
        premise = " && ".join(guard.negated.text(features) for guard in guards)
        return f"{enclosed(premise) if guards[1:] else premise} ==> {last.text(features)}"
