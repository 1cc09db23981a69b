"""Writing counterexamples and queries under names that are safe whatever the ids are."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from verify.errors import InputError
from verify.report.itf import itf_text
from verify.results import Result


def write_text(path: Path, text: str, mode: str = "w") -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open(mode, encoding="utf-8", errors="backslashreplace") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def safe_name(name: str) -> str:
    """The name itself if it is plain. Otherwise a hash keeps it apart from similar ones."""
    plain = re.sub(r"[^A-Za-z0-9_-]+", "_", name)[:100]
    if plain == name:
        return name
    return f"{plain}-{sha256(name.encode(errors='replace')).hexdigest()[:8]}"


def _stem(result: Result) -> Path:
    return Path(safe_name(result.encoding), safe_name(result.id))


def _safe_suffix(suffix: str) -> str:
    """A suffix may come from a report that is being merged."""
    return re.sub(r"[^A-Za-z0-9_.-]", "_", suffix)


def _safe_part(part: str) -> str:
    return _safe_suffix(part).lstrip(".") or "_"


def write_counterexample(result: Result, folder: Path) -> Result:
    """The result, with the paths that its files now have."""
    if result.counterexample is None:
        return result
    paths = {}
    for suffix, text in result.counterexample.files.items():
        paths[suffix] = f"{folder / _stem(result)}{_safe_suffix(suffix)}"
        if place := result.counterexample.places.get(suffix):
            paths[suffix] = str(folder.joinpath(*map(_safe_part, place.split("/"))))
        write_text(Path(paths[suffix]), text)
    return replace(result, counterexample=replace(result.counterexample, paths=paths))


def write_itf(results: Sequence[Result], folder: Path) -> None:
    for result in results:
        if result.counterexample is not None:
            text = itf_text(result.name, result.counterexample)
            write_text(folder / f"{_stem(result)}.itf.json", text)


def write_queries(results: Sequence[Result], folder: Path) -> None:
    """Each query once, and `index.json`, which lists those that each verdict rests on."""
    paths: dict[str, str] = {}
    for result in results:
        for number, query in enumerate(result.queries, 1):
            if query not in paths:
                paths[query] = f"{_stem(result).as_posix()}.{number}.smt2"
                write_text(folder / paths[query], query)
    index = {result.name: [paths[query] for query in result.queries] for result in results}
    write_text(folder / "index.json", json.dumps(index, indent=2) + "\n")
