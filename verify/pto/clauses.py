"""NDF clauses: the English contracts in a specification's comments."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum

from verify.results import Result, Verdict
from verify.source import Source, Span

_BLOCK = re.compile(
    r"//[ \t]*NDF-BEGIN:[ \t]*(\S+)[ \t\r]*\n((?:[ \t]*//.*\n)*?)[ \t]*//[ \t]*NDF-END:"
)


@dataclass(frozen=True)
class Clause:
    id: str
    span: Span
    attributes: dict[str, str]
    text: str


def find_clauses(sources: Iterable[Source]) -> dict[str, Clause]:
    """By id. A later source's clause replaces an earlier one's, as a patch's should."""
    clauses = {}
    for source in sources:
        for block in _BLOCK.finditer(source.text) if "NDF-BEGIN" in source.text else ():
            lines = [line.strip().removeprefix("//").strip() for line in block[2].splitlines()]
            header = " ".join(line for line in lines if line.startswith("ndf:"))
            text = " ".join(line for line in lines if line and not line.startswith("ndf:"))
            attributes = dict(re.findall(r"(\w+)=(\S+)", header))
            clauses[block[1]] = Clause(block[1], Span(source, *block.span(1)), attributes, text)
    return clauses


class ClauseStatus(Enum):
    """What a clause's properties come to, the worst first."""

    REFUTED = "refuted"
    UNDECIDED = "undecided"
    PROVED = "proved"
    WITNESSED = "witnessed"  # shown possible, with nothing proved
    UNCOVERED = "uncovered"


@dataclass(frozen=True)
class Coverage:
    clause: Clause
    results: tuple[Result, ...]

    @property
    def has_proof(self) -> bool:
        return ClauseStatus.PROVED in map(_status, self.results)

    @property
    def status(self) -> ClauseStatus:
        found = set(map(_status, self.results))
        return next((each for each in ClauseStatus if each in found), ClauseStatus.UNCOVERED)


def _status(result: Result) -> ClauseStatus:
    """For `reachable`, the author's expectation says which answer bears the clause out."""
    if result.verdict not in result.kind.expectable:
        return ClauseStatus.UNDECIDED
    is_contradicted = result.kind.is_reachability and result.verdict is not result.expected
    if is_contradicted or result.verdict is Verdict.REFUTED:
        return ClauseStatus.REFUTED
    return ClauseStatus.WITNESSED if result.verdict is Verdict.REACHED else ClauseStatus.PROVED


def coverage(clauses: Mapping[str, Clause], results: Iterable[Result]) -> list[Coverage]:
    """Of every clause, in the order of their ids."""
    by_clause: dict[str | None, list[Result]] = {}
    for result in results:
        by_clause.setdefault(result.clause, []).append(result)
    return [Coverage(clauses[name], tuple(by_clause.get(name, ()))) for name in sorted(clauses)]
