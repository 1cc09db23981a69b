"""Vector and array types, with a size that has a value wherever there is a value of the type.

ASL takes `bits((n DIV 2) * 2)` and `bits(n)` for one type, so for an odd n there are values of a
type whose width fails. Two such sizes are equal only if their polynomials are, so with those in
normal form they fail alike.
"""

from __future__ import annotations

from dataclasses import fields, replace
from functools import lru_cache
from typing import Any

from verify.asl.build import bits, literal_int
from verify.asl.polynomials import identical, normal_form
from verify.asl.ranges import cannot_fail
from verify.core.nodes import BitRange, Expr
from verify.core.types import ArrayType, BitsType, Type


def bits_of(width: Expr) -> BitsType:
    known = literal_int(width)
    return BitsType(width, normal_size=_normal_size(width)) if known is None else bits(known)


def array_of(length: Expr, element: Type) -> ArrayType:
    return ArrayType(length, element, normal_size=_normal_size(length))


@lru_cache(maxsize=1 << 12)
def _normal_size(size: Expr) -> Expr | None:
    if cannot_fail(size):
        return None
    normal = _normal_throughout(size)
    return None if identical(normal, size) else normal


def _normal_throughout(part: Any) -> Any:
    if isinstance(part, tuple):
        return tuple(map(_normal_throughout, part))
    if isinstance(part, Expr) and (normal := normal_form(part)) is not None:
        return normal
    if not isinstance(part, Expr | BitRange):
        return part
    names = [field.name for field in fields(part) if field.name != "span"]
    return replace(part, **{name: _normal_throughout(getattr(part, name)) for name in names})
