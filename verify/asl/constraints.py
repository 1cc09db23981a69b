"""ASL's rules for what operators make of constrained integers, and when one lies within another.

They decide what is accepted. They are not all sound; `ranges` says which of their results hold.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from verify.asl import intsets
from verify.asl.build import (
    INTEGER,
    NOWHERE,
    arithmetic,
    inferred_integers,
    literal_int,
    literal_ranges,
    minus,
    number,
)
from verify.asl.intsets import IntSet
from verify.asl.polynomials import equal, polynomial, reference, simplified
from verify.core import nodes
from verify.core.nodes import BinaryOp as Op
from verify.core.nodes import Expr
from verify.core.types import IntType, Type

# The two ends are one object in a constraint of a single value.
Range = tuple[Expr, Expr]

_MOST_SYMBOLIC_RANGES = 256
_MOST_LISTED_VALUES = 32
_MOST_BOUND_NODES = 400


def is_constrained(integers: IntType) -> bool:
    return ranges_of(integers) is not None or integers.bounds_dropped


def ranges_of(integers: IntType) -> tuple[Range, ...] | None:
    if integers.parameter is not None:
        value = reference(integers.parameter, NOWHERE)
        return ((value, value),)
    return integers.claimed or integers.ranges


def _split(ranges: Iterable[Range]) -> tuple[IntSet, list[Range]]:
    """The values of the ranges with constant ends, and the other ranges."""
    constant, symbolic = [], []
    for low, high in ranges:
        first, last = literal_int(low), literal_int(high)
        if first is None or last is None:
            symbolic.append((low, high))
        else:
            constant.append((first, last))
    return intsets.union(constant), symbolic


def _parts(integers: IntType) -> tuple[IntSet, list[Range]] | None:
    if integers.values is not None:
        return integers.values, []
    ranges = ranges_of(integers)
    return None if ranges is None else _split(ranges)


def _simplified(ranges: Iterable[Range]) -> Iterator[Range]:
    for low, high in ranges:
        first = simplified(low)
        yield first, first if high is low else simplified(high)


def declared_integers(ranges: Iterable[Range]) -> IntType:
    return with_ranges(tuple(_simplified(ranges)))


def with_ranges(ranges: tuple[Range, ...]) -> IntType:
    values, symbolic = _split(ranges)
    return IntType(ranges, values=None if symbolic else values)


def _inferred(ranges: Iterable[Range], lost: bool) -> IntType:
    values, symbolic = _split(_simplified(ranges))
    if not symbolic:
        return inferred_integers(values, lost)
    distinct = {(_identity(low), _identity(high)): (low, high) for low, high in symbolic}
    result = IntType((*literal_ranges(values), *distinct.values()), precision_lost=lost)
    if len(distinct) > _MOST_SYMBOLIC_RANGES or any(
        _is_large(end) for ends in distinct.values() for end in ends
    ):
        return _without_symbols(result, lost)
    return result


def _identity(bound: Expr) -> object:
    terms = polynomial(bound)
    return bound if terms is None else frozenset(terms.items())


def _is_large(bound: Expr) -> bool:
    """Bounds share their parts, so a chain of declarations can double their size at each step."""
    pending, seen = [bound], 0
    while pending and seen <= _MOST_BOUND_NODES:
        seen += 1
        part = pending.pop()
        if isinstance(part, nodes.Binary):
            pending += (part.left, part.right)
        elif isinstance(part, nodes.Unary):
            pending.append(part.operand)
    return bool(pending)


def _without_symbols(integers: IntType, lost: bool) -> IntType:
    return _from_values(possible_values(integers), lost)


def _from_values(values: IntSet | None, lost: bool) -> IntType:
    if values is None:
        return IntType(bounds_dropped=True, precision_lost=lost)
    return inferred_integers(values, lost)


def _unbounded(*operands: IntType) -> IntType:
    if all(map(is_constrained, operands)):
        return _from_values(None, any(operand.precision_lost for operand in operands))
    return INTEGER


def joined(one: IntType, other: IntType) -> IntType:
    lost = one.precision_lost or other.precision_lost
    if one.values is not None and other.values is not None:
        return inferred_integers(intsets.union(one.values + other.values), lost)
    ranges, more = ranges_of(one), ranges_of(other)
    return (
        _unbounded(one, other) if ranges is None or more is None else _inferred(ranges + more, lost)
    )


def negated(operand: IntType) -> IntType:
    if operand.values is not None:
        return inferred_integers(intsets.negated(operand.values), operand.precision_lost)
    ranges = ranges_of(operand)
    if ranges is None:
        return _unbounded(operand)
    flipped = [
        _single(minus(low)) if low is high else (minus(high), minus(low)) for low, high in ranges
    ]
    return _inferred(flipped, operand.precision_lost)


def _single(value: Expr) -> Range:
    return value, value


def result_type(op: Op, left: IntType, right: IntType) -> IntType | None:
    """The type of `left op right`, or None if the operation fails on all their values."""
    lost = left.precision_lost or right.precision_lost
    if left.values is not None and right.values is not None:
        values, lost_now = intsets.apply(op, left.values, right.values)
        if values == () and left.values and right.values:
            return None
        if lost_now:
            lost |= intsets.loses_precision(op, _as_written(left), _as_written(right))
        return _from_values(values, lost)
    left_parts, right_parts = _parts(left), _parts(right)
    if left_parts is None or right_parts is None:
        return _unbounded(left, right)
    usable = intsets.usable_right(op, right_parts[0])
    symbolic = [part for ends in right_parts[1] for part in _usable_range(op, ends)]
    if any(right_parts) and not usable and not symbolic:
        return None
    right_parts = usable, symbolic
    lost = lost or intsets.loses_precision(op, _listing(left_parts), _listing(right_parts))
    lefts, rights = _operand_ranges(op, left_parts), _operand_ranges(op, right_parts)
    if op is Op.MOD:
        tops = [high for _, high in (*literal_ranges(intsets.hull(usable)), *right_parts[1])]
        return _inferred([(number(0), arithmetic(Op.SUB, top, number(1))) for top in tops], lost)
    if len(lefts) * len(rights) > _MOST_SYMBOLIC_RANGES:
        approximate = result_type(op, _without_symbols(left, lost), _without_symbols(right, lost))
        return approximate or _from_values(None, lost)
    return _inferred([r for a in lefts for b in rights for r in _range_results(op, a, b)], lost)


def _as_written(integers: IntType) -> tuple[int, bool]:
    """Adjacent ranges may each be small enough to list when their union is not."""
    written = [part for ends in ranges_of(integers) or () for part in _split([ends])[0]]
    return intsets.listing(max(integers.values or (), tuple(written), key=len))


def _listing(parts: tuple[IntSet, list[Range]]) -> tuple[int, bool]:
    count, too_large = intsets.listing(parts[0])
    return count + len(parts[1]), too_large


def _usable_range(op: Op, ends: Range) -> list[Range]:
    least = intsets.LEAST_RIGHT_OPERAND.get(op)
    low, high = map(literal_int, ends)
    if least is not None and high is not None and high < least:
        return []
    if least is not None and low is not None and low < least:
        return [(number(least), ends[1])]
    return [ends]


def _operand_ranges(op: Op, parts: tuple[IntSet, list[Range]]) -> list[Range]:
    values, symbolic = parts
    if len(values) > _MOST_LISTED_VALUES:
        values = intsets.hull(values)
    count, too_large = intsets.listing(values)
    if op not in (Op.ADD, Op.SUB) and count <= _MOST_LISTED_VALUES and not too_large:
        values = tuple((value, value) for value in intsets.members(values))
    constant = [_single(number(a)) if a == b else (number(a), number(b)) for a, b in values]
    return constant + symbolic


def _is_natural(bound: Expr) -> bool:
    values = values_of_bound(bound)
    return values is not None and (not values or values[0][0] >= 0)


def _range_results(op: Op, left: Range, right: Range) -> list[Range]:
    """Ranges that together hold every result. Those with their ends the wrong way are empty."""
    (a, b), (c, d) = left, right

    def of(x: Expr, y: Expr) -> Expr:
        return arithmetic(op, x, y)

    if a is b and c is d:
        value = of(a, c)
        return [] if _rounded(value, up=True) is not value else [_single(value)]
    if op is Op.ADD:
        return [(of(a, c), of(b, d))]
    if op is Op.SUB:
        return [(of(a, d), of(b, c))]
    if op is Op.POW:
        largest = of(minus(a), d)
        results: list[Range] = [(number(0), of(b, d))]
        if not _is_natural(a):
            results.append((minus(largest), largest))
        return results if c is d else [*results, _single(number(1))]
    if op is Op.MUL:
        if _is_natural(a) and _is_natural(c):
            return [(of(a, c), of(b, d))]
        corners = [of(x, y) for x in dict.fromkeys(left) for y in dict.fromkeys(right)]
        return [(low, high) for low in corners for high in corners]
    least = number(intsets.LEAST_RIGHT_OPERAND[op])
    pairs = [(c, c)] if c is d else [(least, d), (d, least)]
    return [(_rounded(of(a, x), up=True), _rounded(of(b, y), up=False)) for x, y in pairs]


def _rounded(bound: Expr, *, up: bool) -> Expr:
    """A bound on an exact quotient need not divide exactly itself."""
    if isinstance(bound, nodes.Binary) and bound.op is Op.DIV:
        top, bottom = literal_int(bound.left), literal_int(bound.right)
        if top is not None and bottom is not None and bottom > 0:
            return number(-(-top // bottom) if up else top // bottom)
    return bound


def possible_values(integers: IntType) -> IntSet | None:
    """A set that holds the type's values, whatever the variables in its bounds are."""
    ranges = integers.claimed or integers.ranges
    if integers.values is not None or ranges is None:
        return integers.values
    found: list[intsets.Interval] = []
    for ends in ranges:
        values = _possible_in(ends)
        if values is None:
            return None
        found += values
    return intsets.union(found)


