"""Trying one mutant, by the cheapest means first, until some property notices it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from math import inf

from verify import tuning
from verify.commands.equiv import RevisionTopic
from verify.commands.prove import Prover
from verify.commands.suite_topic import SuiteTopic
from verify.concrete import DynamicError, OutOfFuel
from verify.counterexample.trace import Goal, Trace
from verify.driver.obligation import Aim, Decision, Obligation
from verify.driver.options import Options
from verify.driver.pipeline import Pipeline
from verify.driver.plan import Inputs, Plan, Unit, bind_plan
from verify.equivalence.revisions import Revisions
from verify.errors import InputError
from verify.kernel.theorem import Name, Role
from verify.mutation.judgement import Fate, Judgement, KeptRun
from verify.mutation.mutants import Mutant
from verify.mutation.reach import entry_keys, keys_in_contracts
from verify.results import Standing, Verdict
from verify.smt.budget import Budget
from verify.suite.declarations import Property, Suite


@dataclass(frozen=True)
class Baseline:
    """The suite as it is. Each selected property has its expected verdict."""

    suite: Suite
    inputs: Mapping[str, Inputs]
    plan: Plan
    options: Options
    most_seconds: float = inf  # of CPU time, for one mutant


class Trial:
    def __init__(self, baseline: Baseline, mutant: Mutant, suspects: Sequence[Property]) -> None:
        """`suspects` are all that can depend on the change, the likeliest to notice it first."""
        self._baseline, self._mutant, self._suspects = baseline, mutant, suspects
        self._options = replace(baseline.options, jobs=0, deadline=inf)
        self._open, self._budget = list(suspects), Budget(inf)
        self._found: list[KeptRun] = []
        self._glanced: set[Property] = set()
        self._unit, self._revisions = cache(self._load), cache(self._compared)
        self._prover = cache(self._new_prover)

    def judge(self, runs: Sequence[KeptRun]) -> Judgement:
        try:
            judgement = self._judged(runs)
        except InputError as error:
            judgement = Judgement(Fate.INVALID, reason=error.message)
        timings = self._budget.timings if self._options.explains else {}
        return replace(judgement, runs=tuple(self._found), timings=timings)

    def _judged(self, runs: Sequence[KeptRun]) -> Judgement:
        if not self._suspects:
            self._unit(self._home())  # It may still be one that the checker refuses.
        likeliest = self._suspects[: tuning.LIKELIEST_SUSPECTS]
        others = self._suspects[tuning.LIKELIEST_SUSPECTS :]
        if noticed := self._by_short_runs(runs, likeliest, tuning.FIRST_GLANCES_SECONDS):
            return noticed
        if self._is_harmless(in_callers=False):
            return Judgement(Fate.HARMLESS)
        if noticed := self._by_short_runs((), likeliest):
            return noticed
        if others and self._is_harmless(in_callers=True):  # That costs less than they all would.
            return Judgement(Fate.HARMLESS, reason="no caller can tell")
        if noticed := self._by_short_runs(runs, others):
            return noticed
        with self._budget.timing("proofs"):
            judgement = self._by_proof()
        if judgement.fate is not Fate.NOTICED and not others and self._is_harmless(in_callers=True):
            return Judgement(Fate.HARMLESS, reason="no caller can tell")
        return judgement

    def _home(self) -> str:
        """An encoding that has the changed file."""
        source = self._mutant.span.source
        units = self._baseline.plan.units.items()
        return next(name for name, unit in units if source in unit.system.program.sources)

    def _load(self, encoding: str) -> Unit:
        changed, inputs = self._mutant.applied(), self._baseline.inputs[encoding]
        sources, patches = (
            [changed if source.path == changed.path else source for source in files]
            for files in (inputs.sources, inputs.patches)
        )
        own = list(self._baseline.plan.units[encoding].claims)
        own = [each for each in own if each.has_steps or each in self._suspects] or own[:1]
        suite = replace(self._baseline.suite, properties=tuple(own))
        plan = bind_plan(suite, own, {encoding: Inputs(sources, patches)}, self._options.cache)
        return plan.units[encoding]

    def _compared(self, encoding: str) -> Revisions:
        old, new = self._baseline.plan.units[encoding], self._unit(encoding)
        return Revisions(old.system.program, new.system.program)

    def _new_prover(self, encoding: str) -> Prover:
        unit = self._unit(encoding)
        pipeline = Pipeline({encoding: SuiteTopic(unit, self._options)}, self._options)
        return Prover(unit, pipeline, shows=False)

    def _subject(self, stated: Property) -> tuple[str, ...]:
        return tuple(each.key for each in self._unit(stated.encoding).claims[stated].functions)

    def _keep(self, stated: Property, decision: Decision) -> None:
        traces = filter(None, map(Trace.from_json, decision.certificate.traces))
        self._found += [KeptRun(stated.encoding, self._subject(stated), each) for each in traces]

    def _settle(self, stated: Property, verdict: Verdict) -> Judgement | None:
        if verdict is not stated.expected:
            return Judgement(Fate.NOTICED, stated.name, verdict)
        self._open.remove(stated)
        return None

    def _replayed(self, run: KeptRun, stated: Property) -> Goal:
        """What the run shows of the property, which need not be the one that it was found for."""
        unit = self._unit(run.encoding)
        replayer, claim = unit.theory.replayer, unit.claims[stated]
        trace = run.trace if claim.bound else replace(run.trace, bound=())
        if run.functions != self._subject(stated) or not replayer.admits(claim, trace):
            return Goal(0)
        return replayer.replay(claim, trace, tuning.QUICK_FUEL).met & Goal.DECISIVE

    def _by_replay(self, runs: Sequence[KeptRun], some: Sequence[Property]) -> Judgement | None:
        for run in runs:
            for stated in [s for s in some if s.encoding == run.encoding and s in self._open]:
                if met := self._replayed(run, stated):
                    is_failing = Goal.ILL_DEFINED in met
                    verdict = Verdict.ILL_DEFINED if is_failing else stated.kind.with_trace
                    if noticed := self._settle(stated, verdict):
                        return noticed
        return None

    def _by_short_runs(
        self, runs: Sequence[KeptRun], some: Sequence[Property], seconds: float = inf
    ) -> Judgement | None:
        # Those errors are in the initial state, as a proof will say.
        with suppress(DynamicError, OutOfFuel), self._budget.timing("short runs"):
            return self._by_replay(runs, some) or self._by_short_search(some, seconds)
        return None

    def _by_short_search(self, some: Sequence[Property], seconds: float) -> Judgement | None:
        """One that is cut short by the `seconds`, of which each gets a share, can be made again."""
        ends, share = self._budget.used + seconds, seconds * tuning.GLANCE_SHARE
        for stated in [each for each in some if each in self._open and each not in self._glanced]:
            if self._budget.used > ends:
                break
            pipeline, name = self._prover(stated.encoding).pipeline, Name(Role.PROPERTY, stated.id)
            limit = share if share < self._options.timeout else None
            glance = Obligation(stated.encoding, name, aim=Aim.GLANCE, seconds=limit)
            decision = pipeline.scheduler.finish(pipeline.discharge(glance))
            if limit is None or decision.is_lasting:
                self._glanced.add(stated)
            self._keep(stated, decision)
            if decision.certificate.traces and (noticed := self._settle(stated, decision.verdict)):
                return noticed
            if decision.theorems and stated.expected is stated.kind.with_trace:
                self._open.sort(key=lambda each: each is not stated)
                return None
        return None

    def _by_proof(self) -> Judgement:
        judgement = Judgement(
            Fate.SURVIVED, reason=None if self._suspects else "no property runs it"
        )
        for stated in self._open:
            prover = self._prover(stated.encoding)
            decision = prover.pipeline.scheduler.finish(prover.decision(stated))
            result = prover.result(stated, decision)
            self._keep(stated, decision)
            if result.standing is Standing.UNDECIDED:
                judgement = Judgement(Fate.UNDECIDED, stated.name, result.verdict, result.reason)
            elif result.standing is not Standing.AS_EXPECTED:
                return Judgement(Fate.NOTICED, stated.name, result.verdict)
        return judgement

    def _is_harmless(self, *, in_callers: bool) -> bool:
        pairs = self._comparisons(in_callers)
        with self._budget.timing("equivalence"):
            return bool(self._suspects) and all(pair and self._is_alike(*pair) for pair in pairs)

    def _is_alike(self, revisions: Revisions, key: str) -> bool:
        topic, name = RevisionTopic(revisions, self._options), Name(Role.SAME, key)
        seconds = self._options.timeout * tuning.HARMLESSNESS_SHARE
        pipeline = Pipeline({"": topic}, self._options)
        pipeline.scheduler.finish(pipeline.discharge(Obligation("", name, seconds=seconds)))
        return topic.theory.ruling(name) is not None

    def _comparisons(self, in_callers: bool) -> Iterator[tuple[Revisions, str] | None]:
        """Each function that must be proved alike; None for one of which that would not do."""
        for encoding in dict.fromkeys(stated.encoding for stated in self._suspects):
            old, new = self._baseline.plan.units[encoding], self._unit(encoding)
            revisions = self._revisions(encoding)
            keys = [name.text for name in sorted(revisions.edited) if name.is_function]
            if in_callers:
                own = [stated for stated in self._suspects if stated.encoding == encoding]
                seen = (keys_in_contracts(old, s).union(entry_keys(old, s)) for s in own)
                if set().union(*seen).intersection(keys):
                    yield None
                direct = old.system.effects.direct
                keys = [key for key in revisions.common if direct(key).calls.intersection(keys)]
            for key in keys:
                # Equivalence takes all errors as one, but a caller can tell exceptions apart.
                throws = any(unit.system.effects.of_function(key).throws for unit in (old, new))
                yield None if throws else (revisions, key)
