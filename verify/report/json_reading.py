"""Reading a JSON report back, to merge it or to hold a run against it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec import convert

from verify.asl import read_source
from verify.errors import InputError
from verify.files import parse_json
from verify.report.json_report import FORMAT, Shard
from verify.results import Result
from verify.source import Source, Span

_HINT = "a report is what --json writes"
_LARGEST_BYTES = 1 << 30
_KEYED_BY_USER = ("arguments", "statement", "coverage", "states", "impact")


@dataclass(frozen=True)
class Report:
    path: Path
    results: tuple[Result, ...]
    shard: Shard | None = None


def read_report(path: Path) -> Report:
    document = _document(_source(path))
    if not isinstance(document, dict) or not isinstance(document.get("results"), list):
        raise InputError(f"{path} is not a report: it has no list of `results`", hint=_HINT)
    if document.get("format") != FORMAT:
        raise InputError(f"{path} is not a report of format {FORMAT}", hint=_HINT)
    if "stopped" in document:
        raise InputError(f"{path} is from a run that stopped:\n{document['stopped']}")
    try:
        results = tuple(convert(_result(each), Result) for each in document["results"])
        shard = convert(document["shard"], Shard) if "shard" in document else None
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        problem = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is not a report: {problem}", hint=_HINT) from None
    if shard and not 1 <= shard.index <= shard.count:
        raise InputError(f"{path} is not a report: there is no shard {shard.index}/{shard.count}")
    return Report(path, results, shard)


def _source(path: Path) -> Source:
    """A report may be larger than any ASL file is allowed to be."""
    try:
        if path.is_file() and path.stat().st_size <= _LARGEST_BYTES:
            return Source(str(path), path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeDecodeError):
        pass
    return read_source(path)


def _document(source: Source) -> object:
    if not source.text.strip():
        raise InputError(f"{source.path} is empty", hint="the run that wrote it did not finish")
    try:
        return parse_json(source.text)
    except RecursionError:
        raise InputError(
            f"{source.path} is not a report: it nests too deeply", hint=_HINT
        ) from None
    except json.JSONDecodeError as error:
        span = Span(source, error.pos, error.pos)
        raise InputError(f"this is not JSON: {error.msg}", span, _HINT) from None


def _result(entry: Any) -> Any:
    """Under the names and in the shapes that the classes have."""
    fields = {"encoding": "", "kind": "ensures", **_with_positions(entry)}
    for key in ("counterexample", "breaks_induction"):
        if shown := fields.get(key):
            fields[key] = _counterexample(shown)
    if others := fields.get("other_counterexamples"):
        fields["other_counterexamples"] = list(map(_counterexample, others))
    if (answer := fields.get("from_init")) and (program := {**answer}.get("program")):
        fields["from_init"] = answer | {"program": _counterexample(program)}
    if failure := fields.get("failure"):
        failure = {"location": None, "stack": [], **failure}
        stack = [(call["function"], _position(call)) for call in failure["stack"]]
        fields["failure"] = failure | {"position": failure["location"], "stack": stack}
    return fields


def _counterexample(entry: Any) -> Any:
    shown = {"start": [], "bound": [], "steps": [], **entry}
    shown["steps"] = [{"text": "", "position": ["", 1, 1, ""], **step} for step in shown["steps"]]
    return shown | {"paths": {}, "files": shown.get("contents", {})}


def _position(place: Any) -> Any:
    return place["path"], place["line"], place["column"], {**place}.get("text", "")


def _with_positions(data: Any) -> Any:
    if isinstance(data, list):
        return [_with_positions(item) for item in data]
    if not isinstance(data, dict):
        return data
    inner = {k: v if k in _KEYED_BY_USER else _with_positions(v) for k, v in data.items()}
    return inner | {k: _position(data[k]) for k in ("position", "location") if data.get(k)}
