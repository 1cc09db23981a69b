"""What a function can read, write and call, through any depth of calls."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

from verify.core import nodes
from verify.core.program import Program
from verify.core.shapes import type_expressions
from verify.core.types import RecordType, Type
from verify.core.walk import Node, walk


class Place(NamedTuple):
    """A global, or a field of one at any depth."""

    name: str
    fields: tuple[str, ...] = ()

    def __str__(self) -> str:
        return ".".join((self.name, *self.fields))

    def contains(self, other: Place) -> bool:
        return self.name == other.name and other.fields[: len(self.fields)] == self.fields

    def type_in(self, program: Program) -> Type:
        type_ = program.globals[self.name].type
        for name in self.fields:
            assert isinstance(type_, RecordType)
            type_ = type_.fields[name]
        return type_

    def value_in(self, whole: Any) -> Any:
        return reduce(getitem, self.fields, whole)

    def replaced(self, whole: Any, part: Any) -> Any:
        """The global's value, in either engine's form, with `part` in this place."""
        if not self.fields:
            return part
        first, inner = self.fields[0], Place(self.name, self.fields[1:])
        return {**whole, first: inner.replaced(whole[first], part)}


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
    throws: set[str] = field(default_factory=set)  # the names of the exceptions' types
    prints: bool = False
    may_leave_range: bool = False  # can reach an `Unproved` value

    def include(self, other: Effects) -> None:
        self.reads |= other.reads
        self.writes |= other.writes
        self.calls |= other.calls
        self.chooses |= other.chooses
        self.throws |= other.throws
        self.prints |= other.prints
        self.may_leave_range |= other.may_leave_range


@dataclass
class Footprint:
    """The functions that some work has looked at. An edit to any other cannot change it."""

    bodies: set[str] = field(default_factory=set)
    interfaces: set[str] = field(default_factory=set)  # only their signatures and their effects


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
                effects.throws.add(node.value.type.name or "")
            case nodes.Print():
                effects.prints = True
            case nodes.Unproved():
                effects.may_leave_range = True
    return effects


class EffectAnalysis:
    """The one call graph. Functions are named by their keys."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._direct: dict[str, Effects] = {}
        self._whole: dict[str, Effects] = {}
        self._globals: dict[tuple[str, bool], Effects] = {}

    def direct(self, key: str) -> Effects:
        if key not in self._direct:
            self._direct[key] = direct_effects([self._program.function(key)])
        return self._direct[key]

    def of_function(self, key: str) -> Effects:
        if key not in self._whole:
            self._whole[key] = self._closure(self.direct(key), through_constants=False)
        return self._whole[key]

    def of_nodes(self, roots: Iterable[Node]) -> Effects:
        return self._closure(direct_effects(roots), through_constants=False)

    def dependencies(self, roots: Iterable[Node]) -> Effects:
        """As `of_nodes`, with all that went into the values of the constants that are read."""
        return self._closure(direct_effects(roots), through_constants=True)

    def _of_global(self, name: str, through_constants: bool) -> Effects:
        if (name, through_constants) not in self._globals:
            declared = self._program.globals[name]
            has_value = through_constants and not declared.mutable
            roots: Iterable[Node] = [declared] if has_value else type_expressions(declared.type)
            self._globals[name, through_constants] = direct_effects(roots)
        return self._globals[name, through_constants]

    def _closure(self, start: Effects, *, through_constants: bool) -> Effects:
        whole = Effects()
        pending = [start]
        while pending:
            effects = pending.pop()
            new_callees, new_globals = effects.calls - whole.calls, effects.reads - whole.reads
            whole.include(effects)
            pending += [self._whole.get(key) or self.direct(key) for key in sorted(new_callees)]
            pending += [self._of_global(name, through_constants) for name in sorted(new_globals)]
        return whole
