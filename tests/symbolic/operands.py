"""Values to try: all of a small type, and the edges of a large one."""

import random
from fractions import Fraction
from itertools import product

from verify.core.types import BitsType, BoolType, RealType, StringType

SMALL_WIDTHS = (0, 1, 2, 3)
EDGE_WIDTHS = (63, 64, 65, 128)
REALS = [Fraction(n, d) for n, d in ((0, 1), (1, 1), (-1, 1), (1, 2), (-3, 2), (7, 3), (4, 1))]


def bit_patterns(width):
    if width <= 4:
        return list(range(1 << width))
    ones, top = (1 << width) - 1, 1 << width - 1
    return [0, 1, top - 1, top, ones, random.Random(width).getrandbits(width)]


def integers_in(low, high):
    if high - low <= 16:
        return list(range(low, high + 1))
    near = (low, low + 1, -1, 0, 1, 2, 31, 63, 64, 65, high - 3, high - 2, high - 1, high)
    return sorted({value for value in near if low <= value <= high})


def values_of(shape):
    if isinstance(shape.type, BoolType):
        return [False, True]
    if isinstance(shape.type, BitsType):
        return bit_patterns(shape.size.high)
    if isinstance(shape.type, RealType):
        return REALS
    if isinstance(shape.type, StringType):
        return ["", "a", "A b"]
    if shape.ranges is None:
        return [-(2**64), -7, -2, -1, 0, 1, 2, 3, 8, 63, 64, 65, 2**64 + 1]
    return [value for low, high in shape.ranges for value in integers_in(low.low, high.high)]


def rows_for(comparison):
    return product(*map(values_of, comparison.inputs.shapes.values()))
