"""Finding the simplest clauses that hold in every row seen, and rule out one other row."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, reduce
from itertools import combinations, islice
from operator import or_
from typing import NamedTuple

from verify import tuning
from verify.core.types import BoolType, EnumType, RealType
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
from verify.search.inference.features import Origin
from verify.search.inference.holes import Hole
from verify.search.inference.sites import Site
from verify.smt.terms import TRUE, Term

# What a literal costs, by what it compares. Cheap clauses are likelier to be inductive.
_STATED, _FLAG, _WITH_CONSTANT, _WITH_ANOTHER, _OF_A_SUM = 2, 2, 3, 3, 5
_STAGES = (5, 7, 9, 12)  # the most that a clause may cost, in each round of the search


class _Family:
    """A polynomial, the atoms about it, and the rows in which it has each value, as bits."""

    def __init__(
        self, polynomial: Polynomial, atoms: list[tuple[Relation, int]], cost: int
    ) -> None:
        self.polynomial, self.cost = polynomial, cost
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
    """What can be said at one site. Unless it `has_numbers`, only flags and labels are."""

    def __init__(self, site: Site, holes: Sequence[Hole], *, has_numbers: bool) -> None:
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
                self._add_feature(number, terms, has_numbers)
        self._add_pairs()

    def _add_feature(self, number: int, terms: Sequence[Term], has_numbers: bool) -> None:
        feature, own = self._features[number], Polynomial.of(number)
        type_ = feature.expression.type
        if isinstance(type_, BoolType):
            cost = _STATED if feature.origin is Origin.CLAIM else _FLAG
            self._families.append(_Family(own, [(Relation.EQUAL, 1)], cost))
            return
        low, high = min(term.low for term in terms), max(term.high for term in terms)
        is_label = isinstance(type_, EnumType) or high - low < tuning.MAX_GUESSED_LABELS
        if is_label:
            labels = [(Relation.EQUAL, value) for value in range(low, high + 1)]
            self._families.append(_Family(own, labels, _FLAG))
        group = self._groups[isinstance(type_, RealType)]
        if has_numbers and not isinstance(type_, EnumType) and len(group) < tuning.MAX_NUMBERS:
            group.append(number)
            inside = [each for each in self._constants if low <= each <= high]
            self._families.append(_Family(own, _around(inside), _WITH_CONSTANT))
            if isinstance(high, int) and high > 1:
                self._moduli.add(high + 1)

    def _add_pairs(self) -> None:
        for a, b in (pair for group in self._groups for pair in combinations(group, 2)):
            difference = Polynomial(((1, (a,)), (-1, (b,))))
            self._families.append(_Family(difference, _around((0, -1, 1)), _WITH_ANOTHER))
            total = Polynomial(((1, (a,)), (1, (b,))))
            bounds = [(Relation.AT_MOST, each) for each in self._constants]
            self._families.append(_Family(total, [*bounds, (Relation.BELOW, 0)], _OF_A_SUM))

    def admit(self, row: Row) -> bool:
        """Whether it is new."""
        if is_new := row not in self._seen:
            self._seen.add(row)
            self.rows.append(row)
        return is_new

    def against(self, rows: Sequence[Row]) -> Iterator[tuple[int, list[Clause]]]:
        """In stages of growing cost: the position of a row, and clauses that rule it out."""
        open_ = [(rows.index(row), row) for row in dict.fromkeys(rows) if row not in self._seen]
        if not self.rows:
            yield from ((position, [Clause(())]) for position, _ in open_)
            return
        options = cache(self._options)
        stages: list[Callable[[Row], list[Clause]]] = [
            lambda row: self._broken(row, [None]) + self._covers(row, options(row), 0),
            lambda row: self._broken(row, [None], is_hard=True),
            *(lambda row, most=most: self._covers(row, options(row), most) for most in _STAGES),
        ]
        stages.insert(4, lambda row: self._broken(row, self._guards(row)))
        stages.insert(5, lambda row: self._broken(row, self._guards(row), is_hard=True))
        for stage in stages:
            yield from ((position, stage(row)) for position, row in open_)

    def _guards(self, row: Row) -> list[Literal | None]:
        flags = (each for each in self._families if each.cost == _FLAG)
        false = (literal for family in flags for _, literal in family.false_in(row))
        is_flag = lambda each: not each.is_positive or self._is_boolean(each)  # noqa: E731
        return list(islice(filter(is_flag, false), tuning.MAX_EQUATION_GUARDS))

    def _is_boolean(self, literal: Literal) -> bool:
        return isinstance(self._features[literal.polynomial.features[0]].expression.type, BoolType)

    def _broken(
        self, row: Row, guards: Sequence[Literal | None], *, is_hard: bool = False
    ) -> list[Clause]:
        """Equations that it breaks, which hold where a guard is false. Hard ones are not linear."""
        kinds = [(1, 0)]
        if is_hard:
            moduli = sorted(self._moduli)[: tuning.MAX_GUESSED_MODULI]
            kinds = [*((1, m) for m in moduli), *((d, 0) for d in range(2, tuning.MAX_DEGREE + 1))]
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
            groups = self._groups[:1] if modulus else self._groups
            known = [each for group in groups for each in equations(rows, group, degree, modulus)]
            self._equations[guard, degree, modulus] = known
        return known

    def _options(self, row: Row) -> list[_Option]:
        best: dict[int, _Option] = {}
        for family in self._families:
            family.update(self.rows)
            false = sorted(family.false_in(row), key=lambda pair: -pair[0].bit_count())
            while false and false[0][0]:
                weakest = false[0][0]
                own = [pair for pair in false if pair[0] | weakest == weakest]
                false = [pair for pair in false if pair[0] | weakest != weakest]
                if weakest not in best or family.cost < best[weakest].cost:
                    best[weakest] = _Option(family.cost, weakest, own)
        return sorted(best.values(), key=lambda each: each.cost)

    def _covers(self, row: Row, options: Sequence[_Option], most: int) -> list[Clause]:
        """Sets of literals of which one is true in each row. With `most` at 0, single ones."""
        everything, steps = (1 << len(self.rows)) - 1, tuning.MAX_COVER_STEPS
        if not most:
            units = [[_Option(f.cost, everything, f.false_in(row))] for f in self._families]
            clauses = [self._clause(each) for each in units if each[0].cost < _OF_A_SUM]
            return [each for each in clauses if each is not None][: tuning.MAX_NEW_CLAUSES]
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
