"""Where a decision comes from: the cache, a stored certificate, or a search."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from verify import tuning
from verify.core.effects import Footprint
from verify.core.fingerprint import digest
from verify.counterexample.trace import Goal
from verify.driver.cache import Cache
from verify.driver.obligation import Aim, Decision, Obligation, Shown, Topic, summed
from verify.driver.options import Options
from verify.driver.proofs import ProofFolder, Unusable
from verify.driver.scheduler import Scheduler
from verify.driver.workers import Lost, Mishap
from verify.errors import InputError
from verify.kernel.certificate import EMPTY, Certificate
from verify.kernel.theorem import Name
from verify.results import Verdict

_LIMITS = {Mishap.TIMED_OUT: "raise --timeout", Mishap.OUT_OF_MEMORY: "raise --memory"}
_SEARCH_HINT = "run without --no-search, and keep what it writes"


def _is_lost(case: Decision) -> bool:
    return case.is_hopeless or (case.is_settled and not case.theorems)


class Pipeline:
    def __init__(
        self, topics: Mapping[str, Topic], options: Options, twins: frozenset[str] = frozenset()
    ) -> None:
        self._topics, self.options = topics, options
        self.scheduler = Scheduler(self._work, options)
        self._cache = options.cache and options.searches and Cache(options.cache, options)
        self._proofs = options.proofs and ProofFolder(options.proofs, twins)
        self._stored = cache(self._proofs.read) if self._proofs else None
        self._done: dict[tuple[str, str], list[tuple[Name, Decision]]] = defaultdict(list)
        self._cases: dict[Obligation, tuple[frozenset[Name], Decision]] = {}

    def _work(self, obligation: Obligation) -> Decision:
        return self._topics[obligation.topic].discharge(obligation, self.options)

    async def discharge(
        self, obligation: Obligation, suits: Callable[[Certificate], bool] = lambda _: True
    ) -> Decision:
        """Its theorems go into the ledger. A stored certificate is tried only if it `suits`."""
        stored = None
        if self._stored and obligation.goals:
            stored = self._stored(obligation.topic, obligation.name)
            stored = EMPTY if isinstance(stored, Certificate) and not suits(stored) else stored
        decision = await self._with_cases(obligation, stored)
        is_stale = decision.cases and not decision.is_settled and isinstance(stored, Certificate)
        if is_stale and self.options.searches:
            return await self._with_cases(obligation, None)
        return decision

    async def _with_cases(
        self, obligation: Obligation, stored: Certificate | Unusable | None
    ) -> Decision:
        if obligation.is_brief and obligation.name.cases and stored is None:
            decision = await self._brief_case(obligation)
        else:
            decision = await self._decision(obligation, stored)
        self._topics[obligation.topic].theory.ledger.add(decision.theorems)
        own = obligation.name
        self._done[obligation.topic, own.fact[0] if own.fact else own.subject] += [(own, decision)]
        names = [name for each in decision.theorems for name in each.needs if name.cases]
        if (split := decision.certificate.split) is None or not names:
            return decision
        part = replace(obligation, goals=Goal.DECISIVE, is_shown=False)
        parts = [replace(part, name=name) for name in names]
        is_stored = decision.certificate == stored
        certificates = [*split.cases.values(), split.rest] if is_stored else [None] * len(names)
        brief = [replace(each, is_brief=True) for each in parts]
        cases = await self._while_open(brief, certificates)
        # The hard cases are worth their time only while the whole may still be proved.
        if self.options.searches and not (obligation.is_brief or any(map(_is_lost, cases))):
            cases = await self.scheduler.gather(map(self._in_full, parts, cases))
        return decision.with_cases(dict(zip(names, cases, strict=True)))

    async def _while_open(
        self, parts: Sequence[Obligation], stored: Sequence[Certificate | None]
    ) -> list[Decision]:
        """A lemma is of no use once one case is lost, so the rest then stay undecided."""
        size = tuning.LEMMA_CASES_AT_ONCE if parts[0].aim is Aim.LEMMA else len(parts)
        cases: list[Decision] = []
        while len(cases) < len(parts) and not any(map(_is_lost, cases)):
            batch = slice(len(cases), len(cases) + size)
            cases += await self.scheduler.gather(map(self._with_cases, parts[batch], stored[batch]))
        return cases + [Decision(cached=True)] * (len(parts) - len(cases))

    async def _brief_case(self, obligation: Obligation) -> Decision:
        """A second pass asks for every case again. Only new lemmas can change one that is open."""
        given = frozenset(each for each in obligation.given if not each.fact)
        earlier, decision = self._cases.get(asked := replace(obligation, given=given), (None, None))
        if decision is not None and (decision.is_settled or earlier == obligation.given):
            return replace(decision, timings={})
        self._cases[asked] = obligation.given, (decision := await self._decision(obligation, None))
        return decision

    async def _in_full(self, obligation: Obligation, brief: Decision) -> Decision:
        return brief if brief.is_settled else await self.discharge_case(obligation)

    async def discharge_case(self, obligation: Obligation) -> Decision:
        """It has no file of its own."""
        return await self._with_cases(obligation, None)

    @property
    def unfinished(self) -> Decision:
        hint = "run it again" if self.scheduler.was_interrupted else "raise --max-time"
        return Decision(reason=self.scheduler.why_unfinished, hint=hint)

    def unfinished_of(self, topic: str, subject: str) -> Decision:
        """With the time of those of its jobs that have ended, and the cases that are hopeless."""
        done, end = self._done[topic, subject], self.unfinished
        cases = {name for name, each in done if name.cases and each.is_settled}
        reason = f"{end.reason}, with {len(cases)} of its cases decided" if cases else end.reason
        hopeless = tuple((name, each) for name, each in done if name.cases and each.is_hopeless)
        timings = summed(*(each.timings for _, each in done))
        return replace(end, reason=reason, timings=timings, cases=hopeless)

    def has_empty_certificate(self, topic: str, name: Name) -> bool:
        return self._stored is not None and self._stored(topic, name) == EMPTY

    def keep(self, topic: str, name: Name, decision: Decision) -> None:
        """Write its certificate back. An empty one says that search found nothing."""
        if self._proofs and self.options.searches:
            self._proofs.write(topic, name, decision.certificate)

    async def _decision(
        self, obligation: Obligation, stored: Certificate | Unusable | None
    ) -> Decision:
        known = self._recalled(obligation)
        is_new = stored is not None and not (known and known.certificate == stored)
        if is_new and isinstance(stored, Certificate) and stored.traces and self.options.searches:
            # Search starts from the trace, since an edit may have made the claim ill-defined too.
            obligation, known = replace(obligation, hints=stored), None
        elif is_new and stored is not None:
            checked = await self._checked(obligation, stored)
            # A witness is worth another search, and an edit may have left no run at all.
            is_whole = checked.is_settled and not checked.certificate.lacks_witness
            if is_whole or not self.options.searches:
                return checked
        if known and (recalled := await self._told_again(obligation, known)):
            return recalled
        decision = await self._run(obligation)
        if self._cache and decision.is_lasting:
            key, footprint = self._key(obligation), decision.footprint
            within = self._topics[obligation.topic].meaning_within(obligation, footprint)
            self._cache.put(key, footprint)
            self._cache.put((key, within), replace(decision, shown=Shown(), footprint=Footprint()))
        return decision

    def _key(self, obligation: Obligation) -> str:
        asked = (
            obligation.name,
            obligation.goals.value,
            obligation.aim,
            obligation.seconds,
            (obligation.is_sliced, obligation.splits, obligation.is_brief),
        )
        return digest(asked, self._topics[obligation.topic].meaning(obligation))

    def _recalled(self, obligation: Obligation) -> Decision | None:
        """The last footprint says which functions must be as they were."""
        if self._cache and (footprint := self._cache.get(key := self._key(obligation), Footprint)):
            with suppress(InputError):  # One of them is gone.
                within = self._topics[obligation.topic].meaning_within(obligation, footprint)
                return self._cache.get((key, within), Decision)
        return None

    async def _checked(self, obligation: Obligation, stored: Certificate | Unusable) -> Decision:
        if isinstance(stored, Unusable):
            return Decision(reason=stored.reason, hint=_SEARCH_HINT)
        if stored == EMPTY:
            reason = "its certificate has no proof of it"
            return Decision(reason=reason, hint=_SEARCH_HINT, is_lasting=True)
        checked = await self._run(replace(obligation, certificate=stored))
        return (
            checked if checked.is_settled else replace(checked, hint=checked.hint or _SEARCH_HINT)
        )

    async def _told_again(self, obligation: Obligation, known: Decision) -> Decision | None:
        """An edit that changes no meaning may move the places that a trace shows."""
        is_told = obligation.is_shown or known.verdict is Verdict.ILL_DEFINED
        if not (is_told and known.certificate.traces):
            return replace(known, cached=True)
        again = await self._run(replace(obligation, certificate=known.certificate))
        if again.verdict is not known.verdict:
            return None
        reason, error = again.reason or known.reason, again.error
        return replace(known, reason=reason, error=error, shown=again.shown, cached=True)

    async def _run(self, obligation: Obligation) -> Decision:
        # Search and the check of its certificate each keep to the time-out. This is for a hang.
        seconds = 2 * (obligation.seconds or self.options.timeout) + tuning.GRACE_SECONDS
        outcome = await self.scheduler.submit(obligation, seconds)
        if not isinstance(outcome, Lost):
            return outcome
        verdict = Verdict.UNKNOWN if outcome.mishap in _LIMITS else Verdict.ERROR
        return Decision(verdict, outcome.detail, _LIMITS.get(outcome.mishap))
