"""A suite as its files state it, before any ASL is read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from verify.results import Extent, Kind, Verdict, Written
from verify.source import Span
from verify.suite.yaml_tree import Scalar


@dataclass(frozen=True)
class LoopEntry:
    span: Span
    function: Scalar
    index: Scalar | None
    number: Scalar | None
    invariant: Scalar


@dataclass(frozen=True)
class ActionEntry:
    call: Scalar
    requires: Scalar | None


@dataclass(frozen=True)
class AbstractEntry:
    function: Scalar
    modifies: tuple[Scalar, ...] | None
    ensures: Scalar | None
    requires: Scalar | None = None


@dataclass(frozen=True, eq=False)
class Property:
    encoding: str
    id: str
    span: Span
    kind: Kind
    expected: Verdict
    from_any: bool
    bound: tuple[tuple[Scalar, Scalar], ...]  # each name and its type
    functions: tuple[Scalar, ...]
    requires: Scalar | None
    condition: Scalar | None
    loops: tuple[LoopEntry, ...]
    clause: Scalar | None
    says: str | None
    finding: str | None
    assumes: tuple[str, ...]
    written: dict[str, Written] = field(default_factory=dict)  # every key that its entry has
    from_init: bool = False
    excepted: tuple[Scalar, ...] = ()
    covers: Extent | None = None
    omits: str | None = None

    @property
    def has_steps(self) -> bool:
        return not (self.from_any or self.from_init)

    @property
    def name(self) -> str:
        return f"{self.encoding}/{self.id}"


@dataclass(frozen=True, eq=False)
class Encoding:
    name: str
    path: Path
    sources: tuple[Scalar, ...]
    config: tuple[tuple[Scalar, Scalar], ...]
    init: Scalar | None
    actions: tuple[ActionEntry, ...]
    abstract: tuple[AbstractEntry, ...]
    loops: tuple[LoopEntry, ...]
    reference: Scalar | None
    assumes: tuple[str, ...]
    split: tuple[Scalar, ...] = ()
    written: dict[str, Written] = field(default_factory=dict)  # every key that its file has
    requires: Scalar | None = None


@dataclass(frozen=True)
class Suite:
    folder: Path
    encodings: dict[str, Encoding]
    properties: tuple[Property, ...]


def is_selected(name: str, patterns: Sequence[str]) -> bool:
    """By `--only`, which selects everything when it is not given."""
    return not patterns or any(name == each or fnmatchcase(name, each) for each in patterns)
