"""The Python model's values as the ASL model's, and back."""

from __future__ import annotations

import math
import struct
from collections.abc import Mapping
from typing import Any

from verify.counterexample.reference import SparseArray, Value

from .census import Census, Fit, Recovery, Row, Totals

_NAN = 0x7FF8 << 48
_ZERO_ROW = Row(b"", b"", 0)


class _Given(float):
    """Keeps a NaN's payload until arithmetic replaces it, as the ASL does."""

    pattern: int


def to_float(pattern: int) -> float:
    number = _Given(struct.unpack("<d", pattern.to_bytes(8, "little"))[0])
    number.pattern = pattern
    return number


def to_pattern(number: float) -> int:
    if isinstance(number, _Given):
        return number.pattern
    # C leaves a NaN's bits open, and the ASL library always picks these.
    return _NAN if math.isnan(number) else int.from_bytes(struct.pack("<d", number), "little")


def to_bytes(text: int) -> bytes:
    return text.to_bytes((text.bit_length() + 7) // 8, "little")


def to_name(name: Mapping[str, Any]) -> bytes | None:
    return None if name["null"] else to_bytes(name["text"]).partition(b"\0")[0]


def to_census(value: Mapping[str, Any], config: Mapping[str, Any]) -> Census:
    rows = [
        Row(
            to_bytes(row["key"]["family"]),
            to_bytes(row["key"]["function"]),
            row["key"]["width"],
            row["ops"],
            to_float(row["seconds"]),
            row["recovered_ops"],
            to_float(row["recovered_seconds"]),
            row["rearms"],
        )
        for row in (value["rows"][index] for index in range(value["row_count"]))
    ]
    return Census(
        config["CENSUS_ROWS"],
        float(config["FIT_THRESHOLD"]),
        rows,
        value["dropped"],
        to_float(value["dropped_seconds"]),
        value["refused"],
    )


def from_row(row: Row | None) -> Value:
    row = row or _ZERO_ROW
    return {
        "key": {
            "family": int.from_bytes(row.family, "little"),
            "function": int.from_bytes(row.function, "little"),
            "width": row.width,
        },
        "ops": row.ops,
        "seconds": to_pattern(row.seconds),
        "recovered_ops": row.recovered_ops,
        "recovered_seconds": to_pattern(row.recovered_seconds),
        "rearms": row.rearms,
    }


def from_census(census: Census, first_rows: SparseArray) -> Value:
    """Rows that are not in use stay as they are in `first_rows`."""
    used = {index: from_row(row) for index, row in enumerate(census.rows)}
    return {
        "rows": SparseArray(census.capacity, first_rows.default, {**first_rows.items, **used}),
        "row_count": len(census.rows),
        "dropped": census.dropped,
        "dropped_seconds": to_pattern(census.dropped_seconds),
        "refused": census.refused,
    }


def from_answer(kind: type[Totals | Recovery | Fit], answer: tuple[float, ...] | None) -> Value:
    """The ASL records have the same fields, and zeros where there is no answer."""
    parts = [0] * len(kind._fields) if answer is None else answer
    numbers = [to_pattern(part) if isinstance(part, float) else part for part in parts]
    return {"ok": answer is not None, **dict(zip(kind._fields, numbers, strict=True))}
