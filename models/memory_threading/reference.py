"""Replays the solver's programs on the Python pass, and shows them in the IR's notation."""

from __future__ import annotations

from collections.abc import Mapping
from textwrap import indent
from typing import Any

from verify.counterexample.reference import ReferenceModel, SparseArray, Trace, Value

from .checker import check
from .printer import show
from .table import Record, add_memory_in_table, to_program

_ARRAYS = ("nodes", "signatures")


def from_value(program: Any) -> Record:
    arrays = {name: [program[name][i] for i in range(program[name].length)] for name in _ARRAYS}
    return {**program, **arrays}


def to_value(table: Record) -> Value:
    lists = {name: table[name] for name in _ARRAYS}
    arrays = {name: SparseArray(len(v), v[0], dict(enumerate(v))) for name, v in lists.items()}
    return {**table, **arrays}


class Reference(ReferenceModel):
    def __init__(self, config: Mapping[str, Value], start: Mapping[str, Value]) -> None:
        pass

    def call(self, function: str, arguments: Mapping[str, Value]) -> Value | None:
        if function != "AddMemory":
            raise NotImplementedError(f"the Python model has no {function}")
        return to_value(add_memory_in_table(from_value(arguments["input"])))

    def state(self) -> Mapping[str, Value]:
        return {}

    def format_value(self, type_name: str, value: Value) -> str | None:
        return "the program below" if type_name == "Program" else None

    def describe(self, trace: Trace) -> str | None:
        step = trace.steps[-1]
        before, after = (to_program(from_value(v)) for v in (step.arguments["input"], step.result))
        lines = ["before the pass:", indent(show(before), "  ")]
        lines += ["after the pass:", indent(show(after), "  ")]
        return "\n".join(lines + [f"in the output, {fault}" for fault in check(after)])
