"""The binary64 library as floating-point terms. Its other functions are plain bit tests."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verify.core.binary64 import is_shipped
from verify.core.nodes import ErrorKind, Function
from verify.core.program import Program
from verify.smt import floats, reals
from verify.smt.logic import and_, is_small_tree, map_leaves
from verify.smt.terms import Term
from verify.source import Span
from verify.symbolic.frame import Frame
from verify.symbolic.values import Sym, Unsupported, as_term

_Native = Callable[[Frame, Sequence[Sym], Span], Sym]


def _total(compute: Callable[..., Term]) -> _Native:
    return lambda frame, arguments, span: compute(*map(as_term, arguments))


def _of_constants(name: str, operand: Term, convert: Callable[[Term], Term]) -> Term:
    if not (operand.is_const or is_small_tree(operand)):
        raise Unsupported(f"{name} of a value that depends on data")
    return map_leaves(operand, convert)


def _from_real(exact: Term) -> Term:
    return _of_constants("Binary64FromReal", exact, lambda leaf: floats.nearest(leaf.data))


def _to_real(frame: Frame, arguments: Sequence[Sym], span: Span) -> Term:
    pattern = as_term(arguments[0])
    frame.require(floats.is_finite(pattern), ErrorKind.ASSERTION, span)
    return _of_constants(
        "Binary64ToReal", pattern, lambda leaf: reals.real(floats.exact_value(leaf.data) or 0)
    )


def _equal(a: Term, b: Term) -> Term:
    return and_(floats.less_or_equal(a, b), floats.less_or_equal(b, a))


_NATIVES: dict[str, _Native] = {
    "Binary64Add": _total(floats.add),
    "Binary64Subtract": _total(floats.sub),
    "Binary64Multiply": _total(floats.mul),
    "Binary64Divide": _total(floats.div),
    "Binary64Equal": _total(_equal),
    "Binary64Less": _total(floats.less),
    "Binary64LessOrEqual": _total(floats.less_or_equal),
    "Binary64FromInteger": _total(floats.from_integer),
    "Binary64FromReal": _total(_from_real),
    "Binary64ToReal": _to_real,
}


def binary64_native(program: Program, function: Function) -> _Native | None:
    native = _NATIVES.get(function.name)
    return native if native and is_shipped(program, function) else None
