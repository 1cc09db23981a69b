"""The polynomial equations and congruences that all the rows satisfy, by Gaussian elimination."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import gcd, lcm, prod

from verify import tuning
from verify.search.inference.atoms import Literal, Monomial, Polynomial, Relation, Row

# Equations are found modulo a prime, since fractions grow long. Each is then tried exactly.
_PRIME = (1 << 61) - 1


def _residues(rows: Sequence[Row], feature: int, modulus: int) -> list[int]:
    ratios = ((row[feature] or 0).as_integer_ratio() for row in rows)
    return [a * pow(b, -1, modulus) % modulus for a, b in ratios]


def _dependencies(columns: Sequence[list[int]], modulus: int) -> Iterator[list[int]]:
    """For each column that earlier ones add up to, the coefficients that make the sum zero."""
    pivots: list[tuple[int, list[int]]] = []
    for number, column in enumerate(columns):
        height = len(column)
        # The record of how it was combined rides below it.
        vector = [*column, *(int(other == number) for other in range(len(columns)))]
        for place, pivot in pivots:
            if factor := vector[place]:
                vector = [(a - factor * b) % modulus for a, b in zip(vector, pivot, strict=True)]
        units = (at for at in range(height) if vector[at] and gcd(vector[at], modulus) == 1)
        if (unit := next(units, None)) is not None:
            inverse = pow(vector[unit], -1, modulus)
            pivots.append((unit, [a * inverse % modulus for a in vector]))
        elif not any(vector[:height]):
            yield vector[height:]


def _fraction(residue: int) -> Fraction:
    """The one with small parts that has this residue."""
    near = Fraction(residue, _PRIME).limit_denominator(1 << 30)
    return Fraction(residue * near.denominator - near.numerator * _PRIME, near.denominator)


def _equation(residues: list[int], monomials: Sequence[Monomial], modulus: int) -> Literal | None:
    if modulus:
        numbers = [each - modulus * (2 * each > modulus) for each in residues]
    else:
        fractions = [_fraction(each) if each else Fraction(0) for each in residues]
        numbers = [int(each * lcm(*(f.denominator for f in fractions))) for each in fractions]
    parts = tuple((c, m) for c, m in zip(numbers[1:], monomials[1:], strict=True) if c)
    is_plain = all(abs(c) <= tuning.MAX_GUESSED_COEFFICIENT for c, _ in parts)
    if not (is_plain and 0 < len(parts) <= tuning.MAX_EQUATION_TERMS):
        return None
    bound = -numbers[0] % modulus if modulus else -numbers[0]
    return Literal(Polynomial(parts[::-1], modulus), Relation.EQUAL, bound)


def _spread(rows: Sequence[Row], count: int) -> list[Row]:
    """With the last ones, which are those that broke the earlier guesses."""
    return [*rows[: -count // 4 : max(1, len(rows) // count)], *rows[-count // 4 :]]


def _solved_for(equation: Literal) -> int | None:
    """A feature that it has only by itself."""
    used = equation.polynomial.features
    alone = (monomial for _, monomial in equation.polynomial.parts if len(monomial) == 1)
    return next((feature for (feature,) in alone if used.count(feature) == 1), None)


def _is_telling(equation: Literal, rows: Sequence[Row]) -> bool:
    """It is very plain, or holds of too many values of its own features to do so by chance."""
    parts, used = equation.polynomial.parts, equation.polynomial.features
    if len(used) <= 2 and all(abs(coefficient) == 1 for coefficient, _ in parts):
        return True
    return len({tuple(row[each] for each in used) for row in rows}) > len(parts) + tuning.SPARE_ROWS


def equations(
    rows: Sequence[Row],
    features: Sequence[int],
    degree: int = 1,
    modulus: int = 0,
    is_guarded: bool = False,
) -> list[Literal]:
    """Of exactly that degree, and among features that no simpler equation gives."""
    features = [each for each in features if all(row[each] is not None for row in rows)]
    for lower in range(1, degree + bool(modulus)):
        given = {_solved_for(each) for each in equations(rows, features, lower)}
        features = [each for each in features if each not in given]
    monomials = [m for d in range(degree + 1) for m in combinations_with_replacement(features, d)]
    # With few rows, nearly anything fits.
    is_underfed = (degree > 1 or modulus or is_guarded) and len(rows) < len(
        monomials
    ) + tuning.SPARE_ROWS
    if not rows or is_underfed or len(monomials) > tuning.MAX_MONOMIALS:
        return []
    tried, field = _spread(rows, 2 * len(monomials) + tuning.SPARE_ROWS), modulus or _PRIME
    while True:
        values = {each: _residues(tried, each, field) for each in features}
        columns = [
            [prod(values[each][at] for each in monomial) % field for at in range(len(tried))]
            for monomial in monomials
        ]
        found = (_equation(each, monomials, modulus) for each in _dependencies(columns, field))
        own = [each for each in found if each and len(each.polynomial.parts[0][1]) == degree]
        breaking = {next((row for row in rows if not each.holds(row)), None) for each in own}
        if not (new := [row for row in rows if row in breaking and row not in tried]):
            own = [each for each in own if all(map(each.holds, rows))]
            return [each for each in own if not is_guarded or _is_telling(each, rows)]
        tried += new
