"""Deciding a claim about a whole machine: lemmas about its callees, and then form by form."""

from __future__ import annotations

from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from verify import tuning
from verify.core.types import BitsType
from verify.counterexample.trace import Goal
from verify.driver.obligation import Aim, Decision, Obligation, Splits, summed
from verify.driver.pipeline import Pipeline
from verify.driver.plan import Unit
from verify.kernel.certificate import Certificate
from verify.kernel.theorem import Name, Relation, Role
from verify.results import Verdict
from verify.search.bottom_up import bottom_up
from verify.search.slicing import is_untouched
from verify.suite.system import Claim

_Suits = Callable[[Certificate], bool]
_Step = Callable[[Obligation], Awaitable[Decision]]


class ByCases:
    def __init__(self, unit: Unit, pipeline: Pipeline) -> None:
        self._system, self._theory, self._topic = unit.system, unit.theory, unit.encoding.name
        self._pipeline, self._scheduler = pipeline, pipeline.scheduler

    def is_sliced(self, name: Name) -> bool:
        system, claim = self._system, self._theory.claim(name)
        subjects = [*claim.functions, *(each.function for each in system.steps_of(claim))]
        if system.decoders.of(subjects):
            for key in system.effects.of_nodes(subjects).calls:  # Workers then inherit these.
                system.effects.of_function(key), system.weights.of_function(key)
        return bool(system.decoders.of(subjects)) or is_untouched(system, claim)

    async def decide(
        self, obligation: Obligation, suits: _Suits = lambda _: True, *, expects_trace: bool = False
    ) -> Decision:
        """With no decoder it is one obligation. A stored certificate is tried if it `suits`."""
        steps = list[Decision]()

        async def step(own: Obligation) -> Decision:
            def fits(stored: Certificate) -> bool:
                return suits(stored) and (stored.split is None) == (own.splits is Splits.NEVER)

            steps.append(await self._pipeline.discharge(own, fits))
            return steps[-1]

        # Finding the decoders reads every function, which a claim about one form need not.
        if self.may_fix_opcode(obligation.name) and not expects_trace:
            narrow = await step(replace(obligation, aim=Aim.ONE_FORM))
            if narrow.is_settled:
                return narrow
        is_sought = expects_trace and self._theory.claim(obligation.name).has_steps
        program = self._program_search(obligation)
        if not self.is_sliced(obligation.name):
            return await self._or_program(
                await self._pipeline.discharge(obligation, suits), program
            )
        obligation = replace(obligation, is_sliced=True, leads=())
        # The solver gets through two steps of a machine at most, and a case takes none.
        if is_sought and program and self._system.has_words:
            if (found := await step(program)).is_settled:
                return found
            program = None
        # A step is known to break its induction, so the cases could only name more such steps.
        if program and program.leads:
            if (found := await step(replace(program, is_brief=True))).is_settled:
                return found
            program = program if found.is_lasting else None  # Or else it has had all its time.
        if (whole := await step(obligation) if is_sought else None) and whole.is_settled:
            return whole

        async def with_lemmas(own: Obligation, is_transitive: bool) -> Obligation:
            lemmas, spent = await self._scheduler.once(self._lemmas, own.name, is_transitive)
            steps.append(Decision(timings=spent, cached=True))
            return replace(own, given=own.given | lemmas)

        obligation = await with_lemmas(obligation, True)
        decision = await self._briefly(obligation, step)
        if program and self._system.has_words and not (decision.is_settled or program.leads):
            program = replace(program, leads=decision.leads)
            found = await step(replace(program, is_brief=True))
            decision = found if found.is_settled else decision
            program = program if found.is_lasting or not program.leads else None
        if not decision.is_settled:
            is_open = not any(case.is_hopeless for _, case in decision.cases)
            obligation = await with_lemmas(obligation, False) if is_open else obligation
            decision = await self._fully(obligation, step, whole)
        if program and not decision.is_settled and (found := await step(program)).is_settled:
            decision = found
        if not decision.is_settled:  # A fault of ours in any try may be why.
            decision = next((each for each in steps if each.verdict is Verdict.ERROR), decision)
        decision = await self._with_causes(obligation, decision)
        decision = await self._with_excepted(obligation, decision)
        timings = summed(*(each.timings for each in steps))
        return replace(decision, timings=timings, cached=all(each.cached for each in steps))

    async def briefly(self, obligation: Obligation, *, may_split: bool) -> Decision:
        """With a fixed amount of work, for the whole and then for each case."""
        claim = self._theory.claim(obligation.name)
        brief = replace(obligation, is_brief=True, is_sliced=self._system.has_words)
        whole = await self._pipeline.discharge(brief, lambda stored: stored.split is None)
        if whole.is_settled or not (may_split and self._can_split(claim)):
            return whole
        own = self._by_forms(replace(brief, is_sliced=True))
        split = await self._pipeline.discharge(own, lambda stored: stored.split is not None)
        return split if split.theorems else whole

    def _program_search(self, obligation: Obligation) -> Obligation | None:
        options, claim = self._pipeline.options, self._theory.claim(obligation.name)
        is_wanted = claim.has_steps and obligation.aim is Aim.DECIDE and options.searches
        return replace(obligation, aim=Aim.PROGRAM) if is_wanted and options.runs_programs else None

    async def _or_program(self, decision: Decision, program: Obligation | None) -> Decision:
        if decision.is_settled or decision.verdict is Verdict.ERROR or program is None:
            return decision
        found = await self._pipeline.discharge(program)
        is_news = found.is_settled or found.verdict is Verdict.ERROR
        timings = summed(decision.timings, found.timings)
        return replace(found if is_news else decision, timings=timings)

    def may_fix_opcode(self, name: Name) -> bool:
        claim = self._theory.claim(name)
        is_plain = not (claim.has_steps or claim.excepted or self._system.split)
        has_word = any(isinstance(each.type, BitsType) for each in claim.parameters)
        return is_plain and has_word and claim.requires is not None

    def _can_split(self, claim: Claim) -> bool:
        system = self._system
        has_one_call = claim.from_any or (claim.has_steps and system.stays_well_typed)
        return has_one_call and bool(system.decoders.of(system.subjects_of(claim)))

    def _by_forms(self, obligation: Obligation) -> Obligation:
        is_listed = self._theory.claim(obligation.name).excepted
        return replace(obligation, splits=Splits.BY_ANY if is_listed else Splits.BY_WORDS)

    async def _briefly(self, obligation: Obligation, step: _Step) -> Decision:
        """A false claim is split too, so that the report can name its forms."""
        claim, brief = self._theory.claim(obligation.name), replace(obligation, is_brief=True)
        can_split, whole = self._can_split(claim), Decision()
        if not (can_split and (claim.excepted or self._system.split)):
            whole = await step(brief)
        is_told = whole.theorems or claim.has_steps or claim.kind.is_reachability
        if not can_split or (whole.is_settled and is_told):
            return whole
        split = await step(self._by_forms(brief))
        return whole if whole.is_settled and not split.is_settled else split

    async def _fully(self, obligation: Obligation, step: _Step, whole: Decision | None) -> Decision:
        """`whole` is what a full search has come to, if there has been one."""
        claim = self._theory.claim(obligation.name)
        if not self._can_split(claim):
            return whole or await step(obligation)
        split = await step(self._by_forms(obligation))
        if split.is_settled or (split.cases and (claim.from_any or obligation.aim is Aim.LEMMA)):
            return split
        if (whole := whole or await step(obligation)).is_settled:
            return whole
        # A decoder of the state may be on only one of many paths, which each case would repeat.
        split = split if split.cases else await step(replace(obligation, splits=Splits.BY_ANY))
        return split if split.is_settled else replace(whole, cases=split.cases)

    async def _lemmas(
        self, name: Name, is_transitive: bool
    ) -> tuple[frozenset[Name], dict[str, float]]:
        """With the time that they took."""
        system, timings = self._system, Counter[str]()
        callees = system.effects.of_nodes(system.subjects_of(self._theory.claim(name))).calls

        async def attempt(position: int, key: str, proved: frozenset[str]) -> bool | None:
            own = Name(Role.LEMMA, key, fact=(name.subject, position))
            given = frozenset(own._replace(subject=each) for each in proved)
            decision = await self._pipeline.discharge(
                Obligation(self._topic, own, given, is_sliced=True, is_brief=True)
            )
            timings.update(decision.timings)
            if decision.has(Relation.HOLDS):
                self._pipeline.keep(self._topic, own, decision)
            # With no search, a lemma that has no certificate is one that search found false.
            is_known = decision.is_settled or not self._pipeline.options.searches
            return decision.has(Relation.HOLDS) if is_known else None

        gather, facts = self._scheduler.gather, dict(enumerate(self._theory.facts(name.subject)))
        own = [n for n in facts if facts[n].is_transitive == is_transitive]
        found = await gather(
            bottom_up(facts[n], system, callees, partial(attempt, n), gather) for n in own
        )
        pairs = ((n, key) for n, keys in zip(own, found, strict=True) for key in keys)
        return frozenset(Name(Role.LEMMA, key, fact=(name.subject, n)) for n, key in pairs), dict(
            timings
        )

    async def _with_causes(self, obligation: Obligation, whole: Decision) -> Decision:
        """The first case of each cause has its trace shrunk and told."""
        first: dict[str, Name] = {}
        cases = dict(whole.cases)
        for name, case in cases.items():
            if case.cause is not None and case.verdict is whole.verdict:
                first.setdefault(case.cause, name)
        if not (first and obligation.is_shown):
            return whole
        most = 1 if whole.verdict is Verdict.REACHED else tuning.MAX_CAUSES
        names = list(first.values())[:most]
        again = (
            replace(obligation, name=n, goals=Goal.DECISIVE, hints=cases[n].certificate)
            for n in names
        )
        told = await self._scheduler.gather(map(self._pipeline.discharge_case, again))
        for name, each in zip(names, told, strict=True):
            if each.verdict is whole.verdict:
                cases[name] = replace(each, cause=cases[name].cause)
        return replace(cases[names[0]], cases=tuple(cases.items()))

    async def _with_excepted(self, obligation: Obligation, whole: Decision) -> Decision:
        """Each excepted form gets the verdict that it would have had."""
        excepted, cases = (
            self._theory.claim(obligation.name).excepted,
            dict[Name, Decision | None](),
        )
        for name, case in whole.cases:
            is_listed = [each.form in excepted.get(each.function, ()) for each in name.cases]
            if any(is_listed) and case.theorems:
                cases[
                    name._replace(
                        role=Role.UNEXCEPTED, cases=name.cases[: is_listed.index(True) + 1]
                    )
                ] = None
            else:
                cases[name] = case

        async def decided(name: Name) -> tuple[Name, Decision]:
            if (case := cases[name]) is None and self._pipeline.options.searches:
                own = replace(
                    obligation, name=name, goals=Goal.DECISIVE, is_shown=False, is_brief=True
                )
                case = await self._pipeline.discharge_case(own)
            return name, case or Decision()

        return replace(whole, cases=tuple(await self._scheduler.gather(map(decided, cases))))
