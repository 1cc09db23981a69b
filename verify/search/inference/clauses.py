"""Finding the simplest clauses that hold in every row seen, and rule out one other row."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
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
from verify.smt.terms import TRUE, Bound, Op, Term, is_nonlinear, postorder

# What a literal costs, by what it compares. Cheap clauses are likelier to be inductive.
_FLAG, _NUMERIC, _UNLIKELY = 2, 3, 5
_MOST_COST = 12


class Reach(IntEnum):
    """How much a language can say. A smaller one has fewer clauses that fit the rows by chance."""

    CLAIM = 0  # only its own parts
    FLAGS = 1  # boolean variables
    LABELS = 2  # and the code's own tests
    SIGNS = 3  # of numbers, and equations among them
    ORDER = 4  # of two numbers
    CONSTANTS = 5  # also as offsets, and as bounds of sums


class Habits(NamedTuple):
    """What the code and the claim do with unknown numbers. A guess does no more."""

    multiplies: bool
    orders: bool

    @staticmethod
    def of(formulas: Iterable[Term]) -> Habits:
        terms = list(postorder(formulas))
        orders = (Op.LE, Op.REAL_LE, Op.BV_ULE, Op.BV_SLE, Op.ADD, Op.SUB, Op.REAL_ADD)
        return Habits(any(map(is_nonlinear, terms)), any(term.op in orders for term in terms))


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
            values = self.polynomial.values(rows[self._count :])
            for position, value in enumerate(values, self._count):
                self._rows[value] |= 1 << position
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
        self,
        site: Site,
        holes: Sequence[Hole],
        features: Iterable[int],
        reach: Reach,
        habits: Habits,
    ) -> None:
        self._habits, self._reach = habits, reach
        self.rows: list[Row] = []  # that every guess must admit
        self._seen: set[Row] = set()
        self._features = site.features
        self._is_partial = [
            any(hole.defined[n] is not TRUE for hole in holes) for n in range(len(site.features))
        ]
        self._families: list[_Family] = []
        self._groups: tuple[list[int], list[int]] = [], []  # the integers, and the reals
        self._moduli = {2}
        self._guarded: dict[Literal | None, tuple[list[Row], int]] = {}  # from so many rows
        self._equations: dict[tuple[Literal | None, int, int], tuple[list[Literal], int]] = {}
        self._constants = sorted({0, 1, *site.constants[: tuning.MAX_GUESSED_CONSTANTS]})
        self._ranges: dict[int, tuple[Bound, Bound]] = {}
        # These pick an array's elements, and say little of any number but another index.
        self._indices = {
            number
            for number, each in enumerate(site.features)
            if site.function is None and isinstance(each.expression, LocalRef)
        }
        seen: set[tuple[Term | None, ...]] = set()
        for number in sorted(features):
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
            reach = (Reach.CLAIM, Reach.FLAGS, Reach.LABELS)[feature.origin]
            self._add(own, [(Relation.EQUAL, 1)], _FLAG, reach)
            return
        low, high = min(term.low for term in terms), max(term.high for term in terms)
        is_index, self._ranges[number] = number in self._indices, (low, high)
        if isinstance(type_, EnumType) or (high - low < tuning.MAX_GUESSED_LABELS and not is_index):
            labels = [(Relation.EQUAL, value) for value in range(low, high + 1)]
            self._add(own, labels, _FLAG, Reach.LABELS)
        group = self._groups[isinstance(type_, RealType)]
        if (
            self._reach >= Reach.SIGNS
            and not isinstance(type_, EnumType)
            and len(group) < tuning.MAX_NUMBERS
        ):
            group.append(number)
            inside = [each for each in self._constants if each and low <= each <= high]
            if not is_index:
                self._add_orders(own, _NUMERIC, Reach.SIGNS)
            bounds = [(r, each) for each in inside for r in (Relation.AT_MOST, Relation.BELOW)]
            self._add(own, bounds, _UNLIKELY if is_index else _NUMERIC, Reach.CONSTANTS)
            self._add(own, [(Relation.EQUAL, each) for each in inside], _UNLIKELY, Reach.CONSTANTS)
            if isinstance(high, int) and high > 1 and not is_index:
                self._moduli.add(high + 1)

    def _add(
        self, polynomial: Polynomial, atoms: list[tuple[Relation, int]], cost: int, reach: Reach
    ) -> None:
        self._families.append(_Family(polynomial, atoms, cost, reach))

    def _add_orders(self, polynomial: Polynomial, cost: int, reach: Reach) -> None:
        """Of numbers that the code neither orders nor adds, only equality matters."""
        self._add(polynomial, [(Relation.EQUAL, 0)], cost, reach)
        reach = reach if self._habits.orders else Reach.CONSTANTS
        self._add(polynomial, [(Relation.AT_MOST, 0), (Relation.BELOW, 0)], cost, reach)

    def _add_pairs(self) -> None:
        offsets = [(Relation.AT_MOST, 1), (Relation.BELOW, -1)]
        bounds = [*((Relation.AT_MOST, each) for each in self._constants), (Relation.BELOW, 0)]
        for a, b in (pair for group in self._groups for pair in combinations(group, 2)):
            has_index = not self._indices.isdisjoint((a, b))
            if has_index and not abs(self._ranges[a][1] - self._ranges[b][1]) <= 1:
                continue
            cost = _NUMERIC if self._is(a, BitsType) == self._is(b, BitsType) else _UNLIKELY
            difference = Polynomial(((1, (a,)), (-1, (b,))))
            self._add_orders(difference, cost, Reach.ORDER)
            self._add(difference, offsets, cost + 1, Reach.CONSTANTS)
            if not has_index:
                self._add(Polynomial(((1, (a,)), (1, (b,)))), bounds, _UNLIKELY, Reach.CONSTANTS)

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
        degrees = range(2, tuning.MAX_DEGREE + 1) if self._habits.multiplies else ()
        linear, powers = [(1, 0)], [(degree, 0) for degree in degrees]
        congruences = [(1, each) for each in sorted(self._moduli)[: tuning.MAX_GUESSED_MODULI]]

        def clauses(row: Row) -> Iterator[list[Clause]]:
            if self._habits.multiplies:  # Signs are easy to prove, and products need them.
                yield self._signs(row)
            yield self._broken(row, [None], linear + powers)
            yield self._broken(row, self._guards(row), linear + powers if powers else [])
            yield self._units(row)
            yield self._broken(row, [None], congruences)
            yield self._covers(options(row), 2 * _FLAG)
            yield self._broken(row, self._guards(row), linear)
            yield self._covers(options(row), 2 * _NUMERIC + 1)
            yield self._broken(row, self._guards(row), congruences + powers)
            yield self._covers(options(row), 3 * _NUMERIC)
            yield self._covers(options(row), _MOST_COST)
            flags = [each for each in options(row) if each.cost == _FLAG]
            for width in (2, 3, 4):
                yield self._covers(flags, width * _FLAG, least_surprise=0)
            if self._reach is Reach.CONSTANTS or len(self.rows) < tuning.MIN_TELLING_ROWS:
                for most in (2 * _NUMERIC + 1, _MOST_COST):
                    yield self._covers(options(row), most, least_surprise=0)

        searches = [clauses(row) for row in open_]
        while searches and (found := next(searches[0], None)) is not None:
            yield found
            searches.append(searches.pop(0))

    def _guards(self, row: Row) -> list[Literal | None]:
        places = (x for x in self._families if self._features[x.polynomial.features[0]].is_place)
        flags = [each for each in places if each.cost == _FLAG and each.reach <= self._reach]
        for family in flags:
            family.update(self.rows)
        false = (literal for family in flags for _, literal in family.false_in(row))
        own = (
            x for x in false if not x.is_positive or self._is(x.polynomial.features[0], BoolType)
        )
        return list(islice(own, tuning.MAX_EQUATION_GUARDS))

    def _signs(self, row: Row) -> list[Clause]:
        """The sign that a variable always has, or has wherever a guard is false."""
        own = [x for x in self._families if x.cost == _NUMERIC and x.reach is Reach.SIGNS]
        own = [x for x in own if self._features[x.polynomial.features[0]].is_place]
        for family in own:
            family.update(self.rows)
        false = (pair for family in own for pair in family.false_in(row))
        signs = [x for _, x in sorted(false, key=_strength) if x.is_positive or not _is_equation(x)]
        found: dict[Polynomial, Clause] = {}
        # A label parts the states more evenly than a flag, so fewer signs fit it by chance.
        labels = [
            x for x in self._guards(row) if x and not self._is(x.polynomial.features[0], BoolType)
        ]
        for guard in (*labels, None):
            for sign in signs:
                clause = Clause((guard, sign) if guard else (sign,))
                if sign.polynomial not in found and all(map(clause.holds, self.rows)):
                    found[sign.polynomial] = clause
        return list(found.values())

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
        rows, seen = self._guarded.get(guard, ([], 0))
        rows += (row for row in self.rows[seen:] if guard is None or guard.holds(row) is False)
        self._guarded[guard] = rows, len(self.rows)
        known, count = self._equations.get((guard, degree, modulus), ([], 0))
        # An empty answer may have come of too few rows.
        is_stale = not known and len(rows) > 2 * count
        if is_stale or not all(each.holds(row) for each in known for row in rows[count:]):
            kept = self._groups[:1] if modulus else self._groups
            groups = [[n for n in group if self._is_factor(n, degree)] for group in kept]
            found = (
                each
                for group in groups
                for each in equations(rows, group, degree, modulus, guard is not None)
            )
            known = [each if modulus else self._wrapping(each) for each in found]
            count = len(rows)
        self._equations[guard, degree, modulus] = known, len(rows) if known else count
        return known

    def _is_factor(self, feature: int, degree: int) -> bool:
        """A product with a bitvector, a mode or a helper's result is seldom meant."""
        low, high = self._ranges[feature]
        is_plain = self._features[feature].is_place and not self._is(feature, BitsType)
        may_multiply = is_plain and high - low >= tuning.MAX_GUESSED_LABELS
        return feature not in self._indices and (degree == 1 or may_multiply)

    def _wrapping(self, equation: Literal) -> Literal:
        """Bitvectors that are added wrap, though short runs may not show it."""
        parts, used = equation.polynomial.parts, equation.polynomial.features
        sizes = [int(self._ranges[n][1]) + 1 for n in used if self._is(n, BitsType)]
        if not sizes or (len(parts) <= 2 and len(sizes) == len(parts) and not equation.bound):
            return equation
        return Literal(Polynomial(parts, min(sizes)), Relation.EQUAL, equation.bound % min(sizes))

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

    def _may_stand_alone(self, family: _Family) -> bool:
        """A bound is worth a guess in any language, if the code compares numbers at all."""
        is_bound = len(family.polynomial.parts) == 1 and family.cost == _NUMERIC
        is_bound &= self._habits.orders
        return family.reach <= self._reach or is_bound

    def _units(self, row: Row) -> list[Clause]:
        plain = [x for x in self._families if x.cost < _UNLIKELY and self._may_stand_alone(x)]
        for family in plain:
            family.update(self.rows)
        found = (self._clause([_Option(each.cost, 0, each.false_in(row))]) for each in plain)
        return list(islice(filter(None, found), tuning.MAX_NEW_CLAUSES))

    def _covers(
        self, options: Sequence[_Option], most: int, least_surprise: float = tuning.MIN_SURPRISE
    ) -> list[Clause]:
        """Sets of literals of which one is true in each row.

        The surprise is the number of rows that would break it if its literals were independent.
        """
        everything, steps = (1 << len(self.rows)) - 1, tuning.MAX_COVER_STEPS
        true_in = cache(lambda bit: [each for each in options if each.mask & bit])

        count = len(self.rows)
        misses = {each.mask: 1 - each.mask.bit_count() / count for each in options}

        def extended(
            chosen: list[_Option], left: int, room: int, surprise: float
        ) -> Iterator[tuple[float, list[_Option]]]:
            nonlocal steps
            for option in true_in(left & -left):
                if option.cost > room or (steps := steps - 1) < 0:
                    return
                if (less := surprise * misses[option.mask]) < least_surprise:
                    continue
                if not (rest := left & ~option.mask):
                    yield less, [*chosen, option]
                elif room - option.cost >= _FLAG:
                    yield from extended([*chosen, option], rest, room - option.cost, less)

        some = islice(extended([], everything, most, count), tuning.MAX_COMPARED_COVERS)
        ranked = sorted(some, key=lambda pair: (sum(each.cost for each in pair[1]), -pair[0]))
        covers = [cover for _, cover in ranked]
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


def _is_equation(literal: Literal) -> bool:
    return literal.relation is Relation.EQUAL


def _strength(pair: tuple[int, Literal]) -> tuple[int, int, int]:
    """The strongest is true in the fewest rows, and then of the fewest other values."""
    mask, literal = pair
    if literal.relation is Relation.EQUAL:
        return mask.bit_count(), 0 if literal.is_positive else 2, 0
    reach = 2 * literal.bound - (literal.relation is Relation.BELOW)
    return mask.bit_count(), 1, reach if literal.is_positive else -reach
