"""What a function can read, write and call, through any depth of calls."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from verify.core import nodes
from verify.core.program import Program
from verify.core.walk import Node, walk


class Place(NamedTuple):
    """A global, or a field of one at any depth."""

    name: str
    fields: tuple[str, ...] = ()

    def __str__(self) -> str:
        return ".".join((self.name, *self.fields))

    def contains(self, other: Place) -> bool:
        return self.name == other.name and other.fields[: len(self.fields)] == self.fields


def root_of(target: nodes.Expr) -> nodes.Expr:
    """The variable that an assignment to `target` changes."""
    while isinstance(target, nodes.Field | nodes.Item | nodes.Index | nodes.Slice):
        target = target.subject
    return target


def place_of(target: nodes.Expr) -> Place | None:
    """The smallest place that holds all of `target`, if that is in a global."""
    fields: list[str] = []
    while isinstance(target, nodes.Field | nodes.Item | nodes.Index | nodes.Slice):
        fields = [target.name, *fields] if isinstance(target, nodes.Field) else []
        target = target.subject
    return Place(target.name, tuple(fields)) if isinstance(target, nodes.GlobalRef) else None


def outermost(places: Iterable[Place]) -> tuple[Place, ...]:
    kept: list[Place] = []
    for place in sorted(places):
        if not kept or not kept[-1].contains(place):
            kept.append(place)
    return tuple(kept)


@dataclass
class Effects:
    reads: set[str] = field(default_factory=set)  # an assigned global counts as read
    writes: set[Place] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)
    chooses: bool = False  # can reach ARBITRARY
    throws: bool = False
    prints: bool = False

    def include(self, other: Effects) -> None:
        self.reads |= other.reads
        self.writes |= other.writes
        self.calls |= other.calls
        self.chooses |= other.chooses
        self.throws |= other.throws
        self.prints |= other.prints


def direct_effects(roots: Iterable[Node]) -> Effects:
    effects = Effects()
    for node in walk(roots):
        match node:
            case nodes.GlobalRef():
                effects.reads.add(node.name)
            case nodes.Assign() if place := place_of(node.target):
                effects.writes.add(place)
            case nodes.Call():
                effects.calls.add(node.callee)
            case nodes.Arbitrary():
                effects.chooses = True
            case nodes.Throw():
                effects.throws = True
            case nodes.Print():
                effects.prints = True
    return effects


class EffectAnalysis:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._direct: dict[str, Effects] = {}
        self._whole: dict[str, Effects] = {}

    def direct(self, key: str) -> Effects:
        if key not in self._direct:
            self._direct[key] = direct_effects(self._program.function(key).body)
        return self._direct[key]

    def of_function(self, key: str) -> Effects:
        if key not in self._whole:
            self._whole[key] = self._closure(self.direct(key))
        return self._whole[key]

    def of_nodes(self, roots: Iterable[Node]) -> Effects:
        return self._closure(direct_effects(roots))

    def _closure(self, start: Effects) -> Effects:
        whole = Effects()
        pending = [start]
        while pending:
            effects = pending.pop()
            new_callees = sorted(effects.calls - whole.calls)
            whole.include(effects)
            pending += [self._whole.get(key) or self.direct(key) for key in new_callees]
        return whole
