"""Which leaves of a value one pass of a loop changes, and forgetting just those."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from verify import tuning
from verify.core.shapes import Shape
from verify.core.types import BitsType
from verify.smt.integers import integer
from verify.smt.terms import INT, Term
from verify.symbolic.keys import Key, Role
from verify.symbolic.unknowns import leaf, unknown
from verify.symbolic.values import Array, Computed, Row, Sym, as_array, differences


@dataclass(frozen=True)
class Whole:
    pass


@dataclass(frozen=True)
class Parts:
    """Of a record or a tuple by key, or of an array by an index that every pass agrees on."""

    changes: Mapping[Any, Change]


@dataclass(frozen=True)
class Everywhere:
    change: Change


Change: TypeAlias = Whole | Parts | Everywhere


def changed(
    before: Sym, after: Sym, is_fixed: Callable[[Term], bool], depth: int = 0
) -> Change | None:
    """`is_fixed` says whether an index is the same in every pass."""
    if before is after:
        return None
    pairs: dict[Any, tuple[Sym, Sym]]
    if isinstance(before, dict) and isinstance(after, dict):
        pairs = {key: (part, after[key]) for key, part in before.items()}
    elif isinstance(before, Row) and isinstance(after, Row):
        pairs = {integer(i): (item, after.items[i]) for i, item in enumerate(before.items)}
    elif isinstance(before, Array) and isinstance(after, Array):
        indices = differences(before, after)
        if (
            indices is None
            or len(indices) > tuning.MAX_CHANGED_POSITIONS
            or not all(map(is_fixed, indices))
        ):
            # Nothing is known of this index, so what is unchanged here is unchanged everywhere.
            anywhere = leaf(Key.of(Role.ANYWHERE, depth), INT, (), 0, before.length - 1)
            elements = before.get(anywhere), after.get(anywhere)
            change = changed(*elements, lambda index: False, depth + 1)
            return change and Everywhere(change)
        pairs = {index: (before.get(index), after.get(index)) for index in indices}
    else:
        return Whole()
    changes = {key: changed(*pair, is_fixed, depth) for key, pair in pairs.items()}
    found = {key: change for key, change in changes.items() if change is not None}
    return Parts(found) if found else None


def union(a: Change | None, b: Change) -> Change:
    if a is None or a == b:
        return b
    if isinstance(a, Whole) or isinstance(b, Whole):
        return Whole()
    if isinstance(a, Parts) and isinstance(b, Parts):
        return Parts({**a.changes, **{k: union(a.changes.get(k), c) for k, c in b.changes.items()}})
    return Everywhere(union(_at_any_index(a), _at_any_index(b)))


def _at_any_index(change: Parts | Everywhere) -> Change:
    if isinstance(change, Everywhere):
        return change.change
    first, *rest = change.changes.values()
    for other in rest:
        first = union(first, other)
    return first


def forget(
    value: Sym, change: Change, shape: Shape[Term], name: Key, args: tuple[Term, ...] = ()
) -> Sym:
    if change in (Whole(), Everywhere(Whole())) or isinstance(shape.type, BitsType):
        return unknown(shape, name, args)
    if isinstance(value, dict):
        assert isinstance(change, Parts)
        forgotten = {
            key: forget(value[key], part, shape.parts[key], name / key, args)
            for key, part in change.changes.items()
        }
        return {**value, **forgotten}
    original = as_array(value)

    def element(index: Term, part: Change) -> Sym:
        return forget(original.get(index), part, shape.element, name / Role.ELEMENT, (*args, index))

    if isinstance(change, Everywhere):
        return Computed(original.length, lambda index: element(index, change.change))
    assert isinstance(change, Parts)
    array = original
    for index, part in change.changes.items():
        # Two indices may be equal, so each builds on what the last one left.
        at = (*args, index)
        array = array.put(
            index, forget(array.get(index), part, shape.element, name / Role.ELEMENT, at)
        )
    return array
