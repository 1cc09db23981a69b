"""What a run found, as plain data: the engines fill it in, and every report is made from it."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import TypeAlias

from verify.source import Position

Json: TypeAlias = "bool | int | str | dict[str, Json]"


class Verdict(Enum):
    PROVED = "proved"
    REFUTED = "refuted"
    REACHED = "reached"
    UNREACHABLE = "unreachable"
    VACUOUS = "vacuous"
    ILL_DEFINED = "ill-defined"
    BOUNDED = "bounded"
    UNKNOWN = "unknown"
    ERROR = "error"


class Standing(Enum):
    """A verdict beside the expected one."""

    AS_EXPECTED = "as expected"
    DIFFERS = "differing"
    UNDECIDED = "undecided"
    FAULT = "in error"


class Kind(Enum):
    INVARIANT = "invariant"
    REACHABLE_STATE = "reachable"
    ENSURES = "ensures"
    REACHABLE_CALL = "reachable-call"
    SAFE = "safe"
    SAME = "same"

    @property
    def is_reachability(self) -> bool:
        return self in (Kind.REACHABLE_STATE, Kind.REACHABLE_CALL)

    @property
    def is_about_states(self) -> bool:
        return self in (Kind.INVARIANT, Kind.REACHABLE_STATE)

    @property
    def without_trace(self) -> Verdict:
        return Verdict.UNREACHABLE if self.is_reachability else Verdict.PROVED

    @property
    def with_trace(self) -> Verdict:
        return Verdict.REACHED if self.is_reachability else Verdict.REFUTED

    @property
    def expectable(self) -> tuple[Verdict, Verdict]:
        """The default first."""
        if self.is_reachability:
            return self.with_trace, self.without_trace
        return self.without_trace, self.with_trace


class Basis(Enum):
    """What sort of thing a verdict rests on."""

    CONFIG = "config"
    STATED = "stated"
    ACTION_REQUIRES = "action-requires"
    SUMMARY_PROVED = "summary-proved"
    SUMMARY_ASSUMED = "summary-assumed"
    NOT_SHOWN_SAFE = "not-shown-safe"
    NO_WITNESS = "no-witness"


@dataclass(frozen=True)
class Assumption:
    basis: Basis
    subject: str  # a function's or a config's name, where it is about one
    text: str


@dataclass(frozen=True)
class Change:
    """Places and values are in ASL's notation."""

    place: str
    after: str
    before: str | None = None


@dataclass(frozen=True)
class Branch:
    position: Position
    taken: bool


@dataclass(frozen=True)
class InnerCall:
    function: str
    answer: str | None = None  # of one that a summary stood in for
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class Step:
    call: str
    arguments: dict[str, Json]
    text: str  # the call, with only the arguments that matter
    position: Position  # of the function
    result: str | None = None
    error: str | None = None
    changes: tuple[Change, ...] = ()
    branches: tuple[Branch, ...] = ()
    calls: tuple[InnerCall, ...] = ()


@dataclass(frozen=True)
class Finding:
    """A part of a contract, or the place of an error, with what became of it."""

    position: Position
    text: str
    outcome: str
    values: tuple[Change, ...] = ()


@dataclass(frozen=True)
class Counterexample:
    """Also the witness of a `reachable` property, and the state that breaks an induction."""

    start: tuple[Change, ...]  # where the first state differs from the declared one
    bound: tuple[Change, ...]
    steps: tuple[Step, ...]
    findings: tuple[Finding, ...] = ()
    pinned: tuple[str, ...] = ()  # the summaries and ARBITRARY values whose answers it rests on
    description: str | None = None
    files: dict[str, str] = field(default_factory=dict)  # texts by suffix; ".asl" is the test
    paths: dict[str, str] = field(default_factory=dict)  # where those were written


@dataclass(frozen=True)
class Result:
    encoding: str
    id: str
    kind: Kind
    verdict: Verdict
    expected: Verdict
    seconds: float = 0.0
    position: Position | None = None
    says: str | None = None
    finding: str | None = None
    clause: str | None = None
    clause_text: str | None = None
    reason: str | None = None  # how it was proved, or why it was not decided
    hint: str | None = None
    depth: int | None = None  # of a bounded verdict
    lemmas: tuple[str, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    counterexample: Counterexample | None = None
    breaks_induction: Counterexample | None = None
    queries: tuple[str, ...] = ()  # SMT-LIB scripts, all unsatisfiable, that a proof rests on

    @property
    def name(self) -> str:
        return f"{self.encoding}/{self.id}" if self.encoding else self.id

    @property
    def standing(self) -> Standing:
        if self.verdict is Verdict.ERROR:
            return Standing.FAULT
        if self.verdict in (Verdict.BOUNDED, Verdict.UNKNOWN):
            return Standing.UNDECIDED
        return Standing.AS_EXPECTED if self.verdict is self.expected else Standing.DIFFERS
