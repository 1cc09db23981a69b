"""Work that can be put down and taken up again with more effort.

A task is a generator. It yields whenever the present effort has not been enough, so a hard
question never keeps an easy one from being asked.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar, cast

from verify import tuning
from verify.smt.portfolio import Portfolio, Sat, Undecided, Unsat
from verify.smt.terms import Term

T = TypeVar("T")
Task: TypeAlias = Generator[None, None, T]
# Before each step of its own, this also yields the work that it expects the step to take.
Racer: TypeAlias = Generator[float | None, None, T | None]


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


def in_fair_shares(racers: Sequence[Racer[T]], effort: Effort) -> Task[T | None]:
    """The first result. The racer that has had the least work takes the next step."""
    budget = effort.portfolio.budget
    # Each waits until those before it have had a start, and then gets less than they do.
    prices = {racer: 1 + place * tuning.HANDICAP for place, racer in enumerate(racers)}
    spent = {racer: place * tuning.HEAD_START for place, racer in enumerate(racers)}
    expected, stuck_at = dict.fromkeys(racers, 0.0), dict.fromkeys(racers, 0.0)
    round_ends = budget.spent + max(effort.level * tuning.TURN_FACTOR, budget.spent)
    while spent:
        ready = [racer for racer in spent if stuck_at[racer] < effort.level]
        if not ready or budget.spent > round_ends:
            paused_at = budget.spent
            yield
            # A question that is split into many queries takes far more than one effort a round.
            others = budget.spent - paused_at
            round_ends = budget.spent + max(effort.level * tuning.TURN_FACTOR, others)
            continue
        racer, before = min(ready, key=lambda each: spent[each] + expected[each]), budget.spent
        try:
            if (step := next(racer)) is None:
                stuck_at[racer] = effort.level
            spent[racer] += (budget.spent - before) * prices[racer]
            expected[racer] = (step or 0.0) * prices[racer]
        except StopIteration as end:
            del spent[racer]
            if (result := cast("T | None", end.value)) is not None:
                return result
    return None
