"""Finding the simplest clauses that hold in every row seen, and rule out one other row."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, reduce
from itertools import combinations, islice
from operator import or_
from typing import NamedTuple

from verify import tuning
from verify.core.nodes import LocalRef
from verify.core.types import BitsType, BoolType, EnumType, RealType
from verify.search.inference.atoms import (
    COMPARE,
    Clause,
    Literal,
    Number,
    Polynomial,
    Relation,
    Row,
)
from verify.search.inference.equalities import equations
from verify.search.inference.holes import Hole
from verify.search.inference.sites import Site
from verify.smt.terms import TRUE, Bound, Term

# What a literal costs, by what it compares. Cheap clauses are likelier to be inductive.
_FLAG, _NUMERIC, _UNLIKELY = 2, 3, 5
_MOST_COST = 12


class Reach(IntEnum):
    """How much a language can say. A smaller one has fewer clauses that fit the rows by chance."""

    FLAGS = 0  # and labels
    ORDER = 1  # of two numbers, or of one and zero
    CONSTANTS = 2  # also as offsets, and as bounds of sums


class _Family:
    """A polynomial, the atoms about it, and the rows in which it has each value, as bits."""

    def __init__(
        self, polynomial: Polynomial, atoms: list[tuple[Relation, int]], cost: int, reach: Reach
    ) -> None:
        self.polynomial, self.cost, self.reach = polynomial, cost, reach
        self._atoms = atoms
        self._rows: dict[Number | None, int] = defaultdict(int)
        self._count = 0
        self._masks: list[int] = []

    def update(self, rows: Sequence[Row]) -> None:
        if self._count < len(rows) or not self._masks:
            for position in range(self._count, len(rows)):
                self._rows[self.polynomial.value(rows[position])] |= 1 << position
            self._count, known = len(rows), [(v, m) for v, m in self._rows.items() if v is not None]
            self._masks = [
                reduce(or_, (mask for value, mask in known if COMPARE[relation](value, bound)), 0)
                for relation, bound in self._atoms
            ]

    def false_in(self, row: Row) -> list[tuple[int, Literal]]:
        """Each with the rows in which it is true."""
        if (value := self.polynomial.value(row)) is None:
            return []
        defined = ((1 << self._count) - 1) ^ self._rows.get(None, 0)
        found = []
        for (relation, bound), mask in zip(self._atoms, self._masks, strict=True):
            is_met = COMPARE[relation](value, bound)
            literal = Literal(self.polynomial, relation, bound, not is_met)
            found.append((defined ^ mask if is_met else mask, literal))
        return found


class _Option(NamedTuple):
    cost: int
    mask: int
    literals: list[tuple[int, Literal]]  # the weakest of a family, and those that imply it


class Language:
    """What can be said at one site."""

    def __init__(
        self, site: Site, holes: Sequence[Hole], reach: Reach, *, multiplies: bool
    ) -> None:
        """Unless the code `multiplies` unknowns, an equation with a product is a last resort."""
        self._multiplies, self._reach = multiplies, reach
        self.rows: list[Row] = []  # that every guess must admit
        self._seen: set[Row] = set()
        self._features = site.features
        self._is_partial = [
            any(hole.defined[n] is not TRUE for hole in holes) for n in range(len(site.features))
        ]
        self._families: list[_Family] = []
        self._groups: tuple[list[int], list[int]] = [], []  # the integers, and the reals
        self._moduli = {2}
        self._equations: dict[tuple[Literal | None, int, int], list[Literal]] = {}
        self._constants = sorted({0, 1, *site.constants[: tuning.MAX_GUESSED_CONSTANTS]})
        self._ranges: dict[int, tuple[Bound, Bound]] = {}
        # These pick an array's elements, and say little of any number but another index.
        self._indices = {
            number
            for number, each in enumerate(site.features)
            if site.function is None and isinstance(each.expression, LocalRef)
        }
        seen: set[tuple[Term | None, ...]] = set()
        for number in range(len(site.features)):
            column = tuple(hole.values[number] for hole in holes)
            terms = [term for term in column if term is not None]
            is_usable = len(terms) == len(holes) and len({term.sort for term in terms}) == 1
            if (
                is_usable
                and column not in seen
                and not (len(set(terms)) == 1 and terms[0].is_const)
            ):
                seen.add(column)
                self._add_feature(number, terms)
        self._add_pairs()

    def _add_feature(self, number: int, terms: Sequence[Term]) -> None:
        feature, own = self._features[number], Polynomial.of(number)
        type_ = feature.expression.type
        if isinstance(type_, BoolType):
            self._families.append(_Family(own, [(Relation.EQUAL, 1)], _FLAG, Reach.FLAGS))
            return
        low, high = min(term.low for term in terms), max(term.high for term in terms)
        is_index, self._ranges[number] = number in self._indices, (low, high)
        if isinstance(type_, EnumType) or (high - low < tuning.MAX_GUESSED_LABELS and not is_index):
            labels = [(Relation.EQUAL, value) for value in range(low, high + 1)]
            self._families.append(_Family(own, labels, _FLAG, Reach.FLAGS))
        group = self._groups[isinstance(type_, RealType)]
        if self._reach and not isinstance(type_, EnumType) and len(group) < tuning.MAX_NUMBERS:
            group.append(number)
            inside = [each for each in self._constants if each and low <= each <= high]
            cost = _UNLIKELY if is_index else _NUMERIC
            self._families.append(_Family(own, _around([0]), cost, Reach.ORDER))
            self._families.append(_Family(own, _around(inside), cost, Reach.CONSTANTS))
            if isinstance(high, int) and high > 1:
                self._moduli.add(high + 1)

    def _add_pairs(self) -> None:
        offsets = [
            (Relation.AT_MOST, 1),
            (Relation.BELOW, -1),
            *((Relation.EQUAL, n) for n in (1, -1)),
        ]
        for a, b in (pair for group in self._groups for pair in combinations(group, 2)):
            has_index = not self._indices.isdisjoint((a, b))
            if has_index and not abs(self._ranges[a][1] - self._ranges[b][1]) <= 1:
                continue
            cost = _NUMERIC if self._is(a, BitsType) == self._is(b, BitsType) else _UNLIKELY
            difference = Polynomial(((1, (a,)), (-1, (b,))))
            self._families.append(_Family(difference, _around([0]), cost, Reach.ORDER))
            self._families.append(_Family(difference, offsets, cost + 1, Reach.CONSTANTS))
            if not has_index:
                total = Polynomial(((1, (a,)), (1, (b,))))
                bounds = [(Relation.AT_MOST, each) for each in self._constants]
                self._families.append(
                    _Family(total, [*bounds, (Relation.BELOW, 0)], _UNLIKELY, Reach.CONSTANTS)
                )

    def admit(self, row: Row) -> bool:
        """Whether it is new."""
        if is_new := row not in self._seen:
            self._seen.add(row)
            self.rows.append(row)
        return is_new

    def against(self, rows: Sequence[Row]) -> Iterator[list[Clause]]:
        """Clauses that rule out one of the rows, the cheapest first."""
        open_ = [row for row in dict.fromkeys(rows) if row not in self._seen]
        if not self.rows:
            yield [Clause(())]
            return
        options = cache(self._options)
        linear, powers = [(1, 0)], [(degree, 0) for degree in range(2, tuning.MAX_DEGREE + 1)]
        congruences = [(1, each) for each in sorted(self._moduli)[: tuning.MAX_GUESSED_MODULI]]

        def clauses(row: Row) -> Iterator[list[Clause]]:
            yield self._broken(row, [None], linear) + self._units(row)
            yield self._broken(row, [None], congruences + powers * self._multiplies)
            yield self._covers(options(row), 2 * _FLAG)
            yield self._broken(row, self._guards(row), linear)
            yield self._covers(options(row), 2 * _NUMERIC + 1)
            yield self._broken(row, self._guards(row), congruences + powers * self._multiplies)
            yield self._covers(options(row), 3 * _NUMERIC)
            yield self._broken(row, [None], powers)
            yield self._covers(options(row), _MOST_COST)

        searches = [clauses(row) for row in open_]
        while searches and (found := next(searches[0], None)) is not None:
            yield found
            searches.append(searches.pop(0))

    def _guards(self, row: Row) -> list[Literal | None]:
        flags = (each for each in self._families if each.cost == _FLAG)
        false = (literal for family in flags for _, literal in family.false_in(row))
        own = (
            x for x in false if not x.is_positive or self._is(x.polynomial.features[0], BoolType)
        )
        return list(islice(own, tuning.MAX_EQUATION_GUARDS))

    def _is(self, feature: int, kind: type) -> bool:
        return isinstance(self._features[feature].expression.type, kind)

    def _broken(
        self, row: Row, guards: Sequence[Literal | None], kinds: Sequence[tuple[int, int]]
    ) -> list[Clause]:
        """Equations of a degree and a modulus that it breaks, and that hold unless a guard does."""
        for kind, guard in ((kind, guard) for kind in kinds for guard in guards):
            own = (each for each in self._found(guard, *kind) if each.holds(row) is False)
            clauses = [Clause((guard, each) if guard else (each,)) for each in own]
            if clauses := [each for each in clauses if all(map(each.holds, self.rows))]:
                return clauses
        return []

    def _found(self, guard: Literal | None, degree: int, modulus: int) -> list[Literal]:
        rows = [row for row in self.rows if guard is None or guard.holds(row) is False]
        known = self._equations.get((guard, degree, modulus))
        if known is None or not all(each.holds(row) for each in known for row in rows[-8:]):
            groups = list(self._groups[:1] if modulus else self._groups)
            if degree > 1:  # A product of bitvectors is seldom meant, and is hard to solve.
                groups = [[n for n in each if not self._is(n, BitsType)] for each in groups]
            known = [each for group in groups for each in equations(rows, group, degree, modulus)]
            self._equations[guard, degree, modulus] = known
        return known

    def _options(self, row: Row) -> list[_Option]:
        best: dict[int, _Option] = {}
        for family in (each for each in self._families if each.reach <= self._reach):
            family.update(self.rows)
            false = sorted(family.false_in(row), key=lambda pair: -pair[0].bit_count())
            while false and false[0][0]:
                weakest = false[0][0]
                own = [pair for pair in false if pair[0] | weakest == weakest]
                false = [pair for pair in false if pair[0] | weakest != weakest]
                if weakest not in best or family.cost < best[weakest].cost:
                    best[weakest] = _Option(family.cost, weakest, own)
        return sorted(best.values(), key=lambda each: each.cost)

    def _units(self, row: Row) -> list[Clause]:
        plain = [each for each in self._families if each.cost < _UNLIKELY]
        for family in plain:
            family.update(self.rows)
        found = (self._clause([_Option(each.cost, 0, each.false_in(row))]) for each in plain)
        return list(islice(filter(None, found), tuning.MAX_NEW_CLAUSES))

    def _covers(self, options: Sequence[_Option], most: int) -> list[Clause]:
        """Sets of literals of which one is true in each row."""
        everything, steps = (1 << len(self.rows)) - 1, tuning.MAX_COVER_STEPS
        true_in = cache(lambda bit: [each for each in options if each.mask & bit])

        def extended(chosen: list[_Option], left: int, room: int) -> Iterator[list[_Option]]:
            nonlocal steps
            for option in true_in(left & -left):
                if option.cost > room or (steps := steps - 1) < 0:
                    return
                if not (rest := left & ~option.mask):
                    yield [*chosen, option]
                elif room - option.cost >= _FLAG:
                    yield from extended([*chosen, option], rest, room - option.cost)

        covers = list(islice(extended([], everything, most), tuning.MAX_COMPARED_COVERS))
        covers.sort(key=lambda cover: sum(each.cost for each in cover))
        found = dict.fromkeys(filter(None, map(self._clause, covers)))
        return [each for each in found if all(map(each.holds, self.rows))][: tuning.MAX_NEW_COVERS]

    def _clause(self, cover: Sequence[_Option]) -> Clause | None:
        """With each literal as strong as the rows allow, and none that they do not need."""
        everything = (1 << len(self.rows)) - 1
        masks, chosen = [each.mask for each in cover], []
        for position, option in reversed(list(enumerate(cover))):
            others = reduce(or_, masks[:position] + masks[position + 1 :], 0)
            enough = [pair for pair in option.literals if pair[0] | others == everything]
            if others == everything:
                masks[position] = 0
            elif not enough:
                return None
            else:
                masks[position], literal = min(enough, key=_strength)
                is_partial = any(self._is_partial[each] for each in literal.polynomial.features)
                chosen.append(((is_partial, option.cost, literal.polynomial), literal))
        return Clause(tuple(literal for _, literal in sorted(chosen, key=lambda pair: pair[0])))


def _around(bounds: Sequence[int]) -> list[tuple[Relation, int]]:
    return [(relation, bound) for bound in bounds for relation in Relation]


def _strength(pair: tuple[int, Literal]) -> tuple[int, int, int]:
    """The strongest is true in the fewest rows, and then of the fewest other values."""
    mask, literal = pair
    if literal.relation is Relation.EQUAL:
        return mask.bit_count(), 0 if literal.is_positive else 2, 0
    reach = 2 * literal.bound - (literal.relation is Relation.BELOW)
    return mask.bit_count(), 1, reach if literal.is_positive else -reach
