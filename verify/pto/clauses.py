"""NDF clauses: the English contracts in a specification's comments."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from verify.results import Extent, Result, Verdict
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
        return _worst(self.results)


def _worst(results: Iterable[Result]) -> ClauseStatus:
    found = set(map(_status, results))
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


class FolderCount(NamedTuple):
    folder: str
    full: int  # of the clauses that are proved or refuted
    part: int
    total: int


def is_stated_in_full(results: Iterable[Result]) -> bool:
    """One of its properties says so, and none says that something is left out."""
    return {each.covers for each in results} - {None} == {Extent.FULL}


def count_by_folder(clauses: Iterable[tuple[str, Sequence[Result]]]) -> list[FolderCount]:
    """Of each clause's path and results. A folder is at most two below the common one."""
    listed = [(os.path.dirname(os.path.abspath(path)), results) for path, results in clauses]
    root = os.path.commonpath([folder for folder, _ in listed]) if listed else ""
    by_folder: dict[str, list[bool | None]] = {}
    for folder, results in listed:
        name = "/".join(Path(folder).relative_to(root).parts[:2]) or Path(root).name
        is_decided = _worst(results) in (ClauseStatus.PROVED, ClauseStatus.REFUTED)
        is_decided = is_decided and ClauseStatus.UNDECIDED not in map(_status, results)
        by_folder.setdefault(name, []).append(is_stated_in_full(results) if is_decided else None)
    return [
        FolderCount(name, own.count(True), own.count(False), len(own))
        for name, own in sorted(by_folder.items())
    ]
