"""Deciding whether a goal can be met, by bounded search and induction in turn."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from msgspec.structs import replace as replace_fields

from verify import tuning
from verify.core.binary64 import uses_library
from verify.core.nodes import Function
from verify.counterexample.trace import Goal
from verify.kernel.certificate import Abstraction, Proof, Query
from verify.kernel.conditions import Conditions
from verify.kernel.theory import Conjecture
from verify.results import Kind
from verify.search.bmc import Bmc
from verify.search.cegar import Cegar
from verify.search.induction import InductionStep
from verify.search.model_sampling import sampled_run
from verify.search.outcomes import Open, Outcome, Witness
from verify.search.sampling import Sampler
from verify.search.slicing import heavy_callees
from verify.search.tasks import Effort, Task, advance
from verify.smt.budget import OutOfTime, OutOfWork
from verify.smt.terms import TRUE
from verify.symbolic.values import Unsupported


@dataclass(frozen=True)
class _Question:
    depth: int
    is_induction: bool
    unroll: int | None = None


_ENGINES = _Question(-1, is_induction=False)  # their first turn


def _take_turns(running: list[Task[Proof | Witness | None]]) -> Proof | Witness | None:
    if running and (finished := advance(running[0])):
        running.clear()
        return finished.value
    return None


def recursive_callees(conjecture: Conjecture) -> list[Function]:
    """Those that an inferred summary could stand in for."""
    system, claim = conjecture.replayer.system, conjecture.claim
    called = system.effects.of_nodes([*claim.functions, *claim.expressions]).calls
    keys = (key for key in sorted(called) if system.weights.may_recurse(key))
    cyclic = (key for key in keys if key in system.effects.of_function(key).calls)
    return [] if system.summaries else [system.program.function(key) for key in cyclic]


def _has_room(waiting: Collection[_Question], effort: Effort) -> bool:
    """Whether to ask something new. A search that is stuck gets a second round first."""
    searches = sum(not question.is_induction for question in waiting)
    most = 1 if effort.level == tuning.FIRST_EFFORT else tuning.MAX_WAITING_QUESTIONS
    return searches < most and len(waiting) - searches < tuning.MAX_WAITING_QUESTIONS


class Search:
    def __init__(
        self,
        conditions: Conditions,
        unrollings: Sequence[int] | None = None,
        *,
        first: Abstraction | None = None,
    ) -> None:
        """It hides every heavy callee once encoding the `first` abstraction is too much work."""
        self.conditions, self._unrollings = conditions, unrollings or tuning.UNROLLINGS
        self.portfolio, self.claim = conditions.portfolio, conditions.conjecture.claim
        self._system = conditions.conjecture.replayer.system
        self._first = first or Abstraction()
        self._may_hide_more = not self._first.hidden or self._first.patience is not None
        self._irrelevant = self._first.hidden if self._first.patience else frozenset()
        self._has_sampled = False

    @cached_property
    def sampler(self) -> Sampler:
        return Sampler(self.conditions.conjecture.replayer, self.claim, self.portfolio.budget)

    def is_encoded_within(self, work: float) -> bool:
        """Whether so much work encodes the one call that the claim is about."""
        first = replace_fields(self._first, lockstep=self.claim.kind is Kind.SAME)
        with suppress(OutOfWork, Unsupported), self.portfolio.budget.at_most(work):
            self.conditions.formula(Goal.DECISIVE, 0, Query(first), is_step=False)
            return True
        return False

    def _coarsest(self, goal: Goal, depth: int, is_step: bool) -> Abstraction:
        is_one_call = not depth and (is_step or not self.claim.has_steps)
        lockstep = self.claim.kind is Kind.SAME and is_one_call and goal is Goal.DECISIVE
        if self._may_hide_more:
            try:
                with self.portfolio.budget.at_most(
                    tuning.MAX_PLAIN_ENCODING_WORK
                    if self._first.patience is None
                    else tuning.MAX_SLICE_WORK
                ):
                    first = Query(replace_fields(self._first, lockstep=lockstep))
                    self.conditions.formula(goal, depth, first, is_step=is_step)
            except OutOfWork:
                self.portfolio.budget.spend(0)  # The limit may have been an outer one.
                hidden, self._may_hide_more = heavy_callees(self.conditions.conjecture), False
                self._first = replace_fields(self._first, hidden=hidden)
        return replace_fields(self._first, lockstep=lockstep)

    def bounded(
        self, effort: Effort, goal: Goal, depth: int, unroll: float | None = None
    ) -> Task[Outcome]:
        """No loop is unrolled further than `unroll`."""
        unrollings = [each for each in self._unrollings if unroll is None or each <= unroll]
        first = self._coarsest(goal, depth, False)
        cegar = Cegar(
            self.conditions,
            first,
            unrollings,
            is_step=False,
            irrelevant=self._irrelevant,
            goal=goal,
        )
        return (yield from cegar.run(Bmc(self.conditions, effort, goal, depth).attempt))

    def induction(
        self, effort: Effort, goal: Goal, k: int, unroll: int | None = None, is_quick: bool = False
    ) -> Task[Outcome]:
        first = (
            replace_fields(self._first, unroll=unroll) if unroll else self._coarsest(goal, k, True)
        )
        cegar = Cegar(self.conditions, first, (), is_step=True, irrelevant=self._irrelevant)
        return (
            yield from cegar.run(InductionStep(self.conditions, effort, goal, k, is_quick).attempt)
        )

    def step(self, effort: Effort, k: int, *, is_quick: bool = False) -> Task[Outcome]:
        """The last part of a proof, with its loops cut."""
        if not self.claim.has_steps:
            return self.bounded(effort, Goal.DECISIVE, 0, unroll=0)
        return self.induction(effort, Goal.DECISIVE, k, None, is_quick)

    def sample(self) -> Witness | None:
        """Once, and only for a system that has floats."""
        if self._has_sampled or not self.claim.has_steps or not uses_library(self._system.program):
            return None
        self._has_sampled = True
        return sampled_run(lambda e, depth: self.bounded(e, Goal.DECISIVE, depth), self.portfolio)

    def _questions(self, goal: Goal, most_depth: int, has_engines: bool) -> Iterator[_Question]:
        """The likeliest to settle it first."""
        if not self.claim.has_steps:
            if has_engines:
                opening = [_Question(0, False, self._unrollings[0]), _ENGINES]
                yield from opening[:: -1 if recursive_callees(self.conditions.conjecture) else 1]
            if not has_engines or self.cuts_loops():
                yield _Question(0, is_induction=False)
            return
        if self.conditions.conjecture.case is not TRUE:  # It speaks of the first call only.
            k = int(not self.claim.functions)
            yield from [_Question(0, is_induction=False)] * k
            yield _Question(k, is_induction=True)
            if self.cuts_loops():
                yield _Question(k, True, self._unrollings[-1])
            return
        least_k = 0 if self._system.stays_well_typed else 1
        lead = 2 if goal is Goal.COMPLETION else 0
        for depth in range(most_depth + 1):
            if depth == lead and least_k == 0:
                yield _Question(0, is_induction=True)
            yield _Question(depth, is_induction=False)
            if 2 <= depth <= tuning.MAX_INDUCTION + 1:
                yield _Question(depth - 1, is_induction=True)
            if depth == 2:
                yield _ENGINES
            if depth == 2 and self.cuts_loops():
                yield from (_Question(k, True, self._unrollings[-1]) for k in range(least_k, 2))

    def cuts_loops(self) -> bool:
        with suppress(Unsupported):
            system = self.conditions.system(self._first, is_step=True)
            return not system.executor.is_exact
        return False

    def _task(self, effort: Effort, goal: Goal, question: _Question) -> Task[Outcome]:
        try:
            if question.is_induction:
                return (yield from self.induction(effort, goal, question.depth, question.unroll))
            return (yield from self.bounded(effort, goal, question.depth, question.unroll))
        except Unsupported as construct:
            return Open(f"unsupported: {construct}, at {self.claim.span}", has_place=True)

    def _deepest(self, goal: Goal, own: int | None) -> int:
        """That a call can complete at all is no part of what the user's depth limits."""
        given = None if goal is Goal.COMPLETION else self.portfolio.budget.depth
        return min((each for each in (own, given) if each is not None), default=tuning.MAX_DEPTH)

    def decide(
        self,
        goal: Goal,
        most_effort: float = inf,
        most_depth: int | None = None,
        engines: Callable[[Effort], Task[Proof | Witness | None]] | None = None,
    ) -> Proof | Witness | Open:
        """A completion is sought past `most_effort` until one is at least conceivable."""
        progress, effort = _Progress(not self.claim.has_steps), Effort(self.portfolio)
        budget = self.portfolio.budget
        running = [engines(effort)] if engines else []
        most_depth = self._deepest(goal, most_depth)
        questions = self._questions(goal, most_depth, bool(running))
        waiting: dict[_Question, Task[Outcome]] = {}
        try:
            while effort.level <= most_effort or (
                goal is Goal.COMPLETION and not progress.is_conceivable
            ):
                tried, have_had_turn = list(waiting), False
                is_cut_short, ends_at = False, budget.spent + effort.level
                while tried or (_has_room(waiting, effort) and not progress.is_hopeless):
                    if is_cut_short := bool(running and not tried and budget.spent > ends_at):
                        break
                    question = tried.pop(0) if tried else next(questions, None)
                    if question is None:
                        break
                    if question is _ENGINES:
                        end, have_had_turn = _take_turns(running), True
                        ends_at = budget.spent + effort.level
                    else:
                        task = waiting.pop(question, None) or self._task(effort, goal, question)
                        if (finished := advance(task)) is None:
                            waiting[question] = task
                        end = progress.note(question, finished.value) if finished else None
                    if end is not None:
                        return end
                if not have_had_turn and (end := _take_turns(running)):
                    return end
                if not (waiting or running or is_cut_short):
                    break
                if waiting and goal is Goal.DECISIVE and (witness := self.sample()):
                    return witness
                effort.level *= tuning.EFFORT_GROWTH
        except OutOfTime as limit:
            return progress.open(Open.behind(limit))
        return progress.open(None)


