"""ASL types. A named type is its structure with `name` set, so engines never resolve names.

Widths, lengths and bounds are expressions without side effects, over literals, immutable
globals and the immutable locals in scope. An engine may evaluate them wherever the type is used.
Every value lies in the `ranges` of its type, unless it did not fit an `Unproved` on its way.
A bound may fail to evaluate, as `N DIV 2` does for an odd N; the type's ranges then say nothing.

Fields below a "For the checker" comment mean nothing to an engine.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.core.nodes import Expr, Local


@dataclass(slots=True, eq=False)
class Type:
    name: str | None = field(default=None, kw_only=True)


@dataclass(slots=True, eq=False)
class BoolType(Type):
    pass


@dataclass(slots=True, eq=False)
class IntType(Type):
    # The union of these inclusive ranges; None is every integer.
    ranges: tuple[tuple[Expr, Expr], ...] | None = None
    # For the checker.
    # The ranges by ASL's rules, where those may be false. `values` then lists these.
    claimed: tuple[tuple[Expr, Expr], ...] | None = field(default=None, kw_only=True, repr=False)
    # The bounds have been worked out before any value of this type is, so they cannot fail.
    bounds_evaluated: bool = field(default=False, kw_only=True, repr=False)
    values: tuple[tuple[int, int], ...] | None = field(default=None, kw_only=True, repr=False)
    parameter: Local | None = field(default=None, kw_only=True, repr=False)
    bounds_dropped: bool = field(default=False, kw_only=True, repr=False)
    precision_lost: bool = field(default=False, kw_only=True, repr=False)


@dataclass(slots=True, eq=False)
class RealType(Type):
    pass


@dataclass(slots=True, eq=False)
class StringType(Type):
    pass


@dataclass(slots=True, eq=False)
class EnumType(Type):
    labels: tuple[str, ...]


@dataclass(slots=True, eq=False)
class SizedType(Type):
    # Where the width or length as written can fail though a value exists, the same without that.
    normal_size: Expr | None = field(default=None, kw_only=True, repr=False)


@dataclass(slots=True, eq=False)
class BitsType(SizedType):
    width: Expr
    # For the checker.
    bitfields: tuple[Bitfield, ...] = field(default=(), kw_only=True, repr=False)


@dataclass(slots=True, eq=False)
class Bitfield:
    name: str
    ranges: tuple[tuple[int, int], ...]  # the lowest bit and the length of each
    type: BitsType


@dataclass(slots=True, eq=False)
class TupleType(Type):
    items: tuple[Type, ...]


@dataclass(slots=True, eq=False)
class ArrayType(SizedType):
    length: Expr
    element: Type


@dataclass(slots=True, eq=False)
class RecordType(Type):
    """A record, an exception or a collection. Fields are in declaration order."""

    fields: dict[str, Type]
    # For the checker.
    keyword: str = field(default="record", kw_only=True, repr=False)
