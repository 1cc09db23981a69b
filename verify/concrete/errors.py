"""How a run can end other than by returning."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from verify.core.nodes import ErrorKind
from verify.errors import VerifyError, excerpt
from verify.source import Span

_SHOWN_FRAMES = 40


class Frame(NamedTuple):
    """A function in progress, by its key, and the statement that it has reached."""

    function: str
    span: Span

    def __str__(self) -> str:
        return f"in {self.function} at {self.span}"


class DynamicError(VerifyError):
    """The program failed, as ASL defines it. `stack` has the innermost call first."""

    def __init__(
        self, kind: ErrorKind, span: Span, detail: str = "", stack: Sequence[Frame] = ()
    ) -> None:
        super().__init__(kind, span, detail, stack)
        self.kind = kind
        self.span = span
        self.detail = detail
        self.stack = tuple(stack)

    @property
    def message(self) -> str:
        return f"{self.kind.value}: {self.detail}" if self.detail else self.kind.value

    def __str__(self) -> str:
        heading = f"{self.span}: error: {self.message}"
        return "\n".join([heading, *excerpt(self.span), *stack_lines(self.stack)])


class OutOfFuel(VerifyError):
    """The run was stopped before its end, so it says nothing about the program."""


class TooLarge(OutOfFuel):
    """The run needs more stack or memory than Python has."""


def stack_lines(stack: Sequence[object]) -> list[str]:
    """One line for each frame, leaving out the middle of a deep recursion."""
    if len(stack) > _SHOWN_FRAMES:
        half = _SHOWN_FRAMES // 2
        stack = [*stack[:half], f"... {len(stack) - 2 * half} more calls ...", *stack[-half:]]
    return [f"  {frame}" for frame in stack]


class Fault(Exception):
    """A dynamic error on its way out of generated code, where it becomes a DynamicError.

    `site` numbers a span of the function that was running. Without one, its statement is blamed.
    """

    def __init__(self, kind: ErrorKind, detail: str = "", site: int | None = None) -> None:
        self.kind = kind
        self.detail = detail
        self.site = site


class Thrown(Exception):
    """An ASL exception in flight."""

    def __init__(self, name: str, value: Any) -> None:
        self.name = name
        self.value = value
