"""Pairing a cut loop of one run with a loop of the run that it is compared with.

The second loop takes the first's pass number and its forgotten values as its own. That is right
if, from any such state, both go on or both stop, and both leave those values equal. The second
run gets a gap wherever that fails, so a pairing that does not fit proves nothing.

That gap speaks of all passes, so nothing before it may assume anything of the first loop's pass
number. The log of a remembered call does: it assumes that each loop in it has ended. So a loop is
either shared with the second run through such a call or paired with a loop of it, and never both.

No proof looks at the gaps of a loop invariant that is assumed, so loops inside one are not paired.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from verify.core.nodes import For, While
from verify.core.shapes import Shape
from verify.core.types import BitsType
from verify.smt.logic import all_of
from verify.smt.terms import Term
from verify.symbolic.changes import Change, Everywhere, Whole
from verify.symbolic.equality import Equality
from verify.symbolic.keys import Key
from verify.symbolic.values import Computed, Sym, as_array


class Side(Enum):
    FIRST = auto()
    SECOND = auto()


class Forgotten(NamedTuple):
    """A variable that a loop changes."""

    label: str  # the user's name for it
    symbol: Key  # the name of its unknown values
    change: Change
    shape: Shape[Term]
    at_end: Sym  # of a pass


@dataclass(frozen=True, eq=False)
class CutLoop:
    node: For | While
    function: str
    start: int
    done: Term
    goes_round: Term  # the pass gets back to the head
    variables: tuple[Forgotten, ...]


def _index_name(node: For | While) -> str | None:
    return node.index.name if isinstance(node, For) else None


class Pairing:
    def __init__(self) -> None:
        self.side: Side | None = None
        self.unpaired: list[CutLoop] = []  # of the first run
        self.met: list[CutLoop] = []  # the first run's loops, each time that a log takes one in
        self.is_second_run = False  # even where `side` is None for a while
        self.is_suspended = False
        self._paired: set[CutLoop] = set()

    @property
    def was_used(self) -> bool:
        return bool(self._paired)

    def add(self, loop: CutLoop) -> None:
        self.unpaired.append(loop)
        self.met.append(loop)

    def share(self, loops: frozenset[CutLoop]) -> bool:
        """Whether a remembered call that holds these loops may be used again. If so, it is."""
        if loops and self.is_second_run:
            if not loops.isdisjoint(self._paired):
                return False
            self.unpaired = [loop for loop in self.unpaired if loop not in loops]
        self.met += loops
        return True

    @contextmanager
    def on(self, side: Side | None) -> Iterator[None]:
        outer, self.side = self.side, side
        try:
            yield
        finally:
            self.side = outer

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """Nothing is paired, and no remembered call brings in a loop that was."""
        outer, self.is_suspended = self.is_suspended, True
        try:
            with self.on(None):
                yield
        finally:
            self.is_suspended = outer

    def partner_for(self, node: For | While, function: str, start: int) -> CutLoop | None:
        """The earliest of those that look most alike. Any choice is sound."""

        def likeness(loop: CutLoop) -> tuple[bool, bool, bool]:
            return loop.node is node, loop.function == function, has_same_index(loop)

        def has_same_index(loop: CutLoop) -> bool:
            return _index_name(loop.node) == _index_name(node)

        fitting = [loop for loop in self.unpaired if loop.start == start and any(likeness(loop))]
        partner = max(fitting, key=likeness, default=None)
        if partner is not None:
            self.unpaired.remove(partner)
            self._paired.add(partner)
        return partner


def _same_shape(a: Shape[Term], b: Shape[Term]) -> bool:
    return (
        type(a.type) is type(b.type)
        and getattr(a.type, "labels", None) == getattr(b.type, "labels", None)
        and (a.sizes, a.ranges, a.parts.keys()) == (b.sizes, b.ranges, b.parts.keys())
        and all(_same_shape(part, b.parts[key]) for key, part in a.parts.items())
    )


def counterparts(own: list[Forgotten], partner: CutLoop) -> dict[int, Forgotten]:
    """By position in `own`: a variable of the same name, or else the next one that fits."""
    pairs: dict[int, Forgotten] = {}
    left = list(partner.variables)
    for by_name in (True, False):
        for position, mine in enumerate(own):
            for at, theirs in enumerate(left if position not in pairs else ()):
                fits = mine.change == theirs.change and _same_shape(mine.shape, theirs.shape)
                if fits and (mine.label == theirs.label or not by_name):
                    pairs[position] = left.pop(at)
                    break
    return pairs


def _changing_part(value: Sym, change: Change, shape: Shape[Term]) -> Sym:
    if isinstance(change, Whole) or isinstance(shape.type, BitsType):
        return value
    if isinstance(change, Everywhere):
        array = as_array(value)
        return Computed(
            array.length, lambda at: _changing_part(array.get(at), change.change, shape.element)
        )
    parts = change.changes.items()
    if isinstance(value, dict):
        return {key: _changing_part(value[key], part, shape.parts[key]) for key, part in parts}
    return {at: _changing_part(as_array(value).get(at), part, shape.element) for at, part in parts}


def agree(equality: Equality, pairs: list[tuple[Sym, Forgotten]]) -> Term:
    """Each value equals its counterpart's at the end of a pass, in the leaves that they share."""
    return all_of(
        equality.equal(
            *(_changing_part(v, theirs.change, theirs.shape) for v in (mine, theirs.at_end))
        )
        for mine, theirs in pairs
    )
