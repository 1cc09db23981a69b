"""Core expressions as Python expressions, with constants folded."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from verify.concrete import arrays, checks
from verify.concrete.code import Known, value_of
from verify.concrete.compiler import Compiler
from verify.concrete.errors import Fault
from verify.concrete.operators import strict_binary
from verify.concrete.stores import assignment
from verify.core import nodes, types
from verify.core.nodes import BinaryOp, Expr, UnaryOp
from verify.core.shapes import type_expressions
from verify.source import Span

# Python parses 200 nested parentheses, and one node may open several.
_DEEPEST = 24


class Expressions(Compiler):
    _depth = 0

    def code(self, node: Expr) -> str:
        if type(node) is nodes.Literal:
            return self.space.known(node.value)
        if self._depth >= _DEEPEST:
            return self._apart(node)
        self._depth += 1
        code = _COMPILERS[type(node)](self, node)
        self._depth -= 1
        return code

    def _apart(self, node: Expr) -> str:
        depth, self._depth = self._depth, 0
        code = self.code(node)
        self._depth = depth
        return code if isinstance(code, Known) or code.isidentifier() else f"{self._thunk(code)}()"

    def _thunk(self, code: str) -> str:
        with self.out.part() as name:
            self.out.line(f"return {code}")
        return name

    def _record_of(self, fields: Sequence[tuple[str, str]]) -> str:
        if all(isinstance(code, Known) for _, code in fields):
            return self.space.known({name: value_of(code) for name, code in fields})
        return f"{{{', '.join(f'{name!a}: {code}' for name, code in fields)}}}"

    def _local(self, node: nodes.LocalRef) -> str:
        return self.constants.get(node.local) or self.out.local(node.local)

    def _global(self, node: nodes.GlobalRef) -> str:
        return self.linker.global_code(node.name)

    def _unary(self, node: nodes.Unary) -> str:
        if node.op is UnaryOp.INVERT:
            return self.space.apply("({} ^ {})", self.number(node.operand), self.mask(node.type))
        template = "(not {})" if node.op is UnaryOp.NOT else "(-{})"
        return self.space.apply(template, self.code(node.operand))

    def _binary(self, node: nodes.Binary) -> str:
        if node.op is BinaryOp.IMPLIES:
            unmet = self.space.apply("(not {})", self.code(node.left))
            return self.joined("or", [unmet, self.code(node.right)])
        if node.op is BinaryOp.AND_THEN or node.op is BinaryOp.OR_ELSE:
            word = "and" if node.op is BinaryOp.AND_THEN else "or"
            return self.joined(word, [self.code(each) for each in operands_of(node, node.op)])
        return strict_binary(self, node)

    def _conditional(self, node: nodes.Conditional) -> str:
        condition = self.code(node.condition)
        if isinstance(condition, Known):
            return self.code(node.then if condition.value else node.otherwise)
        return f"({self.code(node.then)} if {condition} else {self.code(node.otherwise)})"

    def _let(self, node: nodes.Let) -> str:
        value = self.code(node.value)
        if isinstance(value, Known):
            self.constants[node.local] = value
            return self.code(node.body)
        self.constants.pop(node.local, None)
        return f"(({self.out.local(node.local)} := {value}) is None or {self.code(node.body)})"

    def _call(self, node: nodes.Call) -> str:
        native = self.linker.native(node.callee)
        if native is None:
            callee = self.linker.function_name(node.callee, metered=self.metered)
            return f"{callee}({', '.join([self.code(each) for each in node.arguments])})"
        arguments = [self.number(each) for each in node.arguments]
        values = [value_of(each) for each in arguments]
        if None not in values:
            try:
                return self.space.known(native.run(*values))
            except (Fault, MemoryError, OverflowError):
                pass  # It is an error only if the run gets there.
        elif native.inline and (template := native.inline(*values)):
            return template.format(*arguments)
        return f"{self.space.known(native.run)}({', '.join(arguments)})"

    def _slice(self, node: nodes.Slice) -> str:
        subject, width = self.code(node.subject), self.width(node.subject.type)
        ranges = checks.slice_ranges(self, node)
        low, length = ranges[0]
        apply = self.space.apply
        if len(ranges) > 1 or not isinstance(length, Known) or length.value <= 0:
            checked = checks.checked_ranges(self, node, ranges, width)
            return apply("read_ranges({}, {}, {})", subject, checked, width)
        low = checks.checked_low(self, node, low, length, width)
        if self.may_be_wide(node.subject.type):
            return apply("read_bits({}, {}, {}, {})", subject, low, length, width)
        mask = apply("ones({})", length)
        if value_of(low) == 0:
            return apply("({} & {})", subject, mask)
        return apply("({} >> {} & {})", subject, low, mask)

    def _index(self, node: nodes.Index) -> str:
        subject, length = self.code(node.subject), checks.array_length(self, node)
        index = checks.checked_index(self, node, length)
        if not isinstance(length, Known):
            return f"element({subject}, {index})"
        shifts = arrays.shifts_for(length.value)
        if not shifts:
            return f"{subject}[{index}]"
        first, again = self.out.reusable(index)
        inner = "".join(f"[{again} >> {shift} & {arrays.LAST}]" for shift in shifts[1:])
        return f"{subject}[{first} >> {shifts[0]}]{inner}[{again} & {arrays.LAST}]"

    def _field(self, node: nodes.Field) -> str:
        return self.space.apply("{}[{}]", self.code(node.subject), self.space.known(node.name))

    def _item(self, node: nodes.Item) -> str:
        return self.space.apply("{}[{}]", self.code(node.subject), self.space.known(node.position))

    def _tuple(self, node: nodes.MakeTuple) -> str:
        return self.tuple_of([self.code(item) for item in node.items])

    def _record(self, node: nodes.MakeRecord) -> str:
        return self._record_of([(name, self.code(value)) for name, value in node.fields])

    def _array(self, node: nodes.MakeArray) -> str:
        assert isinstance(node.type, types.ArrayType)
        element = self.code(node.element)
        return self.space.apply("filled({}, {})", element, self.code(node.type.length))

    def _arbitrary(self, node: nodes.Arbitrary) -> str:
        if not self.linker.has_hooks:
            return self._first_value(node.type, node.span, self.code)
        # Each bound is evaluated once, though both the hook and the default need it.
        bounds = type_expressions(node.type)
        uses = [self.out.reusable(self.code(bound)) for bound in bounds]
        again = {bound: later for bound, (_, later) in zip(bounds, uses, strict=True)}
        default = self._first_value(node.type, node.span, again.__getitem__)
        values = self.tuple_of([first for first, _ in uses])
        return f"arbitrary({self.space.known(node)}, {values}, {default})"

    def _first_value(self, type_: types.Type, span: Span, code: Callable[[Expr], str]) -> str:
        """The value that ASLRef gives to ARBITRARY. `code` gives that of a bound."""
        apply, known = self.space.apply, self.space.known
        part = partial(self._first_value, span=span, code=code)
        match type_:
            case types.IntType(ranges) if ranges is not None:
                pairs = [self.tuple_of([code(low), code(high)]) for low, high in ranges]
                return apply("first_member({}, {})", self.site(span), self.tuple_of(pairs))
            case types.BitsType(width):
                return apply("(ones({}) & 0)", code(width))
            case types.EnumType(labels):
                return known(labels[0])
            case types.TupleType(items):
                return self.tuple_of([part(item) for item in items])
            case types.ArrayType(length, element):
                return apply("filled({}, {})", part(element), code(length))
            case types.RecordType(fields):
                return self._record_of([(name, part(each)) for name, each in fields.items()])
        return known(_ZEROS[type(type_)])

    def _old(self, node: nodes.Old) -> str:
        return self._earlier(node.subject)

    def _earlier(self, subject: Expr) -> str:
        return f"old({self._thunk(self.code(subject))})"

    def _unchanged(self, node: nodes.Unchanged) -> str:
        tests = [f"equal({self.code(each)}, {self._earlier(each)})" for each in node.subjects]
        if tests:
            return self.joined("and", tests)
        with self.out.part() as undo:
            self.out.line("pass")
            for target, value in node.excepted:
                self.out.line(assignment(self, nodes.Assign(node.span, target, value)))
        return f"unchanged({undo})"

    def _call_count(self, node: nodes.CallCount) -> str:
        return f"call_count(calls, {self.space.known(node.callees)})"

    def _called_before(self, node: nodes.CalledBefore) -> str:
        known = self.space.known
        return f"called_before(calls, {known(node.earlier)}, {known(node.later)})"


def operands_of(node: Expr, op: BinaryOp) -> list[Expr]:
    """The operands of a chain of one associative operator, from left to right."""
    operands, pending = [], [node]
    while pending:
        node = pending.pop()
        if isinstance(node, nodes.Binary) and node.op is op:
            pending += node.right, node.left
        else:
            operands.append(node)
    return operands


_ZEROS: dict[type, object] = {
    types.BoolType: False,
    types.IntType: 0,
    types.RealType: Fraction(0),
    types.StringType: "",
}

_COMPILERS: dict[type, Callable[[Expressions, Any], str]] = {
    nodes.LocalRef: Expressions._local,
    nodes.GlobalRef: Expressions._global,
    nodes.Unary: Expressions._unary,
    nodes.Binary: Expressions._binary,
    nodes.Conditional: Expressions._conditional,
    nodes.Let: Expressions._let,
    nodes.Call: Expressions._call,
    nodes.Slice: Expressions._slice,
    nodes.Index: Expressions._index,
    nodes.Field: Expressions._field,
    nodes.Item: Expressions._item,
    nodes.MakeTuple: Expressions._tuple,
    nodes.MakeRecord: Expressions._record,
    nodes.MakeArray: Expressions._array,
    nodes.Cast: checks.checked_cast,
    nodes.Unproved: lambda compiler, node: compiler.code(node.subject),
    nodes.Arbitrary: Expressions._arbitrary,
    nodes.Old: Expressions._old,
    nodes.Unchanged: Expressions._unchanged,
    nodes.CallCount: Expressions._call_count,
    nodes.CalledBefore: Expressions._called_before,
}
