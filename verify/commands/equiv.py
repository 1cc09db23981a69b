"""The obligations of `equiv`: every function that may differ, callees before their callers."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from math import floor, inf, log2, pow

from verify import tuning
from verify.commands.equiv_impact import Impacts
from verify.counterexample.revisions import ENCODING, counterexample
from verify.counterexample.trace import Trace
from verify.driver.meanings import Meanings
from verify.driver.obligation import Decision, Obligation, Shown, Topic, summed
from verify.driver.options import DEFAULT_TIMEOUT, Options
from verify.driver.pipeline import Pipeline
from verify.driver.widths import CallerWidths, at_each_width
from verify.equivalence import renaming
from verify.equivalence.revisions import Revisions
from verify.kernel.conditions import Conditions
from verify.kernel.equivalence import RevisionTheory
from verify.kernel.theorem import Name, Role
from verify.kernel.theory import Conjecture
from verify.results import Impact, Kind, Result, Run, Verdict
from verify.search.certifying import Found, as_found
from verify.search.differences import decide_difference, plainest
from verify.search.outcomes import Open, Witness
from verify.search.precedents import Precedent, precedent
from verify.smt.budget import OutOfTime
from verify.smt.tactics import Tactic

_HINT = "state `same` for its two versions in a suite, which can have `requires` and summaries"
_LATE_HINT = "raise --timeout"
_LEVELLED_HINT = "choose the value with --config"


class RevisionTopic(Topic):
    theory: RevisionTheory

    def __init__(self, revisions: Revisions, options: Options) -> None:
        self.theory = RevisionTheory(revisions)
        self._redeclared = [*revisions.new_initial_values(), *revisions.indirect_initial_values]
        self._growths = [each.text for each in revisions.widening.growths]
        self.meanings = [Meanings(each, options) for each in (revisions.old, revisions.new)]

    def meaning(self, obligation: Obligation) -> object:
        sides = [each.with_callees([obligation.name.subject]) for each in self.meanings]
        given = sorted(name.subject for name in obligation.given)
        return sides, given, obligation.is_shown, self._growths

    def discharge(self, obligation: Obligation, options: Options) -> Decision:
        if (obligation.seconds or inf) < tuning.MIN_RECURRENCE_SECONDS:
            options = replace(options, without=(*options.without, Tactic.RECURRENCES))
        return super().discharge(obligation, options)

    def search(self, obligation: Obligation, conditions: Conditions) -> Found:
        try:
            end = decide_difference(conditions, obligation.hints or ())
        except OutOfTime as limit:  # In a concrete run. It too deserves a longer round.
            end = Open.behind(limit)
        if isinstance(end, Witness):
            trace = plainest(conditions, end.replay) if obligation.is_shown else end.replay.trace
            return Found.of([trace])
        # No suite is at hand, to which a hint could add a summary or a loop invariant.
        if isinstance(end, Open):
            end = replace(end, hint=_LATE_HINT if end.is_late else None)
        return as_found(end)

    def show(self, name: Name, conjecture: Conjecture, found: Found) -> Shown:
        replayer, claim = conjecture.replayer, conjecture.claim
        told = (counterexample(replayer, claim, each, self._redeclared) for each in found.replays)
        return Shown(next(told, None))


def comparable(revisions: Revisions) -> list[str]:
    """The functions in both whose code or callees changed, and whose signatures did not."""
    changed = (key for key in revisions.common if renaming.Name(key, True) in revisions.affected)
    return [key for key in changed if not revisions.has_new_signature(key)]


def _rounded(seconds: float) -> float:
    """Down to one of a few values, since the cache tells limits apart."""
    return pow(2.0, floor(2 * log2(seconds + 0.1)) / 2)


class _Comparison:
    """It goes over the functions in rounds, so that a hard one keeps no other waiting."""

    def __init__(self, revisions: Revisions, named: Sequence[str], options: Options) -> None:
        self._revisions, self._named, self._options = revisions, named, options
        self.topic = RevisionTopic(revisions, options)
        self.pipeline = Pipeline({ENCODING: self.topic}, options)
        self._candidates = dict.fromkeys(comparable(revisions))
        programs = revisions.old, revisions.new
        self._widths = list(map(CallerWidths, programs, revisions.effects))
        self.decisions: dict[str, Decision] = {}
        self._precedents: dict[str, Precedent] = {}
        self._spent: dict[str, float] = {}  # the most seconds that each has been given
        allowed = tuning.COMPARISON_TIMEOUTS * max(options.timeout, DEFAULT_TIMEOUT)
        self._started = time.monotonic()
        self._ends = self._started + allowed
        self.on_settled: Callable[[str], object] = lambda key: None
        self.below = cache(self._below)

    def is_caller(self, key: str) -> bool:
        """It can differ only through a function that is compared too."""
        revisions, name = self._revisions, renaming.Name(key, True)
        if name in revisions.edited or key in self._named:
            return False
        used = revisions.uses(name) & revisions.affected
        if not all(each.is_function and each.text in self.below(key) for each in used):
            return False
        alike = (each.text for each in used if not self.is_open(each.text))
        return not any(revisions.throws(each) or revisions.may_leave_range(key) for each in alike)

    def _below(self, key: str) -> set[str]:
        """A callee that calls back cannot be waited for."""
        callees = self._revisions.callees
        return {each for each in callees(key) & self._candidates.keys() if key not in callees(each)}

    def _break_circles(self, keys: Iterable[str]) -> None:
        """Calls of both revisions together can form one, and its members would wait for ever."""
        graph: dict[str, set[str]] = {}
        pending = set(keys)
        while pending:
            graph.update((key, self.below(key)) for key in sorted(pending))
            pending = set[str]().union(*map(self.below, pending)) - graph.keys()
        while True:
            try:
                return TopologicalSorter(graph).prepare()
            except CycleError as error:
                callee, caller = min(pairwise(error.args[1]))
                self.below(caller).remove(callee)

    def is_open(self, key: str) -> bool:
        """It is not proved alike."""
        return key not in self.decisions or not self.decisions[key].theorems

    def open_callees(self, key: str) -> list[str]:
        used = self._revisions.uses(renaming.Name(key, True))
        direct = (each.text for each in used if each.is_function and each.text in self.below(key))
        return sorted(filter(self.is_open, direct))

    def _alike(self, key: str) -> frozenset[Name]:
        decided = (self.decisions[each] for each in self.below(key) if each in self.decisions)
        return frozenset(x.name for each in decided for x in each.theorems if not x.name.widths)

    def _is_final(self, key: str) -> bool:
        decision = self.decisions.get(key)
        return decision is not None and (decision.is_settled or decision.verdict is Verdict.ERROR)

    def _record(self, key: str, decision: Decision) -> None:
        earlier = self.decisions.get(key, Decision()).timings
        self.decisions[key] = replace(decision, timings=summed(earlier, decision.timings))
        for trace in filter(None, map(Trace.from_json, decision.certificate.traces[:1])):
            self._precedents[key] = precedent(self._revisions.new.function(key).arguments, trace)
        if self._is_final(key):
            self.on_settled(key)

    def _precedents_for(self, key: str) -> list[Precedent]:
        """The most promising last: those of its callees, and of these the outermost."""
        callees = self._revisions.callees
        keys = sorted(self._precedents, key=lambda x: x in callees(key) and len(callees(x)) + 1)
        return [self._precedents[each] for each in keys[-tuning.MAX_PRECEDENTS :]]

    async def _try(self, key: str, seconds: float) -> None:
        revisions, theory, name = self._revisions, self.topic.theory, Name(Role.SAME, key)
        is_unedited = renaming.Name(key, True) not in revisions.edited
        may_follow = is_unedited and not self.open_callees(key)
        if may_follow and (theorem := theory.by_congruence(name, self._alike(key))):
            theory.ledger.add([theorem])
            return self._record(key, Decision(theorems=(theorem,), is_settled=True))
        if (obstacle := revisions.obstacle(key)) is not None:
            return self._record(key, Decision(reason=obstacle, is_settled=True))
        if seconds <= self._spent.get(key, 0):
            return None
        self._spent[key], is_shown = seconds, key in self._named or not self._named
        limit = seconds if seconds < self._options.timeout else None
        alike, hints = self._alike(key), self._precedents_for(key)
        obligation = Obligation(
            ENCODING, name, alike, seconds=limit, is_shown=is_shown, hints=hints
        )
        old, new = (each.of(key) for each in self._widths)
        widths = sorted({*old, *new}) if old and new else []
        decision = await at_each_width(self.pipeline, obligation, widths)
        if limit and decision.hint == _LATE_HINT:
            decision = replace(decision, hint=f"give it the full time: --function '{key}'")
        elif not decision.is_settled and decision.hint != _LATE_HINT:
            self._spent[key] = self._spent[key] if self.open_callees(key) else inf
        return self._record(key, decision)

    async def _in_round(self, key: str, seconds: float) -> None:
        """Callees come first. A caller of one that is not proved alike waits for the last round."""
        once = self.pipeline.scheduler.once
        for pending in [once(self._in_round, each, seconds) for each in sorted(self.below(key))]:
            await pending
        if not self._named:  # Waiting for callees may have used up the time that was shared out.
            left = _rounded(max(0.0, self._ends - time.monotonic()))
            seconds = min(seconds, max(left, tuning.FIRST_COMPARISON_SECONDS))
        if not self._is_final(key):
            await self._try(key, 0 if self.is_caller(key) and self.open_callees(key) else seconds)

    def _pace(self) -> float:
        """The CPU seconds that a worker has had in a second, which on a busy machine are few."""
        spent = sum(sum(each.timings.values()) for each in self.decisions.values())
        waited = time.monotonic() - self._started
        is_telling = waited > tuning.MIN_PACED_SECONDS
        return min(1.0, max(tuning.MIN_PACE, spent / waited)) if is_telling else 1.0

    def _share(self, keys: Iterable[str], part: float) -> float:
        """Of the time that is left, for each that needs it."""
        options = self._options
        count = sum(
            not (self._is_final(key) or self.is_caller(key) or self._spent.get(key) == inf)
            for key in keys
        )
        left = max(0.0, self._ends - time.monotonic()) * max(1, min(options.jobs, count))
        left *= self._pace()
        if self._named:
            return options.timeout
        return min(options.timeout, _rounded(left * part / (count or 1)))

    async def _callers(self, keys: Iterable[str]) -> None:
        """They share a little time, the smallest first, since one may hide the difference."""
        timeout = min(self._options.timeout, tuning.MAX_CALLERS_TIMEOUT)
        spare = tuning.CALLERS_SHARE * timeout
        for key in sorted(keys, key=lambda key: len(self._revisions.callees(key))):
            if self.is_caller(key) and not self._is_final(key):
                seconds = tuning.CALLER_SHARE * timeout if spare > 0 else 0
                await self._try(key, seconds)
                decision = self.decisions.get(key, Decision())
                spare -= sum(decision.timings.values()) or (0 if decision.is_settled else seconds)

    async def run(self, keys: Sequence[str]) -> None:
        once, is_rewritten = self.pipeline.scheduler.once, self._revisions.is_rewritten
        keys = sorted(keys, key=lambda key: not is_rewritten(key))
        self._break_circles(keys)
        needed = {*keys}.union(*map(self.below, keys))
        seconds = min(self._options.timeout, tuning.FIRST_COMPARISON_SECONDS)
        seconds = max(min(seconds, self._share(needed, 0.5)), seconds / 4)
        for part in tuning.COMPARISON_SHARES:
            for pending in [once(self._in_round, key, seconds) for key in keys]:
                await pending
            if (longer := self._share(needed, part)) >= min(2 * seconds, self._options.timeout):
                seconds = longer
        for pending in [once(self._in_round, key, seconds) for key in keys]:
            await pending
        await self._callers(keys)

    def result(self, key: str) -> Result:
        theory, name = self.topic.theory, Name(Role.SAME, key)
        decision = self.decisions.get(key) or self.pipeline.unfinished
        blank = Result(ENCODING, key, Kind.SAME, Verdict.UNKNOWN, Kind.SAME.expectable[0])
        blank = replace(
            blank,
            position=self._revisions.new.function(key).span.position,
            assumptions=tuple(theory.assumptions(name)),
            hint=_HINT,
            is_edited=self._revisions.is_rewritten(key),
        )
        return decision.result(
            blank, theory.ruling(name) if decision.theorems else None, self._options
        )

    def folded(self, keys: Sequence[str]) -> dict[str, list[str]]:
        """By each function that is not proved alike, the callers that may differ through it."""
        through: dict[str, set[str]] = {}
        found: dict[str, list[str]] = {}
        for key in sorted(filter(self.is_open, keys), key=lambda key: len(self.below(key))):
            callees = self.open_callees(key) if self.is_caller(key) else []
            through[key] = {root for each in callees for root in through.get(each, ())} or {key}
            for root in through[key] - {key}:
                found.setdefault(root, []).append(key)
        return found


def _uncompared(revisions: Revisions) -> Iterator[Result]:
    """A changed default must not pass for no change, though both revisions were given one value."""
    for name, reason in revisions.levelled.items():
        position = revisions.new.globals[name].span.position
        blank = Result(ENCODING, name, Kind.SAME, Verdict.UNKNOWN, Kind.SAME.expectable[0])
        yield replace(blank, position=position, reason=reason, hint=_LEVELLED_HINT)


def compare(
    revisions: Revisions,
    options: Options,
    named: Sequence[str] = (),
    on_result: Callable[[Result], object] = lambda result: None,
    entries: Sequence[str] = (),
    on_impact: Callable[[Result], object] = lambda result: None,
) -> Run:
    """The `named` functions, which must be in both with one signature, or else all that changed.

    An undecided caller that can differ only through other results is listed in those.
    """
    comparison, keys = _Comparison(revisions, named, options), named or comparable(revisions)
    impacts, results = Impacts(revisions, entries), dict[str, Result]()

    def announce(key: str) -> None:
        if key in keys and key not in results:
            results[key] = result = comparison.result(key)
            is_origin = result.verdict is Verdict.REFUTED and not comparison.is_caller(key)
            on_result(replace(result, impact=Impact()) if is_origin else result)
            if is_origin:  # The first takes seconds, for which the difference need not wait.
                results[key] = replace(result, impact=impacts.of(key))
                on_impact(results[key])

    comparison.on_settled = announce
    scheduler = comparison.pipeline.scheduler
    scheduler.run([comparison.run(keys)])
    comparison.topic.meanings[0].keep()
    folded = comparison.folded(keys)
    callers = {key for own in folded.values() for key in own}
    for key in keys:
        if key not in callers:
            announce(key)
    for key, own in folded.items():
        impact = replace(results[key].impact or Impact(), callers=tuple(own))
        results[key] = replace(results[key], impact=impact)
    ordered = [results[key] for key in keys if key in results] + list(_uncompared(revisions))
    return Run(sorted(ordered, key=lambda each: not each.is_edited), scheduler.was_interrupted)
