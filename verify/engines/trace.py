"""A run that a solver proposes, in plain values."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from enum import Flag, auto

from verify.core.shapes import Shape
from verify.core.values import Value
from verify.suite.system import Action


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
