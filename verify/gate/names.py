"""The names that ASL text declares and uses, found without checking it.

Functions have a namespace of their own, so here a function's name ends in `()`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from verify.asl import syntax
from verify.asl.lexer import Tokens, is_name
from verify.asl.outline import Subprogram
from verify.asl.overrides import declared_name, overridden, patched
from verify.errors import InputError
from verify.source import Source
from verify.suite.declarations import Encoding, Property
from verify.suite.yaml_tree import Scalar

_OVERRIDING = re.compile(r"^(\w+\s+)?(?:impdef|implementation)\s+")


def _cursor(text: str) -> Tokens:
    try:
        return Tokens(Source("", text))
    except InputError:  # A suite's value need not be ASL.
        return Tokens(Source("", ""))


def tokens(text: str) -> list[str]:
    """What is left without layout and comments."""
    cursor = _cursor(text)
    return cursor.tokens if cursor.peek().strip() else text.split()


def _uses(text: str) -> Iterator[tuple[str, int]]:
    """Each name that is not a field's, with the offset at which it ends."""
    cursor = _cursor(text)
    names = set(filter(is_name, set(cursor.tokens)))
    for at, token in enumerate(cursor.tokens):
        if token in names and cursor.tokens[at - 1] != ".":
            following = cursor.tokens[at + 1]
            if following != "(":
                yield token, cursor.ends[at]
            if following in ("(", "{"):  # A brace opens parameters, or a record's fields.
                yield f"{token}()", cursor.ends[at]


@lru_cache(maxsize=1 << 14)  # Most properties reach the same declarations.
def names_in(text: str) -> frozenset[str]:
    return frozenset(name for name, _ in _uses(text))


def with_suffix(text: str, names: Collection[str], suffix: str) -> str:
    """The text with each of these names lengthened by the suffix."""
    ends = sorted({end for name, end in _uses(text) if name in names})
    return suffix.join(text[a:b] for a, b in zip([0, *ends], [*ends, len(text)], strict=True))


def function_name(key: str) -> str:
    """Of a function as a suite names it, perhaps with argument types or as `X.getter`."""
    return key.partition("(")[0].partition(".")[0].strip() + "()"


def argument_types(function: Subprogram) -> str:
    """Tells one overload from another."""
    return repr(syntax.shape([type_ for _, type_ in function.headers[0].arguments]))


@dataclass(eq=False)
class Declaration:
    name: str
    node: Subprogram | syntax.Node

    @cached_property
    def text(self) -> str:
        """Without the word by which one function overrides another."""
        return _OVERRIDING.sub(r"\1", self.node.span.text, count=1).removesuffix(";") + ";"

    @property
    def keyword(self) -> str | None:
        return self.node.keyword if isinstance(self.node, syntax.Storage) else None


Declared = Mapping[str, Sequence[Declaration]]


def declarations(sources: Sequence[Source], patches: Sequence[Source] = ()) -> Declared:
    """Those that count, by name. An enumeration is also found under each of its labels."""
    whole = patched(sources, patches)
    namesakes: dict[str, list[Subprogram]] = {}
    for function in whole.subprograms:
        namesakes.setdefault(f"{function.name}()", []).append(function)
    found: dict[str, Sequence[Declaration]] = {
        name: [Declaration(name, each) for each in group if each not in overridden(group)]
        for name, group in namesakes.items()
    }
    for node in whole.others:
        if name := declared_name(node):
            found |= dict.fromkeys((name.text, *_labels(node)), (Declaration(name.text, node),))
    return found


def _labels(node: syntax.Node) -> list[str]:
    if isinstance(node, syntax.TypeDeclaration) and isinstance(node.type, syntax.EnumType):
        return [label.text for label in node.type.labels]
    return []


def closure(
    declared: Declared, names: Iterable[str], follows: Callable[[Declaration], bool] = bool
) -> set[Declaration]:
    """What the names stand for and, for each that `follows` accepts, what it uses in turn."""
    found: set[Declaration] = set()
    pending = set(names)
    while fresh := {each for name in pending for each in declared.get(name, ())} - found:
        found |= fresh
        pending = used_by(filter(follows, fresh))
    return found


def used_by(users: Iterable[Declaration]) -> set[str]:
    return set().union(*(names_in(each.text) for each in users))


def subject_of(stated: Property, encoding: Encoding) -> Sequence[Scalar]:
    """The functions that a claim is about."""
    return stated.functions[:1] or steps_of(encoding)


def steps_of(encoding: Encoding) -> list[Scalar]:
    return [*filter(None, [encoding.init]), *(action.call for action in encoding.actions)]


def within_reach(declared: Declared, functions: Iterable[Scalar]) -> set[Declaration]:
    """By name alone, so with every overload."""
    return closure(declared, (function_name(each.text) for each in functions))
