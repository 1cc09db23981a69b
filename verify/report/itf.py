"""Traces in the Informal Trace Format (Apalache's ADR-015), which Quint's tools read too."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from verify.results import ITF_ACTION, ITF_ARGUMENTS, Counterexample, Json


def itf_text(name: str, shown: Counterexample) -> str:
    states: list[dict[str, Any]] = []
    for index, changed in enumerate(shown.states or _states_of_old_report(shown)):
        meta = {"index": index, **changed.get("#meta", {})}
        states.append((states[-1] if states else {"#meta": meta}) | changed | {"#meta": meta})
    params = [change.place for change in shown.bound]
    trace = {
        "#meta": {"format": "ITF", "description": name},
        "params": params,
        "vars": [key for key in states[0] if key not in ("#meta", *params)],
        "states": states,
    }
    return json.dumps(trace, indent=2) + "\n"


def _states_of_old_report(shown: Counterexample) -> Iterator[dict[str, Any]]:
    """A report of release 0.1.0 has only the changes as they are printed.

    The variables are then the places that those name, without any that stands for many elements.
    """
    changes = [change for step in shown.steps for change in step.changes if change.before]
    named = dict.fromkeys(change.place for change in (*shown.start, *changes))
    places = [place for place in named if place != "..." and "[[*]]" not in place]

    def covered(place: str) -> list[str]:
        pattern = re.escape(place).replace(r"\*", r"\d+")
        return [each for each in places if re.fullmatch(pattern, each)]

    first = {place: change.before for change in changes[::-1] for place in covered(change.place)}
    first |= {place: change.after for change in shown.start for place in covered(change.place)}
    bound = {change.place: _value(change.after) for change in shown.bound}
    values = {place: _value(first[place] or "") for place in places}
    yield {**bound, **values, ITF_ACTION: "init", ITF_ARGUMENTS: {}}
    for step in shown.steps:
        values = {place: _value(c.after) for c in step.changes for place in covered(c.place)}
        yield {**values, ITF_ACTION: step.call, ITF_ARGUMENTS: _argument(step.arguments)}


def _value(text: str) -> Any:
    if text in ("TRUE", "FALSE"):
        return text == "TRUE"
    return {"#bigint": text} if re.fullmatch(r"-?[0-9]+", text) else text


def _argument(value: Json) -> Any:
    if isinstance(value, dict):
        return {name: _argument(inner) for name, inner in value.items()}
    return value if isinstance(value, bool | str) else {"#bigint": str(value)}
