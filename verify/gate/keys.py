"""The part that each key of a suite file plays in a statement.

A key that is not named here is taken to bear on the claim, and its values to be ASL.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from verify.results import Statement, Written

# These describe a claim, and no verdict depends on them.
REMARKS = ("id", "says", "finding", "clause", "assumes", "expect", "reference", "covers", "omits")
# Loop invariants and splits are checked before they are used, so they cannot weaken a claim either.
NOT_CLAIMED = (*REMARKS, "loops", "split")

_NOT_ASL = (*REMARKS, "sources", "from", "split", "except")
_NAMES_FUNCTIONS = ("call", "safe", "same", "init", "function")
_KEYED_BY_USER = ("forall", "exists", "config", "abstract")


def without(keys: Mapping[str, Written], *names: str) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if key not in names}


def names_forms(statement: Statement) -> bool:
    """Then `split` is part of the claim, since it decides whose forms `except` lists."""
    return bool(statement.property.get("except"))


def listed(value: Written) -> list[Any]:
    """One item may be written without its list."""
    return value if isinstance(value, list) else [] if value is None else [value]


def map_expressions(value: Any, change: Callable[[str], str], key: str | None = None) -> Any:
    """A copy of an entry, with each ASL expression and type in it passed through `change`."""
    if key in (*_NOT_ASL, *_NAMES_FUNCTIONS) or (key == "actions" and isinstance(value, str)):
        return value
    if isinstance(value, list):
        return [map_expressions(item, change, key) for item in value]
    if isinstance(value, dict):
        return {
            name: map_expressions(item, change, None if key in _KEYED_BY_USER else name)
            for name, item in value.items()
        }
    return change(value) if isinstance(value, str) else value
