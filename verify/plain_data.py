"""Dataclasses to and from what JSON can hold. Reading builds only the type that was asked for."""

from __future__ import annotations

from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

T = TypeVar("T")


def to_plain(value: object) -> Any:
    if isinstance(value, Enum):
        return value.value
    if is_dataclass(value):
        return {field.name: to_plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, dict):
        return {key: to_plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [to_plain(item) for item in value]
    return value


def from_plain(kind: type[T], data: object) -> T:
    """Raises ValueError if the data has another shape. Keys that name no field are passed over."""
    value: T = _read(kind, data)
    return value


@cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def _read(kind: Any, data: object) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return _read_one_of(arguments, data)
    if origin in (tuple, list) and isinstance(data, list):
        return origin(_read(arguments[0], item) for item in data)
    if origin is dict and isinstance(data, dict):
        return {key: _read(arguments[1], item) for key, item in data.items()}
    if origin is None:
        # Python leaves the inner mention of a recursive alias unresolved.
        if not isinstance(kind, type) or type(data) is kind:
            return data
        if kind is float and type(data) is int:
            return float(data)
        if issubclass(kind, Enum):
            return kind(data)
        if is_dataclass(kind) or issubclass(kind, tuple):
            return _read_record(kind, data)
    raise ValueError(f"{data!r:.40} is no {getattr(kind, '__name__', kind)}")


def _read_one_of(kinds: tuple[Any, ...], data: object) -> Any:
    problems = []
    for kind in kinds:
        try:
            return _read(kind, data)
        except ValueError as problem:
            problems.append(problem)
    raise problems[0]


def _read_record(kind: Any, data: object) -> Any:
    hints = _hints(kind)
    named = dict(zip(hints, data, strict=False)) if isinstance(data, list) else data
    if not isinstance(named, dict):
        raise ValueError(f"{data!r:.40} is no {kind.__name__}")
    given = {name: _read(hint, named[name]) for name, hint in hints.items() if name in named}
    try:
        return kind(**given)
    except TypeError:
        lacking = next(name for name in hints if name not in given)
        raise ValueError(f"`{lacking}` is missing") from None
