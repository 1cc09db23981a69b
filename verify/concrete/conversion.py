"""Between the engine's own values and core values, keeping whatever is shared."""

from __future__ import annotations

from collections import Counter
from typing import Any

from verify.concrete import arrays
from verify.concrete.bitvectors import Wide
from verify.core.values import SparseArray, Value

_REMEMBERED = 8192


class Converter:
    """Remembers recent arrays and records, so that passing one back and forth costs nothing."""

    def __init__(self) -> None:
        # Keyed by identity. Each pair is kept alive, so that no key can be reused.
        self._exported: dict[int, tuple[Any, Value]] = {}
        self._imported: dict[int, tuple[Any, Value]] = {}

    def _remember(self, own: Any, value: Value) -> None:
        if len(self._exported) >= _REMEMBERED:
            self._exported.clear()
            self._imported.clear()
        self._exported[id(own)] = self._imported[id(value)] = own, value

    def outward(self, own: Any) -> Value:
        if isinstance(own, Wide):
            return int(own)
        if isinstance(own, tuple):
            return tuple([self.outward(item) for item in own])
        if not isinstance(own, list | dict):
            scalar: Value = own
            return scalar
        if known := self._exported.get(id(own)):
            return known[1]
        value: Value
        if isinstance(own, dict):
            value = {name: self.outward(field) for name, field in own.items()}
        else:
            value = self._sparse(own)
        self._remember(own, value)
        return value

    def _sparse(self, array: arrays.Tree) -> SparseArray:
        if extent := arrays.extent_of(array):
            length, default = extent.length, extent.default
            listed = list(arrays.written(array, extent))
        elif array:
            uses = Counter(map(id, array))
            length, default = len(array), max(array, key=lambda item: uses[id(item)])
            listed = [(index, item) for index, item in enumerate(array) if item is not default]
        else:
            length, default, listed = 0, 0, []
        items = {index: self.outward(item) for index, item in listed}
        return SparseArray(length, self.outward(default), items)

    def inward(self, value: Value) -> Any:
        if isinstance(value, tuple):
            return tuple([self.inward(item) for item in value])
        if not isinstance(value, dict | SparseArray):
            return value
        if known := self._imported.get(id(value)):
            return known[0]
        own: Any
        if isinstance(value, dict):
            own = {name: self.inward(field) for name, field in value.items()}
        else:
            items = {
                index: self.inward(item)
                for index, item in value.items.items()
                if 0 <= index < value.length
            }
            blank = arrays.filled(self.inward(value.default), value.length)
            own = arrays.with_elements(blank, items)
        self._remember(own, value)
        return own


def equal(left: Any, right: Any) -> bool:
    """`==` on two of the engine's values of one type. Shared parts are compared once."""
    pending = [(left, right)]
    seen = set()
    while pending:
        left, right = pending.pop()
        if not isinstance(left, list | tuple | dict):
            if not isinstance(left, arrays.Extent) and left != right:
                return False
        elif (id(left), id(right)) not in seen:
            seen.add((id(left), id(right)))
            if len(left) != len(right):
                return False
            if isinstance(left, dict):
                left, right = left.values(), [right[name] for name in left]
            pending += [pair for pair in zip(left, right, strict=True) if pair[0] is not pair[1]]
    return True
