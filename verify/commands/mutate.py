"""Handing mutants to workers, each with what the earlier ones have taught."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, replace
from functools import cache

from verify import tuning
from verify.commands.mutant_trial import Baseline, Trial
from verify.driver.options import Options
from verify.driver.plan import Plan
from verify.driver.scheduler import Scheduler
from verify.driver.workers import Lost, Mishap
from verify.mutation.judgement import Fate, Judgement, KeptRun
from verify.mutation.mutants import Mutant
from verify.mutation.reach import Site, call_depths, depended_on, entry_keys, in_contracts
from verify.mutation.survey import Survey, survey
from verify.results import Kind
from verify.suite.declarations import Property


class Suspects:
    """The selected properties that a mutant can affect."""

    def __init__(self, plan: Plan, sites: Set[Site], options: Options) -> None:
        self._plan = plan
        self._reach = {s: depended_on(plan.units[s.encoding], s) & sites for s in plan.selected}
        near = [stated for stated in plan.selected if self._reach[stated]]
        scheduler = Scheduler[int, Survey | None](
            lambda n: survey(plan.units[near[n].encoding], near[n], sites, options), options
        )
        self._surveys: dict[Property, Survey] = {}
        self._depths = cache(lambda encoding, keys: call_depths(plan.units[encoding], keys))
        self._borrowed = cache(lambda stated: in_contracts(plan.units[stated.encoding], stated))

        async def take(number: int) -> None:
            found = await scheduler.submit(number, options.timeout + tuning.GRACE_SECONDS)
            if isinstance(found, Survey):
                self._surveys[near[number]] = found

        scheduler.run(map(take, range(len(near))))
        if scheduler.was_interrupted:
            raise KeyboardInterrupt

    def _remoteness(self, stated: Property, site: Site) -> float:
        """A property notices best what is near its call, unless its statement borrows it."""
        unit, encoding = self._plan.units[stated.encoding], stated.encoding
        entries, is_same = entry_keys(unit, stated), stated.kind is Kind.SAME
        own, other = (entries[:1], entries[1:]) if is_same else (entries, [])
        is_borrowed = site in self._depths(encoding, frozenset(other))
        is_borrowed = is_borrowed or site in self._borrowed(stated)
        depth = self._depths(encoding, frozenset(own)).get(site, 0)
        return (depth + 1) * (tuning.BORROWED_REMOTENESS if is_borrowed else 1)

    def of(self, mutant: Mutant) -> dict[Property, float]:
        """Each with a number that is smaller the likelier it is to notice the mutant."""
        site, surveys = Site.of(mutant), self._surveys
        near = (stated for stated in self._plan.selected if site in self._reach[stated])
        return {
            s: self._remoteness(s, site) * (1 if s in surveys else tuning.UNSURVEYED_REMOTENESS)
            for s in near
            if s not in surveys or site in surveys[s].at_start or surveys[s].runs(mutant)
        }

    def is_run(self, mutant: Mutant) -> bool:
        """By the call of some property that has been surveyed."""
        return any(each.runs(mutant) for each in self._surveys.values())


@dataclass(frozen=True)
class _Job:
    position: int
    suspects: tuple[int, ...]  # among the selected properties
    runs: tuple[KeptRun, ...]


class _Campaign:
    def __init__(
        self,
        baseline: Baseline,
        mutants: Mapping[Mutant, Mapping[Property, float]],
        seconds: Mapping[str, float],
    ) -> None:
        self._baseline, self._mutants, self._seconds = baseline, list(mutants), seconds
        numbers = {stated: number for number, stated in enumerate(baseline.plan.selected)}
        self._suspects = [{numbers[s]: far for s, far in own.items()} for own in mutants.values()]
        self._kills: Counter[tuple[Site, str]] = Counter()
        self._runs: list[tuple[Site, KeptRun]] = []
        self._waiting = iter(range(len(mutants)))
        self.scheduler = Scheduler(self._work, baseline.options)
        self.judgements: dict[Mutant, Judgement] = {}

    def _work(self, job: _Job) -> Judgement:
        suspects = [self._baseline.plan.selected[number] for number in job.suspects]
        return Trial(self._baseline, self._mutants[job.position], suspects).judge(job.runs)

    def _job(self, position: int) -> _Job:
        site, selected = Site.of(self._mutants[position]), self._baseline.plan.selected

        def cost(number: int) -> float:
            name, remoteness = selected[number].name, self._suspects[position][number]
            return remoteness * (self._seconds[name] + 1) / (self._kills[site, name] + 1) ** 2

        # The rows of a table say alike, so each is less likely to notice than the last.
        rows, costs = Counter[object](), dict[int, float]()
        for number in sorted(self._suspects[position], key=cost):
            rows[family := selected[number].says or number] += 1
            costs[number] = cost(number) * rows[family]
        suspects = sorted(costs, key=costs.__getitem__)
        encodings = {selected[number].encoding for number in suspects}
        usable = [pair for pair in reversed(self._runs) if pair[1].encoding in encodings]
        runs = [run for _, run in sorted(usable, key=lambda pair: pair[0] != site)]
        return _Job(position, tuple(suspects), tuple(runs[: tuning.MAX_KEPT_RUNS]))

    async def take_turns(self, on_done: Callable[[Mutant, Judgement], object]) -> None:
        """One of these runs for each worker, so that a job is made only when it can start."""
        for position in self._waiting:
            job, mutant = self._job(position), self._mutants[position]
            turns = tuning.MUTANT_TURNS * (len(job.suspects) + 1)
            seconds = turns * self._baseline.options.timeout + tuning.GRACE_SECONDS
            outcome = await self.scheduler.submit(job, min(seconds, self._baseline.most_seconds))
            if isinstance(outcome, Lost):
                is_limit = outcome.mishap in (Mishap.TIMED_OUT, Mishap.OUT_OF_MEMORY)
                outcome = Judgement(
                    Fate.UNDECIDED if is_limit else Fate.ERROR, reason=outcome.detail
                )
            self._runs += [(Site.of(mutant), run) for run in outcome.runs]
            if outcome.fate is Fate.NOTICED and outcome.property is not None:
                self._kills[Site.of(mutant), outcome.property] += 1
            self.judgements[mutant] = replace(outcome, runs=())
            on_done(mutant, outcome)


def judge_mutants(
    baseline: Baseline,
    mutants: Mapping[Mutant, Mapping[Property, float]],
    seconds: Mapping[str, float],
    on_done: Callable[[Mutant, Judgement], object],
) -> tuple[dict[Mutant, Judgement], bool]:
    """Each mutant comes with its suspects, and `seconds` is what each property took unchanged.

    Also gives whether it was interrupted.
    """
    campaign = _Campaign(baseline, mutants, seconds)
    scheduler, judged = campaign.scheduler, campaign.judgements
    scheduler.run(campaign.take_turns(on_done) for _ in range(baseline.options.jobs))
    left = Judgement(Fate.UNDECIDED, reason=scheduler.why_unfinished)
    listed = (each for each in mutants if each in judged or not scheduler.was_interrupted)
    return {each: judged.get(each, left) for each in listed}, scheduler.was_interrupted
