"""Forked workers that can be killed. They inherit what was loaded, so only results are pickled."""

from __future__ import annotations

import gc
import multiprocessing
import os
import resource
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Generic, TypeVar

from pebble import ProcessExpired, ProcessPool

from verify.errors import VerifyError

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

DEFAULT_MEMORY = 4096  # megabytes
_STACK_BYTES = 120 << 20
_OUT_OF_MEMORY_CODE = 71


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


def _run(job: object) -> object:
    try:
        return _work(job)
    except MemoryError:
        # Nothing in this process is to be trusted now, and there may be no room for a reply.
        os._exit(_OUT_OF_MEMORY_CODE)
    except VerifyError as error:
        return Lost(Mishap.FAULT, str(error))
    except Exception:
        return Lost(Mishap.FAULT, f"a fault in pto-verify:\n{traceback.format_exc(limit=-12)}")


class Workers(Generic[Job, Outcome]):
    def __init__(self, pool: ProcessPool) -> None:
        self._pool = pool
        self._pending: dict[Future[Any], Job] = {}

    def submit(self, job: Job, seconds: float) -> None:
        """The worker is killed after `seconds`."""
        self._pending[self._pool.schedule(_run, [job], timeout=seconds)] = job

    def finished(self) -> Iterator[tuple[Job, Outcome | Lost]]:
        """Jobs as they end, including any that are submitted meanwhile."""
        while self._pending:
            done, _ = wait(self._pending, return_when=FIRST_COMPLETED)
            for future in [future for future in self._pending if future in done]:
                yield self._pending.pop(future), self._outcome(future)

    def _outcome(self, future: Future[Outcome]) -> Outcome | Lost:
        try:
            return future.result()
        except TimeoutError:
            return Lost(Mishap.TIMED_OUT, "time ran out, and the worker was stopped")
        except ProcessExpired as error:
            if error.exitcode == _OUT_OF_MEMORY_CODE:
                return Lost(Mishap.OUT_OF_MEMORY, "the worker ran out of memory")
            return Lost(Mishap.DIED, f"the worker died with code {error.exitcode}")


@contextmanager
def workers(
    work: Callable[[Job], Outcome], count: int, jobs_each: int = 0, *, memory: int = DEFAULT_MEMORY
) -> Iterator[Workers[Job, Outcome]]:
    """With `jobs_each`, a worker is replaced after that many. `memory` is each one's limit."""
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
