"""A rough measure of how much it takes to encode a call with all its callees."""

from __future__ import annotations

from collections.abc import Iterable

from verify import tuning
from verify.core.nodes import Call, For, While
from verify.core.program import Program
from verify.core.walk import Node, operands

_RECURSIVE = 10**6


class Weights:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._weights: dict[str, int] = {}
        self._pending: set[str] = set()

    def of_function(self, key: str) -> int:
        """Its nodes, and at each call its callee's. A library function counts as one node."""
        if key in self._pending:
            return _RECURSIVE
        if key not in self._weights:
            function = self._program.function(key)
            self._pending.add(key)
            weight = 0 if function.is_library else self._of_nodes(function.body)
            self._pending.remove(key)
            # The cap makes a cycle weigh the same, whichever of its functions is asked for first.
            self._weights[key] = min(weight, _RECURSIVE)
        return self._weights[key]

    def may_recurse(self, key: str) -> bool:
        return self.of_function(key) == _RECURSIVE

    def _of_nodes(self, nodes: Iterable[Node]) -> int:
        total = 0
        pending = [(node, 1) for node in nodes]
        while pending:
            node, times = pending.pop()
            total += times * (1 + self.of_function(node.callee) if isinstance(node, Call) else 1)
            times *= tuning.LOOP_WEIGHT if isinstance(node, For | While) else 1
            pending += [(child, times) for child in operands(node)]
        return total
