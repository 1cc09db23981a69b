"""Results on a terminal or in a log."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.console import Console
from rich.text import Text

from verify.report.wording import (
    cross_check_tally,
    explanation,
    notes,
    printable,
    remark,
    tally,
    wrapped,
)
from verify.results import Result, Standing, Verdict

_STYLES = {
    Standing.AS_EXPECTED: "green",
    Standing.DIFFERS: "bold red",
    Standing.UNDECIDED: "bold yellow",
    Standing.FAULT: "bold magenta",
}
_LINE_STYLES = (
    (re.compile(r"\d+\. |`"), "bold"),
    (re.compile(r" +(via|skips|in) "), "dim"),
    (re.compile(r"(hint|test|file): "), "cyan"),
)


class Terminal:
    def __init__(self, console: Console | None = None) -> None:
        self._console = console or Console(highlight=False, soft_wrap=True)

    def line(self, *parts: str | tuple[str, str]) -> None:
        """Users' text is never read as markup, and cannot steer the terminal."""
        pairs = ((part, "") if isinstance(part, str) else part for part in parts)
        self._console.print(Text.assemble(*((printable(text), style) for text, style in pairs)))

    def results(self, results: Sequence[Result], *, witnesses: bool = False) -> None:
        """A witness that was expected is shown only when asked for."""
        by_encoding = sorted(results, key=lambda result: result.encoding)
        quoted: set[tuple[str | None, str | None]] = set()
        for encoding, group in groupby(by_encoding, lambda result: result.encoding):
            if encoding:
                self.line((encoding, "bold"))
            numbers: dict[str, int] = {}
            is_spaced = False
            for result in group:
                is_spaced = False
                self._result(
                    result, [numbers.setdefault(n, len(numbers) + 1) for n in notes(result)]
                )
                is_routine = result.standing is Standing.AS_EXPECTED and not result.baseline
                if witnesses or not (is_routine and result.verdict is Verdict.REACHED):
                    clause = result.clause, result.clause_text
                    if lines := list(explanation(result, clause_text=clause not in quoted)):
                        quoted.add(clause)
                        self._indented(lines)
                        is_spaced = True
            for note, number in numbers.items():
                for line in wrapped(f"[{number}] {note}", "    "):
                    self.line((f"  {line}", "dim"))
            if numbers or not is_spaced:
                self.line()

    def _result(self, result: Result, numbers: list[int]) -> None:
        style = _STYLES[result.standing]
        time = "cached" if result.cached else f"{result.seconds:.1f} s"
        self.line(
            (f"  {result.verdict.value:<12}", style),
            result.id if result.standing is Standing.AS_EXPECTED else result.name,
            (f" ({remark(result)})" if remark(result) else "", style),
            ("" if result.verdict is Verdict.MISSING else f"  {time}", "dim"),
            (f"  {_ranges(sorted(numbers))}" if numbers else "", "dim"),
        )

    def _indented(self, lines: Iterable[str]) -> None:
        for line in lines:
            style = next((style for start, style in _LINE_STYLES if start.match(line)), "")
            self.line("      ", (line, style))
        self.line()

    def summary(self, results: Sequence[Result], seconds: float) -> None:
        cached = sum(result.cached for result in results)
        self.line(f"{tally(results)}, in {seconds:.1f} s", f" ({cached} cached)" if cached else "")
        if confirmed := cross_check_tally(results):
            self.line(confirmed)
        for standing in Standing:
            names = [result.name for result in results if result.standing is standing]
            if standing is Standing.AS_EXPECTED and names and len(names) == len(results):
                self.line(("every verdict is the expected one", _STYLES[standing]))
            elif names and standing is not Standing.AS_EXPECTED:
                for line in wrapped(f"{standing.value}: {', '.join(names)}", "  "):
                    self.line((line, _STYLES[standing]))


def _ranges(numbers: Sequence[int]) -> str:
    """As in [1-3, 5]."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    texts = (f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
    return f"[{', '.join(texts)}]"
