"""The obligations behind each property of a suite, and the order in which they are needed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from verify.commands.by_cases import ByCases
from verify.commands.case_report import with_breaches, with_cases
from verify.commands.from_init import Reaching
from verify.commands.inferred_text import with_inferred
from verify.commands.suite_topic import SuiteTopic
from verify.counterexample.trace import Goal
from verify.driver.cache import Cache
from verify.driver.keys import text_key
from verify.driver.obligation import Aim, Decision, Obligation, summed
from verify.driver.options import Options
from verify.driver.pipeline import Pipeline
from verify.driver.plan import Inputs, Unit, bind_plan
from verify.driver.scheduler import Pending
from verify.files import case_twins
from verify.kernel.certificate import Certificate
from verify.kernel.theorem import Name, Relation, Role
from verify.results import (
    FromInit,
    Reachability,
    Result,
    Run,
    Standing,
    Verdict,
    without_lifted_assumptions,
)
from verify.search.houdini import houdini
from verify.suite.declarations import Property, Suite

_GOALS = {
    Role.START: Goal(0),
    Role.INIT: Goal(0),
    Role.ACTION: Goal.COMPLETION,
    Role.STAND_IN: Goal.COMPLETION,
}
_DOUBTS = {
    Role.GUARD: "the `requires` of the action {} may be able to fail",
    Role.ACTION: "it is not known whether the action {} can complete",
    Role.STAND_IN: "it is not known whether anything can meet the summary of {}",
    Role.SUMMARY: "the summary of {} could not be held against its body",
    Role.SAFE: "the summary of {} could not be held against its body",
}


def _is_inductive(certificate: Certificate) -> bool:
    """Any other proof could lean on a candidate that leans on it in the same state."""
    return (proof := certificate.proof) is None or proof.k > 0 or not proof.step.lemmas


class Prover:
    """For one encoding. No obligation depends on which properties are selected."""

    def __init__(self, unit: Unit, pipeline: Pipeline, *, shows: bool = True) -> None:
        self._unit, self._theory, self._shows = unit, unit.theory, shows
        self.pipeline, self._scheduler = pipeline, pipeline.scheduler
        self._topic = unit.encoding.name
        self._by_cases = ByCases(unit, pipeline)
        self._as_lemma: dict[Name, Decision] = {}

    async def decision(self, stated: Property) -> Decision:
        name = Name(Role.PROPERTY, stated.id)
        if not self._by_cases.may_fix_opcode(name):
            self._by_cases.is_sliced(name)  # Before the first job starts the workers.
        if (flaw := await self._flaw(name)) is not None:
            return flaw
        own = await self._own(stated)
        # A proof may have used summaries that only a loop invariant or a lemma calls.
        return await self._summary_flaw(self._theory.summaries(name, own.pinned)) or own

    def result(self, stated: Property, decision: Decision) -> Result:
        name = Name(Role.PROPERTY, stated.id)
        ruling = self._theory.ruling(name) if decision.theorems else None
        result = decision.result(self._unit.blank_result(stated), ruling, self.pipeline.options)
        result = with_cases(result, self._unit, stated, decision)
        if ruling and (proof := decision.certificate.proof) and proof.inferred:
            result = with_inferred(result, proof.inferred)
        if ruling is None and (decision.is_settled or decision.depth is not None):
            assumed = self._theory.assumptions(name, decision.pinned)
            result = replace(result, assumptions=tuple(assumed))
        return result

    async def with_program(self, result: Result, decision: Decision) -> Result:
        """Says of a counterexample from any state whether a program can do the same."""
        system, options = self._unit.system, self.pipeline.options
        is_set_directly = self._theory.claim(Name(Role.PROPERTY, result.id)).from_any
        has_programs = (system.init or system.actions) and options.runs_programs
        if not (result.verdict is Verdict.REFUTED and is_set_directly and has_programs):
            return result
        if flaw := await self._first_flaw([Name(Role.INIT)]):
            reason = flaw.reason or flaw.theorems[0].remark
            return replace(result, from_init=FromInit(Reachability.NOT_KNOWN, reason))
        reaching = Reaching(self._unit, self.pipeline, self._by_cases, result.id)
        is_expected = result.standing is Standing.AS_EXPECTED
        answer = await reaching.answer(decision, self._proved_invariants, is_expected=is_expected)
        if reaching.fault:
            return replace(result, verdict=Verdict.ERROR, reason=reaching.fault.reason)
        timings = summed(result.timings, reaching.timings) if options.explains else {}
        seconds = result.seconds + sum(reaching.timings.values())
        cached = result.cached and not reaching.timings
        return replace(result, from_init=answer, timings=timings, seconds=seconds, cached=cached)

    async def _own(self, stated: Property) -> Decision:
        name, claim = Name(Role.PROPERTY, stated.id), self._unit.claims[stated]
        lemmas = await self._proved_invariants() if claim.has_steps else frozenset()
        if name in lemmas:
            return self._as_lemma[name]
        needs_witness = claim.functions or claim.requires
        goals = Goal.DECISIVE | Goal.COMPLETION if needs_witness else Goal.DECISIVE
        as_lemma = self._as_lemma.get(name, Decision())
        leads = as_lemma.leads if as_lemma.leads and self._unit.system.has_words else ()
        decision = await self._by_cases.decide(
            Obligation(self._topic, name, lemmas, goals, is_shown=self._shows, leads=leads),
            expects_trace=stated.expected is stated.kind.with_trace,
        )
        if decision.is_settled:
            self.pipeline.keep(self._topic, name, decision)
        spent = {} if as_lemma.cached else as_lemma.timings
        return replace(decision, timings=summed(spent, decision.timings))

    def _proved_invariants(self) -> Pending[frozenset[Name]]:
        return self._scheduler.once(self._houdini)

    async def _houdini(self) -> frozenset[Name]:
        async def attempt(name: Name, alive: frozenset[Name]) -> Collection[Name] | None:
            obligation = Obligation(self._topic, name, alive, aim=Aim.LEMMA)
            decision = self._as_lemma[name] = await self._by_cases.decide(obligation, _is_inductive)
            parts = (decision, *(case for _, case in decision.cases))
            needs = {x for part in parts for each in part.theorems for x in each.needs}
            used = [x for x in needs if x.role is Role.PROPERTY and not x.cases]
            return used if decision.has(Relation.HOLDS) else None

        lemmas = await houdini(self._unit.invariants, attempt, self._scheduler.gather)
        for name in lemmas:
            self.pipeline.keep(self._topic, name, self._as_lemma[name])
        return lemmas

    async def _side_condition(self, name: Name, given: frozenset[Name]) -> Decision:
        aim = Aim.GLANCE if name.role in (Role.SUMMARY, Role.SAFE) else Aim.DECIDE
        goals = _GOALS.get(name.role, Goal.DECISIVE)
        is_sliced = name.role is Role.ACTION and self._by_cases.is_sliced(name)
        obligation = Obligation(self._topic, name, given, goals, aim, is_sliced=is_sliced)
        decision = await self.pipeline.discharge(obligation)
        is_tried = aim is Aim.GLANCE and decision.verdict is not Verdict.ERROR
        if goals and (decision.is_settled or is_tried):
            self.pipeline.keep(self._topic, name, decision)
        return decision

    async def _flaw(self, name: Name) -> Decision | None:
        """What settles the verdict before the claim itself is looked at."""
        flaw = await self._first_flaw([Name(Role.START)])
        flaw = flaw or await self._summary_flaw(self._theory.summaries(name))
        if flaw or self._theory.claim(name).from_any:
            return flaw
        conditions = [
            Name(role, subject)
            for subject, action in self._theory.actions.items()
            for role in ((Role.GUARD, Role.ACTION) if action.requires else (Role.ACTION,))
        ]
        flaw = await self._first_flaw([Name(Role.INIT)])
        if flaw or not self._theory.claim(name).has_steps:
            return flaw
        return await self._first_flaw(conditions, await self._proved_invariants())

    async def _summary_flaw(self, keys: Sequence[str]) -> Decision | None:
        names = [Name(role, key) for key in keys for role in (Role.STAND_IN, Role.SUMMARY)]
        if flaw := await self._first_flaw(names):
            return flaw
        proved = (key for key in keys if self._theory.ledger.support(Name(Role.SUMMARY, key)))
        return await self._first_flaw([Name(Role.SAFE, key) for key in proved])

    async def _first_flaw(
        self, names: Iterable[Name], given: frozenset[Name] = frozenset()
    ) -> Decision | None:
        """A certain one comes before one that is only feared."""
        pending = {name: self._scheduler.once(self._side_condition, name, given) for name in names}
        flaws = [flaw for name in pending if (flaw := self._as_flaw(name, await pending[name]))]
        return max(flaws, key=lambda flaw: flaw.is_settled, default=None)

    def _as_flaw(self, name: Name, decision: Decision) -> Decision | None:
        if decision.has(Relation.NEVER_COMPLETES):
            return replace(decision, timings={})
        if decision.verdict is Verdict.ILL_DEFINED and name.role is Role.GUARD:
            reason = f"the `requires` of the action {name.subject} can fail: {decision.error}"
            return Decision(decision.verdict, reason, is_settled=True)
        # A summary that search cannot prove is assumed. One whose certificate is lost is in doubt.
        is_tried = self.pipeline.options.searches or decision.is_lasting
        is_optional = name.role in (Role.SUMMARY, Role.SAFE) and is_tried
        if decision.is_settled or (is_optional and decision.verdict is not Verdict.ERROR):
            return None
        doubt = _DOUBTS.get(name.role, "").format(name.subject)
        verdict = Verdict.ERROR if decision.verdict is Verdict.ERROR else Verdict.UNKNOWN
        return Decision(verdict, ": ".join(filter(None, [doubt, decision.reason])), decision.hint)


def _twins(suite: Suite) -> frozenset[str]:
    """Properties, actions and summaries each have their certificates in a folder of their own."""
    twins = case_twins(stated.name for stated in suite.properties)
    for name, encoding in suite.encodings.items():
        twins |= case_twins(f"{name}/{action.call.text}" for action in encoding.actions)
        twins |= case_twins(f"{name}/{summary.function.text}" for summary in encoding.abstract)
    return twins


def decide_suite(
    suite: Suite,
    selected: Sequence[Property],
    inputs: Mapping[str, Inputs],
    options: Options,
    on_result: Callable[[Result], object] = lambda result: None,
    *,
    seeks_programs: bool = True,
) -> Run:
    """A whole result is also cached under the text of its files, and then no ASL is loaded.

    Without `seeks_programs`, a counterexample from any state is not tried from `init`.
    """
    cache = Cache(options.cache, options) if options.cache and not options.proofs else None
    texts = {
        name: (text_key(suite, suite.encodings[name], inputs[name]), seeks_programs)
        for name in inputs
        if cache
    }
    found = {
        s.name: r for s in selected if cache and (r := cache.get((texts[s.encoding], s.id), Result))
    }
    plan = bind_plan(suite, [s for s in selected if s.name not in found], inputs, options.cache)
    topics = {name: SuiteTopic(unit, options) for name, unit in plan.units.items()}
    pipeline = Pipeline(topics, options, _twins(suite))
    provers = {name: Prover(unit, pipeline) for name, unit in plan.units.items()}

    async def decide(stated: Property) -> Result:
        if stated.name not in found:
            prover = provers[stated.encoding]
            decision = await prover.decision(stated)
            result = found[stated.name] = prover.result(stated, decision)
            if seeks_programs:  # If the run is cut short meanwhile, the verdict stands.
                result = found[stated.name] = await prover.with_program(result, decision)
            if cache and result.standing not in (Standing.UNDECIDED, Standing.FAULT):
                cases = tuple(replace(case, cached=True) for case in result.cases)
                kept = replace(result, cached=True, timings={}, cases=cases)
                cache.put((texts[stated.encoding], stated.id), kept)
        return found[stated.name]

    async def announce(stated: Property) -> None:
        """Once it is known which of its assumptions other proofs do away with."""
        result = await pending[stated.name]
        names = (f"{stated.encoding}/{id_}" for a in result.assumptions for id_ in a.lifted_by)
        others = [await pending[name] for name in names if name in pending]
        announced.add(stated)
        on_result(without_lifted_assumptions([result, *others])[0])

    pending = {stated.name: pipeline.scheduler.start(decide(stated)) for stated in selected}
    announced: set[Property] = set()
    pipeline.scheduler.run(map(announce, selected))
    for topic in topics.values():
        topic.meanings.keep()
    for stated in plan.selected:
        unit = plan.units[stated.encoding]
        end = with_breaches(unit, pipeline.unfinished_of(stated.encoding, stated.id))
        found.setdefault(stated.name, end.result(unit.blank_result(stated), None, options))
    results = without_lifted_assumptions([found[stated.name] for stated in selected])
    for stated, result in zip(selected, results, strict=True):
        if stated not in announced:
            on_result(result)
    return Run(results, pipeline.scheduler.was_interrupted)
