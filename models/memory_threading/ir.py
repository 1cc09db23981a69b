"""The IR's terms. Lambdas have identity; every other term is hash-consed and has no block.

The constructors accept ill-typed operands, because the pass can produce them. The checker
reports them.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from weakref import WeakValueDictionary

from .irtypes import INTEGER, MEMORY, NOTHING, Form, Type, cn, fn, tuple_type


class Kind(Enum):
    LITERAL = auto()
    BOT = auto()
    TOP = auto()
    VAR = auto()
    LAMBDA = auto()
    TUPLE = auto()
    EXTRACT = auto()
    SELECT = auto()
    CALL = auto()
    LOAD = auto()
    STORE = auto()
    FRESH = auto()
    PIN = auto()


AXIOMS = frozenset({Kind.LOAD, Kind.STORE, Kind.FRESH, Kind.PIN})


@dataclass(eq=False, repr=False, slots=True, weakref_slot=True)
class Term:
    kind: Kind
    type: Type
    operands: tuple[Term, ...] = ()
    number: int = 0  # a literal's value, or the position of an extracted item

    def __getitem__(self, position: int) -> Term:
        return extract(self, position)

    # Every position gives a term, so iterating by position would never end.
    __iter__ = None

    def calls(self, *axioms: Kind) -> bool:
        return self.kind is Kind.CALL and self.operands[0].kind in axioms


class Var(Term):
    """The argument of a lambda. The lambda is no operand, so a variable reaches nothing."""

    __slots__ = ("binder",)

    def __init__(self, binder: Lambda) -> None:
        super().__init__(Kind.VAR, binder.type.domain)
        self.binder = binder


class Lambda(Term):
    """Its one operand is its body, set afterwards so that the body can mention it."""

    __slots__ = ("name", "var")

    def __init__(self, name: str, type: Type) -> None:
        if not type.is_callable:
            raise ValueError(f"the type of lambda {name} is neither a Cn nor an Fn")
        super().__init__(Kind.LAMBDA, type)
        self.name = name
        self.var = Var(self)

    @property
    def body(self) -> Term:
        if not self.operands:
            raise ValueError(f"lambda {self.name} has no body")
        return self.operands[0]

    @body.setter
    def body(self, body: Term) -> None:
        self.operands = (body,)


@dataclass(frozen=True)
class Program:
    roots: tuple[Lambda, ...]

    def terms(self) -> list[Term]:
        return reached(self.roots)

    def lambdas(self) -> list[Lambda]:
        return [term for term in self.terms() if isinstance(term, Lambda)]

    def operations(self) -> list[Term]:
        """The distinct calls of `load` and `store`."""
        return [term for term in self.terms() if term.calls(Kind.LOAD, Kind.STORE)]


def reached(starts: Iterable[Term]) -> list[Term]:
    """The starts and all that they reach, once each, depth first and left to right."""
    seen: dict[Term, None] = {}
    stack = list(starts)[::-1]
    while stack:
        term = stack.pop()
        if term not in seen:
            seen[term] = None
            stack += reversed(term.operands)
    return list(seen)


# Keys hold addresses: a key that held a variable would keep its whole lambda alive.
_TERMS: WeakValueDictionary[tuple[object, ...], Term] = WeakValueDictionary()


def _intern(kind: Kind, type: Type, operands: tuple[Term, ...] = (), number: int = 0) -> Term:
    key = (kind, id(type), number, *map(id, operands))
    term = _TERMS.get(key)
    if term is None:
        term = _TERMS[key] = Term(kind, type, operands, number)
    return term


BOT = Term(Kind.BOT, MEMORY)
TOP = Term(Kind.TOP, MEMORY)
LOAD = Term(Kind.LOAD, fn(tuple_type(MEMORY, INTEGER), tuple_type(MEMORY, INTEGER)))
STORE = Term(Kind.STORE, fn(tuple_type(MEMORY, INTEGER, INTEGER), MEMORY))
FRESH = Term(Kind.FRESH, cn(tuple_type(INTEGER, cn(MEMORY))))


def literal(value: int) -> Term:
    return _intern(Kind.LITERAL, INTEGER, number=value)


def pack(*items: Term) -> Term:
    return _intern(Kind.TUPLE, tuple_type(*(item.type for item in items)), items)


def extract(subject: Term, position: int) -> Term:
    fits = subject.type.form is Form.TUPLE and 0 <= position < len(subject.type.parts)
    type = subject.type.parts[position] if fits else NOTHING
    return _intern(Kind.EXTRACT, type, (subject,), position)


def select(if_zero: Term, otherwise: Term, condition: Term) -> Term:
    return _intern(Kind.SELECT, if_zero.type, (if_zero, otherwise, condition))


def call(callee: Term, argument: Term) -> Term:
    return _intern(Kind.CALL, callee.type.codomain, (callee, argument))


def load(token: Term, pointer: Term) -> Term:
    return call(LOAD, pack(token, pointer))


def store(token: Term, pointer: Term, value: Term) -> Term:
    return call(STORE, pack(token, pointer, value))


def fresh(tag: Term, continuation: Term) -> Term:
    return call(FRESH, pack(tag, continuation))


def pin(pinned: Term, value: Term) -> Term:
    axiom = _intern(Kind.PIN, fn(tuple_type(pinned.type, INTEGER), INTEGER))
    return call(axiom, pack(pinned, value))


def items(term: Term) -> tuple[Term, ...]:
    """The terms for `term.type.items`."""
    if term.kind is Kind.TUPLE:
        return term.operands
    if term.type.form is Form.TUPLE:
        return tuple(term[position] for position in range(len(term.type.parts)))
    return (term,)
