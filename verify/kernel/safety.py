"""The theory of a sweep: that a function cannot fail, from any state and with any arguments."""

from __future__ import annotations

from collections.abc import Set

from verify.core import nodes
from verify.core.nodes import BinaryOp
from verify.core.program import Program
from verify.core.types import BitsType
from verify.core.walk import Node, walk
from verify.counterexample.replay import Replayer
from verify.kernel.theorem import Name, Relation, Role, Ruling, Theorem
from verify.kernel.theory import Conjecture, Theory
from verify.results import Kind
from verify.suite.system import Claim, System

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


class SafetyTheory(Theory):
    def __init__(self, program: Program) -> None:
        """Raises DynamicError if a global's initial value fails."""
        super().__init__()
        self._program = program
        self.replayer = Replayer(System(program))

    def conjecture(self, name: Name, given: Set[Name]) -> Conjecture:
        claim = Claim(Kind.SAFE, True, (self._program.function(name.subject),), widths=name.widths)
        safe = frozenset(each.subject for each in given if each == Name(Role.SAFE, each.subject))
        return Conjecture(self.replayer, claim, safe=safe)

    def by_form(self, name: Name) -> Theorem | None:
        """The rule for a body in which only the calls could fail."""
        function = self._program.function(name.subject)
        if function.recursion_limit is not None or not all(
            map(self._is_harmless, walk([function]))
        ):
            return None
        callees = sorted(self.replayer.system.effects.direct(function.key).calls)
        return Theorem(name, Relation.HOLDS, tuple(Name(Role.SAFE, key) for key in callees))

    def _is_harmless(self, node: Node) -> bool:
        match node:
            case nodes.Literal(type=BitsType(width=width)):
                return isinstance(width, nodes.Literal)
            case nodes.Literal():
                return True
            case nodes.Binary():
                return node.op in _TOTAL
            case nodes.Call():
                return not self._program.function(node.callee).is_library
        return isinstance(node, _HARMLESS)

    def ruling(self, name: Name) -> Ruling | None:
        return self.ledger.for_function(name, self._program.function(name.subject))