class _Progress:
    def __init__(self, has_no_steps: bool) -> None:
        self._has_no_steps = has_no_steps
        self._clear: dict[int, Query] = {}  # the depths at which no run meets the goal
        self._steps: dict[int, Query] = {}  # by k
        self._stuck: list[Open] = []
        self._broken: dict[int, Open] = {}

    @property
    def is_conceivable(self) -> bool:
        return any(end.is_conceivable for end in (*self._stuck, *self._broken.values()))

    @property
    def is_hopeless(self) -> bool:
        return len(self._stuck) >= tuning.MAX_STUCK_DEPTHS

    def note(self, question: _Question, outcome: Outcome) -> Proof | Witness | None:
        """The conclusion, if there now is one."""
        if isinstance(outcome, Witness):
            return outcome
        if isinstance(outcome, Query):
            is_step = question.is_induction or self._has_no_steps
            (self._steps if is_step else self._clear).setdefault(question.depth, outcome)
        elif question.is_induction:
            self._broken.setdefault(question.depth, outcome)
        else:
            self._stuck.append(outcome)
        for k, step in self._steps.items():
            if k <= self._cleared():
                return Proof(k, tuple(self._clear[depth] for depth in range(k)), step)
        return None

    def _cleared(self) -> int:
        """How many depths, from 0 up, are clear."""
        return next(depth for depth in range(len(self._clear) + 1) if depth not in self._clear)

    def open(self, limit: Open | None) -> Open:
        """`limit` says what ran out, if anything did."""
        depth = self._cleared() - 1 if self._cleared() else None
        if self._stuck:
            suffix = f"; then {limit.reason}" if limit else ""
            end = replace(self._stuck[0], reason=self._stuck[0].reason + suffix)
        elif (broken := self._broken.get(1)) is None or not depth:
            end = broken or self._broken.get(0) or limit or Open.behind(OutOfTime())
            end = replace(end, depth=depth or None)
        else:
            end = replace(broken, depth=depth)
        return replace(end, is_conceivable=self.is_conceivable, is_late=limit is not None)
