"""Finite sets of integers as sorted, disjoint, inclusive intervals, and arithmetic on them."""

from __future__ import annotations

import operator
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import lru_cache

from verify.asl.limits import CONSTANT_SIZE
from verify.core.nodes import BinaryOp as Op

Interval = tuple[int, int]
IntSet = tuple[Interval, ...]

# ASL works out a product or a quotient value by value up to these sizes. Past them it keeps only
# the bounds, and refuses to infer a declaration's type from the result.
_LARGEST_LISTED_INTERVAL = 1 << 14
_MOST_LISTED_PAIRS = 1 << 17
# Ours: past these we keep the bounds too, to save time.
_MOST_INTERVAL_PAIRS = 1 << 12
_MOST_LISTED_BITS = 1 << 26

ARITHMETIC: dict[Op, Callable[[int, int], int]] = {
    Op.ADD: operator.add,
    Op.SUB: operator.sub,
    Op.MUL: operator.mul,
    Op.DIV: operator.floordiv,
    Op.DIVRM: operator.floordiv,
    Op.MOD: operator.mod,
    Op.POW: operator.pow,
    Op.SHL: operator.lshift,
    Op.SHR: operator.rshift,
}
LEAST_RIGHT_OPERAND = {Op.DIV: 1, Op.DIVRM: 1, Op.MOD: 1, Op.POW: 0, Op.SHL: 0, Op.SHR: 0}


def is_defined(op: Op, left: int, right: int) -> bool:
    return right >= LEAST_RIGHT_OPERAND.get(op, right) and (op is not Op.DIV or left % right == 0)


def result_bits(op: Op, left: int, right: int) -> int:
    """About how large the result is, without working it out."""
    if op is Op.POW:
        return (abs(left) - 1).bit_length() * right if left else 0
    if op is Op.SHL:
        return left.bit_length() + right if left else 0
    if op is Op.MUL:
        return left.bit_length() + right.bit_length()
    return left.bit_length()


def union(intervals: Iterable[Interval]) -> IntSet:
    merged: list[Interval] = []
    for low, high in sorted(intervals):
        if low > high:
            continue
        if not merged or low > merged[-1][1] + 1:
            merged.append((low, high))
        elif high > merged[-1][1]:
            merged[-1] = (merged[-1][0], high)
    return tuple(merged)


def hull(values: IntSet) -> IntSet:
    return ((values[0][0], values[-1][1]),) if values else ()


def negated(values: IntSet) -> IntSet:
    return tuple((-high, -low) for low, high in reversed(values))


def is_subset(inner: IntSet, outer: IntSet) -> bool:
    if len(outer) == 1 and inner:
        return outer[0][0] <= inner[0][0] and inner[-1][1] <= outer[0][1]
    for low, high in inner:
        position = bisect_right(outer, low, key=lambda interval: interval[0])
        if position == 0 or high > outer[position - 1][1]:
            return False
    return True


def usable_right(op: Op, values: IntSet) -> IntSet:
    """The values that `op` accepts on its right."""
    least = LEAST_RIGHT_OPERAND.get(op)
    if least is None or not values or values[0][0] >= least:
        return values
    return tuple((max(low, least), high) for low, high in values if high >= least)


def listing(values: IntSet) -> tuple[int, bool]:
    """How many constraints ASL lists for the set, and whether an interval is too large to list."""
    sizes = [high - low for low, high in values]
    count = sum(1 if size > _LARGEST_LISTED_INTERVAL else size + 1 for size in sizes)
    return count, any(size > _LARGEST_LISTED_INTERVAL for size in sizes)


def loses_precision(op: Op, left: tuple[int, bool], right: tuple[int, bool]) -> bool:
    if op is Op.ADD or op is Op.SUB:
        return False
    pairs = right[0] if op is Op.MOD else left[0] * right[0]
    return left[1] or right[1] or pairs > _MOST_LISTED_PAIRS


def members(values: IntSet) -> list[int]:
    return [value for low, high in values for value in range(low, high + 1)]


@lru_cache(maxsize=4096)
def apply(op: Op, left: IntSet, right: IntSet) -> tuple[IntSet | None, bool]:
    """A set that holds every result (None if they are too large), and whether precision is lost."""
    right = usable_right(op, right)
    if not left or not right:
        return (), False
    left_listing, right_listing = listing(left), listing(right)
    lost = loses_precision(op, left_listing, right_listing)
    if op is Op.MOD:
        return ((0, right[-1][1] - 1),), lost
    bits = result_bits(op, max(-left[0][0], left[-1][1]), max(-right[0][0], right[-1][1]))
    if bits > CONSTANT_SIZE.most:
        return None, lost
    work = left_listing[0] * right_listing[0] * (bits + right[-1][1].bit_length())
    if op is not Op.ADD and op is not Op.SUB and not lost and work <= _MOST_LISTED_BITS:
        return _listed(op, members(left), members(right)), False
    if len(left) * len(right) > (
        _MOST_INTERVAL_PAIRS if bits > 256 or lost else _MOST_LISTED_PAIRS
    ):
        left, right = hull(left), hull(right)
    if bits > 1 << 12:
        left, right = hull(left), hull(right)
    return union(_bounds(op, one, other) for one in left for other in right), lost


def _listed(op: Op, left: list[int], right: list[int]) -> IntSet:
    if op is Op.DIV:
        results = {a // b for a in left for b in right if a % b == 0}
    else:
        compute = ARITHMETIC[op]
        results = {compute(a, b) for a in left for b in right}
    lows = sorted([value for value in results if value - 1 not in results])
    highs = sorted([value for value in results if value + 1 not in results])
    return tuple(zip(lows, highs, strict=True))


def _bounds(op: Op, left: Interval, right: Interval) -> Interval:
    if op is Op.POW:
        if left[0] > 0:
            return left[0] ** right[0], left[1] ** right[1]
        largest = max(1, max(-left[0], left[1]) ** right[1])
        return -largest if left[0] < 0 else 0, largest
    corners = [ARITHMETIC[op](a, b) for a in left for b in right]
    if op is Op.DIV:
        return min(-(-a // b) for a in left for b in right), max(corners)
    return min(corners), max(corners)
