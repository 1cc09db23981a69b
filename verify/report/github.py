"""Annotations and a job summary for GitHub Actions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from verify.report.places import blamed, in_repository
from verify.report.wording import (
    abridged,
    explanation,
    is_notable,
    notes,
    outcome,
    printable,
    tally,
)
from verify.report.workflow_commands import inert
from verify.results import Result, Standing

# GitHub drops the whole of a summary that is over 1 MiB.
_MOST_SUMMARY_BYTES = 900_000
# It shows only so many errors of one step, and cuts off what is longer than these.
_MOST_ANNOTATIONS = 10
_MOST_MESSAGE_LENGTH = 4096
_MOST_TITLE_LENGTH = 255
_MOST_PROSE_LENGTH = 240
_IN_MESSAGE = {ord(character): f"%{ord(character):02X}" for character in "%\r\n"}
_IN_PROPERTY = _IN_MESSAGE | {ord(character): f"%{ord(character):02X}" for character in ":,"}
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$@#!:]")


def annotation_commands(results: Sequence[Result], root: Path) -> Iterator[str]:
    """A workflow command for each verdict that is not the expected one, as far as they fit."""
    unexpected = [result for result in results if result.standing is not Standing.AS_EXPECTED]
    rest: list[Result] = []
    if len(unexpected) > _MOST_ANNOTATIONS:
        unexpected.sort(key=lambda result: result.standing is Standing.UNDECIDED)
        unexpected, rest = unexpected[: _MOST_ANNOTATIONS - 1], unexpected[_MOST_ANNOTATIONS - 1 :]
    for result in unexpected:
        place = {}
        if (at := blamed(result, root)) and (path := in_repository(at.path, root)):
            place = {"file": str(path), "line": str(at.line), "col": str(at.column)}
        yield _annotation(_heading(result), _account(result) or outcome(result), place)
    if rest:
        lines = ["The job summary has the details of each.", *map(_heading, rest)]
        yield _annotation(f"{len(rest)} more are not as expected", "\n".join(lines), {})


def _heading(result: Result) -> str:
    return f"{result.name}: {outcome(result)}"


def _account(result: Result) -> str:
    """Where there is too much to say, the prose gives way to the trace."""
    whole = printable("\n".join(explanation(result)))
    if abridged(whole, _MOST_MESSAGE_LENGTH) == whole:
        return whole
    prose = {"clause_text": result.clause_text, "says": result.says, "finding": result.finding}
    brief: dict[str, Any] = {
        key: abridged(" ".join(text.split()), _MOST_PROSE_LENGTH)
        for key, text in prose.items()
        if text
    }
    return "\n".join(explanation(replace(result, **brief)))


def _annotation(title: str, message: str, place: dict[str, str]) -> str:
    given = {"title": abridged(inert(title), _MOST_TITLE_LENGTH), **place}
    properties = (f"{k}={printable(v).translate(_IN_PROPERTY)}" for k, v in given.items())
    text = abridged(inert(message), _MOST_MESSAGE_LENGTH).translate(_IN_MESSAGE)
    return f"::error {','.join(properties)}::{text}"


def summary_text(results: Sequence[Result]) -> str:
    parts, size = [], 0
    for part in _summary_parts(results):
        size += len(part.encode()) + 1
        if size > _MOST_SUMMARY_BYTES:
            parts.append("\nThe rest does not fit here; the other reports have it.")
            break
        parts.append(part)
    return "\n".join([*parts, "", ""])


def _summary_parts(results: Sequence[Result]) -> Iterator[str]:
    unexpected = [result for result in results if result.standing is not Standing.AS_EXPECTED]
    yield f"## pto-verify: {tally(results)}\n"
    yield f"Not as expected: {len(unexpected)}.\n" if unexpected else "All as expected.\n"
    for result in [*unexpected, *filter(is_notable, results)]:
        told = printable("\n".join(explanation(result)))
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", told))])
        opened = "" if is_notable(result) else " open"
        title = f"<summary>{_as_text(result.name)}: {outcome(result)}</summary>"
        yield f"<details{opened}>{title}\n\n{fence}text\n{told}\n{fence}\n\n</details>\n"
    yield "| Name | Verdict | Clause | Rests on |\n|---|---|---|---|"
    for result in results:
        cells = result.name, outcome(result), result.clause or "", "; ".join(notes(result))
        yield f"| {' | '.join(map(_as_text, cells))} |"


def _as_text(text: str) -> str:
    """Character references are text both to Markdown and to HTML."""
    return _MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", " ".join(printable(text).split()))
