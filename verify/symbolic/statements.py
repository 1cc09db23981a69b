"""Running statements."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from verify import tuning
from verify.core import nodes
from verify.core.nodes import BinaryOp, Block, ErrorKind
from verify.core.types import EnumType, IntType
from verify.smt.terms import Term
from verify.symbolic.expressions import assign, evaluate, scalar
from verify.symbolic.frame import NOTHING, Frame, Halt, Point, Thrown
from verify.symbolic.loops import run_loop


def run_block(frame: Frame, block: Block) -> None:
    visited = frame.executor.visited
    for statement in block:
        frame.span = statement.span
        if visited is not None:
            visited.add(statement)
        _RUNNERS[type(statement)](frame, statement)


def _declare(frame: Frame, node: nodes.Declare) -> None:
    # Evaluating can replace `frame.locals`, so it comes first.
    value = evaluate(frame, node.value)
    frame.locals[node.local] = value


def _return(frame: Frame, node: nodes.Return) -> None:
    frame.leave(NOTHING if node.value is None else evaluate(frame, node.value))


@lru_cache(maxsize=tuning.MAX_REMEMBERED_TESTS)
def _only_for(test: nodes.Expr) -> tuple[nodes.Local, frozenset[int]] | None:
    """A local, and the only values of it for which the test is not false at once."""
    match test:
        case nodes.Binary(op=BinaryOp.AND_THEN):
            return _only_for(test.left)
        case nodes.Binary(op=BinaryOp.OR_ELSE):
            left, right = _only_for(test.left), _only_for(test.right)
            return (left[0], left[1] | right[1]) if left and right and left[0] is right[0] else None
        case nodes.Binary(
            op=BinaryOp.EQ, left=nodes.LocalRef(local=local), right=nodes.Literal(value=value)
        ):
            if isinstance(local.type, EnumType) and isinstance(value, str):
                return local, frozenset([local.type.labels.index(value)])
            if isinstance(local.type, IntType) and isinstance(value, int):
                return local, frozenset([value])
    return None


def _is_for_others(frame: Frame, test: nodes.Expr) -> bool:
    """A generated table has thousands of rows, which are passed over far sooner than evaluated."""
    if (row := _only_for(test)) is None:
        return False
    value = frame.locals[row[0]]
    return type(value) is Term and value.is_const and value.data not in row[1]


def _if(frame: Frame, node: nodes.If) -> None:
    while _is_for_others(frame, node.condition):
        if not (len(node.otherwise) == 1 and type(node.otherwise[0]) is nodes.If):
            run_block(frame, node.otherwise)
            return
        node = node.otherwise[0]
        if frame.executor.visited is not None:
            frame.executor.visited.add(node)
    condition = frame.executor.tested(scalar(frame, node.condition))
    frame.fork(
        condition, lambda: run_block(frame, node.then), lambda: run_block(frame, node.otherwise)
    )


def _assert(frame: Frame, node: nodes.Assert) -> None:
    frame.require(scalar(frame, node.condition), ErrorKind.ASSERTION, node.condition.span)


def _throw(frame: Frame, node: nodes.Throw) -> None:
    value = evaluate(frame, node.value)
    frame.throws.append(Thrown(node.value.type.name, frame.point(value), node.span))
    raise Halt


def _try(frame: Frame, node: nodes.Try) -> None:
    outer_throws, frame.throws = frame.throws, []
    executor, outer_handlers = frame.executor, frame.executor.handlers
    executor.handlers += (node,)
    try:
        ends = [frame.attempt(lambda: run_block(frame, node.body))]
    finally:
        executor.handlers = outer_handlers
    pending, frame.throws = frame.throws, outer_throws
    for catcher in node.catchers:
        caught = [thrown for thrown in pending if thrown.exception == catcher.exception.name]
        pending = [thrown for thrown in pending if thrown.exception != catcher.exception.name]
        ends.append(
            _handle(frame, [thrown.point for thrown in caught], catcher.local, catcher.body)
        )
    if node.otherwise is None:
        frame.throws += pending
    else:
        points = [thrown.point._replace(value=NOTHING) for thrown in pending]
        ends.append(_handle(frame, points, None, node.otherwise))
    frame.join([end for end in ends if end is not None])


def _handle(
    frame: Frame, caught: list[Point], local: nodes.Local | None, body: Block
) -> Point | None:
    if not caught:
        return None
    exception = frame.join(caught)
    if local is not None:
        frame.locals[local] = exception
    return frame.attempt(lambda: run_block(frame, body))


def _print(frame: Frame, node: nodes.Print) -> None:
    for value in node.values:
        evaluate(frame, value)


def _loop(frame: Frame, node: nodes.For | nodes.While) -> None:
    run_loop(frame, node, lambda: run_block(frame, node.body))


_RUNNERS: dict[type, Callable[[Frame, Any], object]] = {
    nodes.Declare: _declare,
    nodes.Assign: lambda frame, node: assign(frame, node.target, evaluate(frame, node.value)),
    nodes.Evaluate: lambda frame, node: evaluate(frame, node.value),
    nodes.Return: _return,
    nodes.If: _if,
    nodes.Assert: _assert,
    nodes.Fail: lambda frame, node: frame.fail(node.kind, node.span),
    nodes.For: _loop,
    nodes.While: _loop,
    nodes.Throw: _throw,
    nodes.Try: _try,
    nodes.Print: _print,
}
