"""The JSON report. Its keys are only ever added to."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Sequence
from typing import Any

from verify.results import Change, Counterexample, Result, Step
from verify.source import Position

FORMAT = 1


def _given(**values: object) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value not in (None, [], {})}


def _position(position: Position) -> dict[str, Any]:
    path, line, column, text = position
    return {"path": path, "line": line, "column": column, "text": text}


def _changes(changes: Iterable[Change]) -> list[dict[str, Any]]:
    return [_given(place=c.place, before=c.before, after=c.after) for c in changes]


def _step(step: Step) -> dict[str, Any]:
    return {"call": step.call, "arguments": step.arguments} | _given(
        text=step.text,
        position=_position(step.position),
        result=step.result,
        error=step.error,
        changes=_changes(step.changes),
        branches=[{"position": _position(b.position), "taken": b.taken} for b in step.branches],
        calls=[
            _given(function=call.function, answer=call.answer, changes=_changes(call.changes))
            for call in step.calls
        ],
    )


def _counterexample(shown: Counterexample) -> dict[str, Any]:
    paths = {suffix: os.path.abspath(path) for suffix, path in shown.paths.items()}
    return {"steps": [_step(step) for step in shown.steps]} | _given(
        asl_test=paths.get(".asl"),
        files=paths,
        start=_changes(shown.start),
        bound=_changes(shown.bound),
        findings=[
            {"position": _position(f.position), "text": f.text, "outcome": f.outcome}
            | _given(values=_changes(f.values))
            for f in shown.findings
        ],
        pinned=list(shown.pinned),
        description=shown.description,
    )


def result_as_json(result: Result) -> dict[str, Any]:
    required = {
        "encoding": result.encoding,
        "id": result.id,
        "kind": result.kind.value,
        "verdict": result.verdict.value,
        "expected": result.expected.value,
        "seconds": round(result.seconds, 3),
        "assumptions": [
            {"basis": each.basis.value, "subject": each.subject, "text": each.text}
            for each in result.assumptions
        ],
    }
    return required | _given(
        position=result.position and _position(result.position),
        says=result.says,
        finding=result.finding,
        clause=result.clause,
        clause_text=result.clause_text,
        reason=result.reason,
        hint=result.hint,
        depth=result.depth,
        lemmas=list(result.lemmas),
        counterexample=result.counterexample and _counterexample(result.counterexample),
        breaks_induction=result.breaks_induction and _counterexample(result.breaks_induction),
    )


def report_text(results: Sequence[Result]) -> str:
    report = {"format": FORMAT, "results": [result_as_json(result) for result in results]}
    return json.dumps(report, indent=2) + "\n"
