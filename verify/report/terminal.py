"""Results on a terminal or in a log."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from itertools import groupby

from rich.console import Console
from rich.text import Text

from verify.report.wording import (
    case_tally,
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


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """A reader such as `head` has seen enough. The run goes on, and writes its reports."""
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())
        self.quiet = True


class Terminal:
    def __init__(self, console: Console | None = None) -> None:
        self._console = console or _Console(highlight=False, soft_wrap=True)
        self._notes: dict[str, int] = {}
        self._printed: dict[str, tuple[Verdict, str]] = {}

    def line(self, *parts: str | tuple[str, str]) -> None:
        """Users' text is never read as markup, and cannot steer the terminal."""
        pairs = ((part, "") if isinstance(part, str) else part for part in parts)
        self._console.print(Text.assemble(*((printable(text), style) for text, style in pairs)))

    def clear_bar(self) -> None:
        """The line may hold the progress bar, which is drawn again below."""
        if self._console.is_terminal:
            self._console.file.write("\r\x1b[2K")

    def arrived(self, result: Result) -> None:
        """Its line, while others are still being decided."""
        self.clear_bar()
        self._printed[result.name] = result.verdict, remark(result)
        self._result(result)

    def results(self, results: Sequence[Result], *, witnesses: bool = False) -> None:
        """All that is left to say. A witness that was expected is shown only when asked for."""
        quoted: set[tuple[str | None, str | None]] = set()
        is_spaced = not self._printed
        for result in results:
            clause, lines = (result.clause, result.clause_text), []
            is_routine = result.standing is Standing.AS_EXPECTED and not result.baseline
            if witnesses or not (is_routine and result.verdict is Verdict.REACHED):
                lines = list(explanation(result, clause_text=clause not in quoted))
            if lines and not is_spaced:
                self.line()
            if lines or self._printed.get(result.name) != (result.verdict, remark(result)):
                self._result(result)
                self._indented(lines)
                is_spaced = bool(lines)
                quoted.update([clause] if lines else [])
        if not is_spaced:
            self.line()
        for note, number in self._notes.items():
            for line in wrapped(f"[{number}] {note}", "    "):
                self.line((line, "dim"))
        if self._notes:
            self.line()

    def _result(self, result: Result) -> None:
        numbers = [self._notes.setdefault(note, len(self._notes) + 1) for note in notes(result)]
        style = _STYLES[result.standing]
        time = "cached" if result.cached else f"{result.seconds:.1f} s"
        self.line(
            (f"{result.verdict.value:<12}", style),
            result.name,
            (f" ({remark(result)})" if remark(result) else "", style),
            f": {case_tally(result)}" if result.cases else "",
            ("" if result.verdict is Verdict.MISSING else f"  {time}", "dim"),
            (f"  {_ranges(sorted(numbers))}" if numbers else "", "dim"),
        )
        self.timings(result.timings)

    def timings(self, seconds: Mapping[str, float]) -> None:
        if spent := sorted(seconds.items(), key=lambda pair: -pair[1]):
            self.line(("      " + ", ".join(f"{name} {s:.2f} s" for name, s in spent), "dim"))

    def _indented(self, lines: Sequence[str]) -> None:
        for line in lines:
            style = next((style for start, style in _LINE_STYLES if start.match(line)), "")
            self.line("      ", (line, style))
        if lines:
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
