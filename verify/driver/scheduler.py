"""The one scheduler. Commands are coroutines that hand jobs to workers and await their outcomes.

It does not use asyncio, whose loop cannot start inside another, as in a notebook or a worker.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Coroutine, Generator, Hashable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from math import inf
from typing import Any, Generic, TypeAlias, TypeVar

from verify import tuning
from verify.driver.options import Options
from verify.driver.workers import NO_FORK, Lost, workers

T = TypeVar("T")
Job = TypeVar("Job")
Outcome = TypeVar("Outcome")
Routine: TypeAlias = Coroutine[Any, None, T]


class Pending(Generic[T]):
    """A value to come. Any number of coroutines may await it."""

    def __init__(self) -> None:
        self.waiting: list[tuple[Routine[Any], Pending[Any]]] = []
        self.value: list[T] = []

    def __await__(self) -> Generator[Pending[T], None, T]:
        if not self.value:
            yield self
        return self.value[0]


class Scheduler(Generic[Job, Outcome]):
    def __init__(self, work: Callable[[Job], Outcome], options: Options, jobs_each: int = 0):
        """With `jobs_each`, a worker is replaced after that many."""
        self._work, self._options, self._jobs_each = work, options, jobs_each
        self._ready: deque[tuple[Routine[Any], Pending[Any]]] = deque()
        self._queue: deque[tuple[Job, float, float, Pending[Outcome | Lost]]] = deque()
        self._started: list[Routine[Any]] = []
        self._once: dict[Hashable, Pending[Any]] = {}
        self.was_interrupted = False

    @property
    def why_unfinished(self) -> str:
        return "the run was interrupted" if self.was_interrupted else "--max-time ran out"

    def start(self, routine: Routine[T]) -> Pending[T]:
        self._started.append(routine)
        pending: Pending[T] = Pending()
        self._ready.append((routine, pending))
        return pending

    def once(self, routine: Callable[..., Routine[T]], *arguments: Hashable) -> Pending[T]:
        """It starts when it is first asked for with these arguments."""
        if (key := (routine, arguments)) not in self._once:
            self._once[key] = self.start(routine(*arguments))
        return self._once[key]

    async def gather(self, routines: Iterable[Routine[T]]) -> list[T]:
        return [await pending for pending in [self.start(routine) for routine in routines]]

    def submit(
        self, job: Job, seconds: float, wall: float | None = None
    ) -> Pending[Outcome | Lost]:
        """Its worker is killed after `seconds` of CPU time, or after `wall` if it is blocked."""
        pending: Pending[Outcome | Lost] = Pending()
        self._queue.append((job, seconds, wall or tuning.WALL_TIME_FACTOR * seconds, pending))
        return pending

    def run(self, routines: Iterable[Routine[Any]]) -> None:
        """Until all have ended, or the deadline has passed, or the user interrupts."""
        for routine in routines:
            self.start(routine)
        try:
            with ExitStack() as stack:
                self._loop(stack)
        except KeyboardInterrupt:
            self.was_interrupted = True
        finally:
            while self._started:
                self._started.pop().close()

    def finish(self, routine: Routine[T]) -> T:
        """For a job that runs a pipeline of its own, which is stopped along with its worker."""
        pending = self.start(routine)
        self.run(())
        if not pending.value:
            raise KeyboardInterrupt
        return pending.value[0]

    def _loop(self, stack: ExitStack) -> None:
        options, pool = self._options, None
        running: dict[Future[Any], Pending[Outcome | Lost]] = {}
        while True:
            with NO_FORK:
                while self._ready:
                    self._resume(*self._ready.popleft())
            if not (self._queue or running) or (left := options.deadline - time.monotonic()) <= 0:
                return
            if not options.jobs:
                job, _, _, pending = self._queue.popleft()
                self._settle(pending, self._work(job))
                continue
            # Forked late, they inherit more, and a run that the cache answers needs none.
            pool = pool or stack.enter_context(
                workers(self._work, options.jobs, options.memory, self._jobs_each)
            )
            while self._queue and len(running) < tuning.QUEUED_PER_WORKER * options.jobs:
                job, seconds, wall, pending = self._queue.popleft()
                running[pool.submit(job, seconds, wall)] = pending
            done, _ = wait(running, None if left == inf else left, FIRST_COMPLETED)
            # One at a time, so that with one worker all happens in one order.
            if future := next((future for future in running if future in done), None):
                self._settle(running.pop(future), pool.outcome(future))

    def _resume(self, routine: Routine[T], pending: Pending[T]) -> None:
        try:
            routine.send(None).waiting.append((routine, pending))
        except StopIteration as end:
            self._settle(pending, end.value)

    def _settle(self, pending: Pending[T], value: T) -> None:
        pending.value.append(value)
        self._ready += pending.waiting
