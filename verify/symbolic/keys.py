"""The names of symbols. They are structured, so that no user's name equals one of the engine's."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from enum import Enum, auto


class Role(Enum):
    """The engine's own words. A user's are strings, which never equal these."""

    STATE = auto()
    ARGUMENT = auto()
    BOUND = auto()
    STEP = auto()
    ACTION = auto()
    ARBITRARY = auto()
    SUMMARY = auto()
    HIDDEN = auto()
    RESULT = auto()
    WRITES = auto()
    CALLS = auto()
    FAILS = auto()
    PASSES = auto()
    ELEMENT = auto()
    ANYWHERE = auto()
    TOKEN = auto()
    PLACE = auto()
    WITNESS = auto()

    __hash__ = object.__hash__  # Enum's own hashes the name, in Python

    def __str__(self) -> str:
        return self.name.lower()


@dataclass(frozen=True, eq=False)
class Fresh:
    """A part that equals no other. One executor numbers them in the order that it makes them."""

    number: int
    hint: str

    def __str__(self) -> str:
        return f"{self.hint}{self.number}"


class Key(tuple[Hashable, ...]):
    """A path of roles, fresh parts, numbers and users' names. `key / part` extends it."""

    __slots__ = ()

    @staticmethod
    def of(*parts: Hashable) -> Key:
        return Key(parts)

    def __truediv__(self, part: Hashable) -> Key:
        return Key((*self, part))

    def starts_with(self, prefix: Key) -> bool:
        return self[: len(prefix)] == prefix

    @property
    def age(self) -> int:
        """The number of its latest fresh part, or -1 if it has none."""
        return max((part.number for part in self if isinstance(part, Fresh)), default=-1)

    def __str__(self) -> str:
        """For the readers of a query. The tuple that tells a symbol's sort is left out."""
        return ".".join(str(part) for part in self if not isinstance(part, tuple))
