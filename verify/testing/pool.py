"""Running tests in worker processes, which can be stopped and which may die."""

from __future__ import annotations

import gc
import multiprocessing
import signal
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, as_completed
from types import FrameType
from typing import Any

from pebble import ProcessExpired, ProcessPool

from verify.testing.cases import Case
from verify.testing.results import Cause, Failure, Result
from verify.testing.runner import Expired, Runner

# A test is first interrupted, to see where it is. One long Python operation cannot be, so its
# worker is killed this much later.
_GRACE_SECONDS = 2.0
_RETRY_SECONDS = 0.005
# A worker keeps every function that it has checked, so it is replaced from time to time.
_TESTS_PER_WORKER = 400

_runner: Runner


def _start_worker(runner: Runner, recursion_limit: int) -> None:
    global _runner
    _runner = runner
    sys.setrecursionlimit(recursion_limit)
    sys.set_int_max_str_digits(0)
    # Nearly everything that a test allocates stays in use, so frequent collections find nothing.
    gc.set_threshold(100_000, 20, 100)


def _too_long(timeout: float) -> str:
    return f"no result after {timeout:g} s"


def _run_in_worker(case: Case, timeout: float) -> Result:
    if not hasattr(signal, "setitimer"):
        return _runner.run(case)

    def expire(_: int, frame: FrameType | None) -> None:
        # Anywhere else it could leave a half-checked function behind for the next test.
        if frame is not None and _runner.is_running_asl(frame):
            raise Expired(_too_long(timeout))

    signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, timeout, _RETRY_SECONDS)
    try:
        return _runner.run(case)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def run_tests(
    runner: Runner, cases: Sequence[Case], *, jobs: int, timeout: float
) -> Iterator[Result]:
    """A result for every case, in the order in which they finish."""
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    # A collection in a forked worker would touch, and so copy, all that it shares with us.
    gc.freeze()
    pool: Any = ProcessPool(
        max_workers=min(jobs, len(cases)),
        max_tasks=_TESTS_PER_WORKER,
        initializer=_start_worker,
        initargs=[runner, sys.getrecursionlimit()],
        context=context,
    )
    try:
        futures: dict[Future[Result], Case] = {
            pool.schedule(_run_in_worker, [case, timeout], timeout=timeout + _GRACE_SECONDS): case
            for case in cases
        }
        for future in as_completed(futures):
            yield _outcome(future, futures[future], timeout)
    finally:
        pool.stop()
        pool.join()
        gc.unfreeze()


def _outcome(future: Future[Result], case: Case, timeout: float) -> Result:
    try:
        return future.result()
    except TimeoutError:
        return Result(case, timeout, Failure.plain(Cause.TIMEOUT, _too_long(timeout)))
    except ProcessExpired as error:
        message = f"the worker died with code {error.exitcode}; it may have run out of memory"
        return Result(case, 0.0, Failure.plain(Cause.RESOURCES, message))
