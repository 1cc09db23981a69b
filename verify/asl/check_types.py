"""Check types, and the slices that bitfields and expressions share."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from verify.asl import bitfields, syntax
from verify.asl.build import BOOLEAN, INTEGER, REAL, STRING, arithmetic, bits, literal_int, number
from verify.asl.constraints import declared_integers, is_constrained
from verify.asl.context import PURE, READONLY, Context, NamedType, require_distinct, unknown
from verify.asl.describe import show
from verify.asl.limits import ARRAY_LENGTH, bounded
from verify.asl.operators import vector
from verify.asl.polynomials import known_int, simplified
from verify.asl.ranges import cannot_fail
from verify.asl.relations import anonymous
from verify.asl.sizes import array_of
from verify.core.nodes import BinaryOp, BitRange, Expr
from verify.core.types import (
    Bitfield,
    BitsType,
    EnumType,
    IntType,
    RecordType,
    TupleType,
    Type,
)
from verify.errors import InputError
from verify.source import Span

_PLAIN = {"integer": INTEGER, "boolean": BOOLEAN, "real": REAL, "string": STRING}


class TypeChecker(Context):
    def type(self, node: syntax.Node) -> Type:
        if isinstance(node, syntax.Name):
            return self.named_type(node)
        if isinstance(node, syntax.PlainType):
            return _PLAIN[node.keyword]
        if isinstance(node, syntax.BitsType):
            return self._bits_type(node)
        if isinstance(node, syntax.ConstrainedType):
            if not node.constraints:
                hint = "only a `var`, `let` or `constant` can take them from its initial value"
                raise InputError("`integer{}` needs constraints here", node.span, hint)
            return declared_integers([self._constraint(item) for item in node.constraints])
        if isinstance(node, syntax.Tuple):
            return bounded(TupleType(tuple([self.type(item) for item in node.items])), node.span)
        if isinstance(node, syntax.ArrayType):
            length = simplified(self.static_integer(node.length, "an array's length"))
            ARRAY_LENGTH.enforce(literal_int(length) or 0, node.length.span)
            return bounded(array_of(length, self.type(node.element)), node.span)
        if isinstance(node, syntax.EnumType):
            return EnumType(tuple([label.text for label in node.labels]))
        assert isinstance(node, syntax.RecordType)
        return bounded(self._record_type(node), node.span)

    def named_type(self, name: syntax.Name) -> Type:
        entity = self.scope.entity(name.text)
        if not isinstance(entity, NamedType):
            if entity is not None or name.text in self.locals:
                raise InputError(f"`{name.text}` is a value, not a type", name.span)
            raise unknown("type", name, [*self.scope.type_names(), *_PLAIN, "bit", "bits"])
        self.effects |= entity.effects
        self.uses[name.text] = None
        return entity.type

    def type_for(self, node: syntax.Node, value: Type) -> Type:
        """A declaration's type, in which `integer{}` stands for the initial value's constraints."""
        if isinstance(node, syntax.ConstrainedType) and not node.constraints:
            if not isinstance(value, IntType) or not is_constrained(value) or value.parameter:
                message = f"`integer{{}}` needs a constrained integer, found {show(value)}"
                raise InputError(message, node.span)
            require_precise(value, node.span)
            return anonymous(value)
        if isinstance(node, syntax.Tuple) and isinstance(value, TupleType):
            require_count(len(node.items), value, node.span)
            pairs = zip(node.items, value.items, strict=True)
            return TupleType(tuple([self.type_for(item, part) for item, part in pairs]))
        return self.type(node)

    def _constraint(self, node: syntax.Node) -> tuple[Expr, Expr]:
        if isinstance(node, syntax.Range) and node.low and node.high:
            return self.static_integer(node.low, "a bound"), self.static_integer(
                node.high, "a bound"
            )
        value = self.static_integer(node, "a constraint")
        return value, value

    def _record_type(self, node: syntax.RecordType) -> Type:
        require_distinct([name for name, _ in node.fields], "field")
        fields = {name.text: self.type(declared) for name, declared in node.fields}
        for name, declared in node.fields:
            if node.keyword == "collection" and not isinstance(fields[name.text], BitsType):
                raise InputError("a collection's fields must be bitvectors", declared.span)
        return RecordType(fields, keyword=node.keyword)

    def _bits_type(self, node: syntax.BitsType) -> BitsType:
        def width(tree: syntax.Node) -> Expr:
            return self.static_integer(tree, "a width")

        if not node.bitfields:
            expr = width(node.width)
            known = known_int(expr) if cannot_fail(expr) else None
            return vector(expr if known is None else number(known), node.width.span)
        size = self._constant(self.restricted(PURE, "a width with bitfields", node.width, width))
        vector(number(size), node.width.span)
        result = self._with_bitfields(size, node.bitfields)
        bitfields.require_aligned(node.bitfields, result, size)
        return result

    def _constant(self, expr: Expr) -> int:
        known = known_int(expr)
        value = self.scope.evaluate(expr).value if known is None else known
        assert isinstance(value, int)
        return value

    def _with_bitfields(self, width: int, nodes: Sequence[syntax.Bitfield]) -> BitsType:
        require_distinct([node.name for node in nodes], "bitfield")
        fields = tuple([self._bitfield(width, node) for node in nodes])
        return BitsType(number(width), bitfields=fields) if fields else bits(width)

    def _bitfield(self, width: int, node: syntax.Bitfield) -> Bitfield:
        parts = self.bit_ranges(node.parts)
        ranges = tuple([(self._constant(part.low), self._constant(part.length)) for part in parts])
        bitfields.require_disjoint(ranges, node.span)
        if any(low < 0 or low + length > width for low, length in ranges):
            raise InputError(f"`{node.name.text}` lies outside its {width} bits", node.span)
        size = sum(length for _, length in ranges)
        if node.type is None:
            return Bitfield(node.name.text, ranges, self._with_bitfields(size, node.nested))
        declared = self.type(node.type)
        if not isinstance(declared, BitsType) or known_int(declared.width) != size:
            message = f"`{node.name.text}` has {size} bits, so it cannot be {show(declared)}"
            raise InputError(message, node.type.span)
        return Bitfield(node.name.text, ranges, declared)

    def bit_ranges(self, parts: Sequence[syntax.Bits]) -> tuple[BitRange, ...]:
        return tuple([self._bit_range(part) for part in parts])

    def _bit_range(self, part: syntax.Bits) -> BitRange:
        if part.high is not None:
            high = self.static_integer(part.high, "each end of a `[high:low]` slice")
            low = self.static_integer(part.low, "each end of a `[high:low]` slice")
            above = arithmetic(BinaryOp.SUB, high, low, part.span)
            return BitRange(low, simplified(arithmetic(BinaryOp.ADD, above, number(1), part.span)))
        low = self.restricted(READONLY, "a slice's position", part.low, self.integer)
        if part.length is None:
            return BitRange(low, number(1))
        return BitRange(low, simplified(self.static_integer(part.length, "a slice's length")))


def joined_vector(widths: Sequence[Expr], span: Span) -> BitsType:
    total = reduce(lambda a, b: arithmetic(BinaryOp.ADD, a, b), widths)
    return vector(simplified(total) if len(widths) > 1 else total, span)


def require_precise(inferred: Type, span: Span) -> None:
    if isinstance(inferred, IntType) and inferred.precision_lost:
        message = "this value has too many possibilities for its type to be inferred"
        raise InputError(message, span, "declare the type, for example `: integer`")


def require_count(count: int, found: Type, span: Span) -> TupleType:
    if not isinstance(found, TupleType) or len(found.items) != count:
        raise InputError(f"expected a tuple of {count} items, found {show(found)}", span)
    return found


def require_no_collection(found: Type, span: Span) -> None:
    if isinstance(found, RecordType) and found.keyword == "collection":
        raise InputError("a collection cannot be copied; use its fields", span)
    for item in found.items if isinstance(found, TupleType) else ():
        require_no_collection(item, span)
