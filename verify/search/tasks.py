"""Work that can be put down and taken up again with more effort.

A task is a generator. It yields whenever the present effort has not been enough, so a hard
question never keeps an easy one from being asked.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

from verify import tuning
from verify.smt.portfolio import Portfolio, Sat, Undecided, Unsat
from verify.smt.terms import Term

T = TypeVar("T")
Task: TypeAlias = Generator[None, None, T]


@dataclass(frozen=True)
class Finished(Generic[T]):
    value: T


def advance(task: Task[T]) -> Finished[T] | None:
    try:
        next(task)
    except StopIteration as end:
        return Finished(end.value)
    return None


class Effort:
    def __init__(self, portfolio: Portfolio) -> None:
        self.portfolio = portfolio
        self.level = tuning.FIRST_EFFORT
        self._turn = 0.0, 0.0  # the level at which one began, and the work that had been done

    def pause(self) -> Task[None]:
        """For a task of many easy steps, which must not keep the others from their turn."""
        if self._turn[0] != self.level:
            self._turn = self.level, self.portfolio.budget.spent
        if self.portfolio.budget.spent - self._turn[1] > self.level * tuning.TURN_FACTOR:
            yield

    def solve(self, formula: Term, *, by_paths: bool = False) -> Task[Sat | Unsat]:
        attempt = self.portfolio.pose(formula, by_paths=by_paths)
        while isinstance(answer := attempt(self.level), Undecided):
            self.portfolio.budget.spend(tuning.QUERY_PRICE)
            yield
        return answer

    def finish(self, task: Task[T], most: float) -> T | None:
        """None if the task needs a level above `most`."""
        while self.level <= most:
            if finished := advance(task):
                return finished.value
            self.level *= tuning.EFFORT_GROWTH
        return None


def first_decisive(
    tasks: Iterator[Task[T]], is_decisive: Callable[[T], bool], patience: float
) -> Task[list[T]]:
    """The results up to the first decisive one.

    Each task starts when those before it have ended, or have had `patience` more rounds.
    """
    results: list[T] = []
    running: list[Task[T]] = []
    waited = 0
    while True:
        position = 0
        while True:
            if position == len(running):
                if (running and waited < patience) or (task := next(tasks, None)) is None:
                    break
                running.append(task)
                waited = 0
            if finished := advance(running[position]):
                del running[position]
                results.append(finished.value)
                if is_decisive(finished.value):
                    return results
            else:
                position += 1
        if not running:
            return results
        waited += 1
        yield
