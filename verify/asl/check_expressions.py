"""Check expressions and patterns, and lower them to the core."""

from __future__ import annotations

import re
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import Any

from verify.asl import bitfields, flows, operators, relations, syntax
from verify.asl.build import BOOLEAN, REAL, STRING, bits, exactly
from verify.asl.check_calls import CallChecker
from verify.asl.check_types import joined_vector
from verify.asl.context import (
    IMMUTABLE,
    READS_GLOBAL,
    READS_LOCAL,
    VARIES,
    NamedType,
    no_field,
    require,
    require_distinct,
    unknown,
)
from verify.asl.describe import show
from verify.asl.limits import bounded
from verify.core import nodes
from verify.core.nodes import BinaryOp as Op
from verify.core.nodes import Expr, Literal, LocalRef
from verify.core.types import ArrayType, BitsType, IntType, RecordType, TupleType, Type
from verify.errors import InputError
from verify.source import Span

_LITERAL_TYPES = {bool: BOOLEAN, Fraction: REAL, str: STRING}
_ITEM = re.compile(r"item([0-9]{1,9})")
_ATOMS = (Literal, LocalRef, nodes.GlobalRef)
# What these do depends on their own type, so a cast cannot just relabel them.
_TYPE_DRIVEN = (nodes.Arbitrary, nodes.Cast, nodes.Unproved, nodes.MakeArray, nodes.Call)

Bindings = list[tuple[nodes.Local, Expr]]


