"""NDF clauses: the English contracts in a specification's comments."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from verify.errors import InputError, did_you_mean
from verify.results import Extent, Result, Verdict
from verify.source import Source, Span

_BLOCK = re.compile(
    r"//[ \t]*NDF-BEGIN:[ \t]*(\S+)[ \t\r]*\n"
    r"((?:[ \t]*(?://(?![ \t]*NDF-BEGIN:).*)?\n)*?)[ \t]*//[ \t]*NDF-END:"
)
# A line that is meant as a marker, however it is spelled. A sentence that mentions one is not.
_MARKER = re.compile(
    r"^[ \t]*(?:/[/*]|\*)[/*! \t\xa0]*NDF[-_ \u2010-\u2014](BEGIN|END)"
    r"(?:[ \t\xa0]*:[ \t\xa0]*(\S*).*|[ \t]+(\S+)[ \t*/]*|[ \t]*)$",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class Clause:
    id: str
    span: Span
    attributes: dict[str, str]
    text: str


def find_clauses(sources: Iterable[Source]) -> dict[str, Clause]:
    """By id. A later source's clause replaces an earlier one's, as a patch's should."""
    return {clause.id: clause for clause in _clauses(sources)}


def _clauses(sources: Iterable[Source]) -> Iterator[Clause]:
    for source in sources:
        for block in _BLOCK.finditer(source.text) if "NDF-BEGIN" in source.text else ():
            lines = [line.strip().removeprefix("//").strip() for line in block[2].splitlines()]
            header = " ".join(line for line in lines if line.startswith("ndf:"))
            text = " ".join(line for line in lines if line and not line.startswith("ndf:"))
            attributes = dict(re.findall(r"(\w+)=(\S+)", header))
            yield Clause(block[1], Span(source, *block.span(1)), attributes, text)


def malformed_clauses(sources: Iterable[Source]) -> Iterator[tuple[str, InputError]]:
    """Each marker that belongs to no clause, with the id that it seems to give."""
    for source in sources:
        if "NDF" not in source.text and "ndf" not in source.text:
            continue
        blocks = [block.span() for block in _BLOCK.finditer(source.text)]
        begun = None
        for marker in _MARKER.finditer(source.text):
            word, name = marker[1].upper(), marker[2] or marker[3] or ""
            if any(start < marker.end() and marker.start() < end for start, end in blocks):
                begun = None
            elif word == "BEGIN" or begun is None:
                begun = name if word == "BEGIN" else None
                yield name, _malformed(Span(source, marker.start(1) - 4, marker.end()), word, name)
            else:
                begun = None  # Its beginning has been reported.


def _malformed(span: Span, word: str, name: str) -> InputError:
    begin, end = (f"`// NDF-{each}: {name or 'ID'}`" for each in ("BEGIN", "END"))
    if word == "END":
        return InputError("this NDF-END has no NDF-BEGIN", span, f"open the clause with {begin}")
    line = span.position.line_text
    if odd := re.search(r"[\xa0\u2010-\u2014]", line):
        hint = f"it has the character U+{ord(odd[0]):04X}; type {begin} with plain spaces and `-`"
        return InputError("this does not open a clause", span, hint)
    if line.replace("//", "// ").split() != ["//", "NDF-BEGIN:", name]:
        return InputError("this does not open a clause", span, f"write {begin} alone on its line")
    hint = f"close it with {end}, and put only `//` comments between the two"
    return InputError(f"the clause `{name}` has no NDF-END", span, hint)


def repeated_clauses(sources: Iterable[Source]) -> Iterator[InputError]:
    """Each clause that replaces one of the same id. Patches are meant to, so leave them out."""
    first: dict[str, Span] = {}
    for clause in _clauses(sources):
        if (earlier := first.setdefault(clause.id, clause.span)) is not clause.span:
            message = f"this clause replaces the `{clause.id}` at {earlier}"
            yield InputError(message, clause.span, "give each clause an id of its own")


def missing_clause(name: str, span: Span | None, sources: Sequence[Source]) -> InputError:
    """Why the sources have no clause of this id."""
    return dict(malformed_clauses(sources)).get(name) or InputError(
        f"the sources have no clause `{name}`", span, did_you_mean(name, find_clauses(sources))
    )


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
