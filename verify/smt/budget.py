"""How much one question may cost. Work is counted in steps, so a busy machine decides alike."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from verify import tuning
from verify.errors import VerifyError
from verify.smt.terms import term_count


class OutOfTime(VerifyError):
    """The CPU time allowed has run out."""


class OutOfWork(OutOfTime):
    """The work allowed has been done."""


class Budget:
    def __init__(self, seconds: float, work: float = inf, depth: int | None = None) -> None:
        """`seconds` are of this process's CPU time. A unit of `work` takes about one."""
        self.work, self.spent = work, 0.0  # what is left, and what has been done
        self.depth = depth  # the most steps of a run that is sought, if the user has said
        self.timings: dict[str, float] = {}
        self.seconds, self._started = seconds, time.process_time()
        self._deadline, self._terms = seconds, term_count()
        self._work_ends, self._unpaid = inf, 0
        self._timed = 0.0  # the sum of `timings`

    @property
    def used(self) -> float:
        return time.process_time() - self._started

    def allows(self, steps: int) -> bool:
        return self.depth is None or steps <= self.depth

    def seconds_left(self) -> float:
        left = self._deadline - self.used
        if left <= 0:
            raise OutOfTime
        return left

    def spend(self, units: float) -> None:
        """Also pays for the terms made since the last call. Raises OutOfWork or OutOfTime."""
        terms, self._terms = max(0, term_count() - self._terms), term_count()
        units += terms * tuning.TERM_PRICE
        self.work, self.spent = self.work - units, self.spent + units
        if self.used > self._work_ends:
            self.work = -1.0
        if self.work < 0:
            raise OutOfWork
        self.seconds_left()

    def renew(self) -> None:
        """As much time again, and no limit on work, for checking what has been found."""
        self._deadline, self.work = self.used + self.seconds, inf

    @contextmanager
    def at_most(self, work: float) -> Iterator[None]:
        self.spend(0)
        rest, self.work = self.work - work if self.work > work else 0.0, min(self.work, work)
        try:
            yield
        finally:
            self.work += rest

    @contextmanager
    def briefly(self, work: float) -> Iterator[None]:
        """As `at_most`. Some work has no price, so it also ends once it has taken far longer."""
        self._work_ends = self.used + work * tuning.MAX_SECONDS_A_UNIT
        try:
            with self.at_most(work):
                yield
        finally:
            self._work_ends = inf

    def step(self) -> None:
        """Pays for one call, or one pass of a loop, in the symbolic executor."""
        self._unpaid += 1
        if self._unpaid == tuning.STEPS_A_PAYMENT:
            self._unpaid = 0
            self.spend(tuning.STEPS_A_PAYMENT * tuning.STEP_PRICE)

    @contextmanager
    def timing(self, activity: str) -> Iterator[None]:
        """Time in a nested activity counts for that one only."""
        untimed = self.used - self._timed
        try:
            yield
        finally:
            own = self.used - self._timed - untimed
            self.timings[activity] = self.timings.get(activity, 0.0) + own
            self._timed += own
