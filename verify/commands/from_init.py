"""Whether a program can break a property that a state which is set directly breaks."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import replace

from verify.commands.by_cases import ByCases
from verify.counterexample.trace import Trace
from verify.driver.obligation import Aim, Decision, Obligation, summed
from verify.driver.pipeline import Pipeline
from verify.driver.plan import Unit
from verify.kernel.certificate import Certificate
from verify.kernel.theorem import Name, Role
from verify.results import FromInit, Reachability, Verdict


class Reaching:
    """For one property."""

    def __init__(self, unit: Unit, pipeline: Pipeline, by_cases: ByCases, id_: str) -> None:
        self._unit, self._pipeline, self._by_cases = unit, pipeline, by_cases
        self._topic, self._theory = unit.encoding.name, unit.theory
        self._direct, inside = Name(Role.REACHABLE, id_), Name(Role.INSIDE, id_)
        self._claim = self._theory.claim(self._direct)
        self._sought = inside if self._theory.claim(inside).inside else self._direct
        self.timings: dict[str, float] = {}
        self.fault: Decision | None = None  # of ours

    def _noted(self, name: Name, decision: Decision) -> Decision:
        self.timings = summed(self.timings, {} if decision.cached else decision.timings)
        if decision.verdict is Verdict.ERROR:
            self.fault = decision
        if decision.is_settled:
            self._pipeline.keep(self._topic, name, decision)
        return decision

    async def _program(self, *others: Decision, is_brief: bool) -> Decision:
        leads = tuple(trace for each in others for trace in each.certificate.traces[:1])
        own = Obligation(self._topic, self._sought, aim=Aim.PROGRAM, is_shown=True, leads=leads)
        found = await self._pipeline.discharge(replace(own, is_brief=is_brief), _has_traces)
        return self._noted(self._sought, found)

    def _may_exclude(self, lemmas: frozenset[Name], refutation: Decision) -> bool:
        """Some invariant speaks of a variable that the counterexample sets."""
        traces = filter(None, map(Trace.from_json, refutation.certificate.traces))
        stated = (each for name in lemmas for each in self._theory.claim(name).expressions)
        read = self._unit.system.effects.of_nodes(stated).reads
        return any(read.intersection(trace.start or ()) for trace in traces)

    def _ruled_out(self, decision: Decision) -> FromInit | None:
        if (ruling := self._theory.unreachability(self._direct.subject)) is None:
            return None
        proof = decision.certificate.proof
        inferred = proof.inferred.invariants if proof and proof.inferred else ()
        used = (*ruling.lemmas, *inferred)
        return FromInit(Reachability.RULED_OUT, invariants=used, assumptions=ruling.assumptions)

    async def answer(
        self,
        refutation: Decision,
        invariants: Callable[[], Awaitable[frozenset[Name]]],
        *,
        is_expected: bool,
    ) -> FromInit:
        """A search that is stored as fruitless may be stale, so it is made again for a surprise."""
        is_inside = self._sought is not self._direct
        has_words = self._unit.system.has_words
        if is_expected and self._pipeline.has_empty_certificate(self._topic, self._sought):
            reason = "an earlier search found no program; run without --proofs to search again"
            return FromInit(Reachability.NOT_KNOWN, reason)
        if has_words and (found := _reached(await self._program(refutation, is_brief=True))):
            return found
        lemmas = await invariants()
        own = Obligation(self._topic, self._direct, lemmas, is_shown=not is_inside)
        direct, may_exclude = Decision(), self._may_exclude(lemmas, refutation)
        if may_exclude or not has_words:  # The solver finds no program of words.
            direct = await self._by_cases.briefly(own, may_split=may_exclude)
        if found := self._ruled_out(self._noted(self._direct, direct)) or _reached(direct):
            return found
        if not self._unit.system.actions:
            return FromInit(Reachability.NOT_KNOWN, direct.reason or "the encoding has no actions")
        searched = await self._program(refutation, direct, is_brief=not has_words)
        if found := _reached(searched):
            return found
        if self.fault is None:  # No verdict rests on it, so it is not worth repeating.
            self._pipeline.keep(self._topic, self._sought, searched)
        reasons = [searched.reason]
        if is_inside and direct.verdict is Verdict.REFUTED:
            reasons.append("a direct call breaks it in a state that a program reaches")
        elif direct.theorems:
            reasons.append("it holds between steps, but a step may make the call midway")
        return FromInit(Reachability.NOT_KNOWN, "; ".join(filter(None, reasons)))


def _has_traces(stored: Certificate) -> bool:
    return bool(stored.traces)


def _reached(decision: Decision) -> FromInit | None:
    program = decision.shown.counterexample if decision.verdict is Verdict.REFUTED else None
    return FromInit(Reachability.REACHED, program=program) if program else None
