"""A run that a solver proposes, in plain values."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from enum import Flag, auto

from verify.core.shapes import Shape
from verify.core.values import Value
from verify.smt.model import Model
from verify.smt.terms import Term
from verify.suite.system import Action
from verify.symbolic.conversion import value_in
from verify.symbolic.log import Choice, Log


class Goal(Flag):
    """What a search is looking for."""

    TARGET = auto()  # a violation, or what a `reachable` property asks for
    ILL_DEFINED = auto()  # a dynamic error in the claim's own expressions
    COMPLETION = auto()  # any call that meets `requires` and completes

    DECISIVE = TARGET | ILL_DEFINED


@dataclass(frozen=True)
class Move:
    action: Action
    arguments: tuple[Value, ...]


@dataclass(frozen=True)
class Pin:
    """One outcome of an ARBITRARY or of a summary. Those of one site are used in order.

    One with no values stands for a call that runs the summarised function's own body.
    """

    site: Hashable
    values: tuple[Value, ...]
    shapes: tuple[Shape[int], ...]


@dataclass(frozen=True)
class Trace:
    # None starts from the initial state; otherwise these replace declared initial values.
    start: Mapping[str, Value] | None
    moves: tuple[Move, ...]
    bound: tuple[Value, ...]
    arguments: tuple[Value, ...]
    pins: tuple[Pin, ...]


def _plain_shape(model: Model, shape: Shape[Term]) -> Shape[int]:
    ranges = tuple((model.value(a), model.value(b)) for a, b in shape.ranges or ())
    parts = {key: _plain_shape(model, part) for key, part in shape.parts.items()}
    return Shape(shape.type, tuple(map(model.value, shape.sizes)), ranges or None, parts)


def pins_in(model: Model, logs: Iterable[Log]) -> tuple[Pin, ...]:
    """Each log stops making choices where it fails, as the concrete engine will."""
    pins = []
    for log in logs:
        for entry in log.taken(model):
            if not isinstance(entry, Choice):
                break
            values = tuple(value_in(model, value, shape) for value, shape in entry.values)
            shapes = tuple(_plain_shape(model, shape) for _, shape in entry.values)
            pins.append(Pin(entry.site, values, shapes))
    return tuple(pins)
