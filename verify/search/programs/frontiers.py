"""How much code lies behind a branch that no program has taken.

Only a branch that depends on the state counts, since only that needs earlier steps to be found.
"""

from __future__ import annotations

from collections.abc import Iterator, Set
from functools import cache

from verify.concrete.choices import leaves
from verify.concrete.coverage import CoveredMachine
from verify.core import nodes
from verify.core.effects import root_of
from verify.core.nodes import Block, Expr, Local, Stmt
from verify.core.walk import walk
from verify.suite.system import System

_Sides = tuple[Block, Block]  # what runs only if a condition is false, and only if it is true


def _branches(block: Block, later: Block) -> Iterator[tuple[Expr, _Sides]]:
    """`later` runs after the block."""
    for at, node in enumerate(block):
        if not isinstance(node, nodes.If | nodes.For | nodes.While | nodes.Try):
            continue
        rest = (*block[at + 1 :], *later)
        if not isinstance(node, nodes.If):
            yield from _branches(node.body, rest)
            continue
        then, otherwise = node.then, node.otherwise
        sides = otherwise + rest * leaves(then), then + rest * leaves(otherwise)
        yield node.condition, sides
        yield from _branches(then, () if leaves(then) else rest)
        yield from _branches(otherwise, () if leaves(otherwise) else rest)


def _assignments(block: Block, tests: tuple[Expr, ...]) -> Iterator[tuple[Local, tuple[Expr, ...]]]:
    """Each with its value, and the tests that decide whether it is made."""
    for node in block:
        match node:
            case nodes.Declare():
                yield node.local, (node.value,)
            case nodes.Assign() if isinstance(root := root_of(node.target), nodes.LocalRef):
                yield root.local, (node.value, *tests)
            case nodes.If():
                yield from _assignments(node.then + node.otherwise, (*tests[-2:], node.condition))
            case nodes.For() | nodes.While() | nodes.Try():
                yield from _assignments(node.body, tests)


class Frontiers:
    def __init__(self, system: System, machine: CoveredMachine, decoders: Set[str]) -> None:
        self._system, self._sites, self._decoders = system, machine.sites, decoders
        self._entered: set[str] = set()
        self._branches, self._locals = cache(self._branches_of), cache(self._inputs_of_locals)
        self.inputs, self._behind = cache(self._inputs_at), cache(self._called_behind)
        self.has_state = cache(self._has_state)
        self._potentials: dict[int, int] = {}

    def enter(self, keys: Set[str]) -> None:
        if not keys <= self._entered:
            self._entered |= keys
            self._potentials.clear()

    def potential(self, mark: int) -> int:
        """How many functions that have never run lie behind the mark."""
        if mark not in self._potentials:
            self._potentials[mark] = len(self._behind(mark >> 1)[mark & 1] - self._entered)
        return self._potentials[mark]

    def leads_on(self, mark: int) -> bool:
        """More lies behind it than behind its opposite, as when a check is passed."""
        sides = self._behind(mark >> 1)
        return len(sides[mark & 1]) > len(sides[1 - (mark & 1)])

    def _has_state(self, key: str | None) -> bool:
        declared, effects = self._system.program.globals, self._system.effects
        return key is None or any(declared[x].mutable for x in effects.of_function(key).reads)

    def variables_read(self, node: Expr | Stmt) -> set[str]:
        declared = self._system.program.globals
        return {x for x in self._system.effects.of_nodes([node]).reads if declared[x].mutable}

    def _branches_of(self, key: str) -> dict[Expr, _Sides]:
        return dict(_branches(self._system.program.function(key).body, ()))

    def _inputs(self, node: Expr, of_locals: dict[Local, set[str]]) -> set[str]:
        found = self.variables_read(node)
        for each in walk([node]):
            if isinstance(each, nodes.Call) and each.callee in self._decoders:
                return set()  # Within a context the form is fixed.
            if isinstance(each, nodes.LocalRef):
                found |= of_locals.get(each.local, set())
        return found

    def _inputs_of_locals(self, key: str) -> dict[Local, set[str]]:
        found: dict[Local, set[str]] = {}
        for local, sources in _assignments(self._system.program.function(key).body, ()):
            found[local] = found.get(local, set()).union(*(self._inputs(x, found) for x in sources))
        return found

    def _inputs_at(self, site: int) -> list[str]:
        """The variables on which a test depends, as far as its own function shows."""
        key, node = self._sites[site]
        if not isinstance(node, Expr):
            return []
        return sorted(self._inputs(node, self._locals(key) if key else {}))

    def _called_behind(self, site: int) -> tuple[set[str], set[str]]:
        """The functions that only the false side of its branch can call, and only the true."""
        key, node = self._sites[site]
        sides = self._branches(key).get(node) if key and isinstance(node, Expr) else None
        if sides is None or not self.inputs(site):
            return set(), set()
        function, effects = self._system.program.function, self._system.effects
        false, true = (effects.of_nodes(side).calls for side in sides)
        own = {key for key in false ^ true if not function(key).is_library}
        return false & own, true & own
