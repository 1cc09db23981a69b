"""Arrays as trees of short lists, which are never changed once they are shared.

A write copies only the lists on the way to its element, so its cost does not grow with the array
and assignment needs no copy at all. An array of up to FANOUT elements is one plain list. A longer
one is a tree whose root ends with an Extent.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from verify.concrete.errors import Fault
from verify.core.nodes import ErrorKind

STEP = 6
FANOUT = 1 << STEP
LAST = FANOUT - 1

Tree = list[Any]


@dataclass(frozen=True, slots=True, eq=False)
class Extent:
    length: int
    shifts: tuple[int, ...]
    # The array as it was made, in order to skip the parts that have not been written since.
    default: Any
    blank: Tree


def shifts_for(length: int) -> tuple[int, ...]:
    """How far to shift an index at each level above the leaves, from the root down."""
    return tuple(range(max(0, (length - 1).bit_length() - 1) // STEP * STEP, 0, -STEP))


def extent_of(array: Tree) -> Extent | None:
    return array[-1] if array and type(array[-1]) is Extent else None


def filled(default: Any, length: int) -> Tree:
    if length < 0:
        raise Fault(ErrorKind.INDEX, f"an array cannot have {length} elements")
    if length <= FANOUT:
        return [default] * length
    shifts = shifts_for(length)
    full = [default] * FANOUT
    last = [default] * ((length - 1 & LAST) + 1)
    for shift in reversed(shifts):
        last = [full] * (length - 1 >> shift & LAST) + [last]
        full = [full] * FANOUT
    return [*last, Extent(length, shifts, default, last)]


def element(array: Tree, index: int) -> Any:
    extent = array[-1]
    if type(extent) is Extent:
        for shift in extent.shifts:
            array = array[index >> shift & LAST]
    return array[index & LAST]


def with_element(array: Tree, index: int, value: Any) -> Tree:
    node = root = array.copy()
    extent = array[-1]
    if type(extent) is Extent:
        for shift in extent.shifts:
            slot = index >> shift & LAST
            child = node[slot] = node[slot].copy()
            node = child
    node[index & LAST] = value
    return root


def with_elements(array: Tree, values: Mapping[int, Any]) -> Tree:
    """As `with_element` for each, but no list is copied twice."""
    extent = extent_of(array)
    root = array.copy()
    copied = set()
    for index, value in values.items():
        node = root
        for shift in extent.shifts if extent else ():
            slot = index >> shift & LAST
            if id(node[slot]) not in copied:
                node[slot] = node[slot].copy()
                copied.add(id(node[slot]))
            node = node[slot]
        node[index & LAST] = value
    return root


def written(array: Tree, extent: Extent) -> Iterator[tuple[int, Any]]:
    """The elements of a tree that are not the default which it was made with, in order."""
    return _written(array, extent.blank, len(extent.shifts) * STEP, 0)


def _written(node: Tree, blank: Tree, shift: int, start: int) -> Iterator[tuple[int, Any]]:
    for slot, (child, original) in enumerate(zip(node, blank, strict=False)):
        if child is original:
            continue
        if shift:
            yield from _written(child, original, shift - STEP, start + (slot << shift))
        else:
            yield start + slot, child
