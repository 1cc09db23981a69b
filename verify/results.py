"""What a run found, as plain data: the engines fill it in, and every report is made from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

from verify.source import Position

Json: TypeAlias = bool | int | str | dict[str, Any]
# What a suite file gives for a key. Every value is text, and a blank one is None.
Written: TypeAlias = str | list[Any] | dict[str, Any] | None

# The variables of a state in the Informal Trace Format that say which call led to it.
ITF_ACTION, ITF_ARGUMENTS = "mbt::actionTaken", "mbt::nondetPicks"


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
    PASSED = "passed"
    FAILED = "failed"
    MISSING = "missing"  # it held in the baseline, and is gone

    @property
    def holds(self) -> bool:
        return self in (Verdict.PROVED, Verdict.UNREACHABLE, Verdict.PASSED)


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
    TEST = "test"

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


class Extent(Enum):
    """How much of its clause a property states, with the others that name it."""

    FULL = "full"
    PART = "part"


class Basis(Enum):
    """What sort of thing a verdict rests on."""

    CONFIG = "config"
    STATED = "stated"
    ACTION_REQUIRES = "action-requires"
    STATE_REQUIRES = "state-requires"
    EXCEPTED = "excepted"
    SUMMARY_PROVED = "summary-proved"
    SUMMARY_ASSUMED = "summary-assumed"
    NOT_SHOWN_SAFE = "not-shown-safe"
    NO_WITNESS = "no-witness"
    EXHAUSTIVE = "exhaustive"
    WIDTHS = "widths"
    SHARED_VALUES = "shared-values"


@dataclass(frozen=True)
class Assumption:
    basis: Basis
    subject: str  # a function's or a config's name, where it is about one
    text: str
    lifted_by: tuple[str, ...] = ()  # ids in its encoding; a proof of any one does away with it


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
    form: str | None = None  # that its word decoded to
    word: str | None = None  # the call as a listing has it, with that form
    relevant: tuple[Change, ...] | None = None  # the changes that the outcome needs, in a program
    is_inner: bool = False  # the step before it made this call


@dataclass(frozen=True)
class Finding:
    """A part of a contract, or the place of an error, with what became of it."""

    position: Position
    text: str
    outcome: str
    values: tuple[Change, ...] = ()

    @property
    def is_error(self) -> bool:
        """Then `values` are the calls that led to it, each with its place."""
        return self.outcome.startswith("fails: ")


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
    places: dict[str, str] = field(default_factory=dict)  # for files that have a rule of their own
    cases: tuple[str, ...] = ()  # that fail in this way; the first is its own
    init: str | None = None  # the function after which it starts, if it is told as a program
    states: tuple[dict[str, Any], ...] = ()  # in the Informal Trace Format; only what has changed


class Reachability(Enum):
    REACHED = "reached"
    RULED_OUT = "ruled-out"
    NOT_KNOWN = "not-known"


@dataclass(frozen=True)
class FromInit:
    """Whether a program can break a property that a state which is set directly breaks."""

    status: Reachability
    reason: str | None = None
    program: Counterexample | None = None
    invariants: tuple[str, ...] = ()  # that rule it out: ids, or ASL for those that were inferred
    assumptions: tuple[Assumption, ...] = ()


class Cause(Enum):
    """Why a test failed."""

    DYNAMIC_ERROR = "dynamic-error"
    RESULT = "nonzero-result"
    BAD_INPUT = "bad-input"
    TIMEOUT = "timeout"
    RESOURCES = "out-of-resources"
    FAULT = "fault"  # of ours


class Call(NamedTuple):
    function: str
    position: Position

    def __str__(self) -> str:
        return f"in {self.function} at {self.position}"


@dataclass(frozen=True)
class Failure:
    """Of a test. `report` is the whole account. `stack` has the innermost call first."""

    cause: Cause
    message: str
    report: str
    position: Position | None = None
    stack: tuple[Call, ...] = ()

    @classmethod
    def plain(cls, cause: Cause, message: str) -> Failure:
        return cls(cause, message, f"error: {message}")


@dataclass(frozen=True)
class FailingCall:
    """A place at which a sweep made a function fail, and the call that does it."""

    key: str  # of the place; it does not depend on lines or layout
    function: str  # that the place is in
    kind: str
    text: str
    position: Position
    start: tuple[Change, ...]
    call: str
    message: str
    via: tuple[str, ...]  # the functions that were running, the outermost first
    test: str  # its suffix among the counterexample's files
    from_entry: bool = False
    is_known: bool = False  # to the baseline
    from_init: bool = False
    program: tuple[str, ...] = ()  # then each of its steps, `call` being the last


@dataclass(frozen=True)
class FunctionCoverage:
    function: str
    blocks: int  # its body, and those of its branches and loops
    blocks_run: int


@dataclass(frozen=True)
class FormCoverage:
    """The program that ran most code for one form, of those whose last step gave one result."""

    decoder: str
    form: str
    result: str | None
    program: tuple[tuple[str, dict[str, Json]], ...]  # each call's function and arguments


@dataclass(frozen=True)
class ProgramCoverage:
    """What a sweep's programs reached, of all that their steps can call."""

    init: str
    steps: int
    functions: tuple[FunctionCoverage, ...]
    forms: tuple[FormCoverage, ...]
    form_counts: dict[str, int]  # by decoder
    cut_short: str | None = None  # why it ended while it was still finding things


