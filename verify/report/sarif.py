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

from verify.report.places import blamed, in_repository, is_file_name
from verify.report.trace_text import change_text, step_text
from verify.report.wording import abridged, explanation, is_notable, notes, outcome, printable
from verify.report.workflow_commands import inert_json
from verify.results import Result, Standing
from verify.source import Position
from verify.version import VERSION

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_ROOT = "%SRCROOT%"
_LINK = re.compile(r"\[([^\[\]]*)\](?=\()")
# The limits of GitHub's code scanning.
_MOST_ID_LENGTH = 255
_MOST_DESCRIPTION_LENGTH = 1024
_MOST_FLOW_LOCATIONS = 1000


def sarif_text(results: Sequence[Result], root: Path) -> str:
    alerts = [r for r in results if r.standing is not Standing.AS_EXPECTED or is_notable(r)]
    rules = {result.name: _rule(result) for result in alerts}
    run = {
        "tool": {"driver": {"name": "pto-verify", "version": VERSION, "rules": [*rules.values()]}},
        "columnKind": "unicodeCodePoints",
        "results": [_alert(result, root) for result in alerts],
    }
    log = {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}
    return inert_json(json.dumps(log, indent=2)) + "\n"


def _message(text: str) -> dict[str, str]:
    """Even a plain message has placeholders in braces, and links."""
    doubled = printable(text).replace("{", "{{").replace("}", "}}")
    return {"text": _LINK.sub(r"\\[\1\\]", doubled)}


def _description(text: str) -> dict[str, str]:
    """Escaping can double a text's length, and a cut afterwards could split an escape."""
    whole = _message(text)
    if abridged(whole["text"], _MOST_DESCRIPTION_LENGTH) == whole["text"]:
        return whole
    return _message(abridged(text, _MOST_DESCRIPTION_LENGTH // 2))


def _fingerprint(result: Result) -> str:
    """From the name alone, so that an alert stays the same one however the files are edited."""
    return sha256(result.name.encode(errors="replace")).hexdigest()[:32]


def _rule_id(result: Result) -> str:
    if abridged(result.name, _MOST_ID_LENGTH) == result.name:
        return result.name
    fingerprint = _fingerprint(result)
    return f"{abridged(result.name, _MOST_ID_LENGTH - len(fingerprint) - 1)} {fingerprint}"


def _rule(result: Result) -> dict[str, Any]:
    short = result.says or result.name
    full = f"{result.clause}: {result.clause_text}" if result.clause else short
    advice = (
        f"pto-verify expects the verdict `{result.expected.value}` for {result.name}. The alert"
        " says what it found instead, or what is notable about it, and its path is the trace."
    )
    return {
        "id": _rule_id(result),
        "shortDescription": _description(short),
        "fullDescription": _description(full),
        "help": _message("\n\n".join([*dict.fromkeys([short, full]), advice])),
    }


def _alert(result: Result, root: Path) -> dict[str, Any]:
    told = [f"{result.name}: {outcome(result)}", *explanation(result, clause_text=False)]
    # GitHub refuses a whole file for one result, or one step of a flow, that has no place.
    location = _location(blamed(result, root) or Position(str(root), 1, 1, ""), root)
    fingerprint = _fingerprint(result)
    alert: dict[str, Any] = {
        "ruleId": _rule_id(result),
        "level": "note" if is_notable(result) else "error",
        "message": _message("\n".join(told)),
        "locations": [location],
        # GitHub reads only the first of these keys.
        "partialFingerprints": {
            "primaryLocationLineHash": f"{fingerprint[:16]}:1",
            "property/v1": fingerprint,
        },
        "properties": {"verdict": result.verdict.value, "assumptions": notes(result)},
    }
    flow = []
    for at, level, text in list(_flow(result))[-_MOST_FLOW_LOCATIONS:]:
        # What happens in the standard library is shown at the last place before it.
        location = _location(at, root) if is_file_name(at.path) else location
        flow.append({"location": location | {"message": _message(text)}, "nestingLevel": level})
    if flow:
        alert["codeFlows"] = [{"threadFlows": [{"locations": flow}]}]
    return alert


def _location(position: Position, root: Path) -> dict[str, Any]:
    """Its region runs to the end of the line."""
    if (relative := in_repository(position.path, root)) is None:
        artifact = {"uri": Path(os.path.abspath(position.path)).as_uri()}
    else:
        artifact = {"uri": quote(os.fsencode(relative)), "uriBaseId": _ROOT}
    region = {
        "startLine": position.line,
        "startColumn": position.column,
        "endLine": position.line,
        "endColumn": max(position.column, len(position.line_text.rstrip())) + 1,
    }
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
