"""The binary64 library on the machine's own floats. Its other functions are plain bit tests."""

from __future__ import annotations

import math
import operator
import struct
from collections.abc import Callable
from fractions import Fraction

from verify.concrete.natives import Native, require
from verify.core.binary64 import is_shipped
from verify.core.nodes import Function
from verify.core.program import Program

_NAN = 0x7FF8_0000_0000_0000
_AS_FLOAT = struct.Struct("<d")


def _float(pattern: int) -> float:
    value: float = _AS_FLOAT.unpack(pattern.to_bytes(8, "little"))[0]
    return value


def _pattern(value: float) -> int:
    return int.from_bytes(_AS_FLOAT.pack(value), "little") if value == value else _NAN


def _divide(a: float, b: float) -> float:
    try:
        return a / b
    except ZeroDivisionError:
        if a == 0 or math.isnan(a):
            return math.nan
        return math.inf if math.copysign(1, a) == math.copysign(1, b) else -math.inf


def _round(exact: Fraction | int) -> int:
    try:
        return _pattern(exact.numerator / exact.denominator)
    except OverflowError:
        return _pattern(-math.inf if exact < 0 else math.inf)


def _to_real(pattern: int) -> Fraction:
    value = _float(pattern)
    require(math.isfinite(value), "Binary64ToReal needs a finite number")
    return Fraction(value)


def _arithmetic(compute: Callable[[float, float], float]) -> Native:
    return Native(lambda a, b: _pattern(compute(_float(a), _float(b))))


def _comparison(compare: Callable[[float, float], bool]) -> Native:
    return Native(lambda a, b: compare(_float(a), _float(b)))


NATIVES = {
    "Binary64Add": _arithmetic(operator.add),
    "Binary64Subtract": _arithmetic(operator.sub),
    "Binary64Multiply": _arithmetic(operator.mul),
    "Binary64Divide": _arithmetic(_divide),
    "Binary64Equal": _comparison(operator.eq),
    "Binary64Less": _comparison(operator.lt),
    "Binary64LessOrEqual": _comparison(operator.le),
    "Binary64FromInteger": Native(_round),
    "Binary64FromReal": Native(_round),
    "Binary64ToReal": Native(_to_real),
}


def binary64_native(program: Program, function: Function) -> Native | None:
    native = NATIVES.get(function.name)
    return native if native and is_shipped(program, function) else None
