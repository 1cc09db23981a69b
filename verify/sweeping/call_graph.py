"""The user's functions, and the order in which a sweep can take them."""

from __future__ import annotations

from verify.core import nodes
from verify.core.effects import EffectAnalysis
from verify.core.nodes import BinaryOp, Function
from verify.core.program import Program
from verify.core.walk import Node, walk

_DIVISIONS = (BinaryOp.DIV, BinaryOp.DIVRM, BinaryOp.MOD, BinaryOp.REAL_DIV)


def _is_check(node: Node) -> bool:
    if isinstance(node, nodes.Binary):
        return node.op in _DIVISIONS
    return isinstance(node, nodes.Assert | nodes.Cast | nodes.Index | nodes.Fail)


class CallGraph:
    """Functions are named by their keys, and listed in the order of the sources."""

    def __init__(self, program: Program, effects: EffectAnalysis) -> None:
        self._effects = effects
        declared = (program.function(k) for keys in program.function_names().values() for k in keys)
        files = {source: number for number, source in enumerate(program.sources)}
        own = sorted(
            (function for function in declared if not function.is_library),
            key=lambda function: (files[function.span.source], function.span.start),
        )
        self.functions: dict[str, Function] = {function.key: function for function in own}

    def calls(self, key: str) -> list[nodes.Call]:
        body = walk([self.functions[key]])
        return [n for n in body if isinstance(n, nodes.Call) and n.callee in self.functions]

    def has_checks(self, key: str) -> bool:
        """In its own body."""
        return any(map(_is_check, walk([self.functions[key]])))

    def below(self, key: str) -> list[str]:
        """Its callees that cannot call it back, which can therefore be examined before it."""
        callees = sorted(self._effects.direct(key).calls & self.functions.keys())
        return [callee for callee in callees if key not in self._effects.of_function(callee).calls]
