"""The descriptor census in plain Python, with the six operations of its C header.

    census = Census()
    census.record("eltwise", "add", 8, 0.003)
    census.record("eltwise", "add", 16, 0.005)
    census.fit("eltwise")  # Fit(fixed=0.001..., per_tile=0.00025..., shapes=2)

Where C returns -1 or false, these return False or None. None also stands for a null name.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

Name = str | bytes | None

ROWS = 64
NAME_BYTES = 23
THRESHOLD = 1e-12
_COUNTER_MODULUS = 1 << 64


@dataclass(frozen=True)
class Row:
    family: bytes
    function: bytes
    width: int
    ops: int = 0
    seconds: float = 0.0
    recovered_ops: int = 0
    recovered_seconds: float = 0.0
    rearms: int = 0


class Totals(NamedTuple):
    ops: int
    seconds: float
    shapes: int


class Recovery(NamedTuple):
    ops: int
    seconds: float
    rearms: int


class Fit(NamedTuple):
    fixed: float
    per_tile: float
    shapes: int


def _cut(name: Name) -> bytes:
    text = name.encode() if isinstance(name, str) else name or b""
    return text.partition(b"\0")[0][:NAME_BYTES]


def _count(*terms: int) -> int:
    return sum(terms) % _COUNTER_MODULUS


def _add_in_order(times: list[float]) -> float:
    # The built-in `sum` compensates for rounding from Python 3.12 on, which C does not.
    total = 0.0
    for time in times:
        total += time
    return total


def _require_unsigned(what: str, value: int, width: int) -> None:
    if not 0 <= value < 1 << width:
        raise ValueError(f"{what} must fit {width} unsigned bits, and {value} does not")


@dataclass
class Census:
    capacity: int = ROWS
    threshold: float = THRESHOLD
    rows: list[Row] = field(default_factory=list)
    dropped: int = 0
    dropped_seconds: float = 0.0
    refused: int = 0

    def record(self, family: Name, function: Name, width: int, seconds: float) -> bool:
        """Add a descriptor that retired at its first attempt."""
        index = self._admit(family, function, width, seconds)
        if index is None:
            return False
        row = self.rows[index]
        self.rows[index] = replace(row, ops=_count(row.ops, 1), seconds=row.seconds + seconds)
        return True

    def record_recovered(
        self, family: Name, function: Name, width: int, seconds: float, rearms: int
    ) -> bool:
        """Add a descriptor that was replayed after `rearms` re-arms."""
        _require_unsigned("rearms", rearms, 64)
        if rearms == 0:
            self.refused = _count(self.refused, 1)
            return False
        index = self._admit(family, function, width, seconds)
        if index is None:
            return False
        row = self.rows[index]
        self.rows[index] = replace(
            row,
            recovered_ops=_count(row.recovered_ops, 1),
            recovered_seconds=row.recovered_seconds + seconds,
            rearms=_count(row.rearms, rearms),
        )
        return True

    def row_at(self, index: int) -> Row | None:
        return self.rows[index] if 0 <= index < len(self.rows) else None

    def totals(self, family: Name) -> Totals | None:
        rows = self._select(family)
        if not rows:
            return None
        return Totals(
            _count(*(row.ops for row in rows)),
            _add_in_order([row.seconds for row in rows]),
            len({row.width for row in rows if row.ops}),
        )

    def recovery(self, family: Name) -> Recovery | None:
        rows = self._select(family)
        if not rows:
            return None
        return Recovery(
            _count(*(row.recovered_ops for row in rows)),
            _add_in_order([row.recovered_seconds for row in rows]),
            _count(*(row.rearms for row in rows)),
        )

    def fit(self, family: Name) -> Fit | None:
        """The line through a family's clean rows, weighted by their counts."""
        shapes = len({row.width for row in self._select(family) if row.ops})
        if shapes < 2:
            return None
        total, sx, sy, sxx, sxy = self._sums(family)
        det = self.determinant(family)
        if not math.isfinite(det) or det <= self.threshold * total * sxx:
            return None
        return Fit((sxx * sy - sx * sxy) / det, (total * sxy - sx * sy) / det, shapes)

    def determinant(self, family: Name) -> float:
        """What the fit's second guard tests. The header does not expose it."""
        total, sx, _, sxx, _ = self._sums(family)
        return total * sxx - sx * sx

    def _sums(self, family: Name) -> tuple[float, float, float, float, float]:
        total = sx = sy = sxx = sxy = 0.0
        for row in self._select(family):
            if row.ops:
                weight, x = float(row.ops), float(row.width)
                y = row.seconds / weight
                total += weight
                sx += weight * x
                sy += weight * y
                sxx += weight * x * x
                sxy += weight * x * y
        return total, sx, sy, sxx, sxy

    def _select(self, family: Name) -> list[Row]:
        return [row for row in self.rows if family is None or row.family == _cut(family)]

    def _admit(self, family: Name, function: Name, width: int, seconds: float) -> int | None:
        """The index of the descriptor's row, or None once it is counted as refused or dropped."""
        _require_unsigned("width", width, 32)
        if width == 0 or not math.isfinite(seconds) or seconds < 0:
            self.refused = _count(self.refused, 1)
            return None
        key = (_cut(family), _cut(function), width)
        for index, row in enumerate(self.rows):
            if (row.family, row.function, row.width) == key:
                return index
        if len(self.rows) >= self.capacity:
            self.dropped = _count(self.dropped, 1)
            self.dropped_seconds += seconds
            return None
        self.rows.append(Row(*key))
        return len(self.rows) - 1
