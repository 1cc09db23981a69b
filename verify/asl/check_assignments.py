"""Check assignments and local declarations, and lower them to one store each."""

from __future__ import annotations

from dataclasses import replace

from verify.asl import bitfields, syntax
from verify.asl.base_values import base_value
from verify.asl.build import arithmetic
from verify.asl.check_expressions import (
    ExpressionChecker,
    bitfields_of,
    field_of,
    vector_fields,
    width_of,
)
from verify.asl.check_types import (
    joined_vector,
    require_count,
    require_no_collection,
    require_precise,
)
from verify.asl.context import IMMUTABLE, IMPURE, VARIES, require, stored
from verify.asl.describe import show
from verify.asl.polynomials import known_int, normal_form, simplified
from verify.asl.syntax import Role
from verify.core import nodes
from verify.core.nodes import Assign, Declare, Expr, Local, LocalRef, Stmt
from verify.core.types import BitsType, IntType, TupleType, Type
from verify.errors import InputError
from verify.source import Span

_SELECTIONS = (syntax.Field, syntax.Fields, syntax.Index, syntax.Slice)


class AssignmentChecker(ExpressionChecker):
    def hold(self, value: Expr, out: list[Stmt], span: Span, *, mutable: bool = False) -> LocalRef:
        """Evaluate `value` now, into a temporary."""
        local = self.temporary(value.type, mutable=mutable)
        out.append(Declare(span, local, value))
        return LocalRef(value.type, value.span, local)

    def declaration(self, node: syntax.Storage, out: list[Stmt]) -> None:
        effects = 0
        if node.value is None:
            assert node.type is not None
            declared = self.type(node.type)
            value = base_value(declared, node.type.span)
        else:
            value, effects = self.with_effects(node.value)
            declared, value = self.initialised(node, value)
        mutable = node.keyword == "var"
        if isinstance(node.target, syntax.Name):
            require_no_collection(declared, node.span)
            local = Local(node.target.text, declared, mutable)
            if not mutable and isinstance(declared, IntType) and not effects & IMMUTABLE.forbidden:
                local.definition = normal_form(value)
            out.append(Declare(node.span, self.declare(node.target, local), value))
            return
        items = require_count(len(node.target.items), declared, node.target.span).items
        whole = self.hold(value, out, node.span)
        for position, name in enumerate(node.target.items):
            if isinstance(name, syntax.Name):
                local = self.declare(name, Local(name.text, items[position], mutable))
                out.append(Declare(node.span, local, _item(whole, position)))

    def initialised(self, node: syntax.Storage, value: Expr) -> tuple[Type, Expr]:
        """A declaration's type, and the value that it stores."""
        if node.type is None:
            require_precise(value.type, node.span)
            return value.type, value
        declared = (
            self.type(node.type)
            if node.keyword == "config"
            else self.type_for(node.type, value.type)
        )
        return declared, stored(value, declared)

    def assignment(self, node: syntax.Assign, out: list[Stmt]) -> None:
        root = node.target
        while isinstance(root, _SELECTIONS):
            root = root.subject
        if not isinstance(root, syntax.Call):
            self._assign(node.target, self.expression(node.value), None, out, node.span)
            return
        if root is node.target:
            value = self.expression(node.value)
        else:
            value = self.hold(self.call(root, Role.GETTER)[0], out, node.span, mutable=True)
            self._assign(node.target, self.expression(node.value), value, out, node.span)
        out.append(nodes.Evaluate(node.span, self.call(root, Role.SETTER, value)[0]))

    def _assign(
        self, target: syntax.Node, value: Expr, got: Expr | None, out: list[Stmt], span: Span
    ) -> None:
        """`got` stands for the accessor at the root of `target`."""
        if isinstance(target, syntax.Discard):
            out.append(nodes.Evaluate(span, value))
        elif isinstance(target, syntax.Tuple):
            require_count(len(target.items), value.type, target.span)
            whole = self.hold(value, out, span)
            for position, item in enumerate(target.items):
                if not isinstance(item, syntax.Discard):
                    self._assign(item, _item(whole, position), None, out, span)
        elif isinstance(target, syntax.Fields):
            self._assign_fields(target, value, got, out, span)
        else:
            outer, self.effects = self.effects, 0
            place = self._place(target, got)
            value = stored(value, place.type)
            if self.effects & IMPURE:
                self._store_in_steps(place, self.hold(value, out, span), out, span)
            else:
                out.append(Assign(span, place, value))
            self.effects |= outer
            self._note_write(place)

    def _assign_fields(
        self, target: syntax.Fields, value: Expr, got: Expr | None, out: list[Stmt], span: Span
    ) -> None:
        subject = self._place(target.subject, got)
        self._note_write(subject)
        if isinstance(subject.type, BitsType):
            place = _disjoint(bitfields_of(subject, target))
            require(value.type, place.type, value.span)
            out.append(Assign(span, place, value))
            return
        parts = vector_fields(subject, target)
        total = joined_vector([width_of(part) for part in parts], target.span)
        require(value.type, total, value.span)
        whole, low = self.hold(value, out, span), total.width
        for part in parts:
            low = simplified(arithmetic(nodes.BinaryOp.SUB, low, width_of(part)))
            piece = nodes.Slice(
                part.type, value.span, whole, (nodes.BitRange(low, width_of(part)),)
            )
            out.append(Assign(span, part, piece))

    def _store_in_steps(self, place: Expr, value: Expr, out: list[Stmt], span: Span) -> None:
        """ASL reads each enclosing value, edits it and stores it back, so an index with a side
        effect runs once for every level above it."""
        while isinstance(place, nodes.Field | nodes.Index | nodes.Slice):
            whole = self.hold(place.subject, out, span, mutable=True)
            out.append(Assign(span, replace(place, subject=whole), value))
            place, value = place.subject, whole
        out.append(Assign(span, place, value))

    def _note_write(self, place: Expr) -> None:
        while isinstance(place, nodes.Field | nodes.Index | nodes.Slice):
            place = place.subject
        if isinstance(place, nodes.GlobalRef):
            self.effects |= IMPURE | VARIES

    def _place(self, node: syntax.Node, got: Expr | None) -> Expr:
        if isinstance(node, syntax.Name):
            place = self.expression(node)
            variable = (
                place.local if isinstance(place, LocalRef) else getattr(place, "declaration", None)
            )
            if variable is None or not variable.mutable:
                hint = "only a `var` can be assigned; arguments and loop indices cannot"
                raise InputError(f"`{node.text}` is immutable", node.span, hint)
            return place
        if not isinstance(node, syntax.Field | syntax.Index | syntax.Slice):
            assert got is not None
            return got
        subject = self._place(node.subject, got)
        if isinstance(node, syntax.Index):
            return self.indexed(subject, node)
        if isinstance(node, syntax.Field):
            if isinstance(subject.type, TupleType):
                raise InputError("a tuple's items cannot be assigned one at a time", node.span)
            return field_of(subject, node.name, node.span)
        if isinstance(subject.type, IntType):
            raise InputError(f"cannot assign to a slice of {show(subject.type)}", node.span)
        return _disjoint(self.sliced(subject, node))


def _item(whole: Expr, position: int) -> Expr:
    assert isinstance(whole.type, TupleType)
    return nodes.Item(whole.type.items[position], whole.span, whole, position)


def _disjoint(place: nodes.Slice) -> nodes.Slice:
    if len(place.ranges) > 1:
        ranges = [(known_int(part.low), known_int(part.length)) for part in place.ranges]
        known = [(low, size) for low, size in ranges if low is not None and size is not None]
        bitfields.require_disjoint(known, place.span)
    return place
