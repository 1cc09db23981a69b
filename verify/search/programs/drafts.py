"""Programs that have not been run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from verify.search.programs.runner import Node, Runner, Word


class Draft(NamedTuple):
    word: Word
    model: Node | None = None  # the step that it was made from


def drafts_of(node: Node) -> list[Draft]:
    return [Draft(step.word, step) for step in node.steps]


def held(runner: Runner, program: Sequence[Draft], width: int) -> list[int]:
    """The values, other than zero, in fields of that width."""
    fields = ((word, x) for word, model in program if model for x in runner.fields_of(model))
    values = (word.field(*field) for word, field in fields if field[1].bit_count() == width)
    return list(filter(None, values))
