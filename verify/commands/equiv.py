"""The obligations of `equiv`: every function that may differ, callees before their callers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from verify import tuning
from verify.counterexample.revisions import ENCODING, counterexample
from verify.counterexample.shrink import shrunk
from verify.counterexample.trace import Goal
from verify.driver.meanings import Meanings
from verify.driver.obligation import Decision, Obligation, Shown, Topic
from verify.driver.options import Options
from verify.driver.pipeline import Pipeline
from verify.driver.scheduler import Pending
from verify.driver.widths import CallerWidths, at_each_width
from verify.equivalence import renaming
from verify.equivalence.revisions import Revisions
from verify.kernel.certificate import Abstraction
from verify.kernel.conditions import Conditions
from verify.kernel.equivalence import RevisionTheory
from verify.kernel.theorem import Name, Role
from verify.kernel.theory import Conjecture
from verify.results import Kind, Result, Run, Verdict
from verify.search.certifying import Found, as_found
from verify.search.outcomes import Open, Witness
from verify.search.slicing import heavy_callees
from verify.search.strategy import Search

_HINT = "state `same` for its two versions in a suite, which can have `requires` and summaries"


class RevisionTopic(Topic):
    theory: RevisionTheory

    def __init__(self, revisions: Revisions, options: Options) -> None:
        self.theory = RevisionTheory(revisions)
        self.meanings = [Meanings(each, options) for each in (revisions.old, revisions.new)]

    def meaning(self, obligation: Obligation) -> object:
        sides = [each.with_callees([obligation.name.subject]) for each in self.meanings]
        return sides, sorted(name.subject for name in obligation.given), obligation.is_shown

    def search(self, obligation: Obligation, conditions: Conditions) -> Found:
        end, conjecture = (
            Search(
                conditions, first=Abstraction(hidden=heavy_callees(conditions.conjecture))
            ).decide(Goal.DECISIVE),
            conditions.conjecture,
        )
        if isinstance(end, Witness) and obligation.is_shown:
            with conditions.portfolio.budget.timing("counterexample"):
                return Found.of([shrunk(conjecture.replayer, conjecture.claim, end.replay)])
        # No suite is at hand, to which a hint could add a summary or a loop invariant.
        if isinstance(end, Open):
            end = replace(end, hint="raise --timeout" if end.is_late else None)
        return as_found(end)

    def show(self, name: Name, conjecture: Conjecture, found: Found) -> Shown:
        told = (
            counterexample(conjecture.replayer, conjecture.claim, each) for each in found.replays
        )
        return Shown(next(told, None))


def comparable(revisions: Revisions) -> list[str]:
    """The functions in both whose code or callees changed, and whose signatures did not."""
    changed = (key for key in revisions.common if renaming.Name(key, True) in revisions.affected)
    return [key for key in changed if not revisions.has_new_signature(key)]


class _Comparison:
    def __init__(self, revisions: Revisions, named: Sequence[str], options: Options) -> None:
        self._revisions, self._named, self._options = revisions, named, options
        self.topic = RevisionTopic(revisions, options)
        self.pipeline = Pipeline({ENCODING: self.topic}, options)
        self._candidates = comparable(revisions)
        programs = revisions.old, revisions.new
        self._widths = list(map(CallerWidths, programs, revisions.effects))
        self._spare = tuning.CALLERS_SHARE * options.timeout
        self._last_caller: Pending[Decision] | None = None

    def decision(self, key: str) -> Pending[Decision]:
        return self.pipeline.scheduler.once(self._decided, key)

    async def _decided(self, key: str) -> Decision:
        revisions, name = self._revisions, Name(Role.SAME, key)
        callees = revisions.callees(key)
        # A callee that calls back cannot be waited for.
        below = [c for c in self._candidates if c in callees and key not in revisions.callees(c)]
        earlier = {c: await pending for c, pending in [(c, self.decision(c)) for c in below]}
        proved = (theorem.name for each in earlier.values() for theorem in each.theorems)
        alike = frozenset(each for each in proved if not each.widths)
        if theorem := self.topic.theory.by_congruence(name, alike):
            self.topic.theory.ledger.add([theorem])
            return Decision(theorems=(theorem,))
        obligation = Obligation(
            ENCODING, name, alike, is_shown=key in self._named or not self._named
        )
        differing = [callee for callee in below if earlier[callee].verdict is Verdict.REFUTED]
        if key in self._named or renaming.Name(key, True) in revisions.edited or not differing:
            return await self._at_each_width(obligation)
        caller = self._as_caller(obligation, differing[0], self._last_caller)
        self._last_caller = self.pipeline.scheduler.start(caller)
        return await self._last_caller

    async def _at_each_width(self, obligation: Obligation) -> Decision:
        old, new = (each.of(obligation.name.subject) for each in self._widths)
        widths = sorted({*old, *new}) if old and new else []
        return await at_each_width(self.pipeline, obligation, widths)

    async def _as_caller(
        self, obligation: Obligation, differing: str, before: Pending[Decision] | None
    ) -> Decision:
        """Once an edit is known to matter, its unedited callers share a little time, in turn."""
        if before is not None:
            await before
        decision = Decision(reason="not tried")
        if self._spare > 0:
            seconds = tuning.CALLER_SHARE * self._options.timeout
            decision = await self._at_each_width(replace(obligation, seconds=seconds))
            self._spare -= sum(decision.timings.values()) or seconds
        if decision.is_settled or decision.verdict is Verdict.ERROR:
            return decision
        reason = f"it calls {differing}, which differs; {decision.reason}"
        hint = f"give it the full time: --function '{obligation.name.subject}'"
        return replace(decision, reason=reason, hint=hint)

    def result(self, key: str, decision: Decision) -> Result:
        theory, name = self.topic.theory, Name(Role.SAME, key)
        blank = Result(ENCODING, key, Kind.SAME, Verdict.UNKNOWN, Kind.SAME.expectable[0])
        position, assumed = (
            self._revisions.new.function(key).span.position,
            theory.assumptions(name),
        )
        blank = replace(blank, position=position, assumptions=tuple(assumed), hint=_HINT)
        return decision.result(
            blank, theory.ruling(name) if decision.theorems else None, self._options
        )


def compare(
    revisions: Revisions,
    options: Options,
    named: Sequence[str] = (),
    on_result: Callable[[Result], object] = lambda result: None,
) -> Run:
    """The `named` functions, which must be in both with one signature, or else all that changed."""
    comparison, keys = _Comparison(revisions, named, options), named or comparable(revisions)
    pipeline, results = comparison.pipeline, {}

    def announce(key: str, decision: Decision) -> None:
        results[key] = comparison.result(key, decision)
        on_result(results[key])

    async def decide(key: str) -> None:
        announce(key, await comparison.decision(key))

    edited_first = sorted(keys, key=lambda key: renaming.Name(key, True) not in revisions.edited)
    pipeline.scheduler.run(map(decide, edited_first))
    comparison.topic.meanings[0].keep()
    for key in keys:
        if key not in results:
            announce(key, pipeline.unfinished)
    return Run([results[key] for key in keys], pipeline.scheduler.was_interrupted)
