"""Traces in the Informal Trace Format, which Apalache's and Quint's tools read.

The whole state may be megabytes, so the variables are the places that the trace sets or changes.
"""

from __future__ import annotations

import json
import re
from typing import Any

from verify.results import Counterexample, Json


def itf_text(name: str, shown: Counterexample) -> str:
    changes = [change for step in shown.steps for change in step.changes if change.before]
    earliest = {change.place: change.before for change in reversed(changes)}
    first = {change.place: change.after for change in shown.start if change.place != "..."}
    first |= {c.place: earliest[c.place] or "" for c in changes if c.place not in first}
    values = {place: _value(text) for place, text in first.items()}
    bound = {change.place: _value(change.after) for change in shown.bound}
    states = [_state(0, "init", {}, bound | values)]
    for index, step in enumerate(shown.steps, 1):
        values |= {change.place: _value(change.after) for change in step.changes if change.before}
        states.append(_state(index, step.call, step.arguments, bound | values))
    trace = {
        "#meta": {"format": "ITF", "description": name},
        "params": list(bound),
        "vars": [*values, "mbt::actionTaken", "mbt::nondetPicks"],
        "states": states,
    }
    return json.dumps(trace, indent=2) + "\n"


def _state(index: int, call: str, arguments: Json, values: dict[str, Any]) -> dict[str, Any]:
    action = {"mbt::actionTaken": call, "mbt::nondetPicks": _argument(arguments)}
    return {"#meta": {"index": index}, **values, **action}


def _value(text: str) -> Any:
    if text in ("TRUE", "FALSE"):
        return text == "TRUE"
    return {"#bigint": text} if re.fullmatch(r"-?[0-9]+", text) else text


def _argument(value: Json) -> Any:
    if isinstance(value, dict):
        return {name: _argument(inner) for name, inner in value.items()}
    return value if isinstance(value, bool | str) else {"#bigint": str(value)}
