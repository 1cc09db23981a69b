"""What a verdict depends on, as digests. Whatever is left out of these could go stale."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import cache, cached_property
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from verify.asl.outline import outline
from verify.core.fingerprint import digest, survey
from verify.core.walk import walk
from verify.counterexample.pto_convention import bearing_on_form
from verify.proving.options import Options
from verify.proving.plan import Inputs, Unit
from verify.proving.relocation import Region, region
from verify.source import Span
from verify.suite.declarations import Encoding, LoopEntry, Property, Suite
from verify.suite.names import find_function
from verify.suite.programs import reference_files
from verify.suite.system import LoopInvariants
from verify.suite.yaml_tree import Scalar

_SOLVERS = ("z3-solver", "bitwuzla", "cvc5", "pysmt")


def _files_digest(paths: Iterable[Path]) -> str:
    return digest([(path.name, sha256(path.read_bytes()).hexdigest()) for path in paths])


def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


@cache
def _tool_digest() -> str:
    package = Path(__file__).parent.parent
    code = sorted(path for path in package.rglob("*") if path.suffix in (".py", ".asl"))
    own = (path for path in code if path.relative_to(package).parts[0] != "bundled")
    return digest(_files_digest(own), sys.version, [_version(name) for name in _SOLVERS])


def _fields(value: Any, *but: str) -> list[Any]:
    """By exclusion, so that a field that is added later counts."""
    return [getattr(value, field.name) for field in fields(value) if field.name not in but]


def setting_key(options: Options) -> str:
    """Our own code, the solvers and the options."""
    return digest(_tool_digest(), _fields(options, "jobs"))


def _reference_digest(encoding: Encoding) -> str:
    return _files_digest(reference_files(encoding))


def text_key(suite: Suite, encoding: Encoding, inputs: Inputs) -> str:
    """Every file behind an encoding's properties, with its name. It takes no parsing."""
    stated = (each.span.source for each in suite.properties if each.encoding == encoding.name)
    yaml = dict.fromkeys([encoding.sources[0].span.source, *stated])
    groups = [[(s.path, s.text) for s in files] for files in (yaml, inputs.sources, inputs.patches)]
    return digest(groups, _reference_digest(encoding))


def _scalars(value: object) -> Iterator[Scalar]:
    if isinstance(value, Scalar):
        yield value
    elif is_dataclass(value):
        yield from _scalars(_fields(value))
    elif isinstance(value, tuple | list) and not isinstance(value, Span):
        for item in value:
            yield from _scalars(item)


class _Part(NamedTuple):
    digest: str
    callees: set[str]


def _part(*parts: object) -> _Part:
    found = survey(*parts)
    return _Part(found.digest, found.callees)