def _possible_in(ends: Range) -> IntSet | None:
    lows = values_of_bound(ends[0])
    if ends[0] is ends[1] or lows is None:
        return lows
    highs = values_of_bound(ends[1])
    return intsets.union([(lows[0][0], highs[-1][1])]) if lows and highs else None


def values_of_bound(expr: Expr) -> IntSet | None:
    if isinstance(expr, nodes.Unproved):
        return values_of_bound(expr.subject)
    if isinstance(expr, nodes.Literal):
        value = literal_int(expr)
        return None if value is None else ((value, value),)
    if isinstance(declared := type_of_variable(expr), IntType):
        return _remembered_values(declared)
    if isinstance(expr, nodes.Unary):
        operand = values_of_bound(expr.operand)
        return None if operand is None else intsets.negated(operand)
    if isinstance(expr, nodes.Binary) and expr.op in intsets.ARITHMETIC:
        left = values_of_bound(expr.left)
        right = None if left is None else values_of_bound(expr.right)
        if left is None or right is None:
            return None
        # A bound such as `N DIV 2` bounds values even when N is odd.
        return intsets.apply(Op.DIVRM if expr.op is Op.DIV else expr.op, left, right)[0]
    if isinstance(expr, nodes.Conditional):
        then, otherwise = values_of_bound(expr.then), values_of_bound(expr.otherwise)
        return None if then is None or otherwise is None else intsets.union(then + otherwise)
    return None


