"""Which functions of a program are those of the shipped binary64 library, unchanged."""

from __future__ import annotations

from functools import cache

from verify.core.nodes import Call, Function
from verify.core.program import Program
from verify.core.walk import walk
from verify.library import BINARY64


@cache
def _shipped_text() -> str:
    return BINARY64.read_text(encoding="utf-8")


def _is_from_library_file(function: Function) -> bool:
    return function.span.source.text == _shipped_text()


def uses_library(program: Program) -> bool:
    return any(source.text == _shipped_text() for source in program.sources)


def is_shipped(program: Program, function: Function) -> bool:
    """Whether `function` and all that it calls come from the library's text or the standard one.

    Only then may an engine run its own version: a name proves nothing after a patch.
    """
    if not _is_from_library_file(function):
        return False
    seen = {function.key}
    pending = [function]
    while pending:
        caller = pending.pop()
        if not (caller.is_library or _is_from_library_file(caller)):
            return False
        callees = {node.callee for node in walk([caller]) if isinstance(node, Call)} - seen
        seen |= callees
        pending += map(program.function, callees)
    return True
