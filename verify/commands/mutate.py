"""Handing mutants to workers, each with what the earlier ones have taught."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from verify import tuning
from verify.commands.mutant_trial import Baseline, Trial
from verify.driver.scheduler import Scheduler
from verify.driver.workers import Lost, Mishap
from verify.mutation.judgement import Fate, Judgement, KeptRun
from verify.mutation.mutants import Mutant
from verify.mutation.reach import Site, depended_on


@dataclass(frozen=True)
class _Job:
    position: int
    suspects: tuple[int, ...]  # among the selected properties
    runs: tuple[KeptRun, ...]


class _Campaign:
    def __init__(
        self, baseline: Baseline, mutants: Sequence[Mutant], seconds: Mapping[str, float]
    ) -> None:
        self._baseline, self._mutants, self._seconds = baseline, mutants, seconds
        plan = baseline.plan
        self._reach = [depended_on(plan.units[s.encoding], s) for s in plan.selected]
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
            name = selected[number].name
            return (self._seconds[name] + 1) / (self._kills[site, name] + 1) ** 2

        suspects = sorted((n for n, sites in enumerate(self._reach) if site in sites), key=cost)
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
            outcome = await self.scheduler.submit(job, seconds)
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
    mutants: Sequence[Mutant],
    seconds: Mapping[str, float],
    on_done: Callable[[Mutant, Judgement], object],
) -> tuple[dict[Mutant, Judgement], bool]:
    """`seconds` is what each property took unchanged. Also gives whether it was interrupted."""
    campaign = _Campaign(baseline, mutants, seconds)
    scheduler, judged = campaign.scheduler, campaign.judgements
    scheduler.run(campaign.take_turns(on_done) for _ in range(baseline.options.jobs))
    left = Judgement(Fate.UNDECIDED, reason=scheduler.why_unfinished)
    listed = (each for each in mutants if each in judged or not scheduler.was_interrupted)
    return {each: judged.get(each, left) for each in listed}, scheduler.was_interrupted
