"""Which functions a property can depend on, and which of them are the model's own."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import count
from pathlib import Path
from typing import NamedTuple

from verify import library
from verify.asl.folders import is_inside
from verify.asl.outline import outline
from verify.driver.plan import Plan, Unit
from verify.errors import InputError, did_you_mean
from verify.mutation.mutants import Mutant, mutants_of
from verify.suite.declarations import Property


class Site(NamedTuple):
    """A function, in a form that is the same for every encoding that has its file."""

    path: str
    name: str

    @staticmethod
    def of(mutant: Mutant) -> Site:
        return Site(mutant.span.source.path, mutant.function)


def sites_of(unit: Unit, keys: Iterable[str]) -> set[Site]:
    functions = map(unit.system.program.function, keys)
    return {Site(f.span.source.path, f.name) for f in functions if not f.is_library}


def entry_keys(unit: Unit, stated: Property) -> list[str]:
    return [function.key for function in unit.system.entries_of(unit.claims[stated])]


def keys_in_contracts(unit: Unit, stated: Property) -> set[str]:
    """All that is called, at any depth, by the expressions that bear on the property."""
    system, claim = unit.system, unit.claims[stated]
    loops = (*system.loops.values(), *claim.loops.values())
    expressions = [
        *claim.expressions,
        *(action.requires for action in system.steps_of(claim)),
        *(x for each in system.summaries.values() for x in (each.requires, each.ensures)),
        *(invariant.expression for invariants in loops for invariant in invariants),
        *(declared.initial for declared in system.program.globals.values()),
    ]
    return system.effects.of_nodes(filter(None, expressions)).calls


def in_contracts(unit: Unit, stated: Property) -> set[Site]:
    return sites_of(unit, keys_in_contracts(unit, stated))


def depended_on(unit: Unit, stated: Property) -> set[Site]:
    entries = entry_keys(unit, stated)
    below = (unit.system.effects.of_function(key).calls for key in entries)
    return sites_of(unit, keys_in_contracts(unit, stated).union(entries, *below))


def call_depths(unit: Unit, entries: Iterable[str]) -> dict[Site, int]:
    """By how few calls each function is reached."""
    depths, level = dict[str, int](), set(entries)
    for depth in count():
        depths |= dict.fromkeys(level, depth)
        below = (unit.system.effects.direct(key).calls for key in level)
        if not (level := set[str]().union(*below) - depths.keys()):
            break
    return {site: depths[key] for key in reversed(depths) for site in sites_of(unit, [key])}


def _modelled(unit: Unit, stated: Property) -> set[Site]:
    """What its calls and steps run: not what only a contract calls, or a summary stands in for."""
    system, found = unit.system, set()
    pending = entry_keys(unit, stated)
    while pending:
        if (key := pending.pop()) not in found and key not in system.summaries:
            found.add(key)
            pending += system.effects.direct(key).calls
    shipped = str(library.FOLDER)
    return {site for site in sites_of(unit, found) if not site.path.startswith(shipped)}


def find_mutants(plan: Plan, patterns: Sequence[str], folders: Sequence[Path] = ()) -> list[Mutant]:
    """Of the functions that match, or with no pattern, of those that the properties run."""
    sources = {s.path: s for unit in plan.units.values() for s in unit.system.program.sources}
    inside = {each: [p for p in sources if is_inside(p, each)] for each in folders}
    if empty := [folder for folder, paths in inside.items() if not paths]:
        raise InputError(f"--under `{empty[0]}` holds none of the suite's sources")
    sources = {path: sources[path] for paths in inside.values() for path in paths} or sources
    subprograms = [each for source in sources.values() for each in outline(source).subprograms]
    for pattern in patterns:
        if not any(fnmatchcase(each.name, pattern) for each in subprograms):
            hint = did_you_mean(pattern, (each.name for each in subprograms))
            raise InputError(f"--function `{pattern}` selects no function", hint=hint)
    if patterns:
        chosen = [s for s in subprograms if any(fnmatchcase(s.name, p) for p in patterns)]
    else:
        calls = {(s.encoding, *entry_keys(plan.units[s.encoding], s)): s for s in plan.selected}
        run = set().union(*(_modelled(plan.units[s.encoding], s) for s in calls.values()))
        chosen = [each for each in subprograms if Site(each.span.source.path, each.name) in run]
    return [mutant for subprogram in chosen for mutant in mutants_of(subprogram)]
