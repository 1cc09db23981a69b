"""Texts that are equal when two pieces of a program are, apart from places and local names.

Callees and globals appear by name only, so a caller has to compare those for itself.
"""

from __future__ import annotations

from enum import Enum
from functools import lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

from verify.core import nodes
from verify.core.nodes import Function, Global, Local
from verify.core.types import IntType, Type
from verify.core.walk import meaningful_fields


class Survey(NamedTuple):
    """A digest, and the functions and globals that its parts name directly, even inside types."""

    digest: str
    callees: set[str]
    globals: set[str]


class _Writer:
    def __init__(self) -> None:
        self._locals: dict[Local, int] = {}
        self._callees: set[str] = set()
        self._globals: set[str] = set()

    def survey(self, text: str) -> Survey:
        return Survey(
            sha256(text.encode(errors="replace")).hexdigest(), self._callees, self._globals
        )

    def text(self, value: Any) -> str:
        kind: type = type(value)
        if kind is tuple or kind is list:
            return f"({','.join([self.text(item) for item in value])})"
        if kind is nodes.Literal and type(value.type) is IntType:
            return repr(value.value)
        if kind is Local:
            if value in self._locals:
                return f"${self._locals[value]}"
            self._locals[value] = len(self._locals)
            return f"$:{self.text(value.type)}"
        if isinstance(value, Type) and value.name is not None:
            named = _named_type(value)
            self._callees |= named.callees
            self._globals |= named.globals
            return named.digest
        if hasattr(kind, "__dataclass_fields__"):
            return self.node(value)
        if isinstance(value, dict):
            return self.text(tuple(value.items()))
        if isinstance(value, tuple | frozenset):
            return self.text(list(value) if isinstance(value, tuple) else sorted(value))
        return value.name if isinstance(value, Enum) else repr(value)

    def node(self, value: Any) -> str:
        kind: type = type(value)
        if kind is nodes.Call:
            self._callees.add(value.callee)
        elif kind is nodes.GlobalRef:
            self._globals.add(value.name)
        elif kind is nodes.Throw:
            return f"throw {value.value.type.name} {self.text(value.value)}"
        elif kind is nodes.Catcher:
            return f"catch {value.exception.name} {self.text((value.local, value.body))}"
        return kind.__name__ + self.text([getattr(value, n) for n in meaningful_fields(kind)])


@lru_cache(maxsize=4096)
def _named_type(type_: Type) -> Survey:
    """It is declared at the top level, so it reads the same wherever it is used."""
    writer = _Writer()
    return writer.survey(writer.node(type_))


def survey(*parts: object) -> Survey:
    """Of any nodes, types, locals and plain values, taken together."""
    writer = _Writer()
    return writer.survey(writer.text(parts))


def digest(*parts: object) -> str:
    return survey(*parts).digest


def signature_digest(function: Function) -> str:
    return digest(function.arguments, function.result)


def survey_function(function: Function) -> Survey:
    return survey(function.arguments, function.result, function.recursion_limit, function.body)


def survey_global(variable: Global) -> Survey:
    return survey(variable.type, variable.mutable, variable.initial)
