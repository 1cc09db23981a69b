"""Working backwards: the few leaves that a counterexample from any state sets, as lesser goals.

A step comes closer as it gives more of them their values. Any element of an array will do for the
one that the counterexample names, since a program seldom has the choice.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from verify import tuning
from verify.concrete import arrays
from verify.concrete.coverage import State
from verify.core.values import SparseArray, Value
from verify.counterexample.replay import Replayer
from verify.counterexample.trace import Trace
from verify.search.programs.runner import Node, Runner

_Path = tuple[Any, ...]  # of fields and indices; a whole one begins with a variable's position
_DEPTH_BITS = 16


class _Leaf(NamedTuple):
    path: _Path
    wanted: Value


class _Place(NamedTuple):
    """An element of an array, or else the whole state."""

    array: _Path
    index_: int


def closeness(feature: int) -> int:
    return feature & (1 << _DEPTH_BITS) - 1


def _set_leaves(
    plain: Any, value: Any, path: _Path, place: _Place
) -> Iterator[tuple[_Place, _Leaf]]:
    if isinstance(value, SparseArray):
        for index, item in value.items.items():
            inner = ((*path, index), place) if place.array else ((), _Place(path, index))
            yield from _set_leaves(plain[index], item, *inner)
    elif isinstance(value, dict | tuple):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from _set_leaves(plain[key], value[key], (*path, key), place)
    elif value != plain:
        yield place, _Leaf(path, value)


def _at(value: Any, path: _Path) -> Any:
    for key in path:
        value = arrays.element(value, key) if isinstance(value, list) else value[key]
    return value


def _score(value: Any, wanted: Value) -> int:
    """An immediate may lack a few bits that the claim itself does not need."""
    if not (isinstance(value, int) and isinstance(wanted, int)):
        return 2 if value == wanted else 0
    wrong = (int(value) ^ wanted).bit_count()
    return 2 if not wrong else int(wrong * tuning.NEAR_BITS <= wanted.bit_count())


class Landmarks:
    def __init__(self, runner: Runner, replayer: Replayer, traces: Iterable[Trace]) -> None:
        self._leaves: dict[_Place, list[_Leaf]] = defaultdict(list)
        variables, whole = runner.machine.variables, _Place((), 0)
        for name, value in (pair for each in traces for pair in (each.start or {}).items()):
            plain, path = replayer.read(replayer.declared, name), (variables.index(name),)
            for place, leaf in _set_leaves(plain, value, path, whole):
                self._leaves[place].append(leaf)
        wanted = (leaf.wanted for leaves in self._leaves.values() for leaf in leaves)
        self.integers = list(dict.fromkeys(each for each in wanted if type(each) is int))
        self._numbers: dict[Hashable, int] = {}
        self._steered: set[Hashable] = set()
        self._closest = Counter[_Place]()

    def __len__(self) -> int:
        return sum(map(len, self._leaves.values()))

    def _changed(self, node: Node, state: State) -> Iterator[tuple[_Place, Any]]:
        """What the step has written that could stand for each place, as it is in `state`."""
        assert node.parent is not None
        for place, leaves in self._leaves.items():
            old, new, shown = (_at(x, place.array) for x in (node.parent.state, node.state, state))
            if not place.array:
                if any(_at(old, path) is not _at(new, path) for path, _ in leaves):
                    yield place, shown
            elif old is not new:
                indices = [place.index_] if arrays.extent_of(new) else range(len(new))
                pairs = ((n, _at(old, (n,)), _at(new, (n,))) for n in indices)
                written = (
                    n
                    for n, a, b in pairs
                    if a is not b and any(_at(a, path) != _at(b, path) for path, _ in leaves)
                )
                yield from ((place, _at(shown, (n,))) for n in written)

    def _scores(self, node: Node) -> Iterator[tuple[_Place, tuple[int, ...]]]:
        for place, value in () if node.is_last else self._changed(node, node.state):
            yield place, tuple(_score(_at(value, at), wanted) for at, wanted in self._leaves[place])

    def features(self, node: Node) -> set[int]:
        """A number for each set of leaves that it has met, unless others have met far more."""
        found = set()
        for place, scores in self._scores(node):
            self._closest[place] = max(self._closest[place], total := sum(scores))
            is_close = total and total >= self._closest[place] - tuning.LANDMARK_SLACK
            # A form that comes near by a constant must not stand for one that can be steered.
            key = place, scores, node.committed if 1 in scores else ()
            if is_close or key in self._numbers:
                number = self._numbers.setdefault(key, len(self._numbers))
                found.add(number << _DEPTH_BITS | total)
        return found

    def are_touched(self, node: Node) -> bool:
        return any(any(scores) for _, scores in self._scores(node))

    def is_half_met(self, node: Node) -> bool:
        """A step that is rolled back may leave a few of the leaves behind."""
        return any(sum(scores) >= len(scores) for _, scores in self._scores(node))

    def values(self, node: Node) -> list[object]:
        """Of the leaves in what it has written."""
        changed = self._changed(node, node.state)
        return [_at(whole, path) for place, whole in changed for path, _ in self._leaves[place]]

    def has_moved(self, before: Node, after: Node) -> bool:
        """Some leaf that was not as it should be has another value."""
        scores = [score for _, own in self._scores(before) for score in own]
        rows = zip(scores, self.values(before), self.values(after), strict=False)
        return any(score < 2 and old != new for score, old, new in rows)

    def is_steered_anew(self, before: Node, after: Node) -> bool:
        """True once for each form and set of leaves that changing its arguments brings nearer."""
        old, new = ([*self._scores(each)] for each in (before, after))
        pairs = (zip(a, b, strict=False) for (_, a), (_, b) in zip(old, new, strict=False))
        nearer = tuple(b > a for own in pairs for a, b in own)
        is_new = any(nearer) and (after.committed, nearer) not in self._steered
        self._steered.add((after.committed, nearer))
        return is_new

    def unmet(self, node: Node) -> Iterator[tuple[int, int]]:
        """Each number with its shadow, and what it should be. The node must have been shadowed."""
        assert node.shadow is not None
        for place, whole in self._changed(node, node.shadow):
            for path, wanted in self._leaves[place]:
                value = _at(whole, path)
                if isinstance(value, int) and isinstance(wanted, int) and int(value) != wanted:
                    yield value, wanted
