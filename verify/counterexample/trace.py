"""A run in plain values. It refers to no part of a program, so any revision can replay it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Flag, auto
from fractions import Fraction
from typing import Any

import msgspec

from verify.core.nodes import Arbitrary
from verify.core.values import SparseArray
from verify.smt.model import Model
from verify.symbolic.conversion import value_in
from verify.symbolic.log import Choice, Log

_EXACT_BITS = 53  # of an integer that every reader of JSON keeps whole


class Goal(Flag):
    """What a search is looking for."""

    TARGET = auto()  # a violation, or what a `reachable` property asks for
    ILL_DEFINED = auto()  # a dynamic error in the claim's own expressions
    COMPLETION = auto()  # any call that meets `requires` and completes

    DECISIVE = TARGET | ILL_DEFINED


@dataclass(frozen=True)
class Move:
    action: str  # its function's key
    arguments: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Pin:
    """One outcome of an ARBITRARY or of a summary. Those of one site are used in order.

    One with no values stands for a call that runs the summarised function's own body.
    """

    site: str  # a function's key, or the text of an ARBITRARY
    values: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Trace:
    # None starts from the initial state; otherwise these replace declared initial values.
    start: dict[str, Any] | None = None
    moves: tuple[Move, ...] = ()
    bound: tuple[Any, ...] = ()
    arguments: tuple[Any, ...] = ()
    pins: tuple[Pin, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {name: _to_json(part) for name, part in vars(self).items() if part not in (None, ())}

    @staticmethod
    def from_json(data: dict[str, Any]) -> Trace | None:
        """None if it is no trace. Replay checks that its values have their types."""
        try:
            return msgspec.convert(_from_json(data), Trace)
        except (ValueError, TypeError, ArithmeticError):
            return None


def _to_json(value: Any) -> Any:
    """No field of a record is named as the keys that mark the other objects are."""
    match value:
        case int() if value.bit_length() > _EXACT_BITS:
            return {"#": hex(value)}
        case Fraction():
            return {"/": _to_json(value.as_integer_ratio())}
        case SparseArray():
            items = {str(index): item for index, item in sorted(value.items.items())}
            return _to_json({"[]": value.length, "*": value.default, **items})
        case Move() | Pin():
            return _to_json(vars(value))
        case dict():
            return {name: _to_json(part) for name, part in value.items()}
        case tuple():
            return [_to_json(item) for item in value]
    return value


def _from_json(data: Any) -> Any:
    match data:
        case {"#": digits}:
            return int(digits, 16)
        case {"/": ratio}:
            return Fraction(*_from_json(ratio))
        case {"[]": int(length), "*": default, **items}:
            listed = {int(str(index)): _from_json(item) for index, item in items.items()}
            return SparseArray(length, _from_json(default), listed)
        case dict():
            return {name: _from_json(part) for name, part in data.items()}
        case list():
            return tuple(_from_json(item) for item in data)
    return data


def site_name(site: object) -> str:
    return " ".join(site.span.text.split()) if isinstance(site, Arbitrary) else str(site)


def pins_in(model: Model, logs: Iterable[Log]) -> tuple[Pin, ...]:
    """Each log stops making choices where it fails, as the concrete engine will."""
    pins = []
    for log in logs:
        for entry in log.taken(model):
            if not isinstance(entry, Choice):
                break
            if isinstance(entry.site, Arbitrary | str):
                values = tuple(value_in(model, value, shape) for value, shape in entry.values)
                pins.append(Pin(site_name(entry.site), values))
    return tuple(pins)
