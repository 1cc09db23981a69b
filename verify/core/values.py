"""ASL values as plain data, for passing in and out of an engine.

A bitvector is its unsigned value, an enumeration value is its label and a record is a dict.
Nobody changes one after it is made, so parts may be shared.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias


@dataclass(frozen=True, eq=False)
class SparseArray:
    length: int
    default: Value
    items: Mapping[int, Value] = field(default_factory=dict)

    def __getitem__(self, index: int) -> Value:
        return self.items.get(index, self.default)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SparseArray) or self.length != other.length:
            return False
        listed = self.items.keys() | other.items.keys()
        if len(listed) < self.length and self.default != other.default:
            return False
        return all(self[index] == other[index] for index in listed)


Value: TypeAlias = (
    "bool | int | Fraction | str | tuple[Value, ...] | dict[str, Value] | SparseArray"
)


def frozen(value: Value) -> Hashable:
    """Values of one type that are frozen alike are equal."""
    if isinstance(value, SparseArray):
        default = frozen(value.default)
        items = ((index, frozen(item)) for index, item in sorted(value.items.items()))
        return default, tuple(pair for pair in items if pair[1] != default)
    if isinstance(value, dict):
        return tuple(frozen(value[name]) for name in sorted(value))
    return tuple(map(frozen, value)) if isinstance(value, tuple) else value
