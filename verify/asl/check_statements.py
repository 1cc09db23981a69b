"""Check statements, lower them to the core, and follow which paths reach their end."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from verify.asl import syntax
from verify.asl.build import BOOLEAN, INTEGER
from verify.asl.check_assignments import AssignmentChecker
from verify.asl.constraints import declared_integers, is_constrained
from verify.asl.context import IMMUTABLE, IMPURE, READONLY, Scope, stored
from verify.asl.describe import show
from verify.asl.polynomials import simplified
from verify.asl.ranges import with_evaluated_bounds
from verify.asl.relations import is_singular
from verify.core import nodes
from verify.core.nodes import Block, ErrorKind, Expr, Local, Stmt
from verify.core.types import IntType, RecordType, Type
from verify.errors import InputError
from verify.source import Span


class StatementChecker(AssignmentChecker):
    def __init__(self, scope: Scope, result: Type | None) -> None:
        super().__init__(scope)
        self.result = result
        self.is_reachable = True
        self.may_return = False
        # The first statement with each effect, to blame if the function's qualifier forbids it.
        self.first_with: dict[int, Span] = {}
        self._effects_seen = 0

    def block(self, statements: Sequence[syntax.Node], *bound: tuple[syntax.Name, Local]) -> Block:
        visible = len(self.locals)
        for name, local in bound:
            self.declare(name, local)
        out: list[Stmt] = []
        for statement in statements:
            before = self.effects
            _CHECKS[type(statement)](self, statement, out)
            if fresh := self.effects & ~before & ~self._effects_seen:
                self._effects_seen |= fresh
                self.first_with[fresh] = statement.span
        while len(self.locals) > visible:
            self.locals.popitem()
        return tuple(out)

    def statement(self, node: syntax.Node, out: list[Stmt]) -> None:
        """What it declares stays in scope."""
        _CHECKS[type(node)](self, node, out)

    def _simple(self, node: syntax.Simple, out: list[Stmt]) -> None:
        keyword, span, operands = node.keyword, node.span, node.operands
        if keyword == "return":
            out.append(nodes.Return(span, self._returned(node)))
            self.may_return |= self.is_reachable
            self.is_reachable = False
        elif keyword == "assert":
            out.append(
                nodes.Assert(
                    span, self.restricted(READONLY, "an assertion", operands[0], self.boolean)
                )
            )
        elif keyword == "call":
            assert isinstance(operands[0], syntax.Call)
            call, callee = self.call(operands[0], syntax.Role.PROCEDURE)
            out.append(nodes.Evaluate(span, call))
            if callee.header.qualifier is syntax.Qualifier.NORETURN:
                self._fail(ErrorKind.UNREACHABLE, span, out)
        elif keyword == "unreachable":
            self._fail(ErrorKind.UNREACHABLE, span, out)
        elif keyword == "throw":
            thrown = self.expression(operands[0])
            _require_exception(thrown.type, thrown.span)
            out.append(nodes.Throw(span, thrown))
            self.effects |= IMPURE
            self.is_reachable = False
        elif keyword in ("print", "println"):
            values = tuple([self._printable(operand) for operand in operands])
            out.append(nodes.Print(span, values, keyword == "println"))
            self.effects |= IMPURE
        elif keyword == "debug":
            out += [nodes.Evaluate(span, self._printable(operand)) for operand in operands]
        else:
            for operand in operands:
                self.expression(operand)

    def _fail(self, kind: ErrorKind, span: Span, out: list[Stmt]) -> None:
        out.append(nodes.Fail(span, kind))
        self.is_reachable = False

    def _returned(self, node: syntax.Simple) -> Expr | None:
        if self.result is None:
            if node.operands:
                raise InputError("a procedure or a setter cannot return a value", node.span)
            return None
        if not node.operands:
            raise InputError(f"`return` needs a value of {show(self.result)}", node.span)
        return stored(self.expression(node.operands[0]), self.result)

    def _printable(self, node: syntax.Node) -> Expr:
        value = self.expression(node)
        if not is_singular(value.type):
            raise InputError(f"cannot print {show(value.type)}", node.span, "print its parts")
        return value

    def _alternative(
        self, body: Sequence[syntax.Node], *bound: tuple[syntax.Name, Local]
    ) -> tuple[Block, bool]:
        """One of several blocks that start here, and whether its end can be reached."""
        before = self.is_reachable
        block, completes = self.block(body, *bound), self.is_reachable
        self.is_reachable = before
        return block, completes

    def _chain(
        self,
        arms: list[tuple[Span, Expr, Block, bool]],
        otherwise: tuple[Block, bool],
        out: list[Stmt],
    ) -> None:
        rest, self.is_reachable = otherwise
        for span, condition, body, completes in reversed(arms):
            rest = (nodes.If(span, condition, body, rest),)
            self.is_reachable |= completes
        out += rest

    def _if(self, node: syntax.If, out: list[Stmt]) -> None:
        arms = [
            (
                arm.span if position else node.span,
                self.boolean(arm.condition),
                *self._alternative(arm.body),
            )
            for position, arm in enumerate(node.branches)
        ]
        self._chain(arms, self._alternative(node.otherwise), out)

    def _case(self, node: syntax.Case, out: list[Stmt]) -> None:
        subject = self.expression(node.subject)
        if not isinstance(node.subject, syntax.Name):
            subject = self.hold(subject, out, node.subject.span)
        arms = []
        for arm in node.branches:
            test = self.matches(subject, arm.patterns, arm.patterns.span)
            if arm.guard is not None:
                span = Span(test.span.source, test.span.start, arm.guard.span.end)
                test = nodes.Binary(
                    BOOLEAN, span, nodes.BinaryOp.AND_THEN, test, self.boolean(arm.guard)
                )
            arms.append((arm.span, test, *self._alternative(arm.body)))
        if node.otherwise is None:
            self._chain(arms, ((nodes.Fail(node.subject.span, ErrorKind.NO_CASE),), False), out)
        else:
            self._chain(arms, self._alternative(node.otherwise), out)

    def _limit(self, node: syntax.Node | None) -> Expr | None:
        return None if node is None else simplified(self.static_integer(node, "a loop limit"))

    def _for(self, node: syntax.For, out: list[Stmt]) -> None:
        ends = [self._loop_bound(node.first), self._loop_bound(node.last)]
        first, last = ends[0][0], ends[1][0]
        counted = INTEGER
        if all(isinstance(end.type, IntType) and is_constrained(end.type) for end, _ in ends):
            # The index's type names the bounds, so they must not change while the loop runs.
            first, last = [self.hold(end, out, end.span) if varies else end for end, varies in ends]
            counted = declared_integers([(last, first) if node.descending else (first, last)])
            counted = with_evaluated_bounds(counted)
        limit = self._limit(node.limit)
        index = Local(node.index.text, counted)
        body, _ = self._alternative(node.body, (node.index, index))
        out.append(nodes.For(node.span, index, first, last, node.descending, limit, body))

    def _loop_bound(self, node: syntax.Node) -> tuple[Expr, bool]:
        outer, self.effects = self.effects, 0
        bound = self.restricted(READONLY, "a loop's bound", node, self.integer)
        varies = bool(self.effects & IMMUTABLE.forbidden)
        self.effects |= outer
        return bound, varies

    def _while(self, node: syntax.While, out: list[Stmt]) -> None:
        body = self.block(node.body) if node.is_repeat else None
        condition, limit = self.boolean(node.condition), self._limit(node.limit)
        if body is None:
            body, _ = self._alternative(node.body)
        else:
            condition = nodes.Unary(BOOLEAN, condition.span, nodes.UnaryOp.NOT, condition)
        out.append(nodes.While(node.span, condition, not node.is_repeat, limit, body))

    def _try(self, node: syntax.Try, out: list[Stmt]) -> None:
        body, completes = self._alternative(node.body)
        catchers = []
        for catcher in node.catchers:
            caught = _require_exception(self.type(catcher.type), catcher.type.span)
            bound = [(catcher.name, Local(catcher.name.text, caught))] if catcher.name else []
            handler, handled = self._alternative(catcher.body, *bound)
            catchers.append(nodes.Catcher(caught, bound[0][1] if bound else None, handler))
            completes |= handled
        otherwise, handled = self._alternative(node.otherwise) if node.otherwise else (None, False)
        self.is_reachable = completes or handled
        out.append(nodes.Try(node.span, body, tuple(catchers), otherwise))


def _require_exception(found: Type, span: Span) -> RecordType:
    if not isinstance(found, RecordType) or found.keyword != "exception" or found.name is None:
        raise InputError(f"expected an exception, found {show(found)}", span)
    return found


_CHECKS: dict[type, Callable[[StatementChecker, Any, list[Stmt]], None]] = {
    syntax.Simple: StatementChecker._simple,
    syntax.Storage: StatementChecker.declaration,
    syntax.Assign: StatementChecker.assignment,
    syntax.If: StatementChecker._if,
    syntax.Case: StatementChecker._case,
    syntax.For: StatementChecker._for,
    syntax.While: StatementChecker._while,
    syntax.Try: StatementChecker._try,
}
