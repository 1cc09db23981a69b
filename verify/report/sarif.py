"""SARIF 2.1.0, for code scanning: an alert for each unexpected or notable verdict."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

from verify.report.places import in_repository, is_file_name
from verify.report.trace_text import change_text, step_text
from verify.report.wording import blamed, explanation, is_notable, notes, outcome, printable
from verify.results import Result, Standing
from verify.source import Position
from verify.version import VERSION

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_ROOT = "%SRCROOT%"
_LINK = re.compile(r"\[([^\[\]]*)\](?=\()")


def sarif_text(results: Sequence[Result], root: Path) -> str:
    alerts = [r for r in results if r.standing is not Standing.AS_EXPECTED or is_notable(r)]
    rules = {result.name: _rule(result) for result in alerts}
    run = {
        "tool": {"driver": {"name": "pto-verify", "version": VERSION, "rules": [*rules.values()]}},
        "columnKind": "unicodeCodePoints",
        "results": [_alert(result, root) for result in alerts],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _message(text: str) -> dict[str, str]:
    """Even a plain message has placeholders in braces, and links."""
    doubled = printable(text).replace("{", "{{").replace("}", "}}")
    return {"text": _LINK.sub(r"\\[\1\\]", doubled)}


def _rule(result: Result) -> dict[str, Any]:
    rule = {"id": result.name, "shortDescription": _message(result.says or result.name)}
    if result.clause:
        return rule | {"fullDescription": _message(f"{result.clause}: {result.clause_text}")}
    return rule


def _alert(result: Result, root: Path) -> dict[str, Any]:
    told = [f"{result.name}: {outcome(result)}", *explanation(result, clause_text=False)]
    # From the name alone, so that an alert stays the same one however the files are edited.
    fingerprint = sha256(result.name.encode(errors="replace")).hexdigest()[:32]
    alert: dict[str, Any] = {
        "ruleId": result.name,
        "level": "note" if is_notable(result) else "error",
        "message": _message("\n".join(told)),
        "partialFingerprints": {"property/v1": fingerprint},
        "properties": {"verdict": result.verdict.value, "assumptions": notes(result)},
    }
    if (position := blamed(result)) and (location := _location(position, root)):
        alert["locations"] = [location]
    flow = [
        {"location": _location(at, root) | {"message": _message(text)}, "nestingLevel": level}
        for at, level, text in _flow(result)
    ]
    if flow:
        alert["codeFlows"] = [{"threadFlows": [{"locations": flow}]}]
    return alert


def _location(position: Position, root: Path) -> dict[str, Any]:
    if not is_file_name(position.path):
        return {}
    if (relative := in_repository(position.path, root)) is None:
        artifact = {"uri": Path(os.path.abspath(position.path)).as_uri()}
    else:
        artifact = {"uri": quote(os.fsencode(relative)), "uriBaseId": _ROOT}
    region = {"startLine": position.line, "startColumn": position.column}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _flow(result: Result) -> Iterator[tuple[Position, int, str]]:
    """Each place that the run passed, how deep it was there, and what happened."""
    if result.failure is not None:
        for level, call in enumerate(reversed(result.failure.stack)):
            yield call.position, level, f"in {call.function}"
    if result.counterexample is None:
        return
    for step in result.counterexample.steps:
        yield step.position, 0, "; ".join([step_text(step), *map(change_text, step.changes)])
        for branch in step.branches:
            yield branch.position, 1, "taken" if branch.taken else "not taken"
    for finding in result.counterexample.findings:
        yield finding.position, 0, f"{finding.text} {finding.outcome}"
