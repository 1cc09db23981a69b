"""The parts of a contract that decide it, with the values that they had."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from verify.concrete import DynamicError
from verify.core import nodes
from verify.core.nodes import BinaryOp, Expr
from verify.counterexample.notation import Difference, Formatter, differences, shown
from verify.counterexample.scene import Scene
from verify.results import Change, Finding, Kind
from verify.source import Span

MOST_CHANGES = 40
_CONNECTIVES = (BinaryOp.AND_THEN, BinaryOp.OR_ELSE, BinaryOp.IMPLIES)


def one_line(span: Span) -> str:
    return " ".join(span.text.split())


def as_changes(found: Iterable[Difference], formatter: Formatter | None) -> tuple[Change, ...]:
    listed = list(islice(found, MOST_CHANGES + 1))
    changes = [
        Change(d.path, shown(d.after, d.shape, formatter), shown(d.before, d.shape, formatter))
        for d in listed[:MOST_CHANGES]
    ]
    return (*changes, Change("...", "and more")) if len(listed) > MOST_CHANGES else tuple(changes)


def findings(scene: Scene, formatter: Formatter | None) -> tuple[Finding, ...]:
    errors = [run.error for run in scene.calls if run.error is not None]
    if scene.replay.error is not None or errors:
        return (_error(scene.replay.error or errors[0]),)
    if scene.claim.kind is Kind.SAME:
        return (_disagreement(scene, formatter),)
    assert scene.claim.condition is not None
    parts = _deciding_parts(scene, scene.claim.condition)
    return tuple(_finding(scene, part, formatter) for part in parts)


def _error(error: DynamicError) -> Finding:
    stack = tuple(Change(f"in {frame.function}", str(frame.span)) for frame in error.stack[:8])
    return Finding(error.span.position, one_line(error.span), f"fails: {error.message}", stack)


def compared_differences(scene: Scene, result: str = "result") -> list[Difference]:
    """Between the two calls of a `same` claim, when both complete. `result` names their value."""
    left, right = scene.calls
    found = list(islice(scene.state_differences(left.after, right.after), MOST_CHANGES + 1))
    if left.result is None:
        return found
    return [*differences(left.result, right.result, scene.result_shape(left), result), *found]


def _disagreement(scene: Scene, formatter: Formatter | None) -> Finding:
    left, right = (run.function for run in scene.calls)
    values = as_changes(compared_differences(scene), formatter)
    return Finding(right.span.position, f"{left.name} and {right.name}", "end differently", values)


def _deciding_parts(scene: Scene, node: Expr) -> Iterator[Expr]:
    is_written_out = isinstance(node, nodes.Binary) and node.left.span != node.span
    if not (isinstance(node, nodes.Binary) and node.op in _CONNECTIVES and is_written_out):
        yield node
        return
    left, whole = scene.value(node.left), scene.value(node)
    if bool(left) == (node.op is BinaryOp.OR_ELSE):
        yield from _deciding_parts(scene, node.left)
        return
    # Both sides matter when neither could decide alone; a premise that holds goes without saying.
    if node.op is not BinaryOp.IMPLIES and left == whole:
        yield from _deciding_parts(scene, node.left)
    yield from _deciding_parts(scene, node.right)


def _finding(scene: Scene, node: Expr, formatter: Formatter | None) -> Finding:
    outcome = "is TRUE" if scene.value(node) else "is FALSE"
    return Finding(
        node.span.position, one_line(node.span), outcome, _values(scene, node, formatter)
    )


def _values(scene: Scene, node: Expr, formatter: Formatter | None) -> tuple[Change, ...]:
    if isinstance(node, nodes.Unchanged):
        if not node.subjects:
            return as_changes(scene.unexpected_changes(node), formatter)
        changed = (
            differences(
                scene.value(e, earlier=True), scene.value(e), scene.shape(e), one_line(e.span)
            )
            for e in node.subjects
        )
        return as_changes((each for found in changed for each in found), formatter)
    if not isinstance(node, nodes.Binary) or node.left.span == node.span:
        return ()
    sides = [(side, scene.value(side)) for side in (node.left, node.right)]
    if not scene.shape(node.left).parts:
        return tuple(
            Change(one_line(side.span), shown(value, scene.shape(side), formatter))
            for side, value in sides
            if value is not None and not isinstance(side, nodes.Literal)
        )
    apart = differences(sides[1][1], sides[0][1], scene.shape(node.left), one_line(node.left.span))
    return tuple(
        Change(change.place, f"{change.after}, not {change.before}")
        for change in as_changes(apart, formatter)
    )
