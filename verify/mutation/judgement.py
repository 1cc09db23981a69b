"""What became of a mutant."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from verify.counterexample.trace import Trace
from verify.results import Verdict


class KeptRun(NamedTuple):
    """A run that a solver found for one mutant, on which others are tried first."""

    encoding: str
    functions: tuple[str, ...]  # of the property that it was found for
    trace: Trace


class Fate(Enum):
    NOTICED = "noticed"
    SURVIVED = "survived"
    UNDECIDED = "undecided"  # no property is shown to notice it, and one is not shown not to
    HARMLESS = "harmless"  # proved equivalent
    INVALID = "invalid"  # the checker refuses it
    ERROR = "error"


@dataclass(frozen=True)
class Judgement:
    fate: Fate
    property: str | None = None  # the one that noticed it, or is undecided
    verdict: Verdict | None = None
    reason: str | None = None
    runs: tuple[KeptRun, ...] = field(default=(), repr=False)  # those found on the way
    timings: dict[str, float] = field(default_factory=dict)  # CPU seconds by stage, if asked for
