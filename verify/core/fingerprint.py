"""Texts that are equal when two pieces of a program are, apart from places and local names.

Callees and globals appear by name only, so a caller has to compare those for itself.
"""

from __future__ import annotations

from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from hashlib import sha256

from verify.core import nodes
from verify.core.nodes import Function, Global, Local
from verify.core.types import IntType, Type

# Any other expression's type follows from its operands', and no engine reads its bounds.
_TYPED = (nodes.Literal, nodes.Cast, nodes.Arbitrary, nodes.MakeArray)


@cache
def meaningful_fields(kind: type) -> tuple[str, ...]:
    """Those that an engine reads."""
    skipped = ["span"]
    if issubclass(kind, Type):
        skipped.append("name")
    elif issubclass(kind, nodes.Expr) and not issubclass(kind, _TYPED):
        skipped.append("type")
    return tuple(field.name for field in fields(kind) if field.repr and field.name not in skipped)


class _Writer:
    def __init__(self) -> None:
        self._locals: dict[Local, int] = {}
        self.callees: set[str] = set()

    def text(self, value: object) -> str:
        match value:
            case nodes.Call():
                self.callees.add(value.callee)
            case Local() if value in self._locals:
                return f"${self._locals[value]}"
            case Local():
                self._locals[value] = len(self._locals)
                return f"$:{self.text(value.type)}"
            case nodes.Literal(type=IntType()):
                return repr(value.value)
            case nodes.Throw():
                return f"throw {value.value.type.name} {self.text(value.value)}"
            case nodes.Catcher():
                return f"catch {value.exception.name} {self.text((value.local, value.body))}"
            case dict():
                return self.text(tuple(value.items()))
            case tuple() | list():
                return f"({','.join([self.text(item) for item in value])})"
            case frozenset():
                return self.text(sorted(value))
            case Enum():
                return value.name
        if is_dataclass(value):
            kind: type = type(value)
            return kind.__name__ + self.text([getattr(value, n) for n in meaningful_fields(kind)])
        return repr(value)


def digest(*parts: object) -> str:
    """Of any nodes, types, locals and plain values, taken together."""
    return sha256(_Writer().text(parts).encode(errors="replace")).hexdigest()


def digest_with_callees(*parts: object) -> tuple[str, set[str]]:
    """Also the key of each function that they call directly, even from inside a type."""
    writer = _Writer()
    return sha256(writer.text(parts).encode(errors="replace")).hexdigest(), writer.callees


def signature_digest(function: Function) -> str:
    return digest(function.arguments, function.result)


def function_digest(function: Function) -> str:
    return digest(function.arguments, function.result, function.recursion_limit, function.body)


def global_digest(variable: Global) -> str:
    return digest(variable.type, variable.mutable, variable.initial)
