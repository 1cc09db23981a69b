"""Handing a plan's jobs to workers: each encoding's facts first, and then its properties."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from verify.engines.facts import Facts, Flaw
from verify.proving.assumptions import with_uncovered_calls
from verify.proving.jobs import blank_result, decide_property, establish_facts
from verify.proving.options import Options
from verify.proving.plan import Plan, Unit
from verify.results import Result, Verdict, without_lifted_assumptions
from verify.suite.declarations import Property
from verify.workers import Lost, Mishap, Workers, workers

# A job keeps to its own time, and then shrinks its counterexample. This is for one that hangs.
GRACE_SECONDS = 30.0


@dataclass(frozen=True)
class _FactsJob:
    encoding: str
    reachability: bool


@dataclass(frozen=True)
class _PropertyJob:
    position: int  # among the selected
    facts: Facts


_Job = _FactsJob | _PropertyJob
# Gives a unit's facts, with or without reachability, from memory or by calling the last argument.
Recall = Callable[[Unit, bool, Callable[[], Facts]], Facts]


@dataclass(frozen=True)
class Run:
    results: list[Result]
    was_interrupted: bool = False


def flaw_from(lost: Lost) -> Flaw:
    if lost.mishap is Mishap.TIMED_OUT:
        return Flaw(Verdict.UNKNOWN, lost.detail, "raise --timeout")
    if lost.mishap is Mishap.OUT_OF_MEMORY:
        return Flaw(Verdict.UNKNOWN, lost.detail, "raise --memory")
    return Flaw(Verdict.ERROR, lost.detail)


class _Runner:
    def __init__(
        self, plan: Plan, options: Options, on_result: Callable[[Result], object], recall: Recall
    ) -> None:
        self._plan, self._options, self._on_result, self._recall = plan, options, on_result, recall
        self.results: dict[Property, Result] = {}
        self._waiting: dict[_FactsJob, list[int]] = {}
        for position, stated in enumerate(plan.selected):
            self._waiting.setdefault(_FactsJob(stated.encoding, not stated.from_any), []).append(
                position
            )

    def work(self, job: _Job) -> Facts | Result:
        if isinstance(job, _FactsJob):
            unit = self._plan.units[job.encoding]
            afresh = partial(establish_facts, unit, self._options, reachability=job.reachability)
            return self._recall(unit, job.reachability, afresh)
        stated = self._plan.selected[job.position]
        return decide_property(self._plan.units[stated.encoding], stated, job.facts, self._options)

    def run(self, pool: Workers[_Job, Facts | Result]) -> None:
        timeout = self._options.timeout
        for job in sorted(self._waiting, key=lambda job: not job.reachability):
            unit = self._plan.units[job.encoding]
            parts = len(unit.system.summaries) + 1
            if job.reachability:
                parts += len(unit.system.actions) + 2 * len(unit.invariants)
            pool.submit(job, parts * timeout + GRACE_SECONDS)
        for done, outcome in pool.finished():
            if isinstance(done, _PropertyJob):
                assert not isinstance(outcome, Facts)
                self._record(self._plan.selected[done.position], outcome)
                continue
            facts = Facts(fatal=flaw_from(outcome)) if isinstance(outcome, Lost) else outcome
            assert isinstance(facts, Facts)
            for position in self._waiting[done]:
                pool.submit(_PropertyJob(position, facts), 2 * timeout + GRACE_SECONDS)

    def _record(self, stated: Property, outcome: Result | Lost) -> None:
        unit = self._plan.units[stated.encoding]
        if isinstance(outcome, Lost):
            flaw = flaw_from(outcome)
            outcome = replace(blank_result(unit, stated, flaw.verdict, flaw.reason), hint=flaw.hint)
        self.results[stated] = with_uncovered_calls(unit, stated, outcome)
        self._on_result(self.results[stated])


def run_plan(
    plan: Plan,
    options: Options,
    on_result: Callable[[Result], object] = lambda result: None,
    recall: Recall = lambda unit, reachability, afresh: afresh(),
) -> Run:
    """After an interrupt, what was not decided is `unknown`."""
    runner, was_interrupted = _Runner(plan, options, on_result, recall), False
    try:
        count = min(options.jobs, len(plan.selected))
        with workers(runner.work, count, memory=options.memory) as pool:
            runner.run(pool)
    except KeyboardInterrupt:
        was_interrupted = True
    results = dict(runner.results)
    for stated in plan.selected:
        if stated not in results:
            unit = plan.units[stated.encoding]
            results[stated] = blank_result(unit, stated, Verdict.UNKNOWN, "the run was interrupted")
    return Run(without_lifted_assumptions([results[s] for s in plan.selected]), was_interrupted)
