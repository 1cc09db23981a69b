"""The Python census as the reference model of the encodings over the whole table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from verify.counterexample.reference import ReferenceModel, Trace, Value

from . import values
from .c_program import c_program, c_string
from .census import Census, Fit, Recovery, Totals


def _record(census: Census, arguments: Mapping[str, Any], *, recovered: bool) -> bool:
    family, function = values.to_name(arguments["family"]), values.to_name(arguments["function"])
    width, seconds = arguments["width"], values.to_float(arguments["seconds"])
    if recovered:
        return census.record_recovered(family, function, width, seconds, arguments["rearms"])
    return census.record(family, function, width, seconds)


class Reference(ReferenceModel):
    def __init__(self, config: Mapping[str, Any], start: Mapping[str, Any]) -> None:
        self._start = start
        self._tables = {
            name: values.to_census(start[name], config)
            for name in ("_Census", "_Twin")
            if name in start
        }

    def call(self, function: str, arguments: Mapping[str, Any]) -> Value | None:
        census = self._tables["_Census"]
        family = values.to_name(arguments["family"]) if "family" in arguments else None
        match function:
            case "CensusRecord":
                return _record(census, arguments, recovered=False)
            case "CensusRecordRecovered":
                return _record(census, arguments, recovered=True)
            case "RecordEither":
                return _record(census, arguments, recovered=arguments["recovered"])
            case "RecordInBoth":
                for table in self._tables.values():
                    _record(table, arguments, recovered=False)
                return None
            case "CensusRowAt":
                row = census.row_at(arguments["index"])
                return {"ok": row is not None, "row": values.from_row(row)}
            case "CensusTotals":
                return values.from_answer(Totals, census.totals(family))
            case "CensusRecovery":
                return values.from_answer(Recovery, census.recovery(family))
            case "CensusFit":
                return values.from_answer(Fit, census.fit(family))
            case "FitBoth":
                return tuple(values.from_answer(Fit, t.fit(family)) for t in self._tables.values())
            case "FamilyDeterminant":
                return values.to_pattern(census.determinant(family))
        raise NotImplementedError(f"the Python census has no counterpart of {function}")

    def state(self) -> Mapping[str, Value]:
        return {
            name: values.from_census(table, self._start[name]["rows"])
            for name, table in self._tables.items()
        }

    def format_value(self, type_name: str, value: Any) -> str | None:
        match type_name:
            case "Number":
                number = values.to_float(value)
                return f"{number!r} ({number.hex() if number - number == 0 else hex(value)})"
            case "Name":
                return c_string(values.to_name(value))
            case "KeyName":
                return c_string(values.to_bytes(value))
            case "Width" | "Counter":
                return str(value)
        return None

    def files(self, trace: Trace) -> Mapping[str, str]:
        return {} if trace.is_witness else {".c": c_program(trace, self._tables["_Census"])}
