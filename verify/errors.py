"""The error hierarchy. Anything outside it that escapes is a fault of ours."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches

from verify.source import Span

_SHOWN_LINE_WIDTH = 160


class VerifyError(Exception):
    """The base of every error that pto-verify raises on purpose."""


class InputError(VerifyError):
    """Bad usage or bad input, with its place and a suggestion where there is one."""

    def __init__(self, message: str, span: Span | None = None, hint: str | None = None) -> None:
        super().__init__(message, span, hint)
        self.message = message
        self.span = span
        self.hint = hint

    def __str__(self) -> str:
        lines = [f"error: {self.message}"]
        if self.span is not None:
            lines = [f"{self.span}: {lines[0]}", *excerpt(self.span)]
        if self.hint:
            lines.append(f"  hint: {self.hint}")
        return "\n".join([*lines, *getattr(self, "__notes__", ())])


def excerpt(span: Span) -> list[str]:
    """The span's first line, and a line of carets under the span."""
    position = span.position
    skipped = max(0, position.column - _SHOWN_LINE_WIDTH * 3 // 4)
    line = position.line_text[skipped : skipped + _SHOWN_LINE_WIDTH]
    column = position.column - 1 - skipped
    indent = "".join(c if c == "\t" else " " for c in line[:column])
    width = max(1, min(span.end - span.start, len(line) - column))
    return [f"  {line}", f"  {indent}{'^' * width}"]


def did_you_mean(name: str, known: Iterable[str]) -> str | None:
    """A hint that names the closest of `known`, if any is close."""
    by_folded = {candidate.casefold(): candidate for candidate in sorted(known)}
    matches = get_close_matches(name.casefold(), by_folded, n=1)
    return f"did you mean `{by_folded[matches[0]]}`?" if matches else None
