"""The one traversal of the core. It takes in types, bounds, limits and initial values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import cache, lru_cache

from verify.core import nodes
from verify.core.nodes import BitRange, Catcher, Expr, Function, Global, Local, Stmt
from verify.core.shapes import type_expressions
from verify.core.types import BoolType, Type

Node = Expr | Stmt | BitRange | Catcher | Function | Global | Local

# Any other expression's type follows from its operands' types, or from a declaration.
_TYPED = (nodes.Literal, nodes.Cast, nodes.Unproved, nodes.Arbitrary, nodes.MakeArray)


@cache
def meaningful_fields(kind: type) -> tuple[str, ...]:
    """The fields of a node or a type that bear on what it means."""
    skipped = ["span"]
    if issubclass(kind, Type):
        skipped.append("name")
    elif issubclass(kind, Expr) and not issubclass(kind, _TYPED):
        skipped.append("type")
    return tuple(field.name for field in fields(kind) if field.repr and field.name not in skipped)


@lru_cache(maxsize=1 << 14)
def _computed_bounds(type_: Type) -> list[Expr]:
    """The widths, lengths and bounds that are more than a number."""
    return [bound for bound in type_expressions(type_) if type(bound) is not nodes.Literal]


def _collect(value: object, code: list[Node], declared: list[Node]) -> None:
    if isinstance(value, tuple):
        for item in value:
            _collect(item, code, declared)
    elif isinstance(value, Type):
        declared += _computed_bounds(value)
    elif isinstance(value, Node):
        (declared if type(value) is Local else code).append(value)


def _parts(node: Node) -> tuple[list[Node], list[Node]]:
    """The code inside the node; and its locals and its types' bounds, which nodes share."""
    code: list[Node] = []
    declared: list[Node] = []
    kind: type = type(node)
    for name in meaningful_fields(kind):
        _collect(getattr(node, name), code, declared)
    return code, declared


def operands(node: Node) -> list[Node]:
    """The expressions and statements directly inside `node`. No closure may be built on this."""
    return _parts(node)[0]


def walk(roots: Iterable[Node]) -> Iterator[Node]:
    """Every node in and under `roots`, parents first, without recursion."""
    seen: set[Node] = set()
    pending = list(roots)[::-1]
    while pending:
        node = pending.pop()
        yield node
        code, declared = _parts(node)
        for part in declared:
            if part not in seen:
                seen.add(part)
                code.append(part)
        pending.extend(reversed(code))


def conjuncts(expression: Expr | None) -> Iterator[Expr]:
    if isinstance(expression, nodes.Binary) and expression.op is nodes.BinaryOp.AND_THEN:
        yield from conjuncts(expression.left)
        yield from conjuncts(expression.right)
    elif expression is not None:
        yield expression


def conjunction(parts: Iterable[Expr | None]) -> Expr | None:
    """The inverse of `conjuncts`. It is None if no part is given."""
    whole = None
    for part in parts:
        if whole and part:
            part = nodes.Binary(BoolType(), part.span, nodes.BinaryOp.AND_THEN, whole, part)
        whole = part or whole
    return whole


def statements(block: Iterable[Stmt]) -> Iterator[Stmt]:
    """At any depth, and far quicker than `walk`, since it enters no expression."""
    pending = list(block)[::-1]
    while pending:
        yield (node := pending.pop())
        match node:
            case nodes.If():
                pending += reversed((*node.then, *node.otherwise))
            case nodes.For() | nodes.While():
                pending += reversed(node.body)
            case nodes.Try():
                caught = (each for catcher in node.catchers for each in catcher.body)
                pending += reversed((*node.body, *caught, *(node.otherwise or ())))
