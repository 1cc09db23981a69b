"""ASL types. A named type is its structure with `name` set, so engines never resolve names.

Widths, lengths and bounds are expressions without side effects, over literals, immutable
globals and the immutable locals in scope. An engine may evaluate them wherever the type is used.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.core.nodes import Expr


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
class BitsType(Type):
    width: Expr


@dataclass(slots=True, eq=False)
class TupleType(Type):
    items: tuple[Type, ...]


@dataclass(slots=True, eq=False)
class ArrayType(Type):
    length: Expr
    element: Type


@dataclass(slots=True, eq=False)
class RecordType(Type):
    """A record, an exception or a collection. Fields are in declaration order."""

    fields: dict[str, Type]
