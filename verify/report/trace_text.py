"""A counterexample as lines of text."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from verify.results import Branch, Change, Counterexample, Finding, InnerCall, Step
from verify.source import Position

WIDTH = 94
_MOST_BRANCHES = 12
_LONGEST_SOURCE = 72
_LONGEST_REPEATED = 40
_MARKS = re.compile(r'"(?:[^"\\]|\\.)*"|[(\[{]|[)\]}]|, ')


def shown_path(path: str) -> str:
    """Relative to the current folder, for a file under it."""
    relative = os.path.relpath(path) if path and "\0" not in path else path
    return path if relative.startswith("..") else relative


def place(position: Position) -> str:
    return f"{shown_path(position.path)}:{position.line}"


def _indented(lines: Iterable[str], indent: str = "  ") -> Iterator[str]:
    return (f"{indent}{line}" for line in lines)


def change_text(change: Change) -> str:
    if change.place == "...":
        return f"... {change.after}"
    if change.before is None:
        return f"{change.place} = {change.after}"
    return f"{change.place}: {change.before} -> {change.after}"


def _ending(step: Step) -> str:
    if step.error:
        return f" fails: {step.error}"
    return f" returns {step.result}" if step.result else ""


def step_text(step: Step) -> str:
    return f"{step.text}{_ending(step)}"


def shown_arguments(step: Step) -> list[str]:
    """Each `name = value` of the call's text, and `...` for those that do not matter."""
    inside = step.text.partition("(")[2].removesuffix(")")
    parts, start, depth = [], 0, 0
    for mark in _MARKS.finditer(inside):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if mark[0] == ", " and depth == 0:
            parts.append(inside[start : mark.start()])
            start = mark.end()
    return [*parts, inside[start:]] if inside else []


def _filled(items: Sequence[str], width: int, indent: str = "") -> list[str]:
    """Joined by commas, and broken only after one."""
    lines = list(items[:1])
    for item in items[1:]:
        if len(lines[-1]) + len(item) + 3 <= width:
            lines[-1] += f", {item}"
        else:
            lines[-1] += ","
            lines.append(f"{indent}{item}")
    return lines


def _call(number: int, step: Step, first_seen: dict[str, int]) -> list[str]:
    arguments = [
        f"{argument.partition(' = ')[0]} = as in step {first_seen[argument]}"
        if len(argument) > _LONGEST_REPEATED and first_seen.setdefault(argument, number) < number
        else argument
        for argument in shown_arguments(step)
    ]
    label = "   which calls" if step.is_inner else f"{number}."
    opening = f"{label} {step.text.partition('(')[0]}("
    whole = f"{opening}{', '.join(arguments)}){_ending(step)}"
    if len(whole) <= WIDTH or not arguments:
        return [whole]
    closed = [*(f"{each}," for each in arguments[:-1]), arguments[-1]]
    listed = [line for each in closed for line in _filled(each.split(", "), WIDTH - 7, "  ")]
    return [opening, *_indented(listed, " " * 7), f"   ){_ending(step)}"]


def _branches(branches: tuple[Branch, ...]) -> Iterator[str]:
    """Those whose bodies ran, and of many the last, which are nearest to the outcome."""
    taken = [branch.position for branch in branches if branch.taken]
    word = "via" if taken else "skips"
    runs = [
        (at, len(list(run))) for at, run in groupby(taken or [b.position for b in branches][-1:])
    ]
    if len(runs) > _MOST_BRANCHES:
        yield f"via {sum(times for _, times in runs[:-_MOST_BRANCHES])} earlier branches"
    for position, times in runs[-_MOST_BRANCHES:]:
        source = position.line_text.strip()
        source = source if len(source) <= _LONGEST_SOURCE else f"{source[:_LONGEST_SOURCE]}..."
        yield f"{word} {place(position)}  {source}" + (f"  ({times} times)" if times > 1 else "")


def call_text(call: InnerCall) -> str:
    return call.function + (f", whose summary gives {call.answer}" if call.answer else "")


def _calls(calls: Sequence[InnerCall]) -> Iterator[str]:
    """Those that changed nothing share lines."""
    for is_brief, group in groupby(calls, lambda call: not call.changes):
        if is_brief:
            names = [
                f"{c.function} (summary: {c.answer})" if c.answer else c.function for c in group
            ]
            yield from _filled([f"calls {names[0]}", *names[1:]], WIDTH - 3, "  ")
            continue
        for call in group:
            yield f"calls {call_text(call)}"
            yield from _indented(map(change_text, call.changes))


def value_lines(finding: Finding) -> Iterator[str]:
    if not finding.is_error:
        yield from map(change_text, finding.values)
        return
    for frame in finding.values:
        located = re.fullmatch(r"(.+):(\d+):\d+", frame.after)
        at = f"{shown_path(located[1])}:{located[2]}" if located else frame.after
        yield f"{frame.place} at {at}"


def _finding(finding: Finding) -> Iterator[str]:
    text, outcome = f"`{finding.text}`", f"{finding.outcome}  ({place(finding.position)})"
    fits = len(text) + len(outcome) < WIDTH
    yield from [f"{text} {outcome}"] if fits else [text, f"  {outcome}"]
    yield from _indented(value_lines(finding))


def usual_result(shown: Counterexample) -> str | None:
    """What most steps of a program return, which then goes without saying."""
    results = Counter(step.result for step in shown.steps).most_common(1)
    return results[0][0] if results and results[0][1] > 1 else None


def _program(shown: Counterexample) -> Iterator[str]:
    """A path through a decoder would drown the words, so only the HTML report has it."""
    usual = usual_result(shown)
    yield f"after {shown.init}" + (f"; a step returns {usual} unless it says so" if usual else "")
    for number, step in enumerate(shown.steps, 1):
        ending = "" if step.result == usual and not step.error else _ending(step)
        if step.is_inner or not step.word:
            yield from _call(number, step, {})
        else:
            yield f"{number}. {step.word}{ending and ','}{ending}"
        yield from _indented(map(change_text, step.relevant or ()), "   ")


def _steps(shown: Counterexample) -> Iterator[str]:
    first_seen: dict[str, int] = {}
    for number, step in enumerate(shown.steps, 1):
        yield from _call(number, step, first_seen)
        details = *_branches(step.branches), *_calls(step.calls), *map(change_text, step.changes)
        yield from _indented(details, "   ")


def trace_lines(shown: Counterexample) -> Iterator[str]:
    if shown.start:
        yield "from a state with"
        yield from _indented(map(change_text, shown.start))
    if shown.bound:
        yield "for " + ", ".join(map(change_text, shown.bound))
    if not (shown.steps or shown.start):
        yield "in the initial state"
    yield from _program(shown) if shown.init and shown.steps else _steps(shown)
    for finding in shown.findings:
        yield from _finding(finding)
    if shown.description:
        yield from shown.description.rstrip().splitlines()
    if shown.pinned:
        first, *others = shown.pinned
        yield from _filled([f"this rests on the answers chosen for {first}", *others], WIDTH, "  ")
    for suffix, path in sorted(shown.paths.items()):
        yield f"{'test' if suffix == '.asl' else 'file'}: {path}"
