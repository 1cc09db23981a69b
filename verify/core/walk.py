"""Generic traversal of core nodes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import cache

from verify.core.nodes import BitRange, Catcher, Expr, Stmt

Node = Expr | Stmt | BitRange | Catcher


@cache
def _field_names(node_class: type) -> tuple[str, ...]:
    return tuple(f.name for f in fields(node_class) if f.name not in ("type", "span"))


def _nodes_in(value: object) -> Iterator[Node]:
    if isinstance(value, Node):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from _nodes_in(item)


def children(node: Node) -> list[Node]:
    """The nodes directly inside `node`. Expressions inside types are not among them."""
    kind: type = type(node)
    return [child for name in _field_names(kind) for child in _nodes_in(getattr(node, name))]


def walk(roots: Iterable[Node]) -> Iterator[Node]:
    """Every node in and under `roots`, parents first, without recursion."""
    pending = list(roots)[::-1]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(children(node)))
