"""Python versions of library functions. To add one, decorate it with `native`.

Each takes the ASL function's parameters and then its arguments, with bitvectors as unsigned
integers, and serves every overload of its name. It has no side effect, since a call with constant
arguments is made while compiling. It fails by raising Fault.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from verify.concrete.bitvectors import make_room, ones
from verify.concrete.errors import Fault
from verify.core.nodes import ErrorKind

_F = TypeVar("_F", bound=Callable[..., Any])


class Native(NamedTuple):
    run: Callable[..., Any]
    # Given the arguments' values, with None for each that is not constant, it may offer a Python
    # expression to use in place of the call. That has `{i}` once, in order, for each such argument.
    inline: Callable[..., str | None] | None = None


NATIVES: dict[str, Native] = {}
# These have no meaning in ASL alone, so they are native even where the rest are switched off.
BODILESS = ("UInt", "SInt", "FloorLog2", "RoundDown", "RoundUp", "RoundTowardsZero", "Real")


def native(name: str, inline: Callable[..., str | None] | None = None) -> Callable[[_F], _F]:
    def register(run: _F) -> _F:
        NATIVES[name] = Native(run, inline)
        return run

    return register


def require(condition: bool, detail: str) -> None:
    if not condition:
        raise Fault(ErrorKind.ASSERTION, detail)


def _is_short(*numbers: int | None) -> bool:
    return all(number is not None and 0 < number <= 256 for number in numbers)


def _inline_signed(width: int | None, _: None) -> str | None:
    if width is None or not _is_short(width):
        return None
    return f"(({{1}} ^ {1 << width - 1}) - {1 << width - 1})"


def _inline_zero_extend(wanted: int | None, width: int | None, _: None) -> str | None:
    return "{2}" if wanted is not None and width is not None and wanted >= width else None


def _inline_left(width: int | None, _: int | None, amount: int | None) -> str | None:
    if width is None or not _is_short(width, amount):
        return None
    return f"({{1}} << {amount} & {ones(width)})"


@native("UInt", lambda width, _: None if width is None else "{1}")
def unsigned(width: int, bits: int) -> int:
    return bits


@native("SInt", _inline_signed)
def signed(width: int, bits: int) -> int:
    return bits - (bits >> width - 1 << width) if width else 0


@native("FloorLog2")
def floor_log2(number: int) -> int:
    require(number > 0, "FloorLog2 needs a positive number")
    return number.bit_length() - 1


@native("Zeros")
def zeros(width: int) -> int:
    make_room(width)
    return 0 if width >= 0 else ones(width)


@native("IsZero", lambda width, _: None if width is None else "({1} == 0)")
def is_zero(width: int, bits: int) -> bool:
    return bits == 0


@native("BitCount")
def bit_count(width: int, bits: int) -> int:
    return bits.bit_count()


@native("ZeroExtend", _inline_zero_extend)
def zero_extend(wanted: int, width: int, bits: int) -> int:
    require(wanted >= width, "ZeroExtend cannot make a bitvector narrower")
    return bits


@native("LSL", _inline_left)
def shift_left(width: int, bits: int, amount: int) -> int:
    require(amount >= 0, "LSL cannot shift by a negative amount")
    return bits << amount & (1 << width) - 1 if amount < width else 0


@native("LSR")
def shift_right(width: int, bits: int, amount: int) -> int:
    require(amount >= 0, "LSR cannot shift by a negative amount")
    return bits >> amount


native("Ones")(ones)
native("Real")(Fraction)
native("RoundDown")(math.floor)
native("RoundUp")(math.ceil)
native("RoundTowardsZero")(math.trunc)
native("Min")(min)
native("Max")(max)
native("Abs")(abs)
