"""What the checker knows at one place in a program."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, TypeVar

from verify.asl import syntax
from verify.asl.constraints import is_constrained
from verify.asl.describe import show
from verify.asl.flows import converted
from verify.asl.hints import word_hint
from verify.asl.relations import satisfies
from verify.core.nodes import Expr, Global, Literal, Local
from verify.core.types import BoolType, IntType, Type
from verify.errors import InputError, did_you_mean
from verify.source import Span

if TYPE_CHECKING:
    from verify.asl.outline import Subprogram

T = TypeVar("T")

# Effects are bits of a plain int: they are joined at every node, and enum.Flag is 30 times slower.
READS_LOCAL, READS_GLOBAL, VARIES, IMPURE = 1, 2, 4, 8


@dataclass(frozen=True)
class Purity:
    forbidden: int
    demand: str


READONLY = Purity(
    IMPURE, "may not have side effects; it may call only `pure` and `readonly` functions"
)
IMMUTABLE = Purity(VARIES | IMPURE, "may use only immutable values and `pure` functions")
PURE = Purity(READS_LOCAL | READS_GLOBAL | IMPURE, "may use only constants and `pure` functions")


@dataclass(eq=False)
class NamedType:
    type: Type
    effects: int


@dataclass(eq=False)
class Signature:
    key: str
    header: syntax.Header
    subprogram: Subprogram
    parameters: tuple[Local, ...]
    arguments: tuple[Local, ...]
    result: Type | None
    recursion_limit: Expr | None
    is_library: bool
    uses: Uses
    # The argument and result types for each list of constant parameters seen so far.
    instances: dict[tuple[int | None, ...], tuple[list[Type], Type | None]] = field(
        default_factory=dict
    )

    @property
    def argument_types(self) -> list[Type]:
        return [argument.type for argument in self.arguments]


# A constant or an enumeration label is its value.
Entity = NamedType | Global | Literal
# The global names and the functions that a declaration mentions, in order.
Uses = dict["str | Signature", None]


class Scope(Protocol):
    """The global declarations."""

    def declared_at(self, name: str) -> Span | None: ...
    def entity(self, name: str) -> Entity | None: ...
    def overloads(self, name: str) -> Sequence[Signature]: ...
    def value_names(self) -> Iterable[str]: ...
    def type_names(self) -> Iterable[str]: ...
    def subprogram_names(self) -> Iterable[str]: ...
    def evaluate(self, expr: Expr) -> Literal: ...


class Context(ABC):
    """The base of the checker. Each subclass adds one part of the language."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.locals: dict[str, Local] = {}
        self.effects = 0
        self.uses: Uses = {}
        self._temporaries = 0

    @abstractmethod
    def expression(self, node: syntax.Node) -> Expr: ...

    def restricted(
        self, purity: Purity, what: str, node: syntax.Node, check: Callable[[syntax.Node], T]
    ) -> T:
        outer, self.effects = self.effects, 0
        result = check(node)
        if self.effects & purity.forbidden:
            raise InputError(f"{what} {purity.demand}", node.span)
        self.effects |= outer
        return result

    def with_effects(self, node: syntax.Node) -> tuple[Expr, int]:
        outer, self.effects = self.effects, 0
        expr, effects = self.expression(node), self.effects
        self.effects |= outer
        return expr, effects

    def boolean(self, node: syntax.Node) -> Expr:
        expr = self.expression(node)
        if type(expr.type) is not BoolType:
            raise InputError(f"expected `boolean`, found {show(expr.type)}", node.span)
        return expr

    def integer(self, node: syntax.Node) -> Expr:
        expr = self.expression(node)
        if type(expr.type) is not IntType:
            raise InputError(f"expected an integer, found {show(expr.type)}", node.span)
        return expr

    def static_integer(self, node: syntax.Node, what: str) -> Expr:
        """A width, a length, a bound or a parameter."""
        expr = self.restricted(IMMUTABLE, what, node, self.integer)
        assert isinstance(expr.type, IntType)
        if not is_constrained(expr.type):
            message = f"{what} must be a constrained integer, found {show(expr.type)}"
            raise InputError(message, node.span, "give its range with `as integer{low..high}`")
        return expr

    def declare(self, name: syntax.Name, local: Local) -> Local:
        if name.text in self.locals:
            raise InputError(
                f"`{name.text}` is already declared", name.span, "ASL has no shadowing"
            )
        if (place := self.scope.declared_at(name.text)) is not None:
            raise InputError(f"`{name.text}` is already declared, at {place}", name.span)
        self.locals[name.text] = local
        return local

    def temporary(self, held: Type, *, mutable: bool = False) -> Local:
        self._temporaries += 1
        return Local(f"${self._temporaries}", held, mutable)


def require(found: Type, wanted: Type, span: Span) -> None:
    if not satisfies(found, wanted):
        hint = None
        if found.name and wanted.name and type(found) is type(wanted):
            hint = f"named types are distinct; convert with `as {wanted.name}`"
        elif isinstance(found, IntType) and isinstance(wanted, IntType):
            hint = "`as` narrows an integer, with a check at run time"
        raise InputError(f"expected {show(wanted)}, found {show(found)}", span, hint)


def stored(value: Expr, wanted: Type) -> Expr:
    """`value` as it goes into a place of type `wanted`."""
    require(value.type, wanted, value.span)
    return converted(value, wanted)


def unknown(kind: str, name: syntax.Name, known: Iterable[str]) -> InputError:
    hint = word_hint(name.text) or did_you_mean(name.text, known)
    return InputError(f"unknown {kind} `{name.text}`", name.span, hint)


def no_field(subject: Type, name: syntax.Name, known: Iterable[str]) -> InputError:
    message = f"{show(subject)} has no field `{name.text}`"
    return InputError(message, name.span, did_you_mean(name.text, known))


def require_distinct(names: Iterable[syntax.Name], kind: str) -> None:
    seen = set()
    for name in names:
        if name.text in seen:
            raise InputError(f"the {kind} `{name.text}` appears twice", name.span)
        seen.add(name.text)
