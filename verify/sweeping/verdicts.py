"""From what was found in a function to a result, as every report takes it."""

from __future__ import annotations

from dataclasses import replace

from verify.core.nodes import Function
from verify.results import Counterexample, FailingCall, Kind, Result, Verdict
from verify.sweeping.findings import Error, Examined


def _suffix(number: int) -> str:
    return f".{number + 1}.asl" if number else ".asl"


def _failing_call(error: Error, number: int, is_entry: bool) -> FailingCall:
    place, shown = error.place, error.counterexample
    return FailingCall(
        key=place.key,
        function=place.function,
        kind=place.kind.value,
        text=place.text,
        position=place.position,
        start=shown.start,
        call=shown.steps[0].text,
        message=shown.steps[0].error or place.kind.value,
        via=error.via,
        test=_suffix(number),
        from_entry=is_entry,
    )


def _counterexample(errors: tuple[Error, ...]) -> Counterexample | None:
    """The first, with the tests of them all."""
    shown = {_suffix(number): error.counterexample for number, error in enumerate(errors)}
    tests = {suffix: each.files[".asl"] for suffix, each in shown.items()}
    places = {suffix: each.places[".asl"] for suffix, each in shown.items() if each.places}
    return replace(errors[0].counterexample, files=tests, places=places) if errors else None


def as_result(function: Function, examined: Examined, *, is_entry: bool) -> Result:
    reason = examined.reason
    if examined.errors and reason:
        reason = f"it may have more errors: {reason}"
    return Result(
        encoding="",
        id=function.key,
        kind=Kind.SAFE,
        verdict=examined.verdict,
        expected=Verdict.PROVED,
        seconds=examined.seconds,
        position=function.span.position,
        reason=reason,
        hint=examined.hint,
        counterexample=_counterexample(examined.errors),
        queries=examined.queries,
        errors=tuple(_failing_call(e, n, is_entry) for n, e in enumerate(examined.errors)),
        has_checks=examined.has_checks,
    )
