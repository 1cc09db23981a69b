"""Expressions, statements and declarations of the core language.

The checker has already removed accessors, bitfields, patterns, `case`, destructuring, base
values and overloading. Operands are evaluated left to right. Nodes compare by identity.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction

from verify.core.types import RecordType, Type
from verify.source import Span


class ErrorKind(Enum):
    """The ways in which running a checked program can fail."""

    ASSERTION = "assertion failed"
    CAST = "value does not fit the type"
    INDEX = "index out of range"
    SLICE = "slice out of range"
    ARITHMETIC = "operands outside the operator's domain"
    UNREACHABLE = "reached `unreachable`"
    NO_CASE = "no `when` matches"
    LOOP_LIMIT = "loop limit exceeded"
    RECURSION_LIMIT = "recursion limit exceeded"
    UNCAUGHT = "uncaught exception"
    EMPTY_TYPE = "the type has no value"


class UnaryOp(Enum):
    NOT = auto()  # boolean
    NEGATE = auto()  # integer or real
    INVERT = auto()  # bitvector


class BinaryOp(Enum):
    """The operands' types select the meaning; they are the pairs that ASL allows."""

    AND_THEN = "&&"  # these three do not evaluate a right operand that cannot matter
    OR_ELSE = "||"
    IMPLIES = "==>"
    EQ = "=="  # also `<=>`; in contracts, on any type
    NE = "!="
    LT = "<"
    LE = "<="
    GT = ">"
    GE = ">="
    ADD = "+"
    SUB = "-"
    MUL = "*"
    REAL_DIV = "/"
    DIV = "DIV"
    DIVRM = "DIVRM"
    MOD = "MOD"
    POW = "^"
    SHL = "<<"
    SHR = ">>"
    AND = "AND"
    OR = "OR"
    XOR = "XOR"
    CONCAT = "::"
    JOIN = "++"


@dataclass(slots=True, eq=False)
class Local:
    """One declaration of a local or an argument. Temporaries' names start with `$`."""

    name: str
    type: Type
    mutable: bool = False
    # For the checker: a polynomial that this integer always equals.
    definition: Expr | None = field(default=None, kw_only=True, repr=False)


@dataclass(slots=True, eq=False)
class Expr:
    """`span` covers the user's text for this expression, with no unbalanced parenthesis."""

    type: Type
    span: Span


@dataclass(slots=True, eq=False)
class Literal(Expr):
    # A bitvector is its unsigned value, and an enumeration value is its label.
    value: bool | int | Fraction | str


@dataclass(slots=True, eq=False)
class LocalRef(Expr):
    local: Local


@dataclass(slots=True, eq=False)
class GlobalRef(Expr):
    name: str
    # For the checker.
    declaration: Global | None = field(default=None, kw_only=True, repr=False)


@dataclass(slots=True, eq=False)
class Unary(Expr):
    op: UnaryOp
    operand: Expr


@dataclass(slots=True, eq=False)
class Binary(Expr):
    op: BinaryOp
    left: Expr
    right: Expr


