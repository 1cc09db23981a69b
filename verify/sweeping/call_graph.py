"""The user's functions, who calls whom, and which of them plainly cannot fail."""

from __future__ import annotations

from collections.abc import Iterable

from verify.core import nodes
from verify.core.nodes import BinaryOp, Function
from verify.core.program import Program
from verify.core.types import BitsType
from verify.core.walk import Node, walk

# Listing the harmless sorts means that any other is left to the symbolic engine.
_HARMLESS = (
    *(nodes.LocalRef, nodes.GlobalRef, nodes.Unary, nodes.Conditional, nodes.Let, nodes.Field),
    *(nodes.Item, nodes.MakeTuple, nodes.MakeRecord, nodes.Declare, nodes.Assign, nodes.Evaluate),
    *(nodes.Return, nodes.If, nodes.Print, nodes.Function, nodes.Local),
)
_TOTAL = (
    *(BinaryOp.AND_THEN, BinaryOp.OR_ELSE, BinaryOp.IMPLIES, BinaryOp.EQ, BinaryOp.NE),
    *(BinaryOp.LT, BinaryOp.LE, BinaryOp.GT, BinaryOp.GE, BinaryOp.ADD, BinaryOp.SUB, BinaryOp.MUL),
    *(BinaryOp.AND, BinaryOp.OR, BinaryOp.XOR, BinaryOp.CONCAT),
)

_DIVISIONS = (BinaryOp.DIV, BinaryOp.DIVRM, BinaryOp.MOD, BinaryOp.REAL_DIV)


def _is_check(node: Node) -> bool:
    if isinstance(node, nodes.Binary):
        return node.op in _DIVISIONS
    return isinstance(node, nodes.Assert | nodes.Cast | nodes.Index | nodes.Fail)


class CallGraph:
    """Functions are named by their keys, and listed in the order of the sources."""

    def __init__(self, program: Program) -> None:
        self._program = program
        declared = (program.function(k) for keys in program.function_names().values() for k in keys)
        files = {source: number for number, source in enumerate(program.sources)}
        own = sorted(
            (function for function in declared if not function.is_library),
            key=lambda function: (files[function.span.source], function.span.start),
        )
        self.functions: dict[str, Function] = {function.key: function for function in own}
        self.calls: dict[str, list[nodes.Call]] = {}
        self.callees: dict[str, list[str]] = {}
        # These two judge a function's own body only.
        self.harmless: set[str] = set()
        self.with_checks: set[str] = set()
        for function in own:
            self._add(function)

    def _add(self, function: Function) -> None:
        body = list(walk([function]))
        calls = [n for n in body if isinstance(n, nodes.Call) and n.callee in self.functions]
        self.calls[function.key] = calls
        self.callees[function.key] = list(dict.fromkeys(call.callee for call in calls))
        if function.recursion_limit is None and all(map(self._is_harmless, body)):
            self.harmless.add(function.key)
        elif any(map(_is_check, body)):
            self.with_checks.add(function.key)

    def _is_harmless(self, node: Node) -> bool:
        match node:
            case nodes.Literal(type=BitsType(width=width)):
                return isinstance(width, nodes.Literal)
            case nodes.Literal():
                return True
            case nodes.Binary():
                return node.op in _TOTAL
            case nodes.Call():
                return node.callee in self.functions
        return isinstance(node, _HARMLESS)

    def closure(self, keys: Iterable[str]) -> set[str]:
        """These, and all that they can call."""
        found = set(keys)
        pending = list(found)
        while pending:
            new = [callee for callee in self.callees[pending.pop()] if callee not in found]
            found.update(new)
            pending += new
        return found

    def below(self, key: str) -> list[str]:
        """Its callees that cannot call it back, which can therefore be examined before it."""
        return [callee for callee in self.callees[key] if key not in self.closure([callee])]
