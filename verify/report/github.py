"""Annotations and a job summary for GitHub Actions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from verify.report.places import in_repository
from verify.report.wording import (
    blamed,
    explanation,
    is_notable,
    notes,
    outcome,
    printable,
    tally,
)
from verify.results import Result, Standing

# GitHub drops the whole of a summary that is over 1 MiB.
_MOST_SUMMARY_BYTES = 900_000
_IN_MESSAGE = {ord(character): f"%{ord(character):02X}" for character in "%\r\n"}
_IN_PROPERTY = _IN_MESSAGE | {ord(character): f"%{ord(character):02X}" for character in ":,"}
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$@#!:]")


def annotation_commands(results: Sequence[Result], root: Path) -> Iterator[str]:
    """A workflow command for each verdict that is not the expected one."""
    for result in results:
        if result.standing is Standing.AS_EXPECTED:
            continue
        given = {"title": f"{result.name}: {outcome(result)}"}
        if (at := blamed(result)) and (path := in_repository(at.path, root)):
            given |= {"file": str(path), "line": str(at.line), "col": str(at.column)}
        properties = (f"{k}={printable(v).translate(_IN_PROPERTY)}" for k, v in given.items())
        message = printable("\n".join(explanation(result)) or outcome(result))
        yield f"::error {','.join(properties)}::{message.translate(_IN_MESSAGE)}"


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
        title = f"<summary>{_inert(result.name)}: {outcome(result)}</summary>"
        yield f"<details{opened}>{title}\n\n{fence}text\n{told}\n{fence}\n\n</details>\n"
    yield "| Name | Verdict | Clause | Rests on |\n|---|---|---|---|"
    for result in results:
        cells = result.name, outcome(result), result.clause or "", "; ".join(notes(result))
        yield f"| {' | '.join(map(_inert, cells))} |"


def _inert(text: str) -> str:
    """Character references are text both to Markdown and to HTML."""
    return _MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", " ".join(printable(text).split()))
