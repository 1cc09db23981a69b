"""Watching and steering a run."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from typing import Protocol

from verify.core.nodes import Arbitrary, Local, Stmt
from verify.core.values import Value
from verify.source import Span


class Observer(Protocol):
    """It sees some loops' locals before each pass and after the last. A `for` adds its index."""

    loops: Mapping[Stmt, Sequence[Local]]

    def at_call(self, key: str) -> None: ...

    def at_head(self, loop: Stmt, values: Sequence[Value], is_entry: bool) -> None: ...


class Hooks:
    """Override what you need. They are called from `reset` and `evaluate` as well as `call`."""

    replaceable: Container[str] = ()  # the only functions of which `replaces` is asked
    observer: Observer | None = None

    def branch(self, span: Span, taken: bool) -> None:
        """The condition of an If statement, at `span`, has been evaluated."""

    def enter(self, key: str) -> None:
        """A function outside the library has been called."""

    def arbitrary(self, node: Arbitrary, default: Value, bounds: Sequence[int]) -> Value:
        """`default` is the value that ASLRef picks. `bounds` are those of `type_expressions`."""
        return default

    def replaces(self, key: str, arguments: Sequence[Value]) -> bool:
        """Whether `stand_in` runs in place of this function's body. Asked at each call."""
        return False

    def stand_in(self, key: str, arguments: Sequence[Value]) -> Value | None:
        """The result of a replaced function. It may use the machine that is running."""
        return None
