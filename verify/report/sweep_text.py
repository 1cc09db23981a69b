"""A sweep on a terminal: places that fail, what is undecided, and the counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from verify.report.coverage_text import coverage_lines
from verify.report.error_groups import ErrorGroup, Reach, error_groups
from verify.report.terminal import Terminal
from verify.report.trace_text import change_text, place
from verify.report.wording import counted, wrapped
from verify.results import Basis, Result, Verdict

_MOST_NAMED = 6
_MOST_CHANGES = 12
_LONGEST_TEXT = 160
_HEADINGS = {
    Reach.INIT: "Errors that a program reaches from init",
    Reach.ENTRY: "Errors reached from an entry point",
    Reach.CALLER: "Errors that a caller passes on",
    Reach.ALONE: "Errors shown only in a direct call, as when a precondition is unstated",
}


def _details(group: ErrorGroup) -> Iterator[str]:
    first, *others = group.sightings
    error = first.error
    yield f"`{error.text[:_LONGEST_TEXT]}{'...' if len(error.text) > _LONGEST_TEXT else ''}`"
    yield from (f"from {change_text(change)}" for change in error.start[:_MOST_CHANGES])
    if len(error.start) > _MOST_CHANGES:
        yield "from more, which the test sets"
    listing = [f"{number}. {step}" for number, step in enumerate(error.program, 1)]
    yield from listing or [f"call {error.call}"]
    if len(error.via) > 1:
        yield f"via {' > '.join(error.via)}"
    if first.test_path:
        yield f"test: {first.test_path}"
    if others:
        more = f" and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
        yield f"also from {', '.join(each.result.id for each in others[:_MOST_NAMED])}{more}"


def _show_groups(terminal: Terminal, groups: Sequence[ErrorGroup], remark: str = "") -> None:
    ranked = sorted(groups, key=lambda group: list(Reach).index(group.reach))
    for reach, members in groupby(ranked, lambda group: group.reach):
        terminal.line((_HEADINGS[reach] + remark, "bold"))
        for group in members:
            error = group.sightings[0].error
            where = f"  {place(error.position)}:{error.position.column}: "
            terminal.line(where, (error.message, "bold red"), f", in {error.function}")
            for line in _details(group):
                terminal.line(f"      {line}")
        terminal.line()


def _show_undecided(terminal: Terminal, results: Sequence[Result]) -> None:
    if results:
        terminal.line(("Not decided", "bold"))
        for result in results:
            terminal.line((f"  {result.verdict.value:<9}", "bold yellow"), result.id)
            hints = [f"hint: {result.hint}"] if result.hint else []
            for line in (*(result.reason or "").splitlines(), *hints):
                terminal.line(f"      {line}")
        terminal.line()


def _show_widths(terminal: Terminal, results: Sequence[Result]) -> None:
    names: dict[str, list[str]] = {}
    for result in results:
        for each in result.assumptions:
            if each.basis is Basis.WIDTHS:
                names.setdefault(each.text, []).append(result.id)
    if names:
        terminal.line(("Generic functions", "bold"))
        for text, alike in names.items():
            sentence = f"{', '.join(alike)} {'is' if len(alike) == 1 else 'are'} proved {text}"
            for line in wrapped(sentence, "  "):
                terminal.line(f"  {line}")
        terminal.line()


def _show_programs(terminal: Terminal, results: Sequence[Result]) -> None:
    for coverage in filter(None, (result.coverage for result in results)):
        terminal.line((f"Programs from {coverage.init}", "bold"))
        for line in coverage_lines(coverage):
            terminal.line(f"  {line}")
        terminal.line()
    for warning in dict.fromkeys(each for result in results for each in result.warnings):
        terminal.line((warning, "bold yellow"))


def _is_decided(result: Result) -> bool:
    return result.verdict in (Verdict.PROVED, Verdict.REFUTED)


def _share(results: Sequence[Result]) -> str:
    decided = sum(map(_is_decided, results))
    # Rounded down, so that only all of them is 100%.
    return f"{decided} of {len(results)} ({decided * 1000 // len(results) / 10:g}%)"


def show_sweep(terminal: Terminal, results: Sequence[Result], seconds: float) -> None:
    """Errors that a baseline has are only counted, unless the terminal is verbose."""
    groups = error_groups(results)
    new = [group.new for group in groups if group.new.sightings]
    terminal.assumptions()
    _show_widths(terminal, results)
    _show_programs(terminal, results)
    _show_undecided(terminal, [result for result in results if not _is_decided(result)])
    if terminal.verbose:
        known_only = [group for group in groups if not group.new.sightings]
        _show_groups(terminal, known_only, ", as in the baseline")
    _show_groups(terminal, new)
    verdicts = Counter(result.verdict for result in results)
    counts = ", ".join(f"{verdicts[v]} {v.value}" for v in Verdict if verdicts[v])
    terminal.line(f"{counted(len(results), 'function')}: {counts}, in {seconds:.1f} s")
    with_checks = [result for result in results if result.has_checks]
    among = f"; of those with something to check, {_share(with_checks)}" if with_checks else ""
    terminal.line(f"decided {_share(results)}{among}")
    if groups:
        known = len(groups) - len(new)
        remark = f", {known} in the baseline and {len(new)} new" if known else ""
        terminal.line((f"errors at {counted(len(groups), 'place')}{remark}", "red" if new else ""))
    if unfinished := sum(bool(result.errors and result.reason) for result in results):
        terminal.line(f"{counted(unfinished, 'refuted function')} may have more errors")
