"""Core expressions as Python expressions, with constants folded."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from verify.concrete import arrays, checks
from verify.concrete.bitvectors import NARROW
from verify.concrete.code import Known, Writer, value_of
from verify.concrete.errors import Fault
from verify.concrete.operators import strict_binary
from verify.core import nodes, types
from verify.core.nodes import BinaryOp, Expr, UnaryOp
from verify.core.shapes import size_of_value
from verify.source import Span

if TYPE_CHECKING:
    from verify.concrete.linker import Linker

# Python parses 200 nested parentheses, and one node may open several.
_DEEPEST = 24


class Expressions:
    """Compiles the expressions of one function. `metered` code uses up fuel."""

    def __init__(self, linker: Linker, out: Writer, *, metered: bool) -> None:
        self.linker = linker
        self.space = linker.space
        self.out = out
        self.metered = metered
        # What is certain of the immutable locals: their values, or the bounds of a loop's index.
        self.constants: dict[nodes.Local, Known] = {}
        self.bounds: dict[str, tuple[int, int]] = {}
        self._depth = 0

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

    def site(self, span: Span) -> Known:
        return self.space.known(self.out.site(span))

    def width(self, type_: types.Type) -> str:
        if isinstance(type_, types.BitsType):
            return self.code(size_of_value(type_))
        return self.space.known(None)

    def mask(self, type_: types.Type) -> str:
        return self.space.apply("ones({})", self.width(type_))

    def may_be_wide(self, type_: types.Type) -> bool:
        if not isinstance(type_, types.BitsType):
            return False
        width = self.code(size_of_value(type_))
        return not isinstance(width, Known) or width.value > NARROW

    def number(self, node: Expr) -> str:
        """As `code`, but a bitvector is certain to be a plain integer."""
        code = self.code(node)
        return self.space.apply("int({})", code) if self.may_be_wide(node.type) else code

    def text(self, node: Expr) -> str:
        """The value as `print` shows it."""
        if isinstance(node.type, types.BitsType):
            return self.space.apply("bits_text({}, {})", self.code(node), self.width(node.type))
        if isinstance(node.type, types.BoolType):
            return self.space.apply("('TRUE' if {} else 'FALSE')", self.code(node))
        return self.space.apply("str({})", self.code(node))

    def is_within(self, code: str, low: int, high: int) -> bool:
        bounds = (code.value, code.value) if isinstance(code, Known) else self.bounds.get(code)
        return bounds is not None and low <= bounds[0] and bounds[1] <= high

    def tuple_of(self, items: Sequence[str]) -> str:
        if all(isinstance(item, Known) for item in items):
            return self.space.known(tuple(map(value_of, items)))
        return f"({', '.join(items)},)"

    def _record_of(self, fields: Sequence[tuple[str, str]]) -> str:
        if all(isinstance(code, Known) for _, code in fields):
            return self.space.known({name: value_of(code) for name, code in fields})
        return f"{{{', '.join(f'{name!a}: {code}' for name, code in fields)}}}"

    def joined(self, word: str, operands: Iterable[str]) -> str:
        """The operands with Python's `and` or `or` between them."""
        neutral = word == "and"
        kept = []
        for operand in operands:
            if value_of(operand) is not neutral:
                kept.append(operand)
                if isinstance(operand, Known):
                    break
        if len(kept) > 1:
            return f"({f' {word} '.join(kept)})"
        return kept[0] if kept else self.space.known(neutral)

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
        default = self._first_value(node.type, node.span)
        if self.linker.has_hooks:
            return f"arbitrary({self.space.known(node)}, {default})"
        return default

    def _first_value(self, type_: types.Type, span: Span) -> str:
        """The value that ASLRef gives to ARBITRARY."""
        apply, known = self.space.apply, self.space.known
        match type_:
            case types.IntType(ranges) if ranges is not None:
                pairs = [self.tuple_of([self.code(low), self.code(high)]) for low, high in ranges]
                return apply("first_member({}, {})", self.site(span), self.tuple_of(pairs))
            case types.BitsType(width):
                return apply("(ones({}) & 0)", self.code(width))
            case types.EnumType(labels):
                return known(labels[0])
            case types.TupleType(items):
                return self.tuple_of([self._first_value(item, span) for item in items])
            case types.ArrayType(length, element):
                return apply("filled({}, {})", self._first_value(element, span), self.code(length))
            case types.RecordType(fields):
                values = [(name, self._first_value(each, span)) for name, each in fields.items()]
                return self._record_of(values)
        return known(_ZEROS[type(type_)])

    def _old(self, node: nodes.Old) -> str:
        return self._earlier(node.subject)

    def _earlier(self, subject: Expr) -> str:
        return f"old({self._thunk(self.code(subject))})"

    def _unchanged(self, node: nodes.Unchanged) -> str:
        tests = [f"equal({self.code(each)}, {self._earlier(each)})" for each in node.subjects]
        return self.joined("and", tests) if tests else "unchanged()"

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
