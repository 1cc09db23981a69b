"""The Python for the dynamic checks: of indices, slices and casts.

None is left out on the word of a declared type, so that a run also tests the checker.
"""

from __future__ import annotations

from verify.concrete.code import Known, value_of
from verify.concrete.compiler import Compiler
from verify.core.nodes import Cast, Index, Slice
from verify.core.shapes import size_of_value
from verify.core.types import ArrayType, BitsType, IntType, TupleType, Type


def array_length(compiler: Compiler, node: Index) -> str:
    assert isinstance(node.subject.type, ArrayType)
    return compiler.code(size_of_value(node.subject.type))


def checked_index(compiler: Compiler, node: Index, length: str) -> str:
    index = compiler.code(node.index)
    if isinstance(length, Known) and compiler.is_within(index, 0, length.value - 1):
        return index
    first, again = compiler.out.reusable(index)
    site = compiler.site(node.span)
    return f"({again} if 0 <= {first} < {length} else bad_index({site}, {again}, {length}))"


def slice_ranges(compiler: Compiler, node: Slice) -> list[tuple[str, str]]:
    return [(compiler.code(each.low), compiler.code(each.length)) for each in node.ranges]


def checked_low(compiler: Compiler, node: Slice, low: str, length: Known, width: str) -> str:
    """The start of a range whose length is known to be positive. An integer's `width` is None."""
    if isinstance(node.subject.type, BitsType):
        highest = compiler.space.apply("({} - {})", width, length)
        if isinstance(highest, Known) and compiler.is_within(low, 0, highest.value):
            return low
        bound = f" <= {highest}"
    elif isinstance(low, Known) and low.value >= 0:
        return low
    else:
        bound = ""
    first, again = compiler.out.reusable(low)
    failure = f"bad_slice({compiler.site(node.span)}, {again}, {length}, {width})"
    return f"({again} if 0 <= {first}{bound} else {failure})"


def checked_ranges(
    compiler: Compiler, node: Slice, ranges: list[tuple[str, str]], width: str
) -> str:
    listed = compiler.tuple_of([compiler.tuple_of(each) for each in ranges])
    return compiler.space.apply(
        "checked_ranges({}, {}, {})", compiler.site(node.span), listed, width
    )


def checked_cast(compiler: Compiler, node: Cast) -> str:
    subject = compiler.code(node.subject)
    first, again = compiler.out.reusable(subject)
    fits = _fits(compiler, again, node.subject.type, node.type, like=subject)
    if value_of(fits) is True:
        return subject
    site = compiler.site(node.span)
    failure = f"bad_cast({site}, {again})"
    if isinstance(node.type, BitsType):
        widths = f"{compiler.width(node.subject.type)}, {compiler.width(node.type)}"
        failure = f"bad_width({site}, {widths})"
    if first != again:
        fits = f"{first} is not None and {fits}"
    return f"({again} if {fits} else {failure})"


def _fits(compiler: Compiler, value: str, actual: Type, wanted: Type, like: str = "") -> str:
    """`like` is the expression that `value` names, whose bounds may be known."""
    apply, known = compiler.space.apply, compiler.space.known
    if isinstance(wanted, BitsType):
        return apply("({} == {})", compiler.width(actual), compiler.code(wanted.width))
    if isinstance(wanted, TupleType) and isinstance(actual, TupleType):
        tests = [
            _fits(compiler, apply("{}[{}]", value, known(position)), *types)
            for position, types in enumerate(zip(actual.items, wanted.items, strict=True))
        ]
        return compiler.joined("and", tests)
    if not isinstance(wanted, IntType) or wanted.ranges is None:
        return known(True)
    constant, computed = [], []
    for low, high in [(compiler.code(low), compiler.code(high)) for low, high in wanted.ranges]:
        if isinstance(low, Known) and isinstance(high, Known):
            constant.append((low, high))
        else:  # Every bound is worked out, and may fail, even if another range holds the value.
            computed.append(f"({low} <= {value}) & ({value} <= {high})")
    tests = [f"({' | '.join(computed)})"] if computed else []
    if any(compiler.is_within(like or value, low.value, high.value) for low, high in constant):
        return f"({tests[0]} or True)" if tests else known(True)
    if singles := {low.value for low, high in constant if low.value == high.value}:
        tests.append(f"({value} in {{{', '.join(map(known, sorted(singles)))}}})")
    wide = [(low, high) for low, high in constant if low.value != high.value]
    tests += [apply("({} <= {} <= {})", low, value, high) for low, high in wide]
    return compiler.joined("or", tests)
