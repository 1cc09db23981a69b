"""Finding and replacing the names of functions and globals, inside types too."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any, NamedTuple, TypeVar

from verify.core.fingerprint import Survey, survey
from verify.core.nodes import Call, GlobalRef

T = TypeVar("T")


class Name(NamedTuple):
    text: str
    is_function: bool


@cache
def _parts(kind: type) -> tuple[str, ...]:
    own = fields(kind) if is_dataclass(kind) else ()
    return tuple(f.name for f in own if (f.repr and f.name != "span") or f.name == "normal_size")


def _own_name(value: object) -> Name | None:
    if isinstance(value, Call):
        return Name(value.callee, is_function=True)
    return Name(value.name, is_function=False) if isinstance(value, GlobalRef) else None


def named_in(found: Survey) -> set[Name]:
    return {*(Name(key, True) for key in found.callees), *(Name(g, False) for g in found.globals)}


def mentions(*parts: object) -> set[Name]:
    return named_in(survey(*parts))


class Renamer:
    """Whatever mentions none of the names is shared with the original, not copied."""

    def __init__(self, names: Mapping[Name, str]) -> None:
        self._names = names
        self._results: dict[int, tuple[object, Any]] = {}

    def substitute(self, original: T, replacement: T) -> None:
        self._results[id(original)] = original, replacement

    def renamed(self, value: T) -> T:
        result: T = self._renamed(value)
        return result

    def _renamed(self, value: Any) -> Any:
        if isinstance(value, tuple | dict):
            items = list(value.values() if isinstance(value, dict) else value)
            new = [self._renamed(item) for item in items]
            if all(a is b for a, b in zip(items, new, strict=True)):
                return value
            return dict(zip(value, new, strict=True)) if isinstance(value, dict) else tuple(new)
        if not _parts(value.__class__):
            return value
        if id(value) not in self._results:
            self.substitute(value, value)  # A parameter's type mentions the parameter.
            self.substitute(value, self._rebuilt(value))
        return self._results[id(value)][1]

    def _rebuilt(self, value: Any) -> Any:
        before = {part: getattr(value, part) for part in _parts(value.__class__)}
        changes = {p: new for p, old in before.items() if (new := self._renamed(old)) is not old}
        if (name := _own_name(value)) in self._names and name is not None:
            changes["callee" if name.is_function else "name"] = self._names[name]
        return replace(value, **changes) if changes else value
