"""A counterexample as lines of text."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from verify.results import Branch, Change, Counterexample, Step
from verify.source import Position

_MOST_BRANCHES = 12
_LONGEST_SOURCE = 72


def place(position: Position) -> str:
    """Relative to the current folder, for a file under it."""
    relative = os.path.relpath(position.path)
    return f"{position.path if relative.startswith('..') else relative}:{position.line}"


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def _change(change: Change) -> str:
    if change.before is None:
        return f"{change.place} = {change.after}"
    return f"{change.place}: {change.before} -> {change.after}"


def _branches(branches: tuple[Branch, ...]) -> Iterator[str]:
    """Those whose bodies ran, and of many the last, which are nearest to the outcome."""
    taken = [branch.position for branch in branches if branch.taken] or [
        branch.position for branch in branches[-1:]
    ]
    word = "via" if any(branch.taken for branch in branches) else "not"
    if len(taken) > _MOST_BRANCHES:
        yield f"via {len(taken) - _MOST_BRANCHES} earlier branches"
    for position in taken[-_MOST_BRANCHES:]:
        source = position.line_text.strip()
        source = source if len(source) <= _LONGEST_SOURCE else f"{source[:_LONGEST_SOURCE]}..."
        yield f"{word} {place(position)}  {source}"


def _step(number: int, step: Step) -> Iterator[str]:
    ending = (
        f" fails: {step.error}" if step.error else f" returns {step.result}" if step.result else ""
    )
    yield f"{number}. {step.text}{ending}"
    yield from _indented(_indented(_details(step)))


def _details(step: Step) -> Iterator[str]:
    yield from _branches(step.branches)
    for call in step.calls:
        yield f"calls {call.function}" + (
            f", whose summary gives {call.answer}" if call.answer else ""
        )
        yield from _indented(map(_change, call.changes))
    yield from map(_change, step.changes)


def trace_lines(shown: Counterexample) -> Iterator[str]:
    if shown.start:
        yield "from a state with"
        yield from _indented(map(_change, shown.start))
    if shown.bound:
        yield "for " + ", ".join(map(_change, shown.bound))
    if not (shown.steps or shown.start):
        yield "in the initial state"
    for number, step in enumerate(shown.steps, 1):
        yield from _step(number, step)
    for finding in shown.findings:
        yield f"`{finding.text}` {finding.outcome}  ({place(finding.position)})"
        yield from _indented(map(_change, finding.values))
    if shown.description:
        yield from shown.description.rstrip().splitlines()
    if shown.pinned:
        yield f"this rests on the answers chosen for {', '.join(shown.pinned)}"
    for suffix, path in sorted(shown.paths.items()):
        yield f"{'test' if suffix == '.asl' else 'file'}: {path}"
