"""Forked workers that can be killed. They inherit what was loaded, so only results are pickled."""

from __future__ import annotations

import gc
import multiprocessing
import resource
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

_STACK_BYTES = 120 << 20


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


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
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
        return Lost(Mishap.OUT_OF_MEMORY, "the worker ran out of memory")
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
            return Lost(Mishap.DIED, f"the worker died with code {error.exitcode}")


@contextmanager
def workers(
    work: Callable[[Job], Outcome], count: int, jobs_each: int = 0
) -> Iterator[Workers[Job, Outcome]]:
    """With `jobs_each`, a worker is replaced after that many."""
    # A collection in a forked worker would touch, and so copy, all that it shares with us.
    gc.freeze()
    context: Any = multiprocessing.get_context("fork")
    pool = ProcessPool(count, jobs_each, initializer=_start, initargs=[work], context=context)
    try:
        yield Workers(pool)
    finally:
        pool.stop()  # type: ignore[no-untyped-call]
        pool.join()
        gc.unfreeze()
