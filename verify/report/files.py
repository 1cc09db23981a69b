"""Writing counterexamples and queries under names that are safe whatever the ids are."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from verify.asl import read_source
from verify.asl.folders import is_asl_file, visible_files
from verify.asl.generated import subjects_of_test
from verify.errors import InputError
from verify.files import case_twins, safe_name
from verify.report.itf import itf_text
from verify.results import Counterexample, Result

Write = Callable[[Path, str], None]


class Stems:
    """Where each result's files go within a folder, without their suffixes."""

    def __init__(self, names: Iterable[tuple[str, str]] = ()) -> None:
        """`names` are the encodings and ids of all that may be written there, selected or not."""
        self._twins = case_twins(map("/".join, names))

    def of(self, encoding: str, identifier: str) -> Path:
        is_twin = f"{encoding}/{identifier}" in self._twins
        return Path(safe_name(encoding), safe_name(identifier, is_twin=is_twin))

    def __call__(self, result: Result) -> Path:
        return self.of(result.encoding, result.id)


def _safe_suffix(suffix: str) -> str:
    """A suffix may come from a report that is being merged."""
    return re.sub(r"[^A-Za-z0-9_.-]", "_", suffix)


def _safe_part(part: str) -> str:
    return _safe_suffix(part).lstrip(".") or "_"


def write_counterexample(result: Result, folder: Path, stems: Stems, write: Write) -> Result:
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

    first, stem = written(result.counterexample, stems(result)), stems(result)
    others = (
        written(x, Path(f"{stem}.{n}")) for n, x in enumerate(result.other_counterexamples, 2)
    )
    if (answer := result.from_init) and answer.program:
        program = written(answer.program, Path(f"{stem}.from-init"))
        result = replace(result, from_init=replace(answer, program=program))
    return replace(result, counterexample=first, other_counterexamples=tuple(others))


def outdated_tests(results: Sequence[Result], folder: Path, stems: Stems) -> dict[str, list[str]]:
    """The tests that earlier runs have left for what now holds, by the name of its result."""
    names = {folder / stems(each): each.name for each in results if each.verdict.holds}
    holding = set(names.values())
    found: dict[str, list[str]] = {}
    for file in filter(
        is_asl_file, visible_files(folder, on_error=lambda _: None) if names else ()
    ):
        with suppress(InputError):
            if (subjects := subjects_of_test(read_source(file).text)) is not None:
                # A test in PTO's form has a place of its own, so only its heading tells.
                by_place = names.get(Path(file).with_name(Path(file).name.partition(".")[0]))
                for name in holding.intersection([by_place, *subjects]):
                    found.setdefault(name, []).append(file)
    return found


def write_itf(results: Sequence[Result], folder: Path, stems: Stems, write: Write) -> None:
    for result in results:
        if result.counterexample is not None:
            text = itf_text(result.name, result.counterexample)
            write(folder / f"{stems(result)}.itf.json", text)


def write_queries(results: Sequence[Result], folder: Path, stems: Stems, write: Write) -> None:
    """Each query once, and `index.json`, which lists those that each verdict rests on."""
    paths: dict[str, str] = {}
    for result in results:
        for number, query in enumerate(result.queries, 1):
            if query not in paths:
                paths[query] = f"{stems(result).as_posix()}.{number}.smt2"
                write(folder / paths[query], query)
    index = {result.name: [paths[query] for query in result.queries] for result in results}
    write(folder / "index.json", json.dumps(index, indent=2) + "\n")
