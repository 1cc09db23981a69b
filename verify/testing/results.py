"""What became of each test."""

from __future__ import annotations

from dataclasses import dataclass

from verify.results import Failure, Kind, Result, Verdict
from verify.source import Position
from verify.testing.cases import Case


@dataclass(frozen=True)
class Outcome:
    """`output` is the end of what the test printed."""

    case: Case
    seconds: float
    failure: Failure | None = None
    output: str = ""

    def as_result(self) -> Result:
        return Result(
            encoding="",
            id=self.case.id,
            kind=Kind.TEST,
            verdict=Verdict.PASSED if self.failure is None else Verdict.FAILED,
            expected=Verdict.PASSED,
            seconds=self.seconds,
            position=Position(str(self.case.path), 1, 1, ""),
            failure=self.failure,
            output=self.output,
        )
