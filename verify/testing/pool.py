"""Running tests in worker processes, which can be stopped and which may die."""

from __future__ import annotations

import signal
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from types import FrameType

from verify.results import Cause, Failure
from verify.testing.cases import Case
from verify.testing.results import Outcome
from verify.testing.runner import Expired, Runner
from verify.workers import Lost, Mishap, workers

# A test is first interrupted, to see where it is. One long Python operation cannot be, so its
# worker is killed this much later.
_GRACE_SECONDS = 2.0
_RETRY_SECONDS = 0.005
# A worker keeps every function that it has checked, so it is replaced from time to time.
_TESTS_PER_WORKER = 400
# Waiting costs time for each test that is queued, so thousands are not queued at once.
_QUEUED_PER_WORKER = 16


def _too_long(timeout: float) -> str:
    return f"no result after {timeout:g} s"


def _run_in_worker(runner: Runner, timeout: float, case: Case) -> Outcome:
    def expire(_: int, frame: FrameType | None) -> None:
        # Anywhere else it could leave a half-checked function behind for the next test.
        if frame is not None and runner.is_running_asl(frame):
            raise Expired(_too_long(timeout))

    signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, timeout, _RETRY_SECONDS)
    try:
        return runner.run(case)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def run_tests(
    runner: Runner, cases: Sequence[Case], *, jobs: int, timeout: float
) -> Iterator[Outcome]:
    """An outcome for every case, in the order in which they finish."""
    waiting, work = iter(cases), partial(_run_in_worker, runner, timeout)
    with workers(work, min(jobs, len(cases)), _TESTS_PER_WORKER) as pool:

        def submit(count: int) -> None:
            for case in islice(waiting, count):
                pool.submit(case, timeout + _GRACE_SECONDS)

        submit(jobs * _QUEUED_PER_WORKER)
        for case, outcome in pool.finished():
            submit(1)
            yield _lost(case, outcome, timeout) if isinstance(outcome, Lost) else outcome


def _lost(case: Case, lost: Lost, timeout: float) -> Outcome:
    if lost.mishap is Mishap.TIMED_OUT:
        return Outcome(case, timeout, Failure.plain(Cause.TIMEOUT, _too_long(timeout)))
    cause = Cause.FAULT if lost.mishap is Mishap.FAULT else Cause.RESOURCES
    guess = "; it may have run out of memory" if lost.mishap is Mishap.DIED else ""
    return Outcome(case, 0.0, Failure.plain(cause, f"{lost.detail}{guess}"))
