"""Moving the places in a remembered trace to where the same text now stands."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from verify.plain_data import from_plain, to_plain
from verify.results import Counterexample
from verify.source import Span


class Region(NamedTuple):
    """Whole lines of a file."""

    path: str
    first_line: int
    text: str


class _Astray(Exception):
    """A place is in no region, or in two that have parted."""


def region(span: Span) -> Region:
    text, start = span.source.text, span.position
    end = text.find("\n", max(span.start, span.end - 1))
    lines = text[span.start - start.column + 1 : end if end >= 0 else None]
    return Region(start.path, start.line, lines)


def relocated(
    shown: Counterexample, old: Sequence[Region], new: Sequence[Region]
) -> Counterexample | None:
    """`old` and `new` have the same texts, in order. None if some place cannot be followed."""
    try:
        return from_plain(Counterexample, _Mover(old, new).moved(to_plain(shown)))
    except _Astray:
        return None


class _Mover:
    def __init__(self, old: Sequence[Region], new: Sequence[Region]) -> None:
        self._pairs = list(zip(old, new, strict=True))
        paths = sorted({each.path for each in old}, key=len, reverse=True)
        # The last stands for any file with no region; a place in one is astray.
        any_path = "|".join([*map(re.escape, paths), r"(?<!\S)\S*[^\s>]"])
        self._mention = re.compile(rf"({any_path}):(\d+)(?=:\d)")

    def moved(self, data: Any, key: str = "") -> Any:
        if key == "position" and isinstance(data, list):
            path, line, *rest = data
            return [*self._place(path, line), *rest]
        if isinstance(data, dict):
            return {name: self.moved(value, name) for name, value in data.items()}
        if isinstance(data, list):
            return [self.moved(item) for item in data]
        return self._mention.sub(self._mentioned, data) if isinstance(data, str) else data

    def _mentioned(self, match: re.Match[str]) -> str:
        path, line = self._place(match[1], int(match[2]))
        return f"{path}:{line}"

    def _place(self, path: str, line: int) -> tuple[str, int]:
        if path.startswith("<") and path.endswith(">"):
            return path, line
        places = {
            (new.path, line - old.first_line + new.first_line)
            for old, new in self._pairs
            if old.path == path and 0 <= line - old.first_line <= old.text.count("\n")
        }
        if len(places) != 1:
            raise _Astray
        return places.pop()
