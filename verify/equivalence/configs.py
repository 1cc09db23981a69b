"""Giving both revisions one value of a `config` that sizes their variables."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress

from verify.core.effects import EffectAnalysis
from verify.core.fingerprint import digest
from verify.core.program import Program
from verify.core.shapes import type_expressions
from verify.errors import InputError
from verify.source import Source

Loader = Callable[[Mapping[str, Source]], tuple[Program, Program]]


def _text(program: Program, name: str) -> str:
    return " ".join(program.globals[name].initial.span.text.split())


def _sizing(old: Program, new: Program) -> list[str]:
    """Those with a new default on which a variable's type depends. No one state then suits both."""
    variables = (each for each in old.globals.values() if each.mutable and each.name in new.globals)
    bounds = [bound for each in variables for bound in type_expressions(each.type)]
    return [
        name
        for name in sorted(EffectAnalysis(old).dependencies(bounds).reads & new.globals.keys())
        if old.globals[name].is_config
        and new.globals[name].is_config
        and digest(old.globals[name].initial) != digest(new.globals[name].initial)
    ]


def levelled(load: Loader, given: Mapping[str, Source]) -> tuple[Program, Program, dict[str, str]]:
    """At the new defaults if the old revision allows them, or else at the old. It says which."""
    old, new = load(given)
    names = _sizing(old, new)
    for chosen in (new, old) if names else ():
        values = {name: Source("--config", _text(chosen, name)) for name in names}
        reasons = {
            name: f"its default changed from {_text(old, name)} to {_text(new, name)}, and with it "
            f"the types of variables, so both revisions were compared at {values[name].text}"
            for name in names
        }
        with suppress(InputError):
            return *load({**given, **values}), reasons
    return old, new, {}
