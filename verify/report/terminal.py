"""Results on a terminal or in a log."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich.console import Console
from rich.text import Text

from verify.report.trace_text import trace_lines
from verify.results import Basis, Result, Standing, Verdict

_WIDTH = 96
_STYLES = {
    Standing.AS_EXPECTED: "green",
    Standing.DIFFERS: "bold red",
    Standing.UNDECIDED: "bold yellow",
    Standing.FAULT: "bold magenta",
}
# Notes of these sorts share one text, so their subjects are listed after it.
_LISTED = (Basis.SUMMARY_PROVED, Basis.SUMMARY_ASSUMED, Basis.NOT_SHOWN_SAFE, Basis.NO_WITNESS)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def _wrapped(text: str, indent: str = "") -> list[str]:
    return [
        line
        for paragraph in text.splitlines()
        for line in textwrap.wrap(
            paragraph,
            _WIDTH,
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
    ]


def _notes(result: Result) -> list[str]:
    subjects: dict[str, list[str]] = {}
    for each in result.assumptions:
        subjects.setdefault(each.text, []).extend([each.subject] if each.basis in _LISTED else [])
    return [f"{text}: {', '.join(names)}" if names else text for text, names in subjects.items()]


def explanation(result: Result) -> Iterator[str]:
    """All that there is to say about a result, beyond its verdict."""
    is_routine = result.standing is Standing.AS_EXPECTED and result.counterexample is None
    if is_routine:
        return
    if result.clause:
        yield from _wrapped(f"{result.clause}: {result.clause_text}", "  ")
    for label, text in (("says", result.says), ("finding", result.finding)):
        yield from _wrapped(f"{label}: {text}", "  ") if text else ()
    if result.verdict is Verdict.BOUNDED:
        verb = "reaches" if result.kind.is_reachability else "breaks"
        yield f"no run of up to {result.depth} steps {verb} it"
    yield from (result.reason or "").splitlines()
    if result.breaks_induction is not None:
        yield "this state, which may be unreachable, breaks the induction:"
        yield from (f"  {line}" for line in trace_lines(result.breaks_induction))
    if result.counterexample is not None:
        yield from trace_lines(result.counterexample)
    if result.hint:
        yield f"hint: {result.hint}"


class Terminal:
    def __init__(self, console: Console | None = None) -> None:
        self._console = console or Console(highlight=False, soft_wrap=True)

    def line(self, *parts: str | tuple[str, str]) -> None:
        """Users' text is never read as markup, and cannot steer the terminal."""
        pairs = ((part, "") if isinstance(part, str) else part for part in parts)
        self._console.print(Text.assemble(*((_CONTROL.sub("?", t), style) for t, style in pairs)))

    def results(self, results: Sequence[Result], *, witnesses: bool = False) -> None:
        """A witness that was expected is shown only when asked for."""
        by_encoding = sorted(results, key=lambda result: result.encoding)
        for encoding, group in groupby(by_encoding, lambda result: result.encoding):
            self.line((encoding, "bold"))
            notes: dict[str, int] = {}
            for result in group:
                self._result(result, [notes.setdefault(n, len(notes) + 1) for n in _notes(result)])
                is_expected_witness = result.verdict is result.expected is Verdict.REACHED
                if witnesses or not is_expected_witness:
                    self._indented(explanation(result))
            for note, number in notes.items():
                for line in _wrapped(f"[{number}] {note}", "    "):
                    self.line((f"  {line}", "dim"))
            self.line()

    def _result(self, result: Result, notes: list[int]) -> None:
        differs = result.standing is not Standing.AS_EXPECTED
        is_known = not differs and result.verdict is Verdict.REFUTED
        remark = (
            f" (expected {result.expected.value})" if differs else " (known)" if is_known else ""
        )
        self.line(
            (f"  {result.verdict.value:<12}", _STYLES[result.standing]),
            result.name if differs else result.id,
            (remark, _STYLES[result.standing]),
            (f"  {result.seconds:.1f} s", "dim"),
            (f"  {sorted(notes)}" if notes else "", "dim"),
        )

    def _indented(self, lines: Iterable[str]) -> None:
        lines = list(lines)
        for line in [*(f"      {line}" for line in lines), *([""] if lines else [])]:
            self.line(line)

    def summary(self, results: Sequence[Result], seconds: float) -> None:
        verdicts = Counter(result.verdict for result in results)
        counts = ", ".join(f"{verdicts[v]} {v.value}" for v in Verdict if verdicts[v])
        self.line(f"{counts or 'nothing to prove'}, in {seconds:.1f} s")
        for standing in Standing:
            names = [result.name for result in results if result.standing is standing]
            if standing is Standing.AS_EXPECTED and names and len(names) == len(results):
                self.line(("every verdict is the expected one", _STYLES[standing]))
            elif names and standing is not Standing.AS_EXPECTED:
                self.line((f"{standing.value}: {', '.join(names)}", _STYLES[standing]))
