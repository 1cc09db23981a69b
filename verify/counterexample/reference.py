"""What a reference model implements. This is the only module that one needs to import."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

from verify.core.values import SparseArray, Value

__all__ = ["CallFails", "ReferenceModel", "SparseArray", "Step", "Trace", "Value"]


class CallFails(Exception):
    """Raised by `ReferenceModel.call` where the ASL call ends in a dynamic error."""


@dataclass(frozen=True)
class Step:
    function: str
    arguments: Mapping[str, Value]
    result: Value | None = None  # None for a procedure, and for a call that fails
    fails: bool = False


@dataclass(frozen=True)
class Trace:
    """A counterexample, or the witness of a `reachable` property."""

    encoding: str
    property_id: str
    config: Mapping[str, Value]
    start: Mapping[str, Value]
    bound: Mapping[str, Value]  # the names under `forall` or `exists`
    steps: tuple[Step, ...]  # the actions, and then the property's own call if it has one
    is_witness: bool = False


class ReferenceModel(ABC):
    """A reference file defines a subclass named `Reference`. Each trace gets a new instance."""

    @abstractmethod
    def __init__(self, config: Mapping[str, Value], start: Mapping[str, Value]) -> None:
        """`config` holds every ASL `config` value, and `start` every `var` global."""

    @abstractmethod
    def call(self, function: str, arguments: Mapping[str, Value]) -> Value | None:
        """Do what the ASL function does, and return its result."""

    @abstractmethod
    def state(self) -> Mapping[str, Value]:
        """The globals that this model keeps, by their ASL names. Others are not compared."""

    def format_value(self, type_name: str, value: Value) -> str | None:
        """How to show a value of a named ASL type, or None to show it as ASL."""
        return None

    def describe(self, trace: Trace) -> str | None:
        """Text to show under the trace. Called after its last step."""
        return None

    def files(self, trace: Trace) -> Mapping[str, str]:
        """Texts to write beside the ASL test, by suffix (".c"). Called after the last step."""
        return {}