def type_of_variable(expr: Expr) -> Type | None:
    """As it was declared, since a cast may have relabelled the reference."""
    if isinstance(expr, nodes.LocalRef):
        return expr.local.type
    return (expr.declaration or expr).type if isinstance(expr, nodes.GlobalRef) else None


_remembered_values = lru_cache(maxsize=1 << 12)(possible_values)


def _certain_in(ends: Range) -> IntSet:
    """Values that the range holds, whatever the variables in it are."""
    if ends[0] is ends[1]:
        return ()
    lows, highs = values_of_bound(ends[0]), values_of_bound(ends[1])
    return intsets.union([(lows[-1][1], highs[0][0])]) if lows and highs else ()


def is_within(inner: IntType, outer: IntType, *, use_variables: bool = True) -> bool:
    """`use_variables` lets the types of the variables in the bounds count."""
    if inner.values is not None and outer.values is not None:
        return intsets.is_subset(inner.values, outer.values)
    outer_parts = _parts(outer)
    if outer_parts is None:
        return True
    inner_parts = _parts(inner)
    if inner_parts is None:
        return False
    certain = [outer_parts[0], *map(_certain_in, outer_parts[1] if use_variables else ())]

    def fits(values: IntSet | None) -> bool:
        return values is not None and any(intsets.is_subset(values, part) for part in certain)

    return fits(inner_parts[0]) and all(
        any(equal(low, first) and equal(high, last) for first, last in outer_parts[1])
        or (use_variables and fits(_possible_in((low, high))))
        for low, high in inner_parts[1]
    )


def same_values(one: IntType, other: IntType) -> bool:
    return (
        is_constrained(one) == is_constrained(other)
        and is_within(one, other)
        and is_within(other, one)
    )
