"""Running tests in worker processes, which can be stopped and which may die."""

from __future__ import annotations

import signal
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from types import FrameType

from verify import tuning
from verify.driver.options import Options
from verify.driver.scheduler import Scheduler
from verify.driver.workers import Lost, Mishap
from verify.results import Cause, Failure
from verify.testing.cases import Case
from verify.testing.results import Outcome
from verify.testing.runner import Expired, Runner


def _too_long(timeout: float) -> str:
    return f"no result after {timeout:g} s"


def _run_in_worker(runner: Runner, timeout: float, case: Case) -> Outcome:
    def expire(_: int, frame: FrameType | None) -> None:
        # Anywhere else it could leave a half-checked function behind for the next test.
        if frame is not None and runner.is_running_asl(frame):
            raise Expired(_too_long(timeout))

    signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, timeout, tuning.TEST_RETRY_SECONDS)
    try:
        return runner.run(case)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def run_tests(
    runner: Runner, cases: Sequence[Case], options: Options, on_outcome: Callable[[Outcome], object]
) -> None:
    """The time-out is by the wall clock."""
    timeout, options = options.timeout, replace(options, jobs=min(options.jobs, len(cases)))
    scheduler = Scheduler(
        partial(_run_in_worker, runner, timeout), options, tuning.TESTS_PER_WORKER
    )

    async def run(case: Case) -> None:
        outcome = await scheduler.submit(case, inf, wall=timeout + tuning.TEST_GRACE_SECONDS)
        on_outcome(_lost(case, outcome, timeout) if isinstance(outcome, Lost) else outcome)

    scheduler.run(map(run, cases))
    if scheduler.was_interrupted:
        raise KeyboardInterrupt


def _lost(case: Case, lost: Lost, timeout: float) -> Outcome:
    if lost.mishap is Mishap.TIMED_OUT:
        return Outcome(case, timeout, Failure.plain(Cause.TIMEOUT, _too_long(timeout)))
    cause = Cause.FAULT if lost.mishap is Mishap.FAULT else Cause.RESOURCES
    guess = "; it may have run out of memory" if lost.mishap is Mishap.DIED else ""
    return Outcome(case, 0.0, Failure.plain(cause, f"{lost.detail}{guess}"))