class ExpressionChecker(CallChecker):
    def expression(self, node: syntax.Node) -> Expr:
        return _CHECKS[type(node)](self, node)

    def _name(self, node: syntax.Name) -> Expr:
        name = node.text
        local = self.locals.get(name)
        if local is not None:
            self.effects |= READS_LOCAL | VARIES if local.mutable else READS_LOCAL
            return LocalRef(local.type, node.span, local)
        entity = self.scope.entity(name)
        if isinstance(entity, Literal):
            return Literal(entity.type, node.span, entity.value)
        if isinstance(entity, nodes.Global):
            self.effects |= READS_GLOBAL | VARIES if entity.mutable else READS_GLOBAL
            self.uses[name] = None
            return nodes.GlobalRef(entity.type, node.span, name, declaration=entity)
        if isinstance(entity, NamedType):
            raise InputError(f"`{name}` is a type, not a value", node.span)
        if self.scope.overloads(name):
            raise InputError(
                f"`{name}` is a function, not a value", node.span, f"call it: `{name}(...)`"
            )
        raise unknown("name", node, [*self.locals, *self.scope.value_names(), "TRUE", "FALSE"])

    def _literal(self, node: syntax.Constant) -> Expr:
        value = node.value
        return Literal(
            exactly(value) if type(value) is int else _LITERAL_TYPES[type(value)], node.span, value
        )

    def _bit_string(self, node: syntax.BitString) -> Expr:
        return Literal(bits(node.width), node.span, node.value)

    def _parenthesised(self, node: syntax.Parenthesised) -> Expr:
        return self.expression(node.inner)

    def _unary(self, node: syntax.Unary) -> Expr:
        return operators.unary(node.operator, self.expression(node.operand), node.span)

    def _binary(self, node: syntax.Binary) -> Expr:
        left, right = self.expression(node.left), self.expression(node.right)
        return operators.binary(node.operator, left, right, node.span)

    def _conditional(self, node: syntax.Conditional) -> Expr:
        condition = self.boolean(node.condition)
        then, otherwise = self.expression(node.then), self.expression(node.otherwise)
        result = relations.common_ancestor(then.type, otherwise.type)
        if result is None:
            message = (
                f"the branches have different types: {show(then.type)} and {show(otherwise.type)}"
            )
            raise InputError(message, node.span)
        result = flows.either(result, then.type, otherwise.type)
        return nodes.Conditional(result, node.span, condition, then, otherwise)

    def _call(self, node: syntax.Call) -> Expr:
        return self.call(node, syntax.Role.FUNCTION)[0]

    def _slice(self, node: syntax.Slice) -> Expr:
        subject = self.expression(node.subject)
        return self.sliced(subject, node)

    def sliced(self, subject: Expr, node: syntax.Slice) -> nodes.Slice:
        if not isinstance(subject.type, BitsType | IntType):
            hint = "index an array with `[[i]]`" if isinstance(subject.type, ArrayType) else None
            raise InputError(f"cannot take a slice of {show(subject.type)}", node.span, hint)
        ranges = self.bit_ranges(node.parts)
        result = joined_vector([part.length for part in ranges], node.span)
        return nodes.Slice(result, node.span, subject, ranges)

    def _index(self, node: syntax.Index) -> Expr:
        return self.indexed(self.expression(node.subject), node)

    def indexed(self, subject: Expr, node: syntax.Index) -> Expr:
        if not isinstance(subject.type, ArrayType):
            hint = "take a bit with `[i]`" if isinstance(subject.type, BitsType) else None
            raise InputError(
                f"expected an array, found {show(subject.type)}", node.subject.span, hint
            )
        return nodes.Index(subject.type.element, node.span, subject, self.integer(node.index))

    def _field(self, node: syntax.Field) -> Expr:
        return field_of(self.expression(node.subject), node.name, node.span)

    def _fields(self, node: syntax.Fields) -> Expr:
        subject = self.expression(node.subject)
        if isinstance(subject.type, BitsType):
            return bitfields_of(subject, node)
        bindings: Bindings = []
        parts = vector_fields(self._shared(subject, bindings), node)
        joined = reduce(lambda high, low: operators.binary("::", high, low, node.span), parts)
        plain = _retyped(joined, joined_vector([width_of(joined)], node.span), node.span)
        return _bound(bindings, plain)

    def _cast(self, node: syntax.Cast) -> Expr:
        subject = self.expression(node.subject)
        before = self.effects
        target = self.type(node.type)
        if not relations.may_cast(subject.type, target):
            raise InputError(f"cannot convert {show(subject.type)} to {show(target)}", node.span)
        if not relations.cast_cannot_fail(subject.type, target):
            return nodes.Cast(target, node.span, subject)
        self.effects = before
        return _retyped(flows.converted(subject, target), target, node.span)

    def _arbitrary(self, node: syntax.Arbitrary) -> Expr:
        self.effects |= READS_GLOBAL | VARIES
        return nodes.Arbitrary(self.type(node.type), node.span)

    def _tuple(self, node: syntax.Tuple) -> Expr:
        items = tuple([self.expression(item) for item in node.items])
        result = bounded(TupleType(tuple([item.type for item in items])), node.span)
        return nodes.MakeTuple(result, node.span, items)

    def _record(self, node: syntax.Record) -> Expr:
        before = self.effects
        record = self.named_type(node.name)
        self.effects = before
        if not isinstance(record, RecordType):
            raise InputError(f"{show(record)} is not a record or an exception", node.name.span)
        require_distinct([name for name, _ in node.fields], "field")
        fields = {}
        for name, tree in node.fields:
            if name.text not in record.fields:
                raise no_field(record, name, record.fields)
            value = self.expression(tree)
            require(value.type, record.fields[name.text], tree.span)
            fields[name.text] = flows.converted(value, record.fields[name.text])
        if missing := [f"`{name}`" for name in record.fields if name not in fields]:
            raise InputError(f"no value is given for the field {', '.join(missing)}", node.span)
        return nodes.MakeRecord(record, node.span, tuple(fields.items()))

    def _shared(self, value: Expr, bindings: Bindings) -> Expr:
        """`value` in a form that can be used any number of times, after `bindings`."""
        if isinstance(value, _ATOMS):
            return value
        local = self.temporary(value.type)
        bindings.append((local, value))
        return LocalRef(value.type, value.span, local)

    def _match(self, node: syntax.Match) -> Expr:
        return self.matches(self.expression(node.subject), node.patterns, node.span)

    def matches(self, subject: Expr, patterns: syntax.Patterns, span: Span) -> Expr:
        # ASL evaluates the subject and every pattern, even when the first one matches.
        bindings: Bindings = []
        only = patterns.choices[0] if len(patterns.choices) == 1 else None
        if only is None or isinstance(only, syntax.Range | syntax.Discard):
            subject = self._shared(subject, bindings)
        test, *others = [
            self._pattern(subject, choice, bindings, span) for choice in patterns.choices
        ]
        for other in others:
            test = nodes.Binary(BOOLEAN, span, Op.OR_ELSE, test, other)
        if patterns.negated:
            test = nodes.Unary(BOOLEAN, span, nodes.UnaryOp.NOT, test)
        return _bound(bindings, test)

    def _pattern(self, subject: Expr, pattern: syntax.Node, bindings: Bindings, span: Span) -> Expr:
        def compare(op: Op, tree: syntax.Node) -> Expr:
            value = self.restricted(IMMUTABLE, "a pattern", tree, self.expression)
            applies = operators.comparable if op is Op.EQ else operators.ordered
            if not applies(subject.type, value.type):
                message = f"a pattern of {show(value.type)} cannot match {show(subject.type)}"
                raise InputError(message, tree.span)
            if isinstance(subject, _ATOMS):
                value = self._shared(value, bindings)
            return nodes.Binary(BOOLEAN, span, op, subject, value)

        if isinstance(pattern, syntax.Discard):
            return Literal(BOOLEAN, span, True)
        if isinstance(pattern, syntax.Range):
            ends = [(Op.GE, pattern.low), (Op.LE, pattern.high)]
            tests = [compare(op, end) for op, end in ends if end is not None]
            return tests[0] if len(tests) == 1 else nodes.Binary(BOOLEAN, span, Op.AND_THEN, *tests)
        if not isinstance(pattern, syntax.Mask):
            return compare(Op.EQ, pattern)
        vector = bits(pattern.width)
        if not relations.satisfies(subject.type, vector):
            message = f"a mask of {pattern.width} bits cannot match {show(subject.type)}"
            raise InputError(message, pattern.span)
        cared = nodes.Binary(
            vector, span, Op.AND, subject, Literal(vector, pattern.span, pattern.cared)
        )
        return nodes.Binary(
            BOOLEAN, span, Op.EQ, cared, Literal(vector, pattern.span, pattern.value)
        )


