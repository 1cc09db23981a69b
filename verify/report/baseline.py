"""Holding a run against an earlier one, so that no proof is lost unseen."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from verify.results import Result, Verdict


def against_baseline(
    results: Sequence[Result], baseline: Sequence[Result], was_left_out: Callable[[str], bool]
) -> list[Result]:
    """Marks each result that has stopped holding, and adds one for each that is gone."""
    # A run that failed against its own baseline does not excuse the next one.
    earlier = (replace(old, verdict=old.regressed_from or old.verdict) for old in baseline)
    held = {old.name: old for old in earlier if old.verdict.holds}
    marked = [
        replace(result, regressed_from=held[result.name].verdict)
        if result.name in held and not result.verdict.holds
        else result
        for result in results
    ]
    present = {result.name for result in results}
    gone = (old for name, old in held.items() if name not in present and not was_left_out(name))
    return [*marked, *map(_missing, gone)]


def _missing(old: Result) -> Result:
    return Result(
        old.encoding,
        old.id,
        old.kind,
        Verdict.MISSING,
        old.verdict,
        position=old.position,
        says=old.says,
        clause=old.clause,
        clause_text=old.clause_text,
        hint="restore it or, if it was removed or renamed on purpose, renew the baseline",
        regressed_from=old.verdict,
    )
