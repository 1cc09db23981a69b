"""The expressions out of which an invariant is built, each as ASL text.

They are the places of the variables in scope, the parts of the claim, the tests in the code, and
the calls of helpers whose arguments are at hand. Whatever does not check at the site is dropped.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import IntEnum
from itertools import islice, product
from typing import NamedTuple

from verify import tuning
from verify.core import nodes
from verify.core.effects import root_of
from verify.core.nodes import BinaryOp, Expr, Function, Local
from verify.core.types import (
    ArrayType,
    BitsType,
    BoolType,
    EnumType,
    IntType,
    RealType,
    RecordType,
    TupleType,
    Type,
)
from verify.core.walk import Node, operands, walk
from verify.counterexample.notation import selector
from verify.counterexample.replay import Replayer
from verify.errors import InputError
from verify.suite.guesses import guess_source

_SCALARS = (BoolType, EnumType, IntType, BitsType, RealType)
_CONNECTIVES = (BinaryOp.AND_THEN, BinaryOp.OR_ELSE, BinaryOp.IMPLIES)
_COMPARISONS = (BinaryOp.EQ, BinaryOp.NE, BinaryOp.LT, BinaryOp.LE, BinaryOp.GT, BinaryOp.GE)


class Origin(IntEnum):
    """The likeliest to matter first."""

    CLAIM = 0
    VARIABLE = 1
    CODE = 2


class Feature(NamedTuple):
    text: str
    expression: Expr
    origin: Origin

    @property
    def is_place(self) -> bool:
        """It is a part of a variable, now or in the old state."""
        expression = self.expression
        whole = expression.subject if isinstance(expression, nodes.Old) else expression
        return isinstance(root_of(whole), nodes.LocalRef | nodes.GlobalRef)


class Typed(NamedTuple):
    text: str
    type: Type


def text_of(node: Expr) -> str:
    return " ".join(re.sub(r"//.*", "", node.span.text).split())


def enclosed(text: str) -> str:
    """In parentheses, unless it is a name, a call or a place."""
    bare = text
    while (flat := re.sub(r"\([^()]*\)|\[[^][]*\]|\{[^{}]*\}", "", bare)) != bare:
        bare = flat
    return text if re.fullmatch(r"[\w.']*", bare) else f"({text})"


def renamed(text: str, names: Mapping[str, str]) -> str:
    return re.sub(r"(?<![\w.])[A-Za-z_]\w*", lambda m: enclosed(names.get(m[0], m[0])), text)


def atoms_of(expression: Expr) -> Iterator[Expr]:
    """What its connectives join."""
    match expression:
        case nodes.Unary() | nodes.Conditional() if isinstance(expression.type, BoolType):
            parts = operands(expression)
        case nodes.Binary(op=op, left=left) if op in _CONNECTIVES or isinstance(
            left.type, BoolType
        ):
            parts = operands(expression)
        case _:
            yield expression
            return
    yield from (atom for part in parts if isinstance(part, Expr) for atom in atoms_of(part))


def sides_of(atom: Expr) -> list[Expr]:
    is_comparison = isinstance(atom, nodes.Binary) and atom.op in _COMPARISONS
    sides = (side for side in operands(atom) if is_comparison and isinstance(side, Expr))
    return [side for side in sides if not isinstance(side, nodes.Literal)]


def tests_in(code: Iterable[Node]) -> Iterator[Expr]:
    for node in walk(code):
        if isinstance(node, nodes.If | nodes.While | nodes.Assert | nodes.Conditional):
            yield from atoms_of(node.condition)


def is_alike(a: Type, b: Type) -> bool:
    """Roughly. The checker has the last word."""
    if isinstance(a, IntType) or type(a) is not type(b):
        return type(a) is type(b)
    return a.name == b.name or (isinstance(a, BitsType | BoolType | RealType))


class Vocabulary:
    """The features of one site."""

    def __init__(self, replayer: Replayer, scope: Sequence[Local], *, has_old: bool) -> None:
        self._replayer, self._program = replayer, replayer.system.program
        self._scope, self._has_old = scope, has_old
        self._found: dict[str, Feature | None] = {}

    @property
    def features(self) -> list[Feature]:
        found = list(filter(None, self._found.values()))
        groups = ([each for each in found if each.origin is origin] for origin in Origin)
        return [each for group in groups for each in group[: tuning.MAX_FEATURES]]

    def add(self, text: str, origin: Origin) -> bool:
        if text not in self._found and len(self._found) < tuning.MAX_TRIED_FEATURES:
            self._found[text] = None
            with suppress(InputError):
                source = guess_source(text)
                parsed = self._program.parse_contract(source, self._scope, after_call=self._has_old)
                about_calls = nodes.CallCount | nodes.CalledBefore
                is_plain = not any(isinstance(node, about_calls) for node in walk([parsed]))
                if isinstance(parsed.type, _SCALARS) and is_plain:
                    self._found[text] = Feature(text, parsed, origin)
        return self._found.get(text) is not None

    def length(self, type_: ArrayType) -> int | None:
        return length_of(self._replayer, type_)

    def places(self, whole: Typed, indices: Mapping[int | None, Sequence[str]]) -> Iterator[Typed]:
        """It and its parts. `indices` has the texts to try, for arrays of each length or any."""
        yield whole
        text, type_ = whole
        parts: Iterable[Typed] = ()
        if isinstance(type_, RecordType):
            parts = (Typed(text + selector(name), part) for name, part in type_.fields.items())
        elif isinstance(type_, TupleType):
            parts = (Typed(text + selector(n), part) for n, part in enumerate(type_.items))
        elif isinstance(type_, ArrayType):
            length = self.length(type_)
            chosen = indices.get(length) or indices.get(None) or ()
            if not chosen and length is not None and length <= tuning.MAX_LISTED_ELEMENTS:
                chosen = list(map(str, range(length)))
            parts = (Typed(f"{text}[[{index}]]", type_.element) for index in chosen)
        yield from (place for part in parts for place in self.places(part, indices))

    def add_helpers(self, changing: Sequence[Typed], others: Sequence[Typed]) -> None:
        """Calls of the program's own predicates and measures, on something that changes."""
        system = self._replayer.system
        names = self._program.function_names()
        if len(names) > tuning.MAX_SURVEYED_FUNCTIONS:
            return
        aggregates = [each for each in changing if not isinstance(each.type, _SCALARS)]
        roots = {each.text for each in changing}
        for function in (self._program.function(key) for keys in names.values() for key in keys):
            if function.is_library or not isinstance(
                function.result, BoolType | IntType | RealType
            ):
                continue
            effects = system.effects.of_function(function.key)
            takes_one = any(
                is_alike(a.type, x.type) for a in function.arguments for x in aggregates
            )
            if not effects.writes and (takes_one or effects.reads & roots):
                for call in _calls_of(function, [*changing, *others]):
                    self.add(call, Origin.CODE)


def length_of(replayer: Replayer, type_: ArrayType) -> int | None:
    """None if it depends on a local."""
    if any(isinstance(node, nodes.LocalRef) for node in walk([type_.length])):
        return None
    length = replayer.machine.evaluate(type_.length, {})
    return length if isinstance(length, int) else None


def _calls_of(function: Function, values: Sequence[Typed]) -> Iterator[str]:
    """Where many values fit an argument, only one whose name is like the argument's will do."""

    def options(argument: Local) -> list[str]:
        alike = [each.text for each in values if is_alike(argument.type, each.type)]
        named = [text for text in alike if argument.name.lower() in text.lower().split(".")[-1]]
        is_clear = len(alike) <= tuning.MAX_HELPER_CALLS
        return list(dict.fromkeys(named or alike * is_clear))

    rows = product(*map(options, function.arguments[function.parameter_count :]))
    distinct = (row for row in rows if len(set(row)) == len(row))
    for row in islice(distinct, tuning.MAX_HELPER_CALLS):
        yield f"{function.name}({', '.join(row)})"
