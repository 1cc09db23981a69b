"""The syntax tree: ASL as it was written."""

from __future__ import annotations

from dataclasses import dataclass, fields
from enum import Enum
from fractions import Fraction
from typing import TypeVar, dataclass_transform

from verify.source import Span

T = TypeVar("T")


@dataclass_transform(eq_default=False)
def node(cls: type[T]) -> type[T]:
    # Every command pays for each method that `dataclass` generates, when it starts.
    return dataclass(slots=True, eq=False, repr=False, match_args=False)(cls)


@node
class Node:
    span: Span


def shape(tree: object) -> object:
    """A value that is equal for trees that differ only in their places."""
    if isinstance(tree, Node):
        return type(tree), [shape(getattr(tree, part.name)) for part in fields(tree)[1:]]
    return [shape(item) for item in tree] if isinstance(tree, list | tuple) else tree


@node
class Name(Node):
    text: str


@node
class Constant(Node):
    value: bool | int | Fraction | str


@node
class BitString(Node):
    value: int
    width: int


@node
class Mask(Node):
    value: int
    width: int
    cared: int


@node
class Parenthesised(Node):
    inner: Node


@node
class Unary(Node):
    operator: str
    operand: Node


@node
class Binary(Node):
    operator: str
    left: Node
    right: Node


@node
class Conditional(Node):
    condition: Node
    then: Node
    otherwise: Node


@node
class Call(Node):
    name: Name
    parameters: list[Node]
    arguments: list[Node]


@node
class Range(Node):
    """`low..high` in a pattern or a constraint. A pattern may leave either end open."""

    low: Node | None
    high: Node | None


@node
class Bits(Node):
    """One part of a slice: `[low]`, `[high:low]` or `[low +: length]`."""

    low: Node
    high: Node | None
    length: Node | None


@node
class Slice(Node):
    subject: Node
    parts: list[Bits]


@node
class Index(Node):
    subject: Node
    index: Node


@node
class Field(Node):
    subject: Node
    name: Name


@node
class Fields(Node):
    subject: Node
    names: list[Name]


@node
class Cast(Node):
    subject: Node
    type: Node


@node
class Patterns(Node):
    choices: list[Node]
    negated: bool


@node
class Match(Node):
    subject: Node
    patterns: Patterns


@node
class Arbitrary(Node):
    type: Node


@node
class Record(Node):
    name: Name
    fields: list[tuple[Name, Node]]


@node
class Tuple(Node):
    """A tuple of values, of types or of places."""

    items: list[Node]


@node
class Discard(Node):
    pass


@node
class PlainType(Node):
    keyword: str


@node
class ConstrainedType(Node):
    constraints: list[Node]  # empty in `integer{}`, which takes them from the initial value


@node
class Bitfield(Node):
    name: Name
    parts: list[Bits]
    nested: list[Bitfield]
    type: Node | None


@node
class BitsType(Node):
    width: Node
    bitfields: list[Bitfield]


@node
class ArrayType(Node):
    length: Node
    element: Node


@node
class EnumType(Node):
    labels: list[Name]


@node
class RecordType(Node):
    keyword: str
    fields: list[tuple[Name, Node]]


@node
class Storage(Node):
    """A `var`, `let`, `constant` or `config`. Only a local's target can be a tuple."""

    keyword: str
    target: Name | Tuple
    type: Node | None
    value: Node | None


@node
class Assign(Node):
    target: Node
    value: Node


@node
class Simple(Node):
    """A keyword and the expressions after it: `return`, `assert`, `print` and the like."""

    keyword: str
    operands: list[Node]


@node
class Branch(Node):
    condition: Node
    body: list[Node]


@node
class If(Node):
    branches: list[Branch]
    otherwise: list[Node]


@node
class When(Node):
    patterns: Patterns
    guard: Node | None
    body: list[Node]


@node
class Case(Node):
    subject: Node
    branches: list[When]
    otherwise: list[Node] | None


@node
class For(Node):
    index: Name
    first: Node
    last: Node
    descending: bool
    limit: Node | None
    body: list[Node]


@node
class While(Node):
    condition: Node
    is_repeat: bool
    limit: Node | None
    body: list[Node]


@node
class Catcher(Node):
    name: Name | None
    type: Node
    body: list[Node]


@node
class Try(Node):
    body: list[Node]
    catchers: list[Catcher]
    otherwise: list[Node] | None


@node
class TypeDeclaration(Node):
    name: Name
    type: Node


class Role(Enum):
    FUNCTION = "function"
    PROCEDURE = "procedure"
    GETTER = "getter"
    SETTER = "setter"


class Qualifier(Enum):
    NONE = ""
    PURE = "pure"
    READONLY = "readonly"
    NORETURN = "noreturn"


@node
class Header(Node):
    """A setter's first argument is the new value."""

    name: Name
    role: Role
    qualifier: Qualifier
    parameters: list[tuple[Name, Node | None]]
    arguments: list[tuple[Name, Node]]
    result: Node | None
    recursion_limit: Node | None
