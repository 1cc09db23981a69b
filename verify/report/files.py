"""Writing counterexamples and queries under names that are safe whatever the ids are."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from verify.errors import InputError
from verify.results import Result


def write_text(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", errors="backslashreplace")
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


def write_counterexample(result: Result, folder: Path) -> Result:
    """The result, with the paths that its files now have."""
    if result.counterexample is None:
        return result
    paths = {}
    for suffix, text in result.counterexample.files.items():
        paths[suffix] = f"{folder / _stem(result)}{suffix}"
        write_text(Path(paths[suffix]), text)
    return replace(result, counterexample=replace(result.counterexample, paths=paths))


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
