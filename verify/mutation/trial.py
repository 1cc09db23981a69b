"""Trying one mutant, by the cheapest means first, until some property notices it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cache

from verify.concrete import DynamicError, OutOfFuel
from verify.engines.facts import Facts
from verify.engines.outcomes import Never, Witness
from verify.engines.search import Search
from verify.engines.tasks import Effort
from verify.engines.trace import Goal
from verify.engines.verdicts import decide
from verify.equivalence.deciding import decide_function
from verify.equivalence.revisions import Revisions
from verify.errors import InputError
from verify.mutation.mutants import Mutant
from verify.mutation.reach import entry_keys, keys_in_contracts
from verify.mutation.runs import KeptRun
from verify.proving.assumptions import flaw_of, reachable_summaries
from verify.proving.jobs import establish_facts
from verify.proving.options import Options
from verify.proving.plan import Inputs, Plan, Unit, bind_plan
from verify.results import Verdict
from verify.smt.budget import OutOfTime
from verify.smt.terms import forget_all
from verify.suite.declarations import Property, Suite
from verify.symbolic.values import Unsupported

_QUICK_EFFORT = 1
_QUICK_DEPTH = 2
_EQUIVALENCE_SHARE = 0.25  # of one property's time
_UNDECIDED = (Verdict.BOUNDED, Verdict.UNKNOWN)


class Fate(Enum):
    NOTICED = "noticed"
    SURVIVED = "survived"
    UNDECIDED = "undecided"  # no property is shown to notice it, and one is not shown not to
    HARMLESS = "harmless"  # proved equivalent
    INVALID = "invalid"  # the checker refuses it
    ERROR = "error"


@dataclass(frozen=True)
class Judgement:
    fate: Fate
    property: str | None = None  # the one that noticed it, or is undecided
    verdict: Verdict | None = None
    reason: str | None = None
    runs: tuple[KeptRun, ...] = field(default=(), repr=False)  # those found on the way


@dataclass(frozen=True)
class Baseline:
    """The suite as it is. Each selected property has its expected verdict."""

    suite: Suite
    inputs: Mapping[str, Inputs]
    plan: Plan
    options: Options


class Trial:
    def __init__(self, baseline: Baseline, mutant: Mutant, suspects: Sequence[Property]) -> None:
        """`suspects` are all that can depend on the change, the likeliest to notice it first."""
        self._baseline, self._mutant, self._options = baseline, mutant, baseline.options
        self._suspects = suspects
        self._open = list(suspects)
        self._proofs: dict[Property, Never] = {}
        self._found: list[KeptRun] = []
        self._unit = cache(self._load)
        self._facts = cache(self._establish)

    def judge(self, runs: Sequence[KeptRun]) -> Judgement:
        forget_all()
        try:
            judgement = self._judged(runs)
        except InputError as error:
            judgement = Judgement(Fate.INVALID, reason=error.message)
        return replace(judgement, runs=tuple(self._found))

    def _judged(self, runs: Sequence[KeptRun]) -> Judgement:
        if not self._suspects:
            self._unit(self._home())  # It may still be one that the checker refuses.
        with suppress(DynamicError, OutOfFuel):  # in the initial state, as the facts will say
            if noticed := self._by_replay(runs) or self._by_short_search():
                return noticed
        if self._is_harmless(in_callers=False):
            return Judgement(Fate.HARMLESS)
        judgement = self._by_proof()
        if judgement.fate is not Fate.NOTICED and self._is_harmless(in_callers=True):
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
        plan = bind_plan(self._baseline.suite, own, {encoding: Inputs(sources, patches)})
        return plan.units[encoding]

    def _establish(self, encoding: str, reachability: bool) -> Facts:
        return establish_facts(self._unit(encoding), self._options, reachability=reachability)

    def _settle(self, stated: Property, met: Goal) -> Judgement | None:
        """A run has met this goal."""
        verdict = Verdict.ILL_DEFINED if Goal.ILL_DEFINED in met else stated.kind.with_trace
        if verdict is not stated.expected:
            return Judgement(Fate.NOTICED, stated.name, verdict)
        self._open.remove(stated)
        return None

    def _by_replay(self, runs: Sequence[KeptRun]) -> Judgement | None:
        for run in runs:
            for stated in [each for each in self._open if each.encoding == run.encoding]:
                met = run.meets(self._unit(run.encoding), stated) & Goal.DECISIVE
                if met and (noticed := self._settle(stated, met)):
                    return noticed
        return None

    def _by_short_search(self) -> Judgement | None:
        searches: dict[Property, Search] = {}
        for depth in range(_QUICK_DEPTH + 1):
            for stated in [each for each in self._open if not (depth and each.from_any)]:
                unit, portfolio = self._unit(stated.encoding), self._options.portfolio()
                if stated not in searches:
                    searches[stated] = Search(unit.replayer, portfolio, unit.claims[stated], {})
                effort, outcome = Effort(portfolio), None
                with suppress(OutOfTime, Unsupported):
                    task = searches[stated].bounded(effort, Goal.DECISIVE, depth)
                    outcome = effort.finish(task, _QUICK_EFFORT)
                if isinstance(outcome, Witness):
                    self._found.append(KeptRun.of(unit, stated, outcome.replay))
                    if noticed := self._settle(stated, outcome.replay.met):
                        return noticed
                elif isinstance(outcome, Never) and stated.from_any:
                    if stated.expected is stated.kind.with_trace:
                        return Judgement(Fate.NOTICED, stated.name, stated.kind.without_trace)
                    self._proofs[stated] = outcome
        return None

    def _by_proof(self) -> Judgement:
        judgement = Judgement(Fate.SURVIVED)
        for stated in self._open:
            verdict, reason = self._verdict(stated)
            if verdict in _UNDECIDED:
                judgement = Judgement(Fate.UNDECIDED, stated.name, verdict, reason)
            elif verdict is not stated.expected:
                return Judgement(Fate.NOTICED, stated.name, verdict)
        return judgement

    def _verdict(self, stated: Property) -> tuple[Verdict, str | None]:
        unit = self._unit(stated.encoding)
        claim, facts = unit.claims[stated], self._facts(stated.encoding, not stated.from_any)
        if (flaw := flaw_of(claim, reachable_summaries(unit, claim), facts)) is not None:
            return flaw.verdict, flaw.reason
        forget_all()
        lemmas = {name: unit.invariants[name] for name in facts.lemmas}
        search = Search(unit.replayer, self._options.portfolio(), claim, lemmas)
        decision = decide(search, claim, self._proofs.get(stated) or facts.lemmas.get(stated.id))
        if decision.replay is not None:
            self._found.append(KeptRun.of(unit, stated, decision.replay))
        return decision.verdict, decision.reason

    def _is_harmless(self, *, in_callers: bool) -> bool:
        options = replace(self._options, timeout=self._options.timeout * _EQUIVALENCE_SHARE)
        compared = self._comparisons(in_callers)
        verdicts = (
            decide_function(*pair, (), options).verdict if pair else None for pair in compared
        )
        return bool(self._suspects) and all(verdict is Verdict.PROVED for verdict in verdicts)

    def _comparisons(self, in_callers: bool) -> Iterator[tuple[Revisions, str] | None]:
        """Each function that must be proved alike; None for one of which that would not do."""
        for encoding in dict.fromkeys(stated.encoding for stated in self._suspects):
            old, new = self._baseline.plan.units[encoding], self._unit(encoding)
            revisions = Revisions(old.system.program, new.system.program)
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
