"""What every report says of a result, as plain text."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

from verify.report.trace_text import WIDTH, trace_lines
from verify.results import Basis, FromInit, Impact, Reachability, Result, Standing, Verdict

# Notes of these sorts share one text, so their subjects are listed after it.
_LISTED = (Basis.SUMMARY_PROVED, Basis.SUMMARY_ASSUMED, Basis.NOT_SHOWN_SAFE, Basis.NO_WITNESS)
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_SHOWN_OUTPUT_LINES = 20
_OMISSION = " [...] "
_MOST_NAMES, _MOST_FORMS = 3, 12


def printable(text: str) -> str:
    """Without the characters that steer a terminal, or that XML cannot hold."""
    return _UNPRINTABLE.sub("?", text)


def wrapped(text: str, indent: str = "") -> list[str]:
    return [
        line
        for paragraph in text.splitlines()
        for line in textwrap.wrap(
            paragraph,
            WIDTH,
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
    ]


def notes(result: Result) -> list[str]:
    """What the verdict rests on."""
    subjects: dict[str, dict[str, None]] = {}
    for each in result.assumptions:
        subjects.setdefault(each.text, {}).update(
            {each.subject: None} if each.basis in _LISTED else {}
        )
    return [f"{text}: {', '.join(names)}" if names else text for text, names in subjects.items()]


def is_known_defect(result: Result) -> bool:
    return result.standing is Standing.AS_EXPECTED and result.verdict is Verdict.REFUTED


def remark(result: Result) -> str:
    """What to say in brackets after the verdict, if anything."""
    if result.regressed_from is not None:
        if result.baseline and (result.baseline.changes or result.baseline.account):
            return "not as in the baseline"
        return f"{result.regressed_from.value} in the baseline"
    if result.standing is not Standing.AS_EXPECTED:
        return f"expected {result.expected.value}"
    if result.cross_check is not None and not result.cross_check.is_complete:
        return f"unconfirmed: {result.cross_check.obstacle}".partition("\n")[0]
    if is_known_defect(result):
        return "known"
    return "restated" if result.baseline else ""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def outcome(result: Result) -> str:
    return f"{result.verdict.value} ({remark(result)})" if remark(result) else result.verdict.value


def tally(results: Sequence[Result]) -> str:
    verdicts = Counter(result.verdict for result in results)
    counts = ", ".join(f"{verdicts[each]} {each.value}" for each in Verdict if verdicts[each])
    return counts or "nothing to prove"


def case_tally(result: Result) -> str:
    """As in "463 forms proved, 3 refuted"."""
    counts = Counter("excepted" if x.is_excepted else x.verdict.value for x in result.cases)
    words = [word for word in (*(each.value for each in Verdict), "excepted") if counts[word]]
    texts = [f"{counts[word]} {word}" for word in words]
    noun = "form" if words and counts[words[0]] == 1 else "forms"
    return ", ".join(texts).replace(" ", f" {noun} ", 1)


def cross_check_tally(results: Sequence[Result]) -> str | None:
    checks = [result.cross_check for result in results if result.cross_check is not None]
    solved = [check for check in checks if check.queries]
    if not checks:
        return None
    confirmed = sum(check.is_complete for check in solved)
    text = f"a second solver confirmed {confirmed} of {len(solved)} proofs"
    return text if checks == solved else f"{text}; {len(checks) - len(solved)} more took no solver"


def abridged(text: str, most: int) -> str:
    """Without its middle, if it has more UTF-16 code units than that, as GitHub counts them."""
    units = printable(text).encode("utf-16-le")
    if len(units) <= 2 * most:
        return printable(text)
    kept = (most - len(_OMISSION)) // 2 * 2
    return _OMISSION.join(
        end.decode("utf-16-le", "ignore") for end in (units[:kept], units[-kept:])
    )


def explanation(result: Result, *, clause_text: bool = True) -> Iterator[str]:
    """All that there is to say about a result, beyond its verdict."""
    if result.standing is Standing.AS_EXPECTED and result.counterexample is None:
        yield from cautions(result)
        if result.inferred_yaml:
            yield "the proof inferred this, which you can paste into the suite:"
            yield from (f"  {line}" for line in result.inferred_yaml.splitlines())
        return
    if result.clause:
        text = f"{result.clause}: {result.clause_text}"
        yield from wrapped(text if clause_text else f"clause: {result.clause}", "  ")
    for label, prose in (("says", result.says), ("finding", result.finding)):
        yield from wrapped(f"{label}: {prose}", "  ") if prose else ()
    yield from reasons(result)
    if result.breaks_induction is not None:
        yield "this state, which may be unreachable, breaks the induction:"
        yield from (f"  {line}" for line in trace_lines(result.breaks_induction))
    for shown in filter(None, [result.counterexample, *result.other_counterexamples]):
        if shown.cases:
            first, *alike = shown.cases
            yield from wrapped(
                f"in {first}" + (f", and likewise in {'; '.join(alike)}:" if alike else ":"), "  "
            )
        yield from trace_lines(shown)
    if result.from_init is not None:
        yield from wrapped(from_init_text(result.from_init), "  ")
        yield from trace_lines(result.from_init.program) if result.from_init.program else ()
    if result.impact is not None:
        yield from impact_lines(result.impact)
    if result.hint:
        yield from wrapped(f"hint: {result.hint}", "  ")


def some_of(names: Sequence[str], most: int = _MOST_NAMES, *, is_whole: bool = False) -> str:
    if is_whole or len(names) <= most + 1:
        return ", ".join(names)
    return f"{', '.join(names[:most])} and {len(names) - most} more"


def impact_lines(impact: Impact, *, is_whole: bool = False) -> Iterator[str]:
    for label, names in (("entry points", impact.entries), ("callers", impact.callers)):
        yield from wrapped(f"{label}: {some_of(names, is_whole=is_whole)}", "  ") if names else ()
    for decoder, forms in impact.forms.items():
        count = impact.form_counts.get(decoder, len(forms))
        listed = some_of(forms, _MOST_FORMS, is_whole=is_whole)
        text = f"{len(forms)} of the {count} forms of {decoder}: {listed}"
        yield from wrapped(text if len(forms) < count else f"every form of {decoder}", "  ")


def from_init_text(answer: FromInit) -> str:
    if answer.status is Reachability.REACHED:
        return "from init, it is reached by this program:"
    if answer.status is Reachability.NOT_KNOWN:
        return f"from init, it is not known whether a program reaches it: {answer.reason}"
    noun = "invariant" if len(answer.invariants) == 1 else "invariants"
    listed = ", ".join(f"`{each}`" for each in answer.invariants)
    by = f"the proved {noun} {listed}" if listed else "a proof about every reachable state"
    notes = (f"; {each.subject}: {each.text}" for each in answer.assumptions if each.subject)
    return f"from init, it is ruled out by {by}{''.join(notes)}"


def baseline_lines(result: Result) -> Iterator[str]:
    """How the statement has changed since the baseline, and what became of the old one."""
    if result.baseline is not None:
        yield from ["changed since the baseline:"] if result.baseline.changes else []
        yield from (f"  {line}" for line in result.baseline.changes)
        yield from result.baseline.account


def cautions(result: Result) -> Iterator[str]:
    """What must be said even of a result that is as expected."""
    yield from baseline_lines(result)
    yield from (line for each in result.warnings for line in wrapped(each, "  "))


def is_notable(result: Result) -> bool:
    """As expected, and still worth a reviewer's attention."""
    return result.standing is Standing.AS_EXPECTED and bool(
        result.baseline or result.warnings or is_known_defect(result)
    )


def reasons(result: Result) -> Iterator[str]:
    yield from baseline_lines(result)
    if result.verdict is Verdict.BOUNDED:
        verb = "reaches" if result.kind.is_reachability else "breaks"
        yield f"no run of up to {result.depth} steps {verb} it"
    cases = [each for each in result.cases if not (each.is_excepted or each.verdict.holds)]
    for verdict in dict.fromkeys(each.verdict for each in cases):
        names = [each.case for each in cases if each.verdict is verdict]
        yield from wrapped(f"{verdict.value} in {'; '.join(names)}", "  ")
    yield from (line for each in result.warnings for line in wrapped(each, "  "))
    yield from (result.reason or "").splitlines()
    if result.failure is not None:
        yield from result.failure.report.splitlines()
        if printed := result.output.splitlines()[-_SHOWN_OUTPUT_LINES:]:
            yield from ("printed:", *(f"  {line}" for line in printed))