class UnitKeys:
    """Keys from the checked program, which an edit changes only if it can matter."""

    def __init__(self, unit: Unit, surveyed: dict[str, list[str]]) -> None:
        """`surveyed`, which grows, has a digest and then the callees for each function's text."""
        self._unit, self._system, self.surveyed = unit, unit.system, surveyed
        self._functions: dict[str, _Part] = {}
        self._claims: dict[Property, _Part] = {}

    def meaning(self, stated: Property) -> str:
        """All that the verdict and its assumptions depend on."""
        return digest(stated.id, stated.expected, stated.assumes, self._whole(self._behind(stated)))

    def wording(self, stated: Property) -> tuple[str, list[Region]]:
        """All that a trace shows besides, and the stretches of text in which its places lie."""
        functions = map(self._system.program.function, self._reached(self._behind(stated)))
        spans = [function.span for function in functions if not function.is_library]
        spans += [scalar.span for scalar in (*_scalars(stated), *self._encoding_scalars)]
        regions = [region(span) for span in spans]
        texts = [each.text for each in regions]
        shown = stated.name, stated.says, texts, self._surroundings, self._owners(stated)
        return digest(self.meaning(stated), shown), regions

    def facts(self, reachability: bool) -> str:
        summarised = _Part("", set(self._system.summaries))
        parts = [self._common, summarised, *(self._transitions if reachability else ())]
        return digest("facts", reachability, self._whole(parts))

    def _owners(self, stated: Property) -> list[str]:
        """The files after which a test is named, where it has to follow a convention."""
        spans = [function.span for function in self._unit.claims[stated].functions]
        spans += [self._unit.clauses[stated.clause.text].span] if stated.clause else []
        return [span.source.path for span in spans] if self._form else []

    @cached_property
    def _form(self) -> list[object]:
        return bearing_on_form(self._system.program.sources)

    def _behind(self, stated: Property) -> list[_Part]:
        return [self._common, self._claim(stated), *(() if stated.from_any else self._transitions)]

    def _whole(self, parts: Sequence[_Part]) -> str:
        reached = [self._function(key) for key in self._reached(parts)]
        return digest([part.digest for part in (*parts, *reached)])

    def _reached(self, parts: Sequence[_Part]) -> list[str]:
        found: set[str] = set()
        pending = [key for part in parts for key in part.callees]
        while pending:
            if (key := pending.pop()) not in found:
                found.add(key)
                pending += self._function(key).callees
        return sorted(found)

    def _function(self, key: str) -> _Part:
        if key not in self._functions:
            # In a large specification, lowering all that a claim reaches outlasts the proof.
            text = self._system.program.text_digest(key)
            if text in self.surveyed:
                own, *callees = self.surveyed[text]
                self._functions[key] = _Part(own, set(callees))
            else:
                part = self._functions[key] = _part(self._system.program.function(key))
                if text is not None:
                    self.surveyed[text] = [part.digest, *sorted(part.callees)]
        return self._functions[key]

    def _claim(self, stated: Property) -> _Part:
        if stated not in self._claims:
            claim = self._unit.claims[stated]
            keys = [function.key for function in claim.functions]
            own = _fields(claim, "functions", "loops")
            loops = self._loops(stated.loops, claim.loops)
            text, callees = _part(stated.id, keys, claim.parameters, own, loops)
            self._claims[stated] = _Part(text, callees | set(keys))
        return self._claims[stated]

    def _loops(self, entries: Sequence[LoopEntry], bound: LoopInvariants) -> list[object]:
        """Each after its function's body, whose locals it names."""
        found: list[object] = []
        for entry in entries:
            function = find_function(self._system.program, entry.function)
            by_node: Mapping[Any, object] = bound
            nodes = enumerate(walk(function.body))
            found += [function, [(at, by_node[node]) for at, node in nodes if node in by_node]]
        return found

    @cached_property
    def _encoding_scalars(self) -> list[Scalar]:
        return list(_scalars(_fields(self._unit.encoding, "sources", "reference")))

    @cached_property
    def _common(self) -> _Part:
        """The globals with their initial values, the config, the summaries and the loops."""
        system, encoding = self._system, self._unit.encoding
        summaries = [
            (key, summary.function.arguments, _fields(summary, "function"))
            for key, summary in system.summaries.items()
        ]
        return _part(
            list(system.program.globals.values()),
            summaries,
            self._loops(encoding.loops, system.loops),
            _fields(system, "program", "init", "actions", "summaries", "loops"),
            [scalar.text for scalar in self._encoding_scalars],
            encoding.assumes,
        )

    @cached_property
    def _transitions(self) -> list[_Part]:
        """What is reachable, and every invariant that could serve as a lemma about that."""
        system, unit = self._system, self._unit
        steps = [(a.function.key, a.function.arguments, a.requires) for a in system.actions]
        start = [system.init.key] if system.init else []
        text, callees = _part(start, steps)
        lemmas = sorted((s for s in unit.claims if s.id in unit.invariants), key=lambda s: s.id)
        own = _Part(text, callees.union(start, (step[0] for step in steps)))
        return [own, *map(self._claim, lemmas)]

    @cached_property
    def _surroundings(self) -> str:
        """The names of types show in a trace, and the reference model comments on it."""
        outlines = map(outline, self._system.program.sources)
        declarations = [node.span.text for each in outlines for node in each.others]
        return digest(declarations, self._form, _reference_digest(self._unit.encoding))
