"""Deciding a claim about a whole machine: lemmas about its callees, and then form by form."""

from __future__ import annotations

from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from verify import tuning
from verify.counterexample.trace import Goal
from verify.driver.obligation import Aim, Decision, Obligation, Splits
from verify.driver.pipeline import Pipeline
from verify.driver.plan import Unit
from verify.kernel.certificate import Certificate
from verify.kernel.theorem import Name, Relation, Role
from verify.search.bottom_up import bottom_up
from verify.search.slicing import is_untouched

_Suits = Callable[[Certificate], bool]
_Step = Callable[[Obligation], Awaitable[Decision]]


class ByCases:
    def __init__(self, unit: Unit, pipeline: Pipeline) -> None:
        self._system, self._theory, self._topic = unit.system, unit.theory, unit.encoding.name
        self._pipeline, self._scheduler = pipeline, pipeline.scheduler

    def is_sliced(self, name: Name) -> bool:
        system, claim = self._system, self._theory.claim(name)
        subjects = system.subjects_of(claim)
        if system.decoders.of(subjects):
            for key in system.effects.of_nodes(subjects).calls:  # Workers then inherit these.
                system.effects.of_function(key), system.weights.of_function(key)
        return bool(system.decoders.of(subjects)) or is_untouched(system, claim)

    async def decide(
        self, obligation: Obligation, suits: _Suits = lambda _: True, *, expects_trace: bool = False
    ) -> Decision:
        """With no decoder it is one obligation. A stored certificate is tried if it `suits`."""
        if not self.is_sliced(obligation.name):
            return await self._pipeline.discharge(obligation, suits)
        obligation, steps = replace(obligation, is_sliced=True), list[Decision]()

        async def step(own: Obligation) -> Decision:
            def fits(stored: Certificate) -> bool:
                return suits(stored) and (stored.split is None) == (own.splits is Splits.NEVER)

            steps.append(await self._pipeline.discharge(own, fits))
            return steps[-1]

        # A case takes no steps from `init`, so only the whole can give such a trace.
        is_sought = expects_trace and self._theory.claim(obligation.name).has_steps
        if (whole := await step(obligation) if is_sought else None) and whole.is_settled:
            return whole
        lemmas, timings = await self._scheduler.once(self._lemmas, obligation.name)
        obligation = replace(obligation, given=obligation.given | lemmas)
        decision = await self._staged(obligation, step, whole)
        decision = await self._with_causes(obligation, decision)
        decision = await self._with_excepted(obligation, decision)
        for each in steps:
            timings = timings + Counter(each.timings)
        return replace(decision, timings=dict(timings), cached=all(each.cached for each in steps))

    async def _staged(
        self, obligation: Obligation, step: _Step, whole: Decision | None
    ) -> Decision:
        """`whole` is what a full search has come to, if there has been one."""
        system, claim = self._system, self._theory.claim(obligation.name)
        can_split = claim.from_any or (claim.has_steps and system.stays_well_typed)
        if not (can_split and system.decoders.of(system.subjects_of(claim))):
            return await step(obligation)
        is_refuted = False
        if not (claim.excepted or system.split):
            brief = await step(replace(obligation, is_brief=True, is_shown=False))
            if brief.theorems and brief.is_settled:
                return brief
            if (is_refuted := brief.is_settled) and claim.has_steps:
                return await step(obligation)
        splits = Splits.BY_ANY if claim.excepted else Splits.BY_WORDS
        split = await step(replace(obligation, splits=splits))
        is_final = not is_refuted and (claim.from_any or obligation.aim is Aim.LEMMA)
        if split.is_settled or (split.cases and is_final):
            return split
        if (whole := whole or await step(obligation)).is_settled:
            return whole
        # A decoder of the state may be on only one of many paths, which each case would repeat.
        if (
            not split.cases
            and (split := await step(replace(obligation, splits=Splits.BY_ANY))).is_settled
        ):
            return split
        return replace(whole, cases=split.cases)

    async def _lemmas(self, name: Name) -> tuple[frozenset[Name], Counter[str]]:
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

        gather = self._scheduler.gather
        found = await gather(
            bottom_up(fact, system, callees, partial(attempt, position), gather)
            for position, fact in enumerate(self._theory.facts(name.subject))
        )
        names = (
            Name(Role.LEMMA, k, fact=(name.subject, n))
            for n, keys in enumerate(found)
            for k in keys
        )
        return frozenset(names), timings

    async def _with_causes(self, obligation: Obligation, whole: Decision) -> Decision:
        """The first case of each cause has its trace shrunk and told."""
        first: dict[str, Name] = {}
        cases = dict(whole.cases)
        for name, case in cases.items():
            if case.cause is not None and case.verdict is whole.verdict:
                first.setdefault(case.cause, name)
        if not (first and obligation.is_shown):
            return whole
        names = list(first.values())[: tuning.MAX_CAUSES]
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
            is_listed = [
                not x.is_rest and x.values[0] in excepted.get(x.function, ()) for x in name.cases
            ]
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
