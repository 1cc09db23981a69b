"""Forked workers that can be killed. They inherit what was loaded, so only results are pickled."""

from __future__ import annotations

import gc
import multiprocessing
import os
import resource
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

from verify import tuning
from verify.errors import VerifyError
from verify.recursion import on_one_chunk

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
_memory: int


def _came_near(memory: int, who: int) -> bool:
    """A library that is refused memory may abort, crash or fail to load, without saying why."""
    peak = resource.getrusage(who).ru_maxrss << (0 if sys.platform == "darwin" else 10)
    return peak >= tuning.NEAR_MEMORY_LIMIT * (memory << 20)


def _end_with(parent: int) -> None:
    """A parent that is killed outright cannot stop its workers, or keep them to their time."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _start(work: Callable[[Any], Any], memory: int, parent: int) -> None:
    global _work, _memory
    _work, _memory = work, memory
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


@contextmanager
def _without_last_words() -> Iterator[None]:
    """Standard error waits for the job's end. Python dumps its stack there if memory runs out."""
    with ExitStack() as stack:
        with suppress(OSError):  # With no room for the file, the dump is the lesser evil.
            held = stack.enter_context(TemporaryFile())
            real = stack.enter_context(open(os.dup(2), "wb"))
            stack.callback(copyfileobj, held, real)
            stack.callback(held.seek, 0)
            stack.callback(os.dup2, real.fileno(), 2)
            os.dup2(held.fileno(), 2)
        yield


def _run(job: object, seconds: float) -> object:
    signal.setitimer(signal.ITIMER_PROF, min(seconds, _LONGEST_TIMER))  # Its signal kills.
    with _without_last_words():
        return _outcome_of(job)


def _outcome_of(job: object) -> object:
    try:
        return on_one_chunk(lambda: _work(job))
    except MemoryError:
        # Nothing in this process is to be trusted now, and there may be no room for a reply.
        os._exit(_OUT_OF_MEMORY_CODE)
    except Exception as error:
        if _came_near(_memory, resource.RUSAGE_SELF):
            return Lost(Mishap.OUT_OF_MEMORY, f"the worker ran short of memory: {error}")
        if isinstance(error, VerifyError):
            return Lost(Mishap.FAULT, str(error))
        return Lost(Mishap.FAULT, f"a fault in pto-verify:\n{traceback.format_exc(limit=-12)}")


class Workers:
    def __init__(self, pool: ProcessPool, memory: int) -> None:
        self._pool, self._memory = pool, memory

    def submit(self, job: object, seconds: float, wall: float) -> Future[Any]:
        return self._pool.schedule(_run, [job, seconds], timeout=wall)

    def outcome(self, future: Future[Outcome]) -> Outcome | Lost:
        late = Lost(Mishap.TIMED_OUT, "time ran out, and the worker was stopped")
        try:
            return future.result()
        except TimeoutError:
            return late
        except ProcessExpired as error:
            if error.exitcode == _OUT_OF_MEMORY_CODE:
                return Lost(Mishap.OUT_OF_MEMORY, "the worker ran out of memory")
            if error.exitcode == -signal.SIGPROF:
                return late
            died = f"died with code {error.exitcode}"
            if _came_near(self._memory, resource.RUSAGE_CHILDREN):
                return Lost(Mishap.OUT_OF_MEMORY, f"the worker ran short of memory, and {died}")
            return Lost(Mishap.DIED, f"the worker {died}")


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
        yield Workers(pool, memory)
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()
        gc.unfreeze()