def _bound(bindings: Bindings, body: Expr) -> Expr:
    for local, value in reversed(bindings):
        body = nodes.Let(body.type, body.span, local, value, body)
    return body


def _retyped(subject: Expr, target: Type, span: Span) -> Expr:
    if isinstance(subject, _TYPE_DRIVEN):
        if type(subject) is nodes.Unproved and subject.type is target:
            return replace(subject, span=span)
        # ASL makes no check here, so neither the value nor a bound may make this one fail.
        may_fail = type(subject) is nodes.Unproved or flows.has_failing_bound(target)
        return (nodes.Unproved if may_fail else nodes.Cast)(target, span, subject)
    result = copy(subject)
    result.type, result.span = target, span
    return result


def width_of(vector: Expr) -> Expr:
    if not isinstance(vector.type, BitsType):
        raise InputError(f"expected a bitvector, found {show(vector.type)}", vector.span)
    return vector.type.width


def field_of(subject: Expr, name: syntax.Name, span: Span) -> Expr:
    holder = subject.type
    if isinstance(holder, RecordType):
        if name.text not in holder.fields:
            raise no_field(holder, name, holder.fields)
        if holder.keyword == "collection" and not isinstance(subject, nodes.GlobalRef):
            raise InputError("a collection's fields can be reached only through its name", span)
        return nodes.Field(holder.fields[name.text], span, subject, name.text)
    if isinstance(holder, BitsType):
        result = bitfields.bitfield(holder, name).type
        return nodes.Slice(result, span, subject, bitfields.bit_ranges(holder, [name]))
    items = holder.items if isinstance(holder, TupleType) else ()
    item = _ITEM.fullmatch(name.text)
    if item is None or int(item[1]) >= len(items):
        raise no_field(holder, name, [f"item{position}" for position in range(len(items))])
    return nodes.Item(items[int(item[1])], span, subject, int(item[1]))


def bitfields_of(subject: Expr, node: syntax.Fields) -> nodes.Slice:
    assert isinstance(subject.type, BitsType)
    ranges = bitfields.bit_ranges(subject.type, node.names)
    return nodes.Slice(
        joined_vector([part.length for part in ranges], node.span), node.span, subject, ranges
    )


def vector_fields(subject: Expr, node: syntax.Fields) -> list[Expr]:
    """The fields that `subject.[a, b]` joins."""
    if not isinstance(subject.type, RecordType):
        raise InputError(
            f"expected a bitvector or a record, found {show(subject.type)}", subject.span
        )
    parts = [field_of(subject, name, node.span) for name in node.names]
    for part in parts:
        width_of(part)
    return parts


_CHECKS: dict[type, Callable[[ExpressionChecker, Any], Expr]] = {
    syntax.Name: ExpressionChecker._name,
    syntax.Constant: ExpressionChecker._literal,
    syntax.BitString: ExpressionChecker._bit_string,
    syntax.Parenthesised: ExpressionChecker._parenthesised,
    syntax.Unary: ExpressionChecker._unary,
    syntax.Binary: ExpressionChecker._binary,
    syntax.Conditional: ExpressionChecker._conditional,
    syntax.Call: ExpressionChecker._call,
    syntax.Slice: ExpressionChecker._slice,
    syntax.Index: ExpressionChecker._index,
    syntax.Field: ExpressionChecker._field,
    syntax.Fields: ExpressionChecker._fields,
    syntax.Cast: ExpressionChecker._cast,
    syntax.Match: ExpressionChecker._match,
    syntax.Arbitrary: ExpressionChecker._arbitrary,
    syntax.Tuple: ExpressionChecker._tuple,
    syntax.Record: ExpressionChecker._record,
}
