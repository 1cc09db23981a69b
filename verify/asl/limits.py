"""Limits on the input, so that a mistake is refused by name before it exhausts the machine."""

from __future__ import annotations

from typing import NamedTuple

from verify.errors import InputError
from verify.source import Span


class Limit(NamedTuple):
    name: str
    most: int
    unit: str

    def exceeded(self, span: Span | None, subject: str = "this") -> InputError:
        return InputError(
            f"{subject} exceeds the {self.name} limit of {self.most:,} {self.unit}", span
        )

    def enforce(self, amount: int, span: Span) -> None:
        if amount > self.most:
            raise self.exceeded(span)


FILE_SIZE = Limit("file size", 1 << 28, "bytes")
NESTING = Limit("nesting depth", 1_000, "levels")
CHAIN = Limit("chain length", 10_000, "operators or branches")
VECTOR_WIDTH = Limit("vector width", 1 << 24, "bits")
ARRAY_LENGTH = Limit("array length", 1 << 24, "elements")
CONSTANT_SIZE = Limit("constant size", 1 << 20, "bits")
CONSTANT_STEPS = Limit("constant evaluation", 500_000, "steps")
