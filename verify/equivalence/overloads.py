"""Matching functions whose keys differ between two revisions, as when one gains an overload."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from verify.asl.describe import overload_text
from verify.core.nodes import Function, Global
from verify.core.program import Program
from verify.equivalence.renaming import Name, Renamer


def _identity(function: Function) -> tuple[str, ...]:
    """What tells it from its namesakes, whether or not it has any."""
    arguments = function.arguments[function.parameter_count :]
    role = function.key.partition(".")[2]
    return role, *(overload_text(argument.type) for argument in arguments)


def _new_keys(old: Program, new: Program) -> dict[str, str]:
    found = {}
    for name, before in old.function_names().items():
        after = new.function_names().get(name, ())
        added = {_identity(new.function(key)): key for key in after if key not in before}
        for key in before:
            if key not in after and (match := added.get(_identity(old.function(key)))):
                found[key] = match
    return found


class _Rekeyed:
    def __init__(self, program: Program, new_keys: Mapping[str, str]) -> None:
        self._program, self._new_keys = program, new_keys
        self._old_keys = {new: old for old, new in new_keys.items()}
        self._renamer = Renamer({Name(old, True): new for old, new in new_keys.items()})
        self._functions: dict[str, Function] = {}
        self.globals: Mapping[str, Global] = self._renamer.renamed(dict(program.globals))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._program, name)

    def function_names(self) -> Mapping[str, Sequence[str]]:
        names = self._program.function_names().items()
        return {name: [self._new_keys.get(key, key) for key in keys] for name, keys in names}

    def text_digest(self, key: str) -> None:
        """Its functions are no longer made from their text alone."""

    def function(self, key: str) -> Function:
        if key not in self._functions:
            original = self._program.function(self._old_keys.get(key, key))
            self._functions[key] = replace(self._renamer.renamed(original), key=key)
        return self._functions[key]


def with_keys_of(old: Program, new: Program) -> Program:
    """The old revision, in which each function that the new one still has goes by its new key."""
    new_keys = _new_keys(old, new)
    return cast(Program, _Rekeyed(old, new_keys)) if new_keys else old
