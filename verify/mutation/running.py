"""Handing mutants to workers, each with what the earlier ones have taught."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from verify.mutation.mutants import Mutant
from verify.mutation.reach import Site, depended_on
from verify.mutation.runs import KeptRun
from verify.mutation.trial import Baseline, Fate, Judgement, Trial
from verify.proving.running import GRACE_SECONDS
from verify.workers import Lost, Mishap, Workers, workers

_MOST_RUNS = 96
_TURNS = 6  # how many times a property's time a trial can spend on it, with its lemmas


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
        self.judgements: dict[Mutant, Judgement] = {}

    def work(self, job: _Job) -> Judgement:
        suspects = [self._baseline.plan.selected[number] for number in job.suspects]
        return Trial(self._baseline, self._mutants[job.position], suspects).judge(job.runs)

    def _submit(self, pool: Workers[_Job, Judgement], position: int) -> None:
        site, selected = Site.of(self._mutants[position]), self._baseline.plan.selected

        def cost(number: int) -> float:
            name = selected[number].name
            return (self._seconds[name] + 1) / (self._kills[site, name] + 1) ** 2

        suspects = sorted((n for n, sites in enumerate(self._reach) if site in sites), key=cost)
        encodings = {selected[number].encoding for number in suspects}
        usable = [pair for pair in reversed(self._runs) if pair[1].encoding in encodings]
        runs = [run for _, run in sorted(usable, key=lambda pair: pair[0] != site)][:_MOST_RUNS]
        seconds = _TURNS * self._baseline.options.timeout * (len(suspects) + 1) + GRACE_SECONDS
        pool.submit(_Job(position, tuple(suspects), tuple(runs)), seconds)

    def run(self, pool: Workers[_Job, Judgement], on_done: Callable[[Mutant], object]) -> None:
        positions = iter(range(len(self._mutants)))
        for _, position in zip(range(self._baseline.options.jobs), positions, strict=False):
            self._submit(pool, position)
        for job, outcome in pool.finished():
            mutant = self._mutants[job.position]
            if isinstance(outcome, Lost):
                is_limit = outcome.mishap in (Mishap.TIMED_OUT, Mishap.OUT_OF_MEMORY)
                outcome = Judgement(
                    Fate.UNDECIDED if is_limit else Fate.ERROR, reason=outcome.detail
                )
            self._runs += [(Site.of(mutant), run) for run in outcome.runs]
            if outcome.fate is Fate.NOTICED and outcome.property is not None:
                self._kills[Site.of(mutant), outcome.property] += 1
            self.judgements[mutant] = replace(outcome, runs=())
            on_done(mutant)
            if (following := next(positions, None)) is not None:
                self._submit(pool, following)


def judge_mutants(
    baseline: Baseline,
    mutants: Sequence[Mutant],
    seconds: Mapping[str, float],
    on_done: Callable[[Mutant], object] = lambda mutant: None,
) -> dict[Mutant, Judgement]:
    """`seconds` is what each property took unchanged. After an interrupt, some are missing."""
    campaign, options = _Campaign(baseline, mutants, seconds), baseline.options
    count = min(options.jobs, len(mutants))
    with suppress(KeyboardInterrupt), workers(campaign.work, count, memory=options.memory) as pool:
        campaign.run(pool, on_done)
    return {each: campaign.judgements[each] for each in mutants if each in campaign.judgements}
