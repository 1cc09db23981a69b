"""Check the expressions of contracts: ASL, with a few additions and no side effects."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.asl import operators, syntax
from verify.asl.build import BOOLEAN, INTEGER, number
from verify.asl.check_expressions import ExpressionChecker
from verify.asl.context import READS_GLOBAL, VARIES, Signature, unknown
from verify.asl.declarations import Declarations
from verify.asl.relations import common_ancestor
from verify.core import nodes
from verify.core.effects import root_of
from verify.core.nodes import BinaryOp, Expr, Local
from verify.core.walk import walk
from verify.errors import InputError

# How many arguments each takes; `unchanged` takes any number.
_AFTER_CALL = {"old": 1, "unchanged": None, "called": 1, "calls": 1, "before": 2}
_ONLY_READS = (syntax.Qualifier.PURE, syntax.Qualifier.READONLY)


class ContractChecker(ExpressionChecker):
    def __init__(self, scope: Declarations, bound: Sequence[Local], *, after_call: bool) -> None:
        super().__init__(scope)
        self.locals = {local.name: local for local in bound}
        self._declarations = scope
        self._after_call = after_call
        self._in_old = False

    def expression(self, node: syntax.Node) -> Expr:
        if isinstance(node, syntax.Arbitrary):
            hint = "name the value with `forall` or `exists`"
            raise InputError("a contract cannot use `ARBITRARY`", node.span, hint)
        if isinstance(node, syntax.Binary) and node.operator in ("==", "!="):
            left, right = self.expression(node.left), self.expression(node.right)
            if common_ancestor(left.type, right.type) is None:
                return operators.binary(node.operator, left, right, node.span)
            return nodes.Binary(BOOLEAN, node.span, BinaryOp(node.operator), left, right)
        if isinstance(node, syntax.Call) and node.name.text in _AFTER_CALL and not node.parameters:
            if self._after_call:
                return self._about_the_call(node)
            if not self.scope.overloads(node.name.text):
                message = f"`{node.name.text}` can be used only after a call"
                raise InputError(message, node.span)
        if self._is_unchanged_except(node):
            assert isinstance(node, syntax.Call)
            return self._about_the_call(node)
        return super().expression(node)

    def _is_unchanged_except(self, node: syntax.Node) -> bool:
        """It came after the first release, so it gives way to a user's function."""
        if not (isinstance(node, syntax.Call) and node.name.text == "unchanged_except"):
            return False
        if self.scope.overloads(node.name.text):
            return False
        if not self._after_call:
            raise InputError("`unchanged_except` can be used only after a call", node.span)
        return True

    def _target(self, place: Expr) -> Expr:
        """The same place, with its indices evaluated in the old state."""

        def old(index: Expr) -> Expr:
            return (
                index
                if isinstance(index, nodes.Literal)
                else nodes.Old(index.type, index.span, index)
            )

        match place:
            case nodes.GlobalRef(declaration=nodes.Global(mutable=True)):
                return place
            case nodes.Field() | nodes.Item():
                return replace(place, subject=self._target(place.subject))
            case nodes.Index():
                return replace(place, subject=self._target(place.subject), index=old(place.index))
            case nodes.Slice(ranges=ranges):
                ranges = tuple(nodes.BitRange(old(each.low), old(each.length)) for each in ranges)
                return replace(place, subject=self._target(place.subject), ranges=ranges)
        hint = "name a global variable, or a field, an element or a slice of one"
        raise InputError("this cannot be excepted", place.span, hint)

    def _about_the_call(self, node: syntax.Call) -> Expr:
        name, span, arguments = node.name.text, node.span, node.arguments
        if self._in_old:
            raise InputError(f"`{name}` cannot be used inside `old` or `unchanged`", span)
        if _AFTER_CALL.get(name) not in (None, len(arguments)):
            count = "two arguments" if _AFTER_CALL[name] == 2 else "one argument"
            raise InputError(f"`{name}` takes {count}", span)
        self.effects |= READS_GLOBAL | VARIES
        if name in ("old", "unchanged", "unchanged_except"):
            self._in_old = True
            subjects = tuple([self.expression(argument) for argument in arguments])
            self._in_old = False
            if name == "unchanged_except":
                pairs = ((self._target(x), nodes.Old(x.type, x.span, x)) for x in subjects)
                return nodes.Unchanged(BOOLEAN, span, (), tuple(pairs))
            if name == "unchanged":
                return nodes.Unchanged(BOOLEAN, span, subjects)
            return nodes.Old(subjects[0].type, span, subjects[0])
        callees = [self._keys(argument) for argument in arguments]
        if name == "before":
            return nodes.CalledBefore(BOOLEAN, span, *callees)
        count_of = nodes.CallCount(INTEGER, span, callees[0])
        return (
            count_of
            if name == "calls"
            else nodes.Binary(BOOLEAN, span, BinaryOp.GT, count_of, number(0))
        )

    def _keys(self, node: syntax.Node) -> frozenset[str]:
        if not isinstance(node, syntax.Name):
            raise InputError("expected the name of a function", node.span)
        if not (keys := self._declarations.keys(node.text)):
            raise unknown("function", node, self.scope.subprogram_names())
        return frozenset(keys)

    def call_effects(self, callee: Signature, node: syntax.Call) -> int:
        if callee.header.qualifier in _ONLY_READS:
            return super().call_effects(callee, node)
        # Many functions that only read are not declared `readonly`, so look at what they do.
        seen, pending = {callee}, [callee]
        while pending:
            current = pending.pop()
            for statement in walk(self._declarations.function(current).body):
                if isinstance(statement, nodes.Stmt) and _has_side_effect(statement):
                    message = (
                        f"a contract may not have side effects, and `{node.name.text}` has one"
                    )
                    raise InputError(message, node.span, f"it is at {statement.span}")
            for used in self._declarations.uses(current):
                if isinstance(used, Signature) and used not in seen:
                    seen.add(used)
                    pending += [] if used.header.qualifier in _ONLY_READS else [used]
        return READS_GLOBAL | VARIES


def _has_side_effect(statement: nodes.Stmt) -> bool:
    if not isinstance(statement, nodes.Assign):
        return isinstance(statement, nodes.Print | nodes.Throw)
    return isinstance(root_of(statement.target), nodes.GlobalRef)
