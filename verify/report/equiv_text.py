"""A comparison as a reviewer reads it: the edits as they are decided, and the rest in few lines."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from verify.report.terminal import Terminal
from verify.report.trace_text import trace_lines
from verify.report.wording import counted, explanation, impact_lines, notes, some_of, tally, wrapped
from verify.results import Change, Counterexample, Result, Standing, Verdict

_MOST_CHANGES, _MOST_LISTED = 10, 6


def _brief(shown: Counterexample) -> Counterexample:
    """The input, and how each revision ends. The way there is in the reports."""

    def few(changes: tuple[Change, ...]) -> tuple[Change, ...]:
        is_long = len(changes) > _MOST_CHANGES + 1
        return (*changes[:_MOST_CHANGES], Change("...", "and more")) if is_long else changes

    old, new = (replace(step, branches=(), calls=(), changes=()) for step in shown.steps)
    new = replace(new, text=f"new: {new.call}({'...' if new.arguments else ''})")
    findings = tuple(replace(each, values=few(each.values)) for each in shown.findings)
    return replace(shown, steps=(old, new), findings=findings)


class Review:
    def __init__(self, terminal: Terminal, *, lists_all: bool, verbose: bool) -> None:
        """With `lists_all`, a function that is not edited has its own line too."""
        self._terminal, self._lists_all, self._verbose = terminal, lists_all or verbose, verbose
        self._printed: dict[str, Result] = {}

    def arrived(self, result: Result, *, is_live: bool = True) -> None:
        is_news = result.is_edited or result.impact is not None or self._lists_all
        if is_news and result.verdict in (Verdict.PROVED, Verdict.REFUTED):
            self._print(result, is_live=is_live)

    def impact(self, result: Result) -> None:
        """Of the difference that has just arrived."""
        if result.impact is not None and result.name in self._printed:
            self._indented(impact_lines(result.impact, is_whole=self._verbose))
            self._terminal.line()

    def _indented(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._terminal.line("      ", line)

    def _print(self, result: Result, *, is_live: bool = False) -> None:
        self._printed[result.name] = result
        self._terminal.arrived(result)
        self._indented(lines := list(self._details(result)))
        if lines and not (is_live and result.impact is not None):
            self._terminal.line()

    def _details(self, result: Result) -> Iterator[str]:
        if result.counterexample is None:
            yield from explanation(replace(result, impact=None))
            return
        yield from trace_lines(
            result.counterexample if self._verbose else _brief(result.counterexample)
        )
        if result.impact is not None:
            yield from impact_lines(replace(result.impact, callers=()), is_whole=self._verbose)

    def _list(self, heading: str, names: Sequence[str], most: int = 2) -> None:
        if names:
            listed = some_of(names, most, is_whole=self._verbose)
            for line in (
                wrapped(f"{heading}: {listed}", "  ") if most > 2 else [f"{heading}: {listed}"]
            ):
                self._terminal.line(line)

    def _undecided(self, results: Sequence[Result]) -> None:
        """Those that one obstacle stops share their lines."""
        by_reason: dict[str | None, list[Result]] = {}
        for result in results:
            is_shared = result.verdict is Verdict.UNKNOWN and not result.seconds
            by_reason.setdefault(result.reason if is_shared else result.name, []).append(result)
        for first, *others in by_reason.values():
            self._print(first)
            self._list("likewise", [each.id for each in others])

    def finish(self, results: Sequence[Result], listings: Mapping[str, Sequence[str]]) -> None:
        for result in results:
            if result.name not in self._printed and not result.regressed_from:
                self.arrived(result, is_live=False)
        callers = {name for each in results if each.impact for name in each.impact.callers}
        left = [each for each in results if each.name not in self._printed]
        for result in results:
            printed = self._printed.get(result.name)
            if result.regressed_from or (printed and result.cross_check and result.verdict.holds):
                self._print(result)
        left = [each for each in left if each.name not in self._printed and each.id not in callers]
        self._undecided([each for each in left if each.standing is not Standing.AS_EXPECTED])
        for result in results:
            if result.impact and (own := result.impact.callers):
                self._list(f"{counted(len(own), 'caller')} can differ through {result.id}", own)
        proved = [each for each in left if each.standing is Standing.AS_EXPECTED]
        self._list("not edited, and proved alike", [each.id for each in proved])
        said = (note for each in self._printed.values() for note in notes(each))
        for note in sorted({note for each in proved for note in notes(each)}.difference(said)):
            self._terminal.line((f"  some of those rest on: {note}", "dim"))
        for heading, names in listings.items():
            self._list(heading, names, _MOST_LISTED)
        if results:
            self._terminal.results([])
        paths = [
            x for each in results if each.counterexample for x in each.counterexample.paths.values()
        ]
        if paths:
            self._terminal.line(f"as ASL tests, the differences are in {os.path.commonpath(paths)}")
        if edited := [each for each in results if each.is_edited]:
            self._terminal.line(f"{counted(len(edited), 'edited function')}: {tally(edited)}")
