"""A contract as plain ASL, which has no `old`, no `unchanged` and no `==` on records."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from verify.core import nodes
from verify.core.nodes import BinaryOp, Expr
from verify.core.shapes import Shape
from verify.core.types import ArrayType, RecordType, TupleType
from verify.core.values import Value
from verify.core.walk import Node, operands, walk
from verify.counterexample.local_names import LocalNames
from verify.counterexample.notation import (
    EVERY_INDEX,
    differences,
    literal,
    scalar_paths,
    type_text,
    typed_literal,
)
from verify.counterexample.scene import Scene

_MOST_DIFFERING = 4
_MOST_COMPARED = 24


def at_one_index(path: str) -> str:
    return path.replace(EVERY_INDEX, "[[0]]")


def _is_aggregate(node: Expr) -> bool:
    return isinstance(node.type, RecordType | TupleType | ArrayType)


def _is_about_calls(node: Node) -> bool:
    counted = node.left if isinstance(node, nodes.Binary) and node.left.span == node.span else node
    return isinstance(counted, nodes.CallCount | nodes.CalledBefore)


def _needs_rewriting(node: Node) -> bool:
    if isinstance(node, nodes.Binary) and node.op in (BinaryOp.EQ, BinaryOp.NE):
        return _is_aggregate(node.left)
    return isinstance(node, nodes.Old | nodes.Unchanged) or _is_about_calls(node)


class ContractText:
    def __init__(self, scene: Scene, names: LocalNames, result: str) -> None:
        """`result` is the test's name for what the call returns."""
        self._scene, self._names, self._result = scene, names, result
        self.saved: list[str] = []  # declarations that have to come before the call
        self.notes: dict[str, None] = {}
        self._saved_names: dict[str, str] = {}

    def text(self, node: Expr, *, earlier: bool = False) -> str:
        if isinstance(node, nodes.Binary) and node.left.span.source is not node.span.source:
            # The encoding's `requires`, and then the property's.
            return " && ".join(
                f"({self.text(x, earlier=earlier)})" for x in (node.left, node.right)
            )
        source, at, pieces = node.span.source, node.span.start, []
        for part in sorted(self._outermost(node), key=lambda part: part.span.start):
            if part.span.source is source and part.span.start >= at:
                pieces += [source.text[at : part.span.start], self._rewritten(part, earlier)]
                at = part.span.end
        return "".join([*pieces, source.text[at : node.span.end]]).strip()

    def _name(self, local: nodes.Local) -> str:
        is_result = local is self._scene.claim.result
        return self._result if is_result else self._names.of_input(local.name)

    def _outermost(self, node: Node) -> Iterator[Expr]:
        if isinstance(node, nodes.LocalRef):
            yield from [node] if node.span.text == node.local.name else []
        elif isinstance(node, Expr) and _needs_rewriting(node):
            yield node
        else:
            for child in operands(node):
                yield from self._outermost(child)

    def _rewritten(self, node: Expr, earlier: bool) -> str:
        scene = self._scene
        if isinstance(node, nodes.LocalRef):
            return self._name(node.local)
        if isinstance(node, nodes.Old):
            return self._old(node.subject)
        if isinstance(node, nodes.Unchanged):
            return f"({' && '.join(self._kept(node)) or 'TRUE'})"
        if _is_about_calls(node):
            self.notes["ASL cannot see calls, so what the contract asks of them is filled in."] = (
                None
            )
            return literal(scene.value(node) or 0, scene.shape(node))
        assert isinstance(node, nodes.Binary)
        left, right = (f"({self.text(side, earlier=earlier)})" for side in (node.left, node.right))
        values = (scene.value(side, earlier=earlier) for side in (node.left, node.right))
        equal = " && ".join(self._compared(left, right, scene.shape(node.left), *values)) or "TRUE"
        return f"{'!' if node.op is BinaryOp.NE else ''}({equal})"

    def _save(self, text: str) -> str:
        if text not in self._saved_names:
            name = self._saved_names[text] = self._names.fresh(f"old_{len(self.saved) + 1}")
            self.saved.append(f"let {name} = {text};")
        return self._saved_names[text]

    def _old(self, subject: Expr) -> str:
        scene = self._scene
        value = scene.value(subject, earlier=True)
        uses_result = any(
            isinstance(node, nodes.LocalRef) and node.local is scene.claim.result
            for node in walk([subject])
        )
        if value is not None and not uses_result:
            return self._save(self.text(subject, earlier=True))
        # It cannot be evaluated before the call, so it is given the value that it had, if any.
        name, shape = self._names.fresh(f"old_{len(self.saved) + 1}"), scene.shape(subject)
        given = "" if value is None or shape.parts else f" = {typed_literal(value, shape)}"
        self.saved.append(f"var {name}: {type_text(shape)}{given};")
        return name

    def _kept(self, node: nodes.Unchanged) -> Iterator[str]:
        scene = self._scene
        for subject in node.subjects:
            values = scene.value(subject, earlier=True), scene.value(subject)
            now = f"({self.text(subject)})"
            yield from self._compared(now, self._old(subject), scene.shape(subject), *values)
        if not node.subjects:
            for _, value in node.excepted:
                if scene.value(value) is None and isinstance(value, nodes.Old):  # It fails.
                    self._save(self.text(value.subject, earlier=True))
            found = scene.unexpected_changes(node)
            for place in (at_one_index(d.path) for d in islice(found, _MOST_DIFFERING)):
                yield f"{place} == {self._save(place)}"

    def _compared(
        self, left: str, right: str, shape: Shape[int], *values: Value | None
    ) -> Iterator[str]:
        """The leaves that differed, and the others too unless they are many."""
        a, b = values
        found = () if a is None or b is None else islice(differences(a, b, shape), _MOST_DIFFERING)
        paths = [at_one_index(difference.path) for difference in found]
        others = list(islice(scalar_paths(shape), _MOST_COMPARED + 1))
        if len(others) <= _MOST_DIFFERING or not paths:
            paths += others[:_MOST_COMPARED]
        return (f"{left}{path} == {right}{path}" for path in dict.fromkeys(paths))
