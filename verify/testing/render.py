"""Results as terminal text and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import indent
from typing import Any

from verify.source import Position
from verify.testing.results import Result, Verdict

_SHOWN_OUTPUT_LINES = 20


def failure_text(result: Result) -> str:
    assert result.failure is not None
    case = result.case
    lines = [result.failure.report]
    if printed := result.output.splitlines()[-_SHOWN_OUTPUT_LINES:]:
        lines += ["printed:", *(f"  {line}" for line in printed)]
    place = "" if case.id == case.name else f" ({case.name})"
    return f"FAILED {case.id}{place}\n" + indent("\n".join(lines), "  ")


def summary_text(results: Sequence[Result], seconds: float) -> str:
    failed = sum(result.verdict is Verdict.FAILED for result in results)
    return f"{len(results) - failed} passed, {failed} failed in {seconds:.1f} s"


def as_json(results: Sequence[Result]) -> dict[str, Any]:
    return {"format": 1, "results": [_entry(result) for result in results]}


def _place(position: Position) -> dict[str, Any]:
    return {"path": position.path, "line": position.line, "column": position.column}


def _entry(result: Result) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "id": result.case.id,
        "path": str(result.case.path),
        "verdict": result.verdict.value,
        "expected": Verdict.PASSED.value,
        "seconds": round(result.seconds, 3),
    }
    if result.output:
        entry["output"] = result.output
    if failure := result.failure:
        entry["failure"] = {
            "cause": failure.cause.value,
            "message": failure.message,
            "location": failure.position and _place(failure.position),
            "stack": [{"function": name, **_place(place)} for name, place in failure.stack],
        }
    return entry
