"""How a statement differs from an earlier one, apart from layout, comments and remarks."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from difflib import unified_diff

from verify.gate.keys import NOT_CLAIMED, REMARKS, listed, names_forms, without
from verify.gate.names import tokens
from verify.results import Statement, Written


def what_changed(old: Statement, new: Statement) -> tuple[str, ...]:
    """Lines to show. There are none if a proof of the new one is a proof of the old."""
    return (
        *_keys("", without(old.property, *NOT_CLAIMED), without(new.property, *NOT_CLAIMED)),
        *_keys("the encoding's ", _encoding(old), _encoding(new)),
        *_keys("config ", old.config, _config(old, new)),
        *_helpers(old, new),
    )


def _encoding(statement: Statement) -> dict[str, Written]:
    hints = ("loops",) if names_forms(statement) else NOT_CLAIMED
    return without(statement.encoding, *REMARKS, *hints, "config") | {"folder": statement.folder}


def _config(old: Statement, new: Statement) -> dict[str, Written]:
    """The default of a `config` that has only now come into use changes no claim."""
    given = new.encoding.get("config")
    known = {*old.config, *(given if isinstance(given, dict) else ())}
    return {name: value for name, value in new.config.items() if name in known}


def _keys(owner: str, old: Mapping[str, Written], new: Mapping[str, Written]) -> Iterator[str]:
    for key in {**old, **new}:
        before, after = old.get(key), new.get(key)
        if isinstance(before, dict) and isinstance(after, dict):
            yield from _keys(f"{owner}{key} ", before, after)
        elif (key in old) != (key in new) or _meaning(key, before) != _meaning(key, after):
            yield f"{owner}{key}: {_shown(old, key)} -> {_shown(new, key)}"


def _meaning(key: str, value: Written) -> object:
    def of(item: Written) -> object:
        if isinstance(item, str):
            return item if key in ("sources", "folder", "except") else tokens(item)
        if isinstance(item, dict):
            return {name: _meaning(key, inner) for name, inner in item.items()}
        return _meaning(key, item)

    return [of(item) for item in listed(value)]


def _shown(keys: Mapping[str, Written], key: str) -> str:
    value = keys.get(key, "(not given)")
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return " ".join(text.split())


def _helpers(old: Statement, new: Statement) -> Iterator[str]:
    no_longer_shared = {name: text for name, text in old.shared.items() if name in new.helpers}
    for name, before in (no_longer_shared | old.helpers).items():
        after = new.helpers.get(name) or new.shared.get(name)
        if after is None:
            yield f"{name} is no longer used"
        elif tokens(before) != tokens(after):
            yield f"{name}:"
            lines = unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm="")
            yield from (f"  {line}" for line in list(lines)[2:] if not line.startswith("@@"))
