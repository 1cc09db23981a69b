"""Vector and array types, with a size that has a value wherever there is a value of the type.

ASL takes `bits((n DIV 2) * 2)` and `bits(n)` for one type, so for an odd n there are values of a
type whose width fails. Two such sizes are equal only if their polynomials are, so with those in
normal form they fail alike.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, replace
from functools import lru_cache
from typing import Any

from verify.asl.build import INTEGER, bits, literal_int, minus
from verify.asl.polynomials import identical, polynomial, reference, simplified, substituted
from verify.asl.ranges import cannot_fail
from verify.core.nodes import Binary, BitRange, Cast, Expr, Local, Unary, UnaryOp, Unproved
from verify.core.types import ArrayType, BitsType, IntType, Type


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
    if isinstance(part, Expr):
        atoms: dict[Local, Expr] = {}
        return _with_atoms(_over_atoms(part, atoms), atoms)
    if isinstance(part, BitRange):
        return _with_normal_parts(part)
    return tuple(map(_normal_throughout, part)) if isinstance(part, tuple) else part


def _with_normal_parts(part: Any) -> Any:
    names = [field.name for field in fields(part) if field.name != "span"]
    return replace(part, **{name: _normal_throughout(getattr(part, name)) for name in names})


def _over_atoms(part: Expr, atoms: dict[Local, Expr]) -> Expr:
    """With a variable for each operand that is no polynomial, as a call's parameter may be."""
    if polynomial(part) is not None:
        return part
    if isinstance(part, Cast | Unproved):
        return _over_atoms(part.subject, atoms)
    if isinstance(part, Unary) and part.op is UnaryOp.NEGATE and isinstance(part.type, IntType):
        return minus(_over_atoms(part.operand, atoms))
    if isinstance(part, Binary) and isinstance(part.type, IntType):
        left, right = _over_atoms(part.left, atoms), _over_atoms(part.right, atoms)
        if polynomial(step := replace(part, left=left, right=right)) is not None:
            return step
        atom = replace(part, left=_with_atoms(left, atoms), right=_with_atoms(right, atoms))
    else:
        atom = _with_normal_parts(part)
    known = next((local for local, other in atoms.items() if identical(atom, other)), None)
    local = known or Local(f"${len(atoms)}", INTEGER)
    atoms[local] = atom
    return reference(local, part.span)


def _with_atoms(skeleton: Expr, atoms: Mapping[Local, Expr]) -> Expr:
    return substituted(simplified(skeleton), atoms)