@dataclass(frozen=True)
class CrossCheck:
    """What other solvers made of the queries behind a verdict."""

    queries: int  # none, if the terms came to `false` as they were built
    confirmed: int
    solvers: tuple[str, ...] = ()
    obstacle: str | None = None

    @property
    def is_complete(self) -> bool:
        return self.confirmed == self.queries


@dataclass(frozen=True)
class Statement:
    """What a property claims. In `helpers` and `shared`, a function's name ends in `()`."""

    property: dict[str, Written]
    encoding: dict[str, Written]
    folder: str  # of the encoding's file, from the suite's folder
    config: dict[str, str]  # the values that were in force, defaults included
    helpers: dict[str, str]  # the declarations that its expressions reach and its subject does not
    shared: dict[str, str]  # those that both reach, apart from the state
    assumed: dict[str, str] = field(default_factory=dict)  # the unproved summaries, by function


@dataclass(frozen=True)
class Earlier:
    """A baseline's statement that has changed or no longer holds, and what became of it."""

    statement: Statement
    holds: bool
    changes: tuple[str, ...] = ()
    account: tuple[str, ...] = ()
    verdict: Verdict | None = None  # if it was decided apart from the new statement


@dataclass(frozen=True)
class CaseResult:
    case: str
    verdict: Verdict
    is_excepted: bool = False  # then the property's verdict does not depend on it
    cached: bool = False


@dataclass(frozen=True)
class Impact:
    """What depends on a function that is not proved alike in two revisions."""

    callers: tuple[str, ...] = ()  # unedited ones, which can differ only through an edit below
    entries: tuple[str, ...] = ()  # that can call it, those that reach most code first
    forms: dict[str, tuple[str, ...]] = field(default_factory=dict)  # that can, by decoder
    form_counts: dict[str, int] = field(default_factory=dict)  # all that those decoders have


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
    cross_check: CrossCheck | None = None
    failure: Failure | None = None
    output: str = ""  # the end of what a test printed
    errors: tuple[FailingCall, ...] = ()
    has_checks: bool | None = None  # whether a swept function has anything that could fail
    cached: bool = False
    regressed_from: Verdict | None = None  # it held in the baseline, and does not now
    statement: Statement | None = None
    baseline: Earlier | None = None
    timings: dict[str, float] = field(default_factory=dict)  # CPU seconds by activity, if asked for
    cases: tuple[CaseResult, ...] = ()  # of a split
    inferred: tuple[str, ...] = ()  # the invariants and summaries that its proof found, as ASL
    inferred_yaml: str | None = None  # the same, as a suite states them
    other_counterexamples: tuple[Counterexample, ...] = ()  # one for each further cause
    warnings: tuple[str, ...] = ()
    from_init: FromInit | None = None
    coverage: ProgramCoverage | None = None  # of a sweep's first entry point
    covers: Extent | None = None
    omits: str | None = None
    clause_path: str | None = None
    is_edited: bool | None = None  # of a compared function: its own text has changed
    impact: Impact | None = None

    @property
    def name(self) -> str:
        return f"{self.encoding}/{self.id}" if self.encoding else self.id

    @property
    def standing(self) -> Standing:
        if self.verdict is Verdict.ERROR or (self.failure and self.failure.cause is Cause.FAULT):
            return Standing.FAULT
        if self.regressed_from is not None:
            return Standing.DIFFERS
        if self.verdict in (Verdict.BOUNDED, Verdict.UNKNOWN):
            return Standing.UNDECIDED
        return Standing.AS_EXPECTED if self.verdict is self.expected else Standing.DIFFERS


@dataclass(frozen=True)
class Run:
    results: list[Result]
    was_interrupted: bool = False


def without_lifted_assumptions(results: Sequence[Result]) -> list[Result]:
    proved = {(each.encoding, each.id) for each in results if each.verdict is Verdict.PROVED}

    def standing(result: Result) -> tuple[Assumption, ...]:
        return tuple(
            assumption
            for assumption in result.assumptions
            if not any((result.encoding, name) in proved for name in assumption.lifted_by)
        )

    return [replace(result, assumptions=standing(result)) for result in results]
