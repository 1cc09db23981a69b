"""ASL statements that give variables their values and make calls."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import count

from verify.core.nodes import Function
from verify.core.shapes import Shape
from verify.core.types import ArrayType, TupleType
from verify.counterexample.local_names import LocalNames
from verify.counterexample.notation import (
    EVERY_INDEX,
    differences,
    literal,
    selector,
    type_text,
    typed_literal,
)
from verify.counterexample.slots import Slot

_STEP = re.compile(r"\[\[[^]]*\]\]|\.\w+|\[\d+\]")


class Statements:
    def __init__(self, names: LocalNames) -> None:
        self._numbers, self._names = count(1), names

    def _temporary(self, stem: str) -> str:
        return self._names.fresh(f"{stem}_{next(self._numbers)}")

    def assignments(self, name: str, slot: Slot) -> Iterator[str]:
        """From the slot's plain value to its real one."""
        for found in differences(slot.plain, slot.value, slot.shape):
            is_one_bit = found.path.endswith("]") and not found.path.endswith("]]")
            value = (literal if is_one_bit else typed_literal)(found.after, found.shape)
            yield self._assignment(name, _STEP.findall(found.path), slot.shape, value)

    def declaration(self, name: str, slot: Slot) -> list[str]:
        declared = f"{name}: {type_text(slot.shape)}"
        if not slot.shape.parts:
            return [f"let {declared} = {typed_literal(slot.value, slot.shape)};"]
        return [f"var {declared};", *self.assignments(name, slot)]

    def _assignment(self, place: str, steps: list[str], shape: Shape[int], value: str) -> str:
        if not steps or not shape.parts:
            return f"{place}{''.join(steps)} = {value};"
        step, *rest = steps
        if step == EVERY_INDEX:
            index = self._temporary("each")
            body = self._assignment(f"{place}[[{index}]]", rest, shape.element, value)
            return f"for {index} = 0 to {shape.size - 1} do {body} end;"
        if isinstance(shape.type, ArrayType):
            return self._assignment(place + step, rest, shape.element, value)
        key = next(key for key in shape.parts if selector(key) == step)
        if not isinstance(shape.type, TupleType):
            return self._assignment(place + step, rest, shape.parts[key], value)
        # ASL cannot assign to one item of a tuple.
        items = [self._temporary("part") for _ in shape.parts]
        inner = self._assignment(items[key], rest, shape.parts[key], value)
        return f"var ({', '.join(items)}) = {place}; {inner} {place} = ({', '.join(items)});"


def call_statement(function: Function, arguments: Sequence[str], result: str = "- =") -> str:
    """`result` is what comes before the call, if it has one."""
    parameters, rest = arguments[: function.parameter_count], arguments[function.parameter_count :]
    callee = f"{function.name}{{{', '.join(parameters)}}}" if parameters else function.name
    if function.key.endswith(".setter"):
        return f"{callee}({', '.join(rest[1:])}) = {rest[0]};"
    call = f"{callee}({', '.join(rest)});"
    return call if function.result is None else f"{result} {call}"
