"""Library functions that are encoded directly instead of through a body."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verify import tuning
from verify.core.nodes import ErrorKind, Function
from verify.smt import integers, reals
from verify.smt.integers import integer
from verify.smt.logic import ite
from verify.smt.terms import Term
from verify.source import Span
from verify.symbolic import bits
from verify.symbolic.frame import Frame
from verify.symbolic.values import Sym, as_term

# Takes the caller's frame, the arguments after the `{parameters}`, and the place of the call.
Native = Callable[[Frame, Sequence[Sym], Span], Sym]


def _floor_log2(frame: Frame, arguments: Sequence[Sym], span: Span) -> Term:
    value = as_term(arguments[0])
    frame.require(integers.lt(integer(0), value), ErrorKind.ASSERTION, span)
    if value.is_const:
        return integer(value.data.bit_length() - 1)
    if not isinstance(value.high, int):
        fits = integers.lt(value, integer(1 << tuning.MAX_LOGARITHM))
        frame.rely_on(fits, "unsupported: the logarithm of an integer with no bound", span)
    most = value.high.bit_length() if isinstance(value.high, int) else tuning.MAX_LOGARITHM
    result = integer(0)
    for exponent in range(1, most):
        result = ite(integers.le(integer(1 << exponent), value), integer(exponent), result)
    return result


def _round_up(value: Term) -> Term:
    return integers.negate(reals.floor(reals.sub(reals.real(0), value)))


def _round_towards_zero(value: Term) -> Term:
    return ite(reals.le(reals.real(0), value), reals.floor(value), _round_up(value))


def _total(compute: Callable[[Term], Term]) -> Native:
    return lambda frame, arguments, span: compute(bits.flatten(arguments[0]))


_STANDARD: dict[str, Native] = {
    "UInt": _total(integers.unsigned),
    "SInt": lambda frame, arguments, span: bits.signed(arguments[0]),
    "FloorLog2": _floor_log2,
    "Real": _total(reals.from_integer),
    "RoundDown": _total(reals.floor),
    "RoundUp": _total(_round_up),
    "RoundTowardsZero": _total(_round_towards_zero),
}


def native_for(function: Function) -> Native | None:
    return _STANDARD.get(function.name) if function.is_library else None
