"""The Python for each binary operator that evaluates both of its operands."""

from __future__ import annotations

from verify.concrete.code import value_of
from verify.concrete.compiler import Compiler
from verify.core.nodes import Binary, BinaryOp
from verify.core.types import ArrayType, BitsType, RecordType, TupleType

# A constant expression may stand where no run goes, so a huge one is left until it is reached.
_LARGEST_FOLDED_BITS = 1 << 20

_TOTAL = {
    BinaryOp.EQ: "({} == {})",
    BinaryOp.NE: "({} != {})",
    BinaryOp.LT: "({} < {})",
    BinaryOp.LE: "({} <= {})",
    BinaryOp.GT: "({} > {})",
    BinaryOp.GE: "({} >= {})",
    BinaryOp.ADD: "({} + {})",
    BinaryOp.SUB: "({} - {})",
    BinaryOp.MUL: "({} * {})",
    BinaryOp.AND: "({} & {})",
    BinaryOp.OR: "({} | {})",
    BinaryOp.XOR: "({} ^ {})",
}
_PARTIAL = {
    BinaryOp.REAL_DIV: "divide_reals({}, {}, {})",
    BinaryOp.DIV: "divide_exactly({}, {}, {})",
    BinaryOp.DIVRM: "divide_down({}, {}, {})",
    BinaryOp.MOD: "modulo({}, {}, {})",
    BinaryOp.POW: "power({}, {}, {})",
    BinaryOp.SHL: "shift_left({}, {}, {})",
    BinaryOp.SHR: "shift_right({}, {}, {})",
}
_WITH_POSITIVE_RIGHT = {
    BinaryOp.DIVRM: "({} // {})",
    BinaryOp.MOD: "({} % {})",
    BinaryOp.SHR: "({} >> {})",
}


def strict_binary(compiler: Compiler, node: Binary) -> str:
    op, apply = node.op, compiler.space.apply
    if op is BinaryOp.EQ or op is BinaryOp.NE:
        template = _TOTAL[op]
        if isinstance(node.left.type, ArrayType | RecordType | TupleType):
            template = "equal({}, {})" if op is BinaryOp.EQ else "(not equal({}, {}))"
        return apply(template, compiler.code(node.left), compiler.code(node.right))
    if op is BinaryOp.JOIN:
        return apply("({} + {})", compiler.text(node.left), compiler.text(node.right))
    left, right = compiler.number(node.left), compiler.number(node.right)
    if op is BinaryOp.CONCAT:
        width = compiler.width(node.right.type)
        if (value_of(width) or 0) > 0:
            return apply("({} << {} | {})", left, width, right)
        # Only once the right operand has a value is its width sure not to be negative.
        return apply("concatenated({}, {}, {})", left, right, width)
    if op in _PARTIAL:
        return _partial(compiler, node, left, right)
    if isinstance(node.type, BitsType) and op in (BinaryOp.ADD, BinaryOp.SUB, BinaryOp.MUL):
        return apply("({} & {})", apply(_TOTAL[op], left, right), compiler.mask(node.type))
    return apply(_TOTAL[op], left, right)


def _partial(compiler: Compiler, node: Binary, left: str, right: str) -> str:
    base, amount = value_of(left), value_of(right)
    template, operands = _PARTIAL[node.op], [compiler.site(node.span), left, right]
    if node.op in _WITH_POSITIVE_RIGHT and amount is not None and amount > 0:
        template, operands = _WITH_POSITIVE_RIGHT[node.op], [left, right]
    if node.op in (BinaryOp.POW, BinaryOp.SHL) and base is not None and amount is not None:
        size = (base.numerator * base.denominator).bit_length() if node.op is BinaryOp.POW else 1
        if size * abs(amount) > _LARGEST_FOLDED_BITS:
            return template.format(*operands)
    return compiler.space.apply(template, *operands)
