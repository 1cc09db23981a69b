"""Forked workers that can be killed. They inherit what was loaded, so only results are pickled."""

from __future__ import annotations

import gc
import multiprocessing
import os
import resource
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

from verify.errors import VerifyError

Outcome = TypeVar("Outcome")

_STACK_BYTES = 120 << 20
_OUT_OF_MEMORY_CODE = 71
_LONGEST_TIMER = 1e8

# The pool's own thread forks a new worker when one dies. It must not copy half-done work of ours.
NO_FORK = threading.RLock()
os.register_at_fork(
    before=NO_FORK.acquire, after_in_parent=NO_FORK.release, after_in_child=NO_FORK.release
)


class Mishap(Enum):
    TIMED_OUT = auto()
    OUT_OF_MEMORY = auto()
    DIED = auto()
    FAULT = auto()


@dataclass(frozen=True)
class Lost:
    """Why a job gave nothing."""

    mishap: Mishap
    detail: str


_work: Callable[[Any], Any]


def _end_with(parent: int) -> None:
    """A parent that is killed outright cannot stop its workers, or keep them to their time."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _start(work: Callable[[Any], Any], memory: int, parent: int) -> None:
    global _work
    _work = work
    for fatal in (signal.SIGPROF, signal.SIGTERM):  # A handler would have to wait for the solver.
        signal.signal(fatal, signal.SIG_DFL)
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    with suppress(ValueError, OSError, OverflowError):
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or memory << 20 < soft:
            resource.setrlimit(resource.RLIMIT_DATA, (memory << 20, hard))
    # Deep terms recurse through C, as generators and comparisons do.
    with suppress(ValueError, OSError):
        soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
        if soft != resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_STACK, (max(soft, _STACK_BYTES), hard))
    # Nearly all that a job allocates lives to its end, so frequent collections find nothing.
    gc.set_threshold(200_000, 20, 100)


def _run(job: object, seconds: float) -> object:
    signal.setitimer(signal.ITIMER_PROF, min(seconds, _LONGEST_TIMER))  # Its signal kills.
    try:
        return _work(job)
    except MemoryError:
        # Nothing in this process is to be trusted now, and there may be no room for a reply.
        os._exit(_OUT_OF_MEMORY_CODE)
    except VerifyError as error:
        return Lost(Mishap.FAULT, str(error))
    except Exception:
        return Lost(Mishap.FAULT, f"a fault in pto-verify:\n{traceback.format_exc(limit=-12)}")


class Workers:
    def __init__(self, pool: ProcessPool) -> None:
        self._pool = pool

    def submit(self, job: object, seconds: float, wall: float) -> Future[Any]:
        return self._pool.schedule(_run, [job, seconds], timeout=wall)

    @staticmethod
    def outcome(future: Future[Outcome]) -> Outcome | Lost:
        late = Lost(Mishap.TIMED_OUT, "time ran out, and the worker was stopped")
        try:
            return future.result()
        except TimeoutError:
            return late
        except ProcessExpired as error:
            if error.exitcode == _OUT_OF_MEMORY_CODE:
                return Lost(Mishap.OUT_OF_MEMORY, "the worker ran out of memory")
            died = Lost(Mishap.DIED, f"the worker died with code {error.exitcode}")
            return late if error.exitcode == -signal.SIGPROF else died


@contextmanager
def workers(
    work: Callable[[Any], Any], count: int, memory: int, jobs_each: int
) -> Iterator[Workers]:
    """`memory` is each one's limit, in megabytes."""
    # A collection in a forked worker would touch, and so copy, all that it shares with us.
    gc.freeze()
    context: Any = multiprocessing.get_context("fork")
    setting = [work, memory, os.getpid()]
    pool = ProcessPool(count, jobs_each, initializer=_start, initargs=setting, context=context)
    try:
        yield Workers(pool)
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()
        gc.unfreeze()
