"""At which passes to state the facts about cut loops. Any choice is sound.

A *map* writes one place in each pass. A place that is read afterwards has what its last change
left, and no pass that the query names can have changed it since. A *fold* carries an accumulator,
and is compared by induction with each other fold that the query has.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, count

from verify import tuning
from verify.claims.folds import Fold, matchings, relations
from verify.claims.indices import (
    coordinates,
    has_offset,
    is_updated_in_place,
    lane_of,
    own_coordinates,
    parts_of,
    pass_at,
    writing_passes,
)
from verify.core.nodes import For
from verify.smt import bitvectors, integers
from verify.smt.integers import integer
from verify.smt.lanes import Lane
from verify.smt.logic import all_of
from verify.smt.terms import INT, Term, postorder
from verify.symbolic.execution import Execution
from verify.symbolic.keys import Key, Role
from verify.symbolic.recurrences import (
    Loop,
    Series,
    first_difference,
    last_change,
    loop_of,
    series_of,
    witness,
)


class PassFacts:
    def __init__(self, executor: Execution, named: Sequence[Term], *, is_thorough: bool) -> None:
        """`named` are the claim's own integers, any of which may be the index of a loop."""
        self._recurrences, self._named, self._is_thorough = executor.recurrences, named, is_thorough
        self._check_time = executor.check_time
        self._facts: dict[Term, None] = {}
        # With how many earlier passes it is from, and whether it says only that a pass went round.
        self._pending: deque[tuple[Term, int, bool]] = deque()
        self._lanes: dict[Hashable, Lane | None] = {}
        self._seen: dict[Term, None] = {}
        self._terms: set[Term] = set()  # of the facts
        self._stated: set[Hashable] = set()
        self._heads: set[Term] = set()  # values that are spoken of only on the way to another
        self._passes: set[tuple[Loop, Term]] = set()
        self._witnesses: dict[Term, tuple[Term, ...] | None] = {}  # with the place that changes
        self._stops: list[Loop] = []  # whose own last pass the query is about
        self._folds: dict[tuple[Loop, Term], Fold] = {}
        self._numbers = count()

    def about(self, formula: Term) -> Term:
        if self._is_thorough:
            uses = Counter(arg for term in postorder([formula]) for arg in term.args)
            used = (each for each in self._recurrences.values() if uses[each.done] > 1)
            self._stops = [Loop(each, ()) for each in used]
        self._pending.append((formula, 0, False))
        while self._pending and len(self._terms) < tuning.MAX_PASS_TERMS:
            self._look_at(*self._pending.popleft())
            if not self._pending:
                self._pair_folds()
        return all_of(self._facts)

    def _is_new(self, *key: Hashable) -> bool:
        known = len(self._stated)
        self._stated.add(key)
        return len(self._stated) > known

    def _state(self, fact: Term, depth: int, *, is_check: bool = False) -> None:
        self._check_time()
        self._facts[fact] = None
        self._terms.update(list(postorder([fact], self._terms)))
        self._pending.append((fact, depth, is_check))

    def _look_at(self, root: Term, depth: int, is_check: bool) -> None:
        terms = list(postorder([root], self._seen))
        self._seen.update(dict.fromkeys(terms))
        for term in terms:
            if (loop := loop_of(term, self._recurrences)) is None or term in self._heads:
                continue
            if term.data[1] is Role.PASSES:
                for pass_ in self._checked_passes(loop):
                    self._went_round(loop, pass_, depth)
            elif series := self._series(term, loop):
                if (loop, term.args[0]) not in self._passes:
                    self._read(series, term.args[0], depth)
                elif is_check and not self._is_thorough:
                    del self._seen[term]  # Few claims depend on why a pass did not fail.
                elif series.indices and not series.lane and depth < 1 + self._is_thorough:
                    self._read(series, term.args[0], depth + 1, is_midway=True)

    def _series(self, term: Term, loop: Loop) -> Series | None:
        if (series := series_of(term, loop)) is None or not series.indices:
            return series
        key = loop.recurrence, series.indices[-1], series.example.sort
        if key not in self._lanes:
            self._lanes[key] = lane_of(series, self._recurrences)
        return series._replace(lane=self._lanes[key])

    def _witness(self, series: Series, passes: Term, place: tuple[Term, ...] | None) -> Term:
        made = witness(Key.of(Role.WITNESS, next(self._numbers)), series, passes)
        self._witnesses[made] = place
        return made

    def _went_round(self, loop: Loop, pass_: Term, depth: int) -> None:
        self._passes.add((loop, pass_))
        if self._is_new(loop, pass_):
            self._state(loop.went_round(pass_), depth, is_check=True)

    def _step(self, series: Series, pass_: Term, depth: int) -> None:
        pass_ = series.loop.recurrence.within(pass_)
        self._heads.update(map(series.at, (pass_, integers.add(pass_, integer(1)))))
        if self._is_new(series, pass_):
            self._state(series.step(pass_), depth)
            self._went_round(series.loop, pass_, depth)
            if series.indices and not depth and not series.lane and is_updated_in_place(series):
                self._read(series, pass_, 1, is_midway=True)

    def _base(self, series: Series, depth: int) -> None:
        self._heads.add(series.at(integer(series.loop.recurrence.start)))
        if self._is_new(series):
            self._state(series.base(), depth)

    def _read(self, series: Series, passes: Term, depth: int, is_midway: bool = False) -> None:
        """A pass that reads what the loop writes mostly needs only that no earlier pass has."""
        loop, start = series.loop, series.loop.recurrence.start
        self._base(series, depth)
        if is_midway and loop.context:
            self._read_outer(series, depth)
        if not series.indices:
            self._folds.setdefault((loop, passes), Fold(loop, passes, [])).read.append(series)
            is_number = series.example.sort is INT or series.example.width > tuning.MAX_FLAG_BITS
            if is_number and not self._is_thorough:
                return  # The last change of a sum says little.
        named = [] if depth else self._writing_passes(series)
        for pass_ in named:
            self._step(series, pass_, depth)
        heads = [integers.add(each, integer(1)) for each in named]
        for values in self._views(series):
            last = self._witness(series, passes, series.indices[-1:])
            self._step(series, last, depth)
            self._state(last_change(values, start, passes, last, heads), depth)

    def _read_outer(self, series: Series, depth: int) -> None:
        """Nor has an earlier pass of the loop around it."""
        for term in postorder([series.base()]):
            loop = loop_of(term, self._recurrences)
            is_outer = loop and loop.recurrence is series.loop.context[0][0] and term in self._heads
            if loop and is_outer and (outer := series_of(term, loop)) and self._is_new(term):
                self._read(outer, term.args[0], depth, is_midway=True)

    def _is_flags(self, series: Series) -> bool:
        """A whole byte is more likely to be a number."""
        most = tuning.MAX_FLAG_BITS if self._is_thorough else tuning.MAX_FLAG_BITS - 1
        return not series.indices and 1 < series.example.width <= most

    def _views(self, series: Series) -> Iterator[Callable[[Term], Term]]:
        """Each of a few sticky flags has a last change of its own."""
        if not self._is_flags(series):
            yield series.part_at
            return
        for bit in range(series.example.width):
            yield partial(lambda bit, pass_: bitvectors.extract(series.at(pass_), bit, 1), bit)

    def _not_outer(self, loop: Loop, indices: Iterable[Term]) -> list[Term]:
        taken = [self._index(Loop(x, ()), t) for x, t in loop.context]
        return [each for each in dict.fromkeys(indices) if each not in taken or each.is_const]

    def _at_indices(self, loop: Loop, indices: Iterable[Term]) -> list[Term]:
        """The passes in which the loop's index has those values, but for any of an outer loop."""
        own, free = loop.recurrence, self._not_outer(loop, indices)
        if own.first_index is not None:
            first = loop.value(own.first_index)
            is_down = isinstance(own.node, For) and own.node.descending
            free = [integers.sub(*((first, x) if is_down else (x, first))) for x in free]
        return [own.within(each) for each in free[: tuning.MAX_NAMED_PASSES]]

    def _index(self, loop: Loop, pass_: Term) -> Term:
        variables = [each for each in parts_of(pass_) if self._is_index(each)]
        return variables[0] if variables else pass_

    def _is_index(self, term: Term) -> bool:
        loop = loop_of(term, self._recurrences)
        is_stop = loop is not None and term.data[1] is Role.PASSES
        return is_stop or term in self._witnesses or term in self._named

    def _writing_passes(self, series: Series) -> list[Term]:
        loop, place = series.loop, series.indices[-1:]
        if any(self._witnesses.get(pass_) == place for _, pass_ in loop.context):
            return []  # That outer pass is known to change the place, so some inner one does.
        if not place or place[0].is_const:
            is_asked = self._is_thorough or series.example.width <= 1 or self._is_flags(series)
            solved = writing_passes(series) if place else []
            return [*solved, *self._at_indices(loop, self._named if is_asked else ())]
        parts = parts_of(place[0])
        indices = [each for each in parts if self._is_index(each)]
        solved = [] if loop.context else writing_passes(series)
        if solved and not self._is_thorough:
            return solved
        solved += self._offset_passes(series)
        if len(indices) < 2:
            indices += [*(each for each in parts if each.is_const), integer(0)]
        if self._is_thorough:
            indices += (each for each, changes in self._witnesses.items() if changes == place)
            indices += self._named
        return list(dict.fromkeys([*solved, *self._at_indices(loop, indices)]))

    def _offset_passes(self, series: Series) -> list[Term]:
        """Where the loop writes at `row + top` and the claim reads at `r`, or the reverse."""
        loop, own = series.loop, own_coordinates(series, self._recurrences)
        asked = (
            each
            for each in coordinates(series.indices[-1])
            if self._is_index(index := self._index(loop, each)) and self._not_outer(loop, [index])
        )
        pairs = ((x, y) for y in asked for x in own if has_offset(x) != has_offset(y))
        return [pass_at(loop, *pair) for pair in pairs][: tuning.MAX_NAMED_PASSES]

    def _checked_passes(self, loop: Loop) -> list[Term]:
        """Those of a loop that checks each element, and stops at the first bad one."""
        outer = [self._index(Loop(x, ()), t) for x, t in loop.context]
        if all(each in self._named for each in outer):
            found = self._at_indices(loop, self._named)
        else:
            found = []
        stops = {each.recurrence.done: each.recurrence.nest for each in self._stops}
        if all(each in stops for each in outer):
            nests = {stops[each] for each in outer} or {*stops.values()} - {loop.recurrence.nest}
            others = (done for done, nest in stops.items() if nest in nests and done not in outer)
            found += map(loop.recurrence.within, others)
        return found

    def _pair_folds(self) -> None:
        for one, other in combinations(list(filter(self._is_asked, self._folds.values())), 2):
            is_apart = one.loop.recurrence.nest != other.loop.recurrence.nest
            if not (is_apart and self._is_new(one.loop, one.passes, other.loop, other.passes)):
                continue
            folds = self._as_far_as(one, other), self._as_far_as(other, one)
            for pairs in matchings(one, other, self._is_thorough):
                for agree in relations(pairs, self._is_thorough):
                    if next(self._numbers) < tuning.MAX_PASS_WITNESSES:
                        self._compare(folds, pairs, agree)

    def _is_asked(self, fold: Fold) -> bool:
        """One in a pass that only a witness names is mostly the one that the claim names."""
        own = (x for x in self._folds.values() if x.loop.recurrence is fold.loop.recurrence)
        return self._is_thorough or self._is_named(fold) or not any(map(self._is_named, own))

    def _is_named(self, fold: Fold) -> bool:
        return all(self._index(Loop(x, ()), t) in self._named for x, t in fold.loop.context)

    def _as_far_as(self, fold: Fold, other: Fold) -> Fold:
        """Where the other may fail midway, the pass of this one that shows that it does not."""
        own, value = other.loop.recurrence, other.loop.value
        if own.trips is None or other.passes is not value(own.done):
            return fold
        left = integers.sub(value(own.trips), other.passes)
        pass_ = fold.loop.recurrence.within(integers.sub(fold.passes, left))
        self._went_round(fold.loop, pass_, 0)
        return fold._replace(passes=pass_)

    def _compare(
        self,
        folds: tuple[Fold, Fold],
        pairs: Sequence[tuple[Series, Series]],
        agree: Callable[[Term, Term], Term],
    ) -> None:
        one, other = folds
        witnesses = (
            self._witness(pairs[0][0], one.passes, None),
            self._witness(pairs[0][1], other.passes, None),
        )
        starts = one.loop.recurrence.start, other.loop.recurrence.start
        fact = first_difference(agree, starts, (one.passes, other.passes), witnesses)
        are_level = one.loop.recurrence.trips is other.loop.recurrence.trips is not None
        for pair in pairs:
            for series, start, pass_ in zip(pair, starts, witnesses, strict=True):
                self._base(series, 0)
                if not are_level:  # One of them may take a pass to begin.
                    self._step(series, integer(start), 0)
                self._step(series, pass_, 0)
        own = (each for each in postorder([fact], self._seen) if each.args)
        self._heads.update(each for each in own if loop_of(each, self._recurrences))
        self._state(fact, 0)
