"""The properties to decide, bound to their ASL. All bad input is found here, before any proof."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from verify.asl.outline import outline
from verify.counterexample.reference import ReferenceModel
from verify.counterexample.reference_loading import load_reference
from verify.errors import InputError, did_you_mean
from verify.kernel.properties import SuiteTheory
from verify.kernel.theorem import Name, Role
from verify.pto.clauses import Clause, find_clauses, missing_clause
from verify.results import Result, Verdict
from verify.source import Source
from verify.suite.binding import bind_encoding, bind_property
from verify.suite.declarations import Encoding, Property, Suite, is_selected
from verify.suite.programs import encoding_sources, load_encoding, resolve_path
from verify.suite.system import Claim, System


@dataclass(eq=False)
class Unit:
    """One encoding with all its properties, selected or not."""

    encoding: Encoding
    system: System
    claims: dict[Property, Claim]
    clauses: dict[str, Clause]
    reference: type[ReferenceModel] | None

    @cached_property
    def theory(self) -> SuiteTheory:
        return SuiteTheory(self.encoding, self.system, self.claims)

    @property
    def invariants(self) -> list[Name]:
        """The properties that could serve as lemmas."""
        stated = (s for s, claim in self.claims.items() if claim.is_lemma)
        ids = sorted(each.id for each in stated if each.expected is not each.kind.with_trace)
        return [Name(Role.PROPERTY, each) for each in ids]

    def blank_result(self, stated: Property) -> Result:
        clause = None if stated.clause is None else self.clauses[stated.clause.text]
        return Result(
            encoding=stated.encoding,
            id=stated.id,
            kind=stated.kind,
            verdict=Verdict.UNKNOWN,
            expected=stated.expected,
            position=stated.span.position,
            hint="rule that case out with `requires`, or summarise its function under `abstract:`",
            says=stated.says,
            finding=stated.finding,
            clause=clause.id if clause else None,
            clause_text=clause.text if clause else None,
            clause_path=clause.span.source.path if clause else None,
            covers=stated.covers,
            omits=stated.omits,
        )


@dataclass(frozen=True)
class Inputs:
    """The ASL of one encoding, as text."""

    sources: Sequence[Source]
    patches: Sequence[Source]


@dataclass(frozen=True)
class Plan:
    units: dict[str, Unit]
    selected: tuple[Property, ...]


def select(suite: Suite, patterns: Sequence[str]) -> list[Property]:
    if not suite.properties:
        raise InputError(f"the suite in {suite.folder} has no property")
    for pattern in patterns:
        if not any(is_selected(stated.name, [pattern]) for stated in suite.properties):
            names = [stated.name for stated in suite.properties]
            by_id = [stated.name for stated in suite.properties if fnmatchcase(stated.id, pattern)]
            hint = did_you_mean(pattern, names) or "a pattern is matched against `encoding/id`"
            hint = f"did you mean `{by_id[0]}`?" if by_id else hint
            raise InputError(f"--only `{pattern}` selects no property", hint=hint)
    return [stated for stated in suite.properties if is_selected(stated.name, patterns)]


def read_inputs(
    suite: Suite, selected: Sequence[Property], patches: Sequence[Source] = ()
) -> dict[str, Inputs]:
    names = dict.fromkeys(stated.encoding for stated in selected)
    sources = {name: encoding_sources(suite.encodings[name]) for name in names}
    patched = _patched_encodings(sources, patches)
    return {name: Inputs(sources[name], patches if name in patched else ()) for name in names}


def bind_plan(
    suite: Suite,
    selected: Sequence[Property],
    inputs: Mapping[str, Inputs],
    cache_folder: Path | None = None,
) -> Plan:
    names = dict.fromkeys(stated.encoding for stated in selected)
    units = {
        name: _unit(suite, suite.encodings[name], inputs[name], cache_folder) for name in names
    }
    return Plan(units, tuple(selected))


def _patched_encodings(sources: dict[str, list[Source]], patches: Sequence[Source]) -> list[str]:
    """Those that have something that the patches replace; if none has, all of them."""

    def declared(files: Sequence[Source]) -> set[str]:
        found = [outline(source) for source in files]
        functions = {subprogram.name for each in found for subprogram in each.subprograms}
        names = (getattr(node, "name", None) for each in found for node in each.others)
        return functions | {name.text for name in names if name is not None}

    if not patches or len(sources) == 1:
        return list(sources)
    replaced = declared(patches)
    return [name for name, files in sources.items() if declared(files) & replaced] or list(sources)


def _unit(suite: Suite, encoding: Encoding, inputs: Inputs, cache_folder: Path | None) -> Unit:
    program = load_encoding(encoding, inputs.sources, inputs.patches, cache_folder)
    system = bind_encoding(encoding, program)
    clauses = find_clauses(system.program.sources)
    claims = {}
    for stated in suite.properties:
        if stated.encoding == encoding.name:
            if stated.clause is not None and stated.clause.text not in clauses:
                raise missing_clause(stated.clause.text, stated.clause.span, program.sources)
            claims[stated] = bind_property(stated, system)
    reference = None
    if encoding.reference is not None:
        reference = load_reference(
            resolve_path(encoding, encoding.reference), encoding.reference.span
        )
    return Unit(encoding, system, claims, clauses, reference)
