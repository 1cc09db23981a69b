"""The obligations of `sweep`: that each function cannot fail, after all that it calls."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from verify import tuning
from verify.driver.obligation import Aim, Decision, Obligation, summed
from verify.driver.options import Options
from verify.driver.pipeline import Pipeline
from verify.driver.scheduler import Pending
from verify.driver.widths import CallerWidths, at_each_width
from verify.kernel.theorem import Name, Role
from verify.results import Kind, Result, Run, Verdict
from verify.sweeping.examination import SweepTopic
from verify.sweeping.findings import with_programs

_HINT = "state `safe` for it in a suite, where `requires` can rule that case out"


class _Sweep:
    def __init__(self, topic: SweepTopic, selected: Collection[str], options: Options) -> None:
        self._graph, self._theory = topic.graph, topic.theory
        self._selected, self._options = set(selected), options
        self.pipeline = Pipeline({"": topic}, options)
        system = topic.theory.replayer.system
        self._widths = CallerWidths(system.program, system.effects)
        self._earlier: dict[str, dict[str, Decision]] = {}
        self._with_checks: set[str] = set()

    def decision(self, key: str) -> Pending[Decision]:
        return self.pipeline.scheduler.once(self._decided, key)

    async def _decided(self, key: str) -> Decision:
        """It uses only what must end before it starts, so that timing cannot change a verdict."""
        name, below = Name(Role.SAFE, key), self._graph.below(key)
        earlier = self._earlier[key] = {}
        for callee, pending in [(callee, self.decision(callee)) for callee in below]:
            earlier[callee] = await pending
            earlier |= self._earlier[callee]
        proved = (theorem.name for each in earlier.values() for theorem in each.theorems)
        safe = frozenset(each for each in proved if not each.widths)
        if (theorem := self._theory.by_form(name)) and safe.issuperset(theorem.needs):
            self._theory.ledger.add([theorem])
            decision, is_trivial = Decision(theorems=(theorem,)), True
        else:
            failing = {k: e.certificate.traces for k, e in earlier.items() if e.certificate.traces}
            obligation = Obligation("", name, safe, is_shown=key in self._selected, hints=failing)
            decision = await at_each_width(self.pipeline, obligation, self._widths.of(key))
            # A proof with no method came to `false` as its terms were built.
            is_trivial = (proof := decision.certificate.proof) is not None and not proof.step.method
        if not is_trivial or self._graph.has_checks(key) or self._with_checks.intersection(below):
            self._with_checks.add(key)
        return decision

    def result(self, key: str, decision: Decision) -> Result:
        if decision.verdict is Verdict.REFUTED and decision.reason:
            decision = replace(decision, reason=f"it may have more errors: {decision.reason}")
        blank = Result("", key, Kind.SAFE, Verdict.UNKNOWN, Kind.SAFE.expectable[0])
        has_checks = key in self._with_checks or not decision.theorems
        position = self._graph.functions[key].span.position
        blank = replace(blank, position=position, has_checks=has_checks, hint=_HINT)
        ruling = self._theory.ruling(Name(Role.SAFE, key)) if decision.theorems else None
        return decision.result(blank, ruling, self._options)


async def _programs(sweep: _Sweep, entry: str, options: Options) -> Decision:
    seconds = options.timeout * tuning.SWEEP_PROGRAM_TIMEOUTS
    obligation = Obligation("", Name(Role.SAFE, entry), aim=Aim.PROGRAM, seconds=seconds, hints={})
    return await sweep.pipeline.discharge(obligation)


def _with_programs(result: Result, programs: Decision, options: Options) -> Result:
    if (own := dict(programs.cases).get(Name(Role.SAFE, result.id))) is None:
        reason = f"no programs were tried: {programs.reason}"
        if programs.verdict is Verdict.ERROR:
            return replace(result, verdict=Verdict.ERROR, reason=reason)
        return replace(result, warnings=(*result.warnings, reason))
    spent = programs.timings if own.shown.coverage else {}
    timings = summed(result.timings, spent) if options.explains else {}
    result = replace(result, seconds=result.seconds + sum(spent.values()), timings=timings)
    return with_programs(replace(result, cached=False), own.shown)


def run_sweep(
    topic: SweepTopic,
    selected: Sequence[str],
    options: Options,
    on_result: Callable[[Result], object] = lambda result: None,
) -> Run:
    """Their callees are examined too."""
    sweep, results = _Sweep(topic, selected, options), {}

    entries = sorted(topic.entries.intersection(selected)) if topic.machine else []
    programs = list[Decision]()

    async def search(entry: str) -> None:
        programs.append(await _programs(sweep, entry, options))

    async def decide(key: str) -> None:
        results[key] = sweep.result(key, await sweep.decision(key))
        on_result(results[key])

    # The search for programs is by far the longest job, so it starts first.
    sweep.pipeline.scheduler.run([*map(search, entries[:1]), *map(decide, selected)])
    topic.meanings.keep()
    whole = [results.get(key) or sweep.result(key, sweep.pipeline.unfinished) for key in selected]
    found = programs[0] if programs else sweep.pipeline.unfinished
    whole = [_with_programs(each, found, options) if each.id in entries else each for each in whole]
    return Run(whole, sweep.pipeline.scheduler.was_interrupted)
