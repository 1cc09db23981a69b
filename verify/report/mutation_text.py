"""What became of each mutant, on a terminal and as JSON."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from difflib import unified_diff

from verify.mutation.judgement import Fate, Judgement
from verify.mutation.mutants import Mutant
from verify.report.json_report import FORMAT
from verify.report.terminal import Terminal

_COUNTED = (Fate.NOTICED, Fate.SURVIVED, Fate.UNDECIDED, Fate.ERROR)
_EXPECTED = (Fate.NOTICED, Fate.HARMLESS)
_UNEXPECTED = (Fate.SURVIVED, Fate.UNDECIDED, Fate.ERROR)
_STYLES = {
    Fate.NOTICED: "green",
    Fate.HARMLESS: "dim",
    Fate.SURVIVED: "bold red",
    Fate.UNDECIDED: "bold yellow",
    Fate.ERROR: "bold magenta",
}
_DIFF_STYLES = {"-": "red", "+": "green"}


def diff_lines(mutant: Mutant, context: int) -> Iterator[str]:
    source = mutant.span.source
    before, after = (
        each.text.removesuffix("\n").split("\n") for each in (source, mutant.applied())
    )
    return unified_diff(before, after, source.path, source.path, n=context, lineterm="")


def score(judgements: Mapping[Mutant, Judgement]) -> tuple[int, int]:
    """How many were noticed, of those that check and are not shown to be harmless."""
    fates = [each.fate for each in judgements.values() if each.fate in _COUNTED]
    return fates.count(Fate.NOTICED), len(fates)


def _account(judgement: Judgement) -> str:
    verdict = judgement.verdict and f"{judgement.property} is {judgement.verdict.value}"
    return ": ".join(filter(None, [verdict, judgement.reason]))


def show_fate(terminal: Terminal, mutant: Mutant, judgement: Judgement) -> None:
    if judgement.fate is not Fate.INVALID:
        terminal.clear_bar()
        fate = (f"{judgement.fate.value:<11}", _STYLES[judgement.fate])
        place = f"{mutant.function}  {mutant.span}  {mutant.change.value}"
        terminal.line(fate, place, (f"  {_account(judgement)}".rstrip(), "dim"))
        terminal.timings(judgement.timings)


def show_mutants(
    terminal: Terminal, judgements: Mapping[Mutant, Judgement], seconds: float
) -> None:
    """Those that need a look, once more and with their changes; and then the counts."""
    terminal.line()
    groups = (_EXPECTED, _UNEXPECTED) if terminal.verbose else (_UNEXPECTED,)
    shown = (pair for group in groups for pair in judgements.items() if pair[1].fate in group)
    for mutant, judgement in shown:
        show_fate(terminal, mutant, judgement)
        for line in list(diff_lines(mutant, 1))[3:]:
            terminal.line("      ", (line.rstrip(), _DIFF_STYLES.get(line[:1], "dim")))
        terminal.line()
    fates = Counter(judgement.fate for judgement in judgements.values())
    counts = ", ".join(f"{fates[fate]} {fate.value}" for fate in Fate if fates[fate])
    terminal.line(f"{counts or 'no mutant was tried'}, in {seconds:.1f} s")
    noticed, total = score(judgements)
    if total:
        share = (
            f"{noticed} of the {total} mutants that may matter ({1000 * noticed // total / 10}%)"
        )
        terminal.line((f"the properties notice {share}", "green" if noticed == total else "bold"))


def mutation_report(judgements: Mapping[Mutant, Judgement]) -> str:
    listed = [
        {
            "function": mutant.function,
            "path": mutant.span.position.path,
            "line": mutant.span.position.line,
            "column": mutant.span.position.column,
            "change": mutant.change.value,
            "fate": judgement.fate.value,
            "property": judgement.property,
            "verdict": judgement.verdict and judgement.verdict.value,
            "reason": judgement.reason,
            "diff": "\n".join(diff_lines(mutant, 3)) + "\n",
        }
        for mutant, judgement in judgements.items()
    ]
    return json.dumps({"format": FORMAT, "mutants": listed}, indent=2) + "\n"
