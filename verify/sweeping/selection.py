"""The functions that a command line names."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase

from verify.core.nodes import Function
from verify.core.program import is_key
from verify.errors import InputError, did_you_mean
from verify.sweeping.call_graph import CallGraph


def _matching(graph: CallGraph, option: str, patterns: Sequence[str]) -> set[str]:
    def matches(function: Function, pattern: str) -> bool:
        return is_key(pattern, function.key) or fnmatchcase(function.name, pattern)

    keys: set[str] = set()
    for pattern in patterns:
        found = [key for key, function in graph.functions.items() if matches(function, pattern)]
        if not found:
            hint = did_you_mean(pattern, {function.name for function in graph.functions.values()})
            raise InputError(f"{option} `{pattern}` names no function of the sources", hint=hint)
        keys.update(found)
    return keys


def entry_points(graph: CallGraph, patterns: Sequence[str]) -> set[str]:
    return _matching(graph, "--entry", patterns)


def init_function(graph: CallGraph, name: str) -> str:
    key, *others = sorted(_matching(graph, "--init", [name]))
    if others:
        raise InputError(f"--init `{name}` names more than one function: {key} and {others[0]}")
    return key


def select(graph: CallGraph, patterns: Sequence[str], entries: set[str]) -> list[str]:
    """In the order of the sources. An entry point is always among them."""
    if not graph.functions:
        raise InputError("the sources have no function")
    wanted = _matching(graph, "--only", patterns) | entries
    return [key for key in graph.functions if key in wanted or not patterns]
