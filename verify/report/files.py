"""Writing counterexamples and queries under names that are safe whatever the ids are."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from verify.files import safe_name, write_text
from verify.report.itf import itf_text
from verify.results import Counterexample, Result

Write = Callable[[Path, str], None]


def result_stem(encoding: str, identifier: str) -> Path:
    return Path(safe_name(encoding), safe_name(identifier))


def _stem(result: Result) -> Path:
    return result_stem(result.encoding, result.id)


def _safe_suffix(suffix: str) -> str:
    """A suffix may come from a report that is being merged."""
    return re.sub(r"[^A-Za-z0-9_.-]", "_", suffix)


def _safe_part(part: str) -> str:
    return _safe_suffix(part).lstrip(".") or "_"


def write_counterexample(result: Result, folder: Path, write: Write = write_text) -> Result:
    """The result, with the paths that its files now have."""
    if result.counterexample is None:
        return result

    def written(shown: Counterexample, stem: Path) -> Counterexample:
        paths = {}
        for suffix, text in shown.files.items():
            paths[suffix] = f"{folder / stem}{_safe_suffix(suffix)}"
            if place := shown.places.get(suffix):
                paths[suffix] = str(folder.joinpath(*map(_safe_part, place.split("/"))))
            write(Path(paths[suffix]), text)
        return replace(shown, paths=paths)

    first, stem = written(result.counterexample, _stem(result)), _stem(result)
    others = (
        written(x, Path(f"{stem}.{n}")) for n, x in enumerate(result.other_counterexamples, 2)
    )
    if (answer := result.from_init) and answer.program:
        program = written(answer.program, Path(f"{stem}.from-init"))
        result = replace(result, from_init=replace(answer, program=program))
    return replace(result, counterexample=first, other_counterexamples=tuple(others))


def write_itf(results: Sequence[Result], folder: Path, write: Write = write_text) -> None:
    for result in results:
        if result.counterexample is not None:
            text = itf_text(result.name, result.counterexample)
            write(folder / f"{_stem(result)}.itf.json", text)


def write_queries(results: Sequence[Result], folder: Path, write: Write = write_text) -> None:
    """Each query once, and `index.json`, which lists those that each verdict rests on."""
    paths: dict[str, str] = {}
    for result in results:
        for number, query in enumerate(result.queries, 1):
            if query not in paths:
                paths[query] = f"{_stem(result).as_posix()}.{number}.smt2"
                write(folder / paths[query], query)
    index = {result.name: [paths[query] for query in result.queries] for result in results}
    write(folder / "index.json", json.dumps(index, indent=2) + "\n")
