"""Deciding whether a goal can be met, by bounded search and induction in turn."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from math import inf

from verify.core.binary64 import uses_library
from verify.engines.bounded import PRECISIONS, BoundedSearch
from verify.engines.comparing import compare_cheaply
from verify.engines.induction import InductionStep
from verify.engines.outcomes import Never, Open, Outcome, Witness
from verify.engines.replay import Replayer
from verify.engines.scouting import scout
from verify.engines.tasks import Effort, Task, advance
from verify.engines.trace import Goal
from verify.engines.unrolling import Unrolling
from verify.smt.budget import OutOfTime
from verify.smt.portfolio import EFFORT_GROWTH, FIRST_EFFORT, Portfolio
from verify.suite.system import Claim
from verify.symbolic.values import Unsupported

MOST_DEPTH = 70
_MOST_INDUCTION = 8
_MOST_WAITING = 3
_MOST_STUCK = 3
_LEMMA_HINT = "add an invariant that rules out the state shown"
_TIME_HINT = "raise --timeout, or give the hard functions summaries under `abstract:`"


@dataclass(frozen=True)
class _Question:
    depth: int
    is_induction: bool
    passes: int | None = None


def _has_room(waiting: Collection[_Question], effort: Effort) -> bool:
    """Whether to ask something new. A search that is stuck gets a second round first."""
    searches = sum(not question.is_induction for question in waiting)
    most = 1 if effort.level == FIRST_EFFORT else _MOST_WAITING
    return searches < most and len(waiting) - searches < _MOST_WAITING


class Search:
    """All that is asked about one claim shares its encodings."""

    def __init__(
        self, replayer: Replayer, portfolio: Portfolio, claim: Claim, lemmas: Mapping[str, Claim]
    ) -> None:
        self._replayer, self._portfolio = replayer, portfolio
        self._claim, self._lemmas = claim, lemmas
        self._unrollings: dict[tuple[bool, int | None], Unrolling] = {}
        self._has_scouted = False

    def unrolling(self, from_any: bool, passes: int | None) -> Unrolling:
        if (from_any, passes) not in self._unrollings:
            self._unrollings[from_any, passes] = Unrolling(
                self._replayer,
                self._claim,
                from_any=from_any,
                passes=passes,
                check_time=self._portfolio.budget.step,
            )
        return self._unrollings[from_any, passes]

    def bounded(self, effort: Effort, goal: Goal, depth: int) -> Task[Outcome]:
        def unrolling_at(passes: int | None) -> Unrolling:
            return self.unrolling(self._claim.from_any, passes)

        return BoundedSearch(effort, self._replayer, unrolling_at, self._claim, goal, depth).run()

    def induction(
        self,
        effort: Effort,
        goal: Goal,
        steps: int,
        lemmas: Mapping[str, Claim],
        passes: int | None = None,
    ) -> Task[Never | Open]:
        unrolling, system = self.unrolling(True, passes), self._replayer.system
        return InductionStep(effort, unrolling, system, self._claim, goal, steps).run(lemmas)

    def compare(self) -> Never | Witness | None:
        """A short cut for a `same` claim whose two functions have loops that match."""
        if not (self._claim.from_any or self._replayer.system.stays_well_typed):
            return None
        return compare_cheaply(self._replayer, self._claim, self._portfolio)

    def scout(self) -> Witness | None:
        """Once, and only for a system that has floats."""
        if self._has_scouted or self._claim.from_any:
            return None
        self._has_scouted = True
        if not uses_library(self._replayer.system.program):
            return None
        return scout(lambda effort, k: self.bounded(effort, Goal.DECISIVE, k), self._portfolio)

    def _questions(self, goal: Goal, most_depth: int) -> Iterator[_Question]:
        """The likeliest to settle it first."""
        if self._claim.from_any:
            yield _Question(0, is_induction=False)
            return
        fewest_steps = 0 if self._replayer.system.stays_well_typed else 1
        lead = 2 if goal is Goal.COMPLETION else 0
        for depth in range(most_depth + 1):
            if depth == lead and fewest_steps == 0:
                yield _Question(0, is_induction=True)
            yield _Question(depth, is_induction=False)
            if 2 <= depth <= _MOST_INDUCTION + 1:
                yield _Question(depth - 1, is_induction=True)
            if depth == 2 and not self.unrolling(True, None).executor.is_exact:
                yield from (
                    _Question(steps, True, PRECISIONS[-1]) for steps in range(fewest_steps, 2)
                )

    def _task(self, effort: Effort, goal: Goal, question: _Question) -> Task[Outcome]:
        try:
            if question.is_induction:
                task = self.induction(effort, goal, question.depth, self._lemmas, question.passes)
                return (yield from task)
            return (yield from self.bounded(effort, goal, question.depth))
        except Unsupported as construct:
            where = self._claim.functions or self._claim.expressions
            return Open(f"unsupported: {construct}, at {where[0].span}")

    def decide(self, goal: Goal, most_effort: float = inf, most_depth: int = MOST_DEPTH) -> Outcome:
        """A completion is sought past `most_effort` until one is at least conceivable."""
        progress = _Progress(self._claim.from_any)
        effort = Effort(self._portfolio)
        questions = self._questions(goal, most_depth)
        waiting: dict[_Question, Task[Outcome]] = {}
        try:
            while effort.level <= most_effort or (
                goal is Goal.COMPLETION and not progress.is_conceivable
            ):
                tried = list(waiting)
                while tried or (_has_room(waiting, effort) and not progress.is_hopeless):
                    question = tried.pop(0) if tried else next(questions, None)
                    if question is None:
                        break
                    task = waiting.pop(question, None) or self._task(effort, goal, question)
                    if (finished := advance(task)) is None:
                        waiting[question] = task
                    elif (outcome := progress.note(question, finished.value)) is not None:
                        return outcome
                if not waiting:
                    break
                if goal is Goal.DECISIVE and (witness := self.scout()):
                    return witness
                effort.level *= EFFORT_GROWTH
        except OutOfTime:
            return progress.open(out_of_time=True)
        return progress.open(out_of_time=False)


class _Progress:
    def __init__(self, from_any: bool) -> None:
        self._from_any = from_any
        self._clear: dict[int, Never] = {}  # the depths at which no run meets the goal
        self._steps: list[Never] = []
        self._stuck: list[Open] = []
        self._broken: dict[int, Open] = {}

    @property
    def is_conceivable(self) -> bool:
        return any(end.is_conceivable for end in (*self._stuck, *self._broken.values()))

    @property
    def is_hopeless(self) -> bool:
        return len(self._stuck) >= _MOST_STUCK

    def note(self, question: _Question, outcome: Outcome) -> Outcome | None:
        """The conclusion, if there now is one."""
        if isinstance(outcome, Witness) or (self._from_any and isinstance(outcome, Never)):
            return outcome
        if isinstance(outcome, Never) and question.is_induction:
            self._steps.append(outcome)
        elif isinstance(outcome, Never):
            self._clear[question.depth] = outcome
        elif question.is_induction:
            self._broken.setdefault(question.depth, outcome)
        else:
            self._stuck.append(outcome)
        for step in self._steps:
            if step.steps <= self._cleared():
                return step.after(*(self._clear[depth] for depth in range(step.steps)))
        return None

    def _cleared(self) -> int:
        """How many depths, from 0 up, are clear."""
        return next(depth for depth in range(len(self._clear) + 1) if depth not in self._clear)

    def open(self, *, out_of_time: bool) -> Open:
        is_conceivable = self.is_conceivable
        if self._stuck:
            suffix = "; then time ran out" if out_of_time else ""
            return Open(self._stuck[0].reason + suffix, self._stuck[0].hint, is_conceivable)
        broken = self._broken.get(1)
        depth = self._cleared() - 1 if self._cleared() else None
        if broken is None or depth is None:
            return Open("time ran out", _TIME_HINT, is_conceivable, depth or None)
        hint = _LEMMA_HINT if broken.breaks_induction else broken.hint
        return Open(broken.reason, hint, is_conceivable, depth, broken.breaks_induction)
