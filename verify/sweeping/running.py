"""Handing functions to workers, each once all that it calls has been examined."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter

from verify.proving.options import Options
from verify.results import Verdict
from verify.sweeping.call_graph import CallGraph
from verify.sweeping.examination import Job
from verify.sweeping.findings import Examined
from verify.workers import Lost, Mishap, Workers, workers

# A job keeps to its own time, and then shrinks its inputs. This is for one that hangs.
_GRACE_SECONDS = 30.0


@dataclass(frozen=True)
class Sweep:
    examined: dict[str, Examined]  # the callees of the selected functions too
    was_interrupted: bool = False


def _lost(key: str, lost: Lost) -> Examined:
    is_fault = lost.mishap not in (Mishap.TIMED_OUT, Mishap.OUT_OF_MEMORY)
    hint = "raise --timeout" if lost.mishap is Mishap.TIMED_OUT else None
    verdict = Verdict.ERROR if is_fault else Verdict.UNKNOWN
    return Examined(key, verdict, reason=lost.detail, hint=hint)


class _Runner:
    def __init__(
        self,
        graph: CallGraph,
        keys: Iterable[str],
        entries: Collection[str],
        on_result: Callable[[str], object],
    ) -> None:
        self._graph, self._entries, self._on_result = graph, entries, on_result
        self._below = {key: graph.below(key) for key in keys}
        self._order = TopologicalSorter(self._below)
        self._order.prepare()
        self.examined: dict[str, Examined] = {}

    def run(self, pool: Workers[Job, Examined], options: Options) -> None:
        ready: list[str] = []
        running = 0
        finished = pool.finished()
        while self._order.is_active():
            new = self._order.get_ready()
            for key in new:
                if self._plainly_cannot_fail(key):
                    self._record(Examined(key, Verdict.PROVED, has_checks=False))
                else:
                    ready.append(key)
            # Waiting costs more, the more jobs there are to wait for.
            while ready and running < 4 * options.jobs:
                pool.submit(self._job(ready.pop()), options.timeout + _GRACE_SECONDS)
                running += 1
            if running and not new:
                job, outcome = next(finished)
                running -= 1
                self._record(_lost(job.key, outcome) if isinstance(outcome, Lost) else outcome)

    def _plainly_cannot_fail(self, key: str) -> bool:
        below = self._below[key]
        return (
            key in self._graph.harmless
            and below == self._graph.callees[key]
            and all(self.examined[callee].verdict is Verdict.PROVED for callee in below)
        )

    def _earlier(self, key: str) -> list[str]:
        """What must end before it starts. Using any more would let timing change a verdict."""
        known: set[str] = set()
        pending = list(self._below[key])
        while pending:
            if (callee := pending.pop()) not in known:
                known.add(callee)
                pending += self._below[callee]
        return sorted(known)

    def _job(self, key: str) -> Job:
        known = [self.examined[callee] for callee in self._earlier(key)]
        safe = frozenset(each.key for each in known if each.verdict is Verdict.PROVED)
        failing = {each.key: tuple(e.input for e in each.errors) for each in known if each.errors}
        return Job(key, key in self._entries, safe, failing)

    def _record(self, examined: Examined) -> None:
        key = examined.key
        inherits = any(self.examined[callee].has_checks for callee in self._below[key])
        if inherits or key in self._graph.with_checks:
            examined = replace(examined, has_checks=True)
        if examined.verdict is Verdict.PROVED:
            # It may rest on the proof of any callee that was taken to be safe.
            lent = (
                query for callee in self._earlier(key) for query in self.examined[callee].queries
            )
            examined = replace(examined, queries=tuple(dict.fromkeys((*examined.queries, *lent))))
        self.examined[key] = examined
        self._order.done(key)
        self._on_result(key)


def run_sweep(
    graph: CallGraph,
    examine: Callable[[Job], Examined],
    keys: Collection[str],
    entries: Collection[str],
    options: Options,
    on_result: Callable[[str], object] = lambda key: None,
) -> Sweep:
    """`keys` must hold their own callees. After an interrupt, what was not examined is unknown."""
    runner = _Runner(graph, [key for key in graph.functions if key in keys], entries, on_result)
    try:
        with workers(examine, min(options.jobs, len(keys)), memory=options.memory) as pool:
            runner.run(pool, options)
    except KeyboardInterrupt:
        left = {k: Examined(k, Verdict.UNKNOWN, reason="the run was interrupted") for k in keys}
        return Sweep(left | runner.examined, was_interrupted=True)
    return Sweep(runner.examined)
