"""Text that a user wrote, and places in it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


@dataclass(eq=False)
class Source:
    """A file, or a fragment of one such as an ASL expression inside a YAML scalar."""

    path: str
    text: str
    host: Source | None = None
    # Where each character, and then the end, lies in the host: quoting and folding shift them.
    host_offsets: Sequence[int] = ()

    @cached_property
    def line_starts(self) -> list[int]:
        starts = [0]
        while (newline := self.text.find("\n", starts[-1])) >= 0:
            starts.append(newline + 1)
        return starts

    def whole(self) -> Span:
        return Span(self, 0, len(self.text))


class Position(NamedTuple):
    """A place in a file as people count it, from 1, with the line that it is on."""

    path: str
    line: int
    column: int
    line_text: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


class Span(NamedTuple):
    """The characters from `start` up to, but not including, `end`."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def position(self) -> Position:
        source, offset = self.source, self.start
        while source.host is not None:
            offset = source.host_offsets[min(offset, len(source.host_offsets) - 1)]
            source = source.host
        line = bisect_right(source.line_starts, offset)
        start = source.line_starts[line - 1]
        end = source.text.find("\n", start)
        line_text = source.text[start : end if end >= 0 else None].rstrip("\r")
        return Position(source.path, line, offset - start + 1, line_text)

    def __str__(self) -> str:
        return str(self.position)
