"""Comparing every function that may differ, callees before their callers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from verify.core.effects import EffectAnalysis
from verify.equivalence.deciding import blank_result, decide_function
from verify.equivalence.renaming import Name
from verify.equivalence.revisions import Revisions
from verify.proving.options import Options
from verify.proving.running import GRACE_SECONDS, Run, flaw_from
from verify.results import Result, Verdict
from verify.workers import Lost, Workers, workers

# Once an edit is known to matter, whether it shows in each unedited caller is of less interest.
_CALLERS_SHARE = 0.15  # of one function's time, to spend on all of those
_CALLER_SHARE = 0.075  # for any one of them


@dataclass(frozen=True)
class _Job:
    key: str
    alike: frozenset[str]
    timeout: float


def comparable(revisions: Revisions) -> list[str]:
    """The functions in both whose code or callees changed, and whose signatures did not."""
    changed = (key for key in revisions.common if Name(key, True) in revisions.affected)
    return [key for key in changed if not revisions.has_new_signature(key)]


class _Comparison:
    def __init__(
        self,
        revisions: Revisions,
        named: Sequence[str],
        options: Options,
        on_result: Callable[[Result], object],
    ) -> None:
        self._revisions, self._named = revisions, named
        self._options, self._on_result = options, on_result
        self._effects = EffectAnalysis(revisions.old), EffectAnalysis(revisions.new)
        candidates = comparable(revisions)
        below = {callee for key in named for callee in self._callees(key)}
        self._waiting = [key for key in candidates if not named or key in named or key in below]
        self._open = set(self._waiting)
        self._alike: set[str] = set()
        self._spare = _CALLERS_SHARE * options.timeout
        self._callers: set[str] = set()
        self.results: dict[str, Result] = {}

    def _callees(self, key: str) -> set[str]:
        old, new = (effects.of_function(key).calls for effects in self._effects)
        return old | new

    def leaned_on(self, key: str) -> list[str]:
        """Callees are proved alike for values of their types, so others must not reach them."""
        if any(effects.of_function(key).may_leave_range for effects in self._effects):
            return []
        return sorted(self._alike & self._callees(key))

    def work(self, job: _Job) -> Result:
        options = replace(self._options, timeout=job.timeout)
        return decide_function(self._revisions, job.key, job.alike, options)

    def run(self, pool: Workers[_Job, Result]) -> None:
        running = self._start(pool, self._options.jobs)
        for job, outcome in pool.finished():
            if isinstance(outcome, Lost):
                flaw = flaw_from(outcome)
                outcome = blank_result(self._revisions, job.key, flaw.verdict, flaw.reason)
            if job.key in self._callers:
                self._spare -= outcome.seconds or job.timeout
            self._record(job.key, outcome)
            running += self._start(pool, self._options.jobs - running + 1) - 1

    def _is_ready(self, key: str) -> bool:
        """A callee that calls back cannot be waited for."""
        return all(key in self._callees(callee) for callee in self._callees(key) & self._open)

    def _start(self, pool: Workers[_Job, Result], room: int) -> int:
        started = 0
        while started < room and (ready := list(filter(self._is_ready, self._waiting))):
            key = min(ready, key=lambda key: Name(key, True) not in self._revisions.edited)
            self._waiting.remove(key)
            alike = frozenset(self.leaned_on(key))
            if Name(key, True) not in self._revisions.affected_without(alike):
                reason = "its code is the same, and its callees are proved alike"
                self._record(key, blank_result(self._revisions, key, Verdict.PROVED, reason))
            elif (timeout := self._time_for(key)) > 0:
                grace = timeout / 2 if key in self._callers else timeout + GRACE_SECONDS
                pool.submit(_Job(key, alike, timeout), timeout + grace)
                started += 1
            else:
                self._record(key, blank_result(self._revisions, key, Verdict.UNKNOWN, "not tried"))
        return started

    def _differing_callees(self, key: str) -> list[str]:
        callees = self._callees(key)
        return [k for k, r in self.results.items() if k in callees and r.verdict is Verdict.REFUTED]

    def _time_for(self, key: str) -> float:
        is_wanted = key in self._named or Name(key, True) in self._revisions.edited
        if is_wanted or not self._differing_callees(key):
            return self._options.timeout
        self._callers.add(key)
        return min(self._spare, _CALLER_SHARE * self._options.timeout)

    def _record(self, key: str, result: Result) -> None:
        if key in self._callers and result.verdict is Verdict.UNKNOWN:
            reason = f"it calls {self._differing_callees(key)[0]}, which differs; {result.reason}"
            result = replace(
                result, reason=reason, hint=f"give it the full time: --function '{key}'"
            )
        # A caller could tell two exceptions apart, or two depths of recursion.
        is_plain = key not in self._callees(key) and not any(
            effects.of_function(key).throws for effects in self._effects
        )
        if result.verdict is Verdict.PROVED and is_plain:
            self._alike.add(key)
        self._open.remove(key)
        self.results[key] = result
        if not self._named or key in self._named:
            self._on_result(result)


def compare(
    revisions: Revisions,
    options: Options,
    named: Sequence[str] = (),
    on_result: Callable[[Result], object] = lambda result: None,
) -> Run:
    """The `named` functions, which must be in both with one signature, or else all that changed."""
    comparison, was_interrupted = _Comparison(revisions, named, options, on_result), False
    try:
        with workers(comparison.work, options.jobs, memory=options.memory) as pool:
            comparison.run(pool)
    except KeyboardInterrupt:
        was_interrupted = True

    def result_of(key: str) -> Result:
        if Name(key, True) not in revisions.affected:
            return blank_result(revisions, key, Verdict.PROVED, "nothing that it uses has changed")
        interrupted = blank_result(revisions, key, Verdict.UNKNOWN, "the run was interrupted")
        result = comparison.results.get(key, interrupted)
        if result.verdict is not Verdict.PROVED:
            return result
        # Its proof rests on those of the callees that stood in for each other.
        leaned_on = (comparison.results[callee].queries for callee in comparison.leaned_on(key))
        return replace(result, queries=sum(leaned_on, result.queries))

    return Run([result_of(key) for key in named or comparable(revisions)], was_interrupted)
