"""What a baseline holds a run to, and which results fall short of that."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from verify.gate.changes import what_changed
from verify.results import Basis, Earlier, Result, Verdict

_NOT_DECIDED = "the baseline's statement was not decided; give each shard this --baseline"


def held_results(baseline: Sequence[Result]) -> dict[str, Result]:
    """By name, those that must still hold."""
    held = {}
    for old in baseline:
        if old.regressed_from:  # A run that failed against its own baseline excuses no later one.
            statement = old.baseline.statement if old.baseline else None
            held[old.name] = replace(old, verdict=old.regressed_from, statement=statement)
        elif old.verdict.holds or (
            old.statement and old.verdict is old.expected is Verdict.REACHED
        ):
            held[old.name] = old
    return held


def against_baseline(
    results: Sequence[Result], baseline: Sequence[Result], was_left_out: Callable[[str], bool]
) -> list[Result]:
    """Marks each result that has stopped holding, and adds one for each that is gone."""
    held = held_results(baseline)
    marked = [_marked(each, held[each.name]) if each.name in held else each for each in results]
    present = {result.name for result in results}
    gone = (old for name, old in held.items() if name not in present and not was_left_out(name))
    return [*marked, *map(_missing, gone)]


def assumed_summaries(result: Result) -> dict[str, str]:
    return {a.subject: a.text for a in result.assumptions if a.basis is Basis.SUMMARY_ASSUMED}


def newly_assumed(old: Result, new: Result) -> Iterator[str]:
    """A line for each summary of which more is taken on trust than in the baseline."""
    before = old.statement.assumed if old.statement else {}
    for function, text in assumed_summaries(new).items():
        # One that is proved against its body is only assumed not to fail.
        if function not in before or ("proved" in before[function] and "proved" not in text):
            yield f"it now rests on more than it did in the baseline: {function} ({text})"


def keeps_verdict(old: Result, new: Result) -> bool:
    return new.verdict is old.verdict or (old.verdict.holds and new.verdict.holds)


def _marked(result: Result, old: Result) -> Result:
    if result.regressed_from is not None:  # Its shard has found that already.
        return result
    if old.statement is None:
        lost = replace(result, regressed_from=old.verdict, baseline=None)
        return result if keeps_verdict(old, result) else lost
    if result.statement is None:
        account = "its report records no statement; write it again with this version"
        earlier = Earlier(old.statement, False, (), (account,))
    elif not (changes := what_changed(old.statement, result.statement)):
        assumed = tuple(newly_assumed(old, result)) if keeps_verdict(old, result) else ()
        if keeps_verdict(old, result) and not assumed:
            return result
        earlier = Earlier(old.statement, False, (), assumed)
    elif result.baseline is not None and result.baseline.statement == old.statement:
        earlier = result.baseline
    else:
        earlier = Earlier(old.statement, False, changes, (_NOT_DECIDED,))
    return replace(result, baseline=earlier, regressed_from=None if earlier.holds else old.verdict)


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
        baseline=Earlier(old.statement, False) if old.statement else None,
    )
