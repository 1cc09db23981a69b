"""A counterexample as a C program against pn_tt_descriptor_census.h."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from verify.counterexample.reference import Step, Trace

from .c_checks import CHECKS
from .census import ROWS, Census
from .values import to_census, to_float, to_name

_API = "pn_tt_descriptor_census"
_RECORDERS = {"CensusRecord", "CensusRecordRecovered", "RecordEither", "RecordInBoth"}
_HEADERS = ("math", "stddef", "stdio", "string")


def c_string(text: bytes | None) -> str:
    if text is None:
        return "NULL"
    # An octal escape ends after three digits, whatever follows it.
    escaped = re.sub(rb"[^\w .-]", lambda byte: b"\\%03o" % byte[0][0], text)
    return f'"{escaped.decode()}"'


def _c_double(number: float) -> str:
    if math.isnan(number):
        return "NAN"
    if math.isinf(number):
        return "INFINITY" if number > 0 else "-INFINITY"
    return f"{number.hex()} /* {number!r} */"


def _c_value(value: bytes | float) -> str:
    if isinstance(value, bytes):
        return c_string(value)
    return _c_double(value) if isinstance(value, float) else f"{value}u"


def _record_calls(step: Step) -> Iterator[str]:
    given: Mapping[str, Any] = step.arguments
    names = ", ".join(c_string(to_name(given[name])) for name in ("family", "function"))
    descriptor = f"{names}, {given['width']}u, {_c_double(to_float(given['seconds']))}"
    if step.function == "CensusRecordRecovered" or given.get("recovered"):
        yield f"{_API}_record_recovered(&census, {descriptor}, {given['rearms']}u);"
        return
    yield f"{_API}_record(&census, {descriptor});"
    if step.function == "RecordInBoth":
        yield f"{_API}_record(&twin, {descriptor});"


def _members(table: str, census: Census, first_row: int) -> Iterator[tuple[str, bytes | float]]:
    for index, row in enumerate(census.rows, first_row):
        for name, value in vars(row).items():
            yield f"{table}.rows[{index}].{'tile_count' if name == 'width' else name}", value
    yield f"{table}.row_count", first_row + len(census.rows)
    for name in ("dropped", "dropped_seconds", "refused"):
        yield f"{table}.{name}", getattr(census, name)


def _set_up(trace: Trace, spare_rows: int) -> Iterator[str]:
    if spare_rows:
        yield f"/* The trace is of a table with {ROWS - spare_rows} rows, so use up the others. */"
        yield f"for (uint32_t width = 1; width <= {spare_rows}; width++)"
        yield f'    {_API}_record_recovered(&census, "spare row", "spare row", width, 0, 1);'
    start: Mapping[str, Any] = trace.start
    for name, table, first_row in (("_Census", "census", spare_rows), ("_Twin", "twin", 0)):
        census = to_census(start[name], trace.config) if name in start else None
        if census is not None and census != Census(census.capacity, census.threshold):
            for member, value in _members(table, census, first_row):
                is_text = isinstance(value, bytes)
                literal = _c_value(value)
                yield f"strcpy({member}, {literal});" if is_text else f"{member} = {literal};"


def _holds(member: str, value: bytes | float) -> str:
    if isinstance(value, bytes):
        return f"strcmp({member}, {c_string(value)}) == 0"
    return f"isnan({member})" if math.isnan(value) else f"{member} == {_c_value(value)}"


def _same_outcome(trace: Trace, end: Census, spare_rows: int) -> str:
    """The check for a property that has none of its own: the C code does as the trace did."""
    tests = [_holds(*member) for member in _members("census", end, spare_rows)]
    lines = []
    if trace.steps and trace.steps[-1].function == "CensusFit":
        fit: Any = trace.steps[-1].result
        lines.append("double fixed, per_tile;")
        tests.append(f"{_API}_fit(&census, family, &fixed, &per_tile, NULL) == {fit['ok'] - 1}")
        if fit["ok"]:
            tests += [_holds(name, to_float(fit[name])) for name in ("fixed", "per_tile")]
    return "\n".join([*lines, "int broken = " + "\n    && ".join(tests) + ";"])


def c_program(trace: Trace, end: Census) -> str:
    """`end` is the table after the last step."""
    spare_rows = ROWS - end.capacity
    lines = list(_set_up(trace, spare_rows))
    check = CHECKS.get(trace.property_id) or _same_outcome(trace, end, spare_rows)
    for position, step in enumerate(trace.steps, 1):
        if position == len(trace.steps) and "&before" in check:
            lines.append(f"{_API} before = census;")
        if step.function in _RECORDERS:
            lines += _record_calls(step)
    names: dict[str, Any] = {**trace.bound, **(trace.steps[-1].arguments if trace.steps else {})}
    lines += [
        f"const char *{name} = {c_string(to_name(names[name]))};"
        for name in ("family", "other")
        if f", {name}," in check
    ]
    lines += ["", *check.strip().splitlines()]
    title = c_string(trace.property_id.encode())
    lines += [f'printf("%s: %s\\n", {title}, broken ? "broken" : "holds");', "return broken;"]
    tables = "census, twin" if "_Twin" in trace.start else "census"
    return "\n".join(
        [
            "/* A counterexample. It exits with 1 while the defect exists, and then with 0. */",
            "",
            *(f"#include <{header}.h>" for header in _HEADERS),
            "",
            f'#include "{_API}.h"',
            "",
            f"static {_API} {tables};",
            "",
            "int main(void) {",
            *(f"    {line}".rstrip() for line in lines),
            "}\n",
        ]
    )
