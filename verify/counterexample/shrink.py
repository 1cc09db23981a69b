"""Making a trace's values as plain as they can be while it still shows the same thing."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple, TypeVar

from verify import tuning
from verify.core.shapes import Shape
from verify.core.types import BitsType, EnumType, IntType, RealType
from verify.core.values import SparseArray, Value
from verify.counterexample.replay import NO_CLAIM, Replay, Replayer
from verify.counterexample.slots import Slot, all_slots, with_values, without_declared_values
from verify.counterexample.trace import Goal, Move, Trace
from verify.suite.system import Claim

T = TypeVar("T")

_DEFAULT = None  # the key of a sparse array's default element

_Path = tuple[Any, ...]


class _Part(NamedTuple):
    path: _Path
    name: str
    plain: Any
    shape: Shape[int]


def _child(value: Any, key: Any) -> Any:
    return value.default if key is _DEFAULT else value[key]


def _get(value: Any, path: _Path) -> Any:
    for key in path:
        value = _child(value, key)
    return value


def _set(whole: Any, path: _Path, value: Value) -> Any:
    if not path:
        return value
    key = path[0]
    part = _set(_child(whole, key), path[1:], value)
    if isinstance(whole, dict):
        return {**whole, key: part}
    if not isinstance(whole, SparseArray):
        return (*whole[:key], part, *whole[key + 1 :])
    if key is _DEFAULT:
        return SparseArray(whole.length, part, whole.items)
    return SparseArray(whole.length, whole.default, {**whole.items, key: part})


def _simpler(value: Any, plain: Any, shape: Shape[int]) -> Iterator[Value]:
    """Scalars between `plain` and `value`, the plainest first."""
    if isinstance(shape.type, EnumType):
        yield from shape.type.labels[: shape.type.labels.index(value)]
    elif isinstance(shape.type, RealType):
        nearby = (Fraction(1), Fraction(int(value)), value.limit_denominator(10))
        size = abs(value.numerator) + value.denominator
        yield from (near for near in nearby if abs(near.numerator) + near.denominator < size)
    elif isinstance(shape.type, BitsType):
        flipped = value ^ plain
        if flipped > 1:
            yield plain ^ 1
        for _ in range(min(flipped.bit_count(), tuning.MAX_CLEARED_BITS)):
            highest = 1 << flipped.bit_length() - 1
            yield value ^ highest
            flipped ^= highest
    elif isinstance(shape.type, IntType):
        distance, sign = abs(value - plain), 1 if value > plain else -1
        powers = (1 << n for n in range(min(distance.bit_length(), tuning.MAX_CLEARED_BITS)))
        nearer = (distance - (distance >> n) for n in range(1, distance.bit_length()))
        yield from (plain + sign * step for step in (*powers, *nearer) if step < distance)


def shrunk(
    replayer: Replayer,
    claim: Claim,
    found: Replay,
    still_shows: Callable[[Trace], bool] | None = None,
    most_trials: int | None = None,
    goals: Goal = Goal.DECISIVE,
    decoders: Collection[str] = (),
    most_fuel: float = inf,
) -> Trace:
    """By default, a trace shows the same thing if it meets the same goals with the same forms."""
    most_fuel += replayer.machine.fuel_used

    def forms_in(replay: Replay) -> list[dict[str, int]]:
        return [dict(reversed(run.path.forms)) for run in replay.runs] if decoders else []

    forms = forms_in(replayer.replay(claim, found.trace, decoders=decoders) if decoders else found)

    def meets_same(trace: Trace) -> bool:
        replay = replayer.replay(claim, trace, tuning.SHRINK_FUEL, decoders=decoders)
        return replay.met & goals == found.met & goals and forms_in(replay) == forms

    def accepts(values: Sequence[Value]) -> bool:
        if replayer.machine.fuel_used > most_fuel:
            return False
        return (still_shows or meets_same)(with_values(replayer, found.trace, values))

    slots = all_slots(replayer, claim, found)
    affordable = tuning.MAX_REPLAYED_STEPS // max(1, len(found.trace.moves))
    values = Shrinker(
        slots, accepts, most_trials or min(affordable, tuning.MAX_SHRINK_TRIALS)
    ).shrink()
    trace = with_values(replayer, found.trace, values)
    if trace.start is None or replayer.declares_arbitrary:
        return trace
    return without_declared_values(replayer, trace)


def _earliest(replayer: Replayer, claim: Claim, trace: Trace, goal: Goal) -> Replay | None:
    """The trace up to the first state at which it meets the goal."""
    last = replace(trace, moves=())
    steps = replayer.replay(NO_CLAIM, replace(trace, bound=(), arguments=()), tuning.SHRINK_FUEL)
    for done, run in enumerate(steps.runs, 1):
        if replayer.replay(claim, last, tuning.SHRINK_FUEL, origin=run.after).met & goal:
            whole = replayer.replay(claim, replace(trace, moves=trace.moves[:done]))
            return whole if whole.met & Goal.DECISIVE == goal else None
    return None


def without_stretches(
    items: tuple[T, ...], keeps: Callable[[tuple[T, ...]], bool]
) -> tuple[T, ...]:
    """Delta debugging: ever shorter stretches are left out, for as long as `keeps` allows."""
    length = len(items)
    while length:
        start = 0
        while start < len(items):
            if keeps(shorter := items[:start] + items[start + length :]):
                items = shorter
            else:
                start += length
        length = (length + 1) // 2 if length > 1 else 0
    return items


def with_fewer_moves(replayer: Replayer, claim: Claim, found: Replay) -> Replay:
    """Whole actions are left out first."""
    goal, trials = found.met & Goal.DECISIVE, tuning.MAX_REPLAYED_STEPS
    for action in dict.fromkeys(move.action for move in found.trace.moves):
        others = tuple(move for move in found.trace.moves if move.action != action)
        found = _earliest(replayer, claim, replace(found.trace, moves=others), goal) or found

    def keeps(moves: tuple[Move, ...]) -> bool:
        nonlocal found, trials
        if trials <= 0:
            return False
        trials -= len(found.trace.moves)
        replay = replayer.replay(claim, replace(found.trace, moves=moves), tuning.SHRINK_FUEL)
        found = replay if replay.met & Goal.DECISIVE == goal else found
        return found is replay

    without_stretches(found.trace.moves, keeps)
    return found


class Shrinker:
    def __init__(
        self, slots: Sequence[Slot], still_shows: Callable[[Sequence[Value]], bool], trials: int
    ) -> None:
        self.values: tuple[Value, ...] = tuple(slot.value for slot in slots)
        self._roots = [_Part((n,), s.name, s.plain, s.shape) for n, s in enumerate(slots)]
        self._still_shows = still_shows
        self._trials_left = trials
        self._failed: set[object] = set()  # since the values last changed
        self._deadline = time.process_time() + tuning.MAX_SHRINK_SECONDS

    def cleared(self) -> tuple[Value, ...]:
        """Each leaf is either as it was or plain."""
        for root in self._roots:
            self._clear(root)
        return self.values

    def shrink(self) -> tuple[Value, ...]:
        for _ in range(tuning.MAX_SHRINK_ROUNDS):
            before = self.values
            self.cleared()
            leaves = [leaf for root in self._roots for leaf in self._leaves(root)]
            for group in (*self._tied(leaves), *([leaf] for leaf in leaves)):
                self._lower(group)
            if self.values is before:
                break
        return self.values

    def _attempt(self, parts: Sequence[_Part], value: Value) -> bool:
        # A later round repeats what has failed. Every candidate for a leaf is a scalar.
        trial = tuple(part.path for part in parts), None if parts[0].shape.parts else value
        if trial in self._failed:
            return False
        self._failed.add(trial)
        self._trials_left -= 1
        if self._trials_left < 0 or time.process_time() > self._deadline:
            return False
        values = self.values
        for part in parts:
            values = _set(values, part.path, value)
        if is_kept := self._still_shows(values):
            self.values = values
            self._failed.clear()
        return is_kept

    def _children(self, part: _Part) -> list[_Part]:
        path, name, plain, shape = part
        value = _get(self.values, path)
        if isinstance(value, SparseArray):
            keys = (_DEFAULT, *sorted(value.items))
            return [_Part((*path, key), name, _child(plain, key), shape.element) for key in keys]
        return [_Part((*path, k), str(k), plain[k], inner) for k, inner in shape.parts.items()]

    def _is_plain(self, part: _Part) -> bool:
        return bool(_get(self.values, part.path) == part.plain)

    def _clear(self, part: _Part) -> None:
        """Put back whole subtrees where that is possible."""
        if not self._is_plain(part) and not self._attempt([part], part.plain):
            for child in self._children(part):
                self._clear(child)

    def _leaves(self, part: _Part) -> Iterator[_Part]:
        if not self._is_plain(part):
            if not part.shape.parts:
                yield part
            for child in self._children(part):
                yield from self._leaves(child)

    def _tied(self, leaves: list[_Part]) -> list[list[_Part]]:
        """Equal values that may have to stay equal, such as one register's number in two calls."""
        groups: dict[object, list[_Part]] = defaultdict(list)
        for leaf in leaves:
            alike = _get(self.values, leaf.path), type(leaf.shape.type), leaf.shape.sizes
            groups[alike].append(leaf)
            groups[alike, leaf.name].append(leaf)
        distinct = {tuple(leaf.path for leaf in group): group for group in groups.values()}
        return [group for group in distinct.values() if len(group) > 1]

    def _lower(self, group: list[_Part]) -> None:
        first = group[0]
        while not self._is_plain(first):
            value = _get(self.values, first.path)
            candidates = (first.plain, *_simpler(value, first.plain, first.shape))
            if not any(self._attempt(group, candidate) for candidate in dict.fromkeys(candidates)):
                return
