"""What became of each test, as plain data that any report can be written from."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from verify.source import Position
from verify.testing.cases import Case


class Verdict(Enum):
    PASSED = "passed"
    FAILED = "failed"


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
    """`report` is the whole account, for people. `stack` has the innermost call first."""

    cause: Cause
    message: str
    report: str
    position: Position | None = None
    stack: tuple[Call, ...] = ()

    @classmethod
    def plain(cls, cause: Cause, message: str) -> Failure:
        return cls(cause, message, f"error: {message}")


@dataclass(frozen=True)
class Result:
    """`output` is the end of what the test printed."""

    case: Case
    seconds: float
    failure: Failure | None = None
    output: str = ""

    @property
    def verdict(self) -> Verdict:
        return Verdict.PASSED if self.failure is None else Verdict.FAILED