@dataclass(slots=True, eq=False)
class Conditional(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(slots=True, eq=False)
class Let(Expr):
    """Names a value that `body` uses more than once, as the subject of a pattern is."""

    local: Local
    value: Expr
    body: Expr


@dataclass(slots=True, eq=False)
class Call(Expr):
    """`arguments` begin with the `{parameters}`. A procedure call has the empty tuple type."""

    callee: str
    arguments: tuple[Expr, ...]


@dataclass(slots=True, eq=False)
class BitRange:
    low: Expr
    length: Expr


@dataclass(slots=True, eq=False)
class Slice(Expr):
    """Bits of a bitvector or an integer. The first range lands in the highest bits."""

    subject: Expr
    ranges: tuple[BitRange, ...]


@dataclass(slots=True, eq=False)
class Index(Expr):
    subject: Expr
    index: Expr


@dataclass(slots=True, eq=False)
class Field(Expr):
    subject: Expr
    name: str


@dataclass(slots=True, eq=False)
class Item(Expr):
    subject: Expr
    position: int


@dataclass(slots=True, eq=False)
class MakeTuple(Expr):
    items: tuple[Expr, ...]


@dataclass(slots=True, eq=False)
class MakeRecord(Expr):
    # Every field, in the order of evaluation.
    fields: tuple[tuple[str, Expr], ...]


@dataclass(slots=True, eq=False)
class MakeArray(Expr):
    """An array of the length that its type gives, with `element` everywhere."""

    element: Expr


@dataclass(slots=True, eq=False)
class Cast(Expr):
    """Fails unless the integer ranges and widths of `type`, through tuples, fit the value."""

    subject: Expr


@dataclass(slots=True, eq=False)
class Unproved(Expr):
    """`subject`, which ASL takes to be of `type` although it may lie outside that type's ranges.

    Running it checks nothing. A proof has to show that the value fits.
    """

    subject: Expr


@dataclass(slots=True, eq=False)
class Arbitrary(Expr):
    pass


# Only contracts contain the next four.


@dataclass(slots=True, eq=False)
class Old(Expr):
    """`subject` with the globals as they were before the call."""

    subject: Expr


@dataclass(slots=True, eq=False)
class Unchanged(Expr):
    """Each subject equals its `old` value; with no subject, every mutable global does.

    Before that comparison each excepted target, as an assignment has, is given the paired value.
    """

    subjects: tuple[Expr, ...]
    excepted: tuple[tuple[Expr, Expr], ...] = ()


@dataclass(slots=True, eq=False)
class CallCount(Expr):
    """`calls(G)`; `called(G)` is this compared with 0. `callees` holds G's overloads."""

    callees: frozenset[str]


@dataclass(slots=True, eq=False)
class CalledBefore(Expr):
    """Every call of `later` starts after some call of `earlier` has started."""

    earlier: frozenset[str]
    later: frozenset[str]


@dataclass(slots=True, eq=False)
class Stmt:
    span: Span


Block = tuple[Stmt, ...]


@dataclass(slots=True, eq=False)
class Declare(Stmt):
    local: Local
    value: Expr


@dataclass(slots=True, eq=False)
class Assign(Stmt):
    """Evaluates `value`, then the target's indices from the root outwards, then stores.

    `target` is a LocalRef or a GlobalRef under any chain of Field, Item, Index and Slice.
    Ranges of one target slice that overlap are an error.
    """

    target: Expr
    value: Expr


@dataclass(slots=True, eq=False)
class Evaluate(Stmt):
    value: Expr


@dataclass(slots=True, eq=False)
class Return(Stmt):
    value: Expr | None


@dataclass(slots=True, eq=False)
class If(Stmt):
    """An `elsif` or the next `when` is an If alone in `otherwise`; chains run to thousands."""

    condition: Expr
    then: Block
    otherwise: Block


@dataclass(slots=True, eq=False)
class Assert(Stmt):
    condition: Expr


@dataclass(slots=True, eq=False)
class Fail(Stmt):
    kind: ErrorKind


@dataclass(slots=True, eq=False)
class For(Stmt):
    """The limit is counted before each pass."""

    index: Local
    first: Expr
    last: Expr
    descending: bool
    limit: Expr | None
    body: Block


@dataclass(slots=True, eq=False)
class While(Stmt):
    """The limit is counted before each pass. `repeat` skips the test before its first pass."""

    condition: Expr  # to go on; `until` is negated
    test_first: bool
    limit: Expr | None
    body: Block


@dataclass(slots=True, eq=False)
class Throw(Stmt):
    value: Expr


@dataclass(slots=True, eq=False)
class Catcher:
    exception: RecordType  # matched by name
    local: Local | None
    body: Block


@dataclass(slots=True, eq=False)
class Try(Stmt):
    body: Block
    catchers: tuple[Catcher, ...]
    otherwise: Block | None


@dataclass(slots=True, eq=False)
class Print(Stmt):
    values: tuple[Expr, ...]
    newline: bool


@dataclass(slots=True, eq=False)
class Function:
    """`key` is the name, or for overloads and accessors a longer text, stable across revisions."""

    key: str
    name: str
    span: Span
    arguments: tuple[Local, ...]  # the first `parameter_count` are the `{parameters}`
    parameter_count: int
    result: Type | None
    body: Block
    recursion_limit: Expr | None
    # In our standard library. An engine may run its own version of the body.
    is_library: bool


@dataclass(slots=True, eq=False)
class Global:
    name: str
    span: Span
    type: Type
    initial: Expr
    mutable: bool
    is_config: bool
    # For the checker: a polynomial that this integer always equals.
    definition: Expr | None = field(default=None, kw_only=True, repr=False)
