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
    cautions,
    counted,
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
    def __init__(self, console: Console | None = None, *, verbose: bool = False) -> None:
        self._console = console or Console(highlight=False, soft_wrap=True)
        self.verbose = verbose
        self._is_spaced = True
        self._quoted: set[tuple[str | None, str | None]] = set()
        self._notes: dict[str, int] = {}
        self._printed: dict[str, tuple[Verdict, str, list[str]]] = {}

    def line(self, *parts: str | tuple[str, str]) -> None:
        """Users' text is never read as markup, and cannot steer the terminal."""
        pairs = ((part, "") if isinstance(part, str) else part for part in parts)
        self._is_spaced = not parts
        self._console.print(Text.assemble(*((printable(text), style) for text, style in pairs)))

    def clear_bar(self) -> None:
        """The line may hold the progress bar, which is drawn again below."""
        if self._console.is_terminal:
            self._console.file.write("\r\x1b[2K")

    def arrived(self, result: Result) -> None:
        """Its line, while others are still being decided."""
        self.clear_bar()
        self._result(result)

    def results(self, results: Sequence[Result]) -> None:
        """All that is left to say, ending with what is unexpected."""
        expected = [each for each in results if each.standing is Standing.AS_EXPECTED]
        unexpected = [each for each in results if each.standing is not Standing.AS_EXPECTED]
        for result in expected:
            if lines := self._explanation(result) if self.verbose else list(cautions(result)):
                self._in_full(result, lines)
            elif self._printed.get(result.name) != _gist(result):
                self._result(result)
        for result in unexpected:
            self._numbers(result)
        self.assumptions()
        if not self.verbose:
            self._point_to_details(expected)
        for result in unexpected:
            self._in_full(result, self._explanation(result))
        self._space()

    def assumptions(self) -> None:
        """Each once, under the number that stands beside the verdicts that rest on it."""
        self._space()
        for note, number in self._notes.items():
            for line in wrapped(f"[{number}] {note}", "    "):
                self.line((line, "dim"))
        self._space()

    def _point_to_details(self, expected: Sequence[Result]) -> None:
        traces = [each.counterexample for each in expected if each.counterexample]
        paths = [path for each in traces if (path := each.paths.get(".asl"))]
        if traces:
            where = f"; as ASL, see {os.path.commonpath(paths)}" if paths else ""
            self.line((f"--verbose prints {counted(len(traces), 'expected trace')}{where}", "dim"))
        if inferred := sum(bool(each.inferred_yaml) for each in expected):
            self.line((f"--verbose prints what {counted(inferred, 'proof')} inferred", "dim"))

    def _explanation(self, result: Result) -> list[str]:
        """A clause is quoted only once."""
        clause = result.clause, result.clause_text
        lines = list(explanation(result, clause_text=clause not in self._quoted))
        if result.counterexample or result.standing is not Standing.AS_EXPECTED:
            self._quoted.add(clause)
        return lines

    def _space(self) -> None:
        if not self._is_spaced:
            self.line()

    def _in_full(self, result: Result, lines: Sequence[str]) -> None:
        self._space()
        self._result(result)
        for line in lines:
            style = next((style for start, style in _LINE_STYLES if start.match(line)), "")
            self.line("      ", (line, style))
        self._space()

    def _numbers(self, result: Result) -> list[int]:
        return [self._notes.setdefault(note, len(self._notes) + 1) for note in notes(result)]

    def _result(self, result: Result) -> None:
        self._printed[result.name] = _gist(result)
        numbers, style = self._numbers(result), _STYLES[result.standing]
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


def _gist(result: Result) -> tuple[Verdict, str, list[str]]:
    """If this has changed since its line was printed, the line is printed again."""
    return result.verdict, remark(result), notes(result)


def _ranges(numbers: Sequence[int]) -> str:
    """As in [1-3, 5]."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    texts = (f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)
    return f"[{', '.join(texts)}]"
