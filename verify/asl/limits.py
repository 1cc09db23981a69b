"""Limits on the input, so that a mistake is refused by name before it exhausts the machine."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from verify.core.types import ArrayType, RecordType, TupleType, Type
from verify.errors import InputError
from verify.source import Span

T = TypeVar("T", bound=Type)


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
TYPE_SIZE = Limit("type size", 100_000, "fields and items")
VECTOR_WIDTH = Limit("vector width", 1 << 24, "bits")
ARRAY_LENGTH = Limit("array length", 1 << 24, "elements")
CONSTANT_SIZE = Limit("constant size", 1 << 20, "bits")
CONSTANT_STEPS = Limit("constant evaluation", 500_000, "steps")


def bounded(compound: T, span: Span) -> T:
    """Types share their parts, so a few lines can declare one that is too large to walk."""
    size, depth = _extent(compound)
    TYPE_SIZE.enforce(size, span)
    NESTING.enforce(depth, span)
    return compound


@lru_cache(maxsize=1 << 12)
def _extent(subject: Type) -> tuple[int, int]:
    parts: Sequence[Type] = ()
    if isinstance(subject, TupleType):
        parts = subject.items
    elif isinstance(subject, RecordType):
        parts = list(subject.fields.values())
    elif isinstance(subject, ArrayType):
        parts = [subject.element]
    extents = [_extent(part) for part in parts]
    return sum(size + 1 for size, _ in extents), max((d + 1 for _, d in extents), default=0)
