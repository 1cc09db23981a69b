"""The stretches of source that a run passed through, with each branch marked."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum

from verify.asl import read_source
from verify.errors import InputError
from verify.report.trace_text import shown_path
from verify.results import Step
from verify.source import Position

_LINES_BEFORE = 1
_LINES_AFTER = 2


class Mark(Enum):
    """Where a line earns several, the last of these wins."""

    SKIPPED = "not taken"
    ENTERED = "entered"
    TAKEN = "taken"
    BLAMED = "here"


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    mark: Mark | None
    follows_gap: bool


@dataclass(frozen=True)
class Excerpt:
    path: str
    lines: tuple[Line, ...]


class Excerpts:
    def __init__(self) -> None:
        self._files: dict[str, list[str]] = {}

    def of_step(self, step: Step) -> list[Excerpt]:
        passed = ((b.position, Mark.TAKEN if b.taken else Mark.SKIPPED) for b in step.branches)
        return self._around([(step.position, Mark.ENTERED), *passed])

    def of_place(self, position: Position) -> list[Excerpt]:
        return self._around([(position, Mark.BLAMED)])

    def _around(self, marked: Iterable[tuple[Position, Mark]]) -> list[Excerpt]:
        by_file: dict[str, dict[int, tuple[str, Mark]]] = {}
        for at, mark in sorted(marked, key=lambda pair: list(Mark).index(pair[1])):
            by_file.setdefault(at.path, {})[at.line] = at.line_text, mark
        return [Excerpt(shown_path(p), tuple(self._lines(p, m))) for p, m in by_file.items() if p]

    def _lines(self, path: str, marks: dict[int, tuple[str, Mark]]) -> Iterator[Line]:
        texts = {number: text for number, (text, _) in marks.items()}
        file = self._file(path)
        # A merged report may speak of another revision, whose neighbouring lines are not these.
        if all(text.strip() and file[n - 1 : n] == [text] for n, text in texts.items()):
            for number in marks:
                nearby = range(max(1, number - _LINES_BEFORE), number + _LINES_AFTER + 1)
                texts |= {n: file[n - 1] for n in nearby if n <= len(file)}
        for at, number in enumerate(sorted(texts)):
            mark = marks[number][1] if number in marks else None
            yield Line(number, texts[number], mark, at > 0 and number - 1 not in texts)

    def _file(self, path: str) -> list[str]:
        if path not in self._files:
            try:
                text = read_source(path).text if os.path.isfile(path) else ""
            except InputError:
                text = ""
            self._files[path] = text.split("\n")
        return self._files[path]
