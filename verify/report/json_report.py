"""The JSON report. Its keys are only ever added to."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import to_builtins

from verify.report.error_groups import ErrorGroup, error_groups
from verify.report.workflow_commands import inert_json
from verify.results import (
    Change,
    Counterexample,
    FailingCall,
    Failure,
    FromInit,
    Kind,
    Result,
    Step,
)
from verify.source import Position

FORMAT = 1


@dataclass(frozen=True)
class Shard:
    index: int  # from 1
    count: int
    selection: str  # a digest of all the names that were shared out
    sources: str | None = None  # a digest of the contents of all the files that were read
    total: int | None = None  # how many names were shared out


def _given(**values: object) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value not in (None, [], {})}


def _position(position: Position) -> dict[str, Any]:
    path, line, column, text = position
    return {"path": path, "line": line, "column": column, "text": text}


def _changes(changes: Iterable[Change]) -> list[dict[str, Any]]:
    return [_given(place=c.place, before=c.before, after=c.after) for c in changes]


def _step(step: Step) -> dict[str, Any]:
    return (
        {"call": step.call, "arguments": step.arguments}
        | _given(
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
            form=step.form,
            word=step.word,
            is_inner=step.is_inner or None,
        )
        | ({} if step.relevant is None else {"relevant": _changes(step.relevant)})
    )


def _counterexample(shown: Counterexample) -> dict[str, Any]:
    paths = {suffix: os.path.abspath(path) for suffix, path in shown.paths.items()}
    return {"steps": [_step(step) for step in shown.steps]} | _given(
        asl_test=paths.get(".asl"),
        files=paths,
        contents=shown.files,
        places=shown.places,
        start=_changes(shown.start),
        bound=_changes(shown.bound),
        findings=[
            {"position": _position(f.position), "text": f.text, "outcome": f.outcome}
            | _given(values=_changes(f.values))
            for f in shown.findings
        ],
        pinned=list(shown.pinned),
        description=shown.description,
        cases=list(shown.cases),
        init=shown.init,
        states=list(shown.states),
    )


def _from_init(answer: FromInit) -> dict[str, Any]:
    return {"status": answer.status.value} | _given(
        reason=answer.reason,
        program=answer.program and _counterexample(answer.program),
        invariants=list(answer.invariants),
        assumptions=list(to_builtins(answer.assumptions)),
    )


def _failure(failure: Failure) -> dict[str, Any]:
    def place(position: Position) -> dict[str, Any]:
        return {"path": position.path, "line": position.line, "column": position.column}

    return {
        "cause": failure.cause.value,
        "message": failure.message,
        "report": failure.report,
        "location": failure.position and _position(failure.position),
        "stack": [{"function": name, **place(position)} for name, position in failure.stack],
    }


def _failing_call(error: FailingCall) -> dict[str, Any]:
    return {**to_builtins(error), "position": _position(error.position)}


def _error_group(group: ErrorGroup) -> dict[str, Any]:
    place = _failing_call(group.place)
    reached = [
        {"id": each.result.id, "reach": each.reach.value, "is_known": each.error.is_known}
        | _given(asl_test=each.test_path and os.path.abspath(each.test_path))
        for each in group.sightings
    ]
    shared = {key: place[key] for key in ("key", "function", "kind", "text", "position")}
    return shared | {"reach": group.reach.value, "reached_from": reached}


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
            | _given(lifted_by=list(each.lifted_by))
            for each in result.assumptions
        ],
    }
    return required | _given(
        position=result.position and _position(result.position),
        says=result.says,
        finding=result.finding,
        clause=result.clause,
        clause_text=result.clause_text,
        clause_path=result.clause_path,
        covers=to_builtins(result.covers),
        omits=result.omits,
        reason=result.reason,
        hint=result.hint,
        depth=result.depth,
        lemmas=list(result.lemmas),
        inferred=list(result.inferred),
        inferred_yaml=result.inferred_yaml,
        counterexample=result.counterexample and _counterexample(result.counterexample),
        breaks_induction=result.breaks_induction and _counterexample(result.breaks_induction),
        path=result.position.path if result.position and result.kind is Kind.TEST else None,
        output=result.output or None,
        failure=result.failure and _failure(result.failure),
        errors=[_failing_call(error) for error in result.errors],
        has_checks=result.has_checks,
        cross_check=to_builtins(result.cross_check),
        cached=result.cached or None,
        regressed_from=to_builtins(result.regressed_from),
        statement=to_builtins(result.statement),
        cases=[
            {"case": each.case, "verdict": each.verdict.value}
            | _given(is_excepted=each.is_excepted or None, cached=each.cached or None)
            for each in result.cases
        ],
        other_counterexamples=[_counterexample(each) for each in result.other_counterexamples],
        from_init=result.from_init and _from_init(result.from_init),
        coverage=to_builtins(result.coverage),
        warnings=list(result.warnings),
        timings={name: round(seconds, 3) for name, seconds in result.timings.items()},
        baseline=to_builtins(result.baseline),
        is_edited=result.is_edited,
        impact=to_builtins(result.impact),
    )


def report_text(results: Sequence[Result], shard: Shard | None = None) -> str:
    listed = [result_as_json(result) for result in results]
    report = {
        "format": FORMAT,
        **_given(shard=shard and _given(**to_builtins(shard))),
        "results": listed,
    }
    report |= _given(errors=[_error_group(group) for group in error_groups(results)])
    return inert_json(json.dumps(report, indent=2)) + "\n"


def stopped_shard_text(index: int, count: int, error: str) -> str:
    """Even a `merge` that does not know `stopped` refuses it, for its selection or as empty."""
    shard = {"index": index, "count": count, "selection": "stopped"}
    report = {"format": FORMAT, "shard": shard, "stopped": error, "results": []}
    return inert_json(json.dumps(report, indent=2)) + "\n"
