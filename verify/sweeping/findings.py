"""What examining one function gives, as plain data that can leave a worker."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from verify.concrete import DynamicError
from verify.core.nodes import ErrorKind
from verify.core.program import Program
from verify.core.values import Value
from verify.results import Counterexample, Verdict
from verify.source import Position, Span

_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_STRING_OR_SPACE = re.compile(r'("(?:[^"\\]|\\.)*")|\s+')
# A compound statement is known by its head, so that an edit to its body leaves it the same.
_HEAD = re.compile(r"(?:for|while|repeat|if|func|try)\b.*?(?= (?:do|then|begin)\b|;|$)")


@dataclass(frozen=True)
class ErrorPlace:
    """One check in the user's text. An error inside the library is blamed on its caller."""

    function: str
    kind: ErrorKind
    text: str
    position: Position

    @property
    def key(self) -> str:
        """The same wherever the function moves, and however it is laid out."""
        text = _STRING_OR_SPACE.sub(lambda match: match[1] or "", self.text)
        return f"{self.function} {self.kind.name.lower()} {text}"


def blamed(program: Program, error: DynamicError) -> tuple[str, Span]:
    """The innermost of the user's functions, and the place in it."""
    for depth, frame in enumerate(error.stack):
        function = program.function(frame.function)
        if not function.is_library:
            is_here = depth == 0 and error.span.source is function.span.source
            return function.key, error.span if is_here else frame.span
    return "", error.span


def error_place(function: str, kind: ErrorKind, span: Span) -> ErrorPlace:
    text = " ".join(_COMMENT.sub(lambda match: match[1] or " ", span.text).split())
    head = _HEAD.match(text)
    return ErrorPlace(function, kind, head[0] if head else text, span.position)


@dataclass(frozen=True)
class Input:
    start: Mapping[str, Value]  # the globals that differ from their declared values
    arguments: tuple[Value, ...]


@dataclass(frozen=True)
class Error:
    """A replayed call that fails."""

    place: ErrorPlace
    input: Input
    counterexample: Counterexample
    via: tuple[str, ...]  # the user's functions that were running, the outermost first


@dataclass(frozen=True)
class Examined:
    key: str
    verdict: Verdict
    has_checks: bool = True
    errors: tuple[Error, ...] = ()
    reason: str | None = None  # why it is undecided, or why it may have more errors than these
    hint: str | None = None
    seconds: float = 0.0
    queries: tuple[str, ...] = ()
