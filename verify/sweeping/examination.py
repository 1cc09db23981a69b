"""What a worker does with one function: a few concrete runs, and then the solver."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from math import ceil

from verify.core.program import Program
from verify.core.weights import Weights
from verify.engines.outcomes import Never, Open
from verify.engines.replay import Replayer
from verify.proving.options import Options
from verify.results import Verdict
from verify.smt.budget import Budget, OutOfTime, OutOfWork
from verify.smt.portfolio import Portfolio
from verify.smt.terms import forget_all
from verify.suite.system import System
from verify.sweeping.call_graph import CallGraph
from verify.sweeping.evidence import Evidence
from verify.sweeping.exploration import Explorer
from verify.sweeping.findings import Examined, Input
from verify.sweeping.refinement import Refinement
from verify.sweeping.trials import trials
from verify.symbolic.hiding import Hiding
from verify.symbolic.values import Unsupported

_WORK = 5.0  # to decide a function
_FURTHER_WORK = 1.0  # to find its other errors
_ENTRY_FACTOR = 4
_TRIALS = 24
_ENTRY_RUNS = 4000
_LAST_RUNS = 400  # where the solver has got nowhere
_SHRINKING_SECONDS = 10.0
_HEAVIEST_INLINED = 200


@dataclass(frozen=True)
class Job:
    """A function, with what is known of all that it can call."""

    key: str
    is_entry: bool
    safe: frozenset[str]
    failing: Mapping[str, tuple[Input, ...]]


class Examiner:
    def __init__(self, program: Program, graph: CallGraph, options: Options, effort: float) -> None:
        """Raises DynamicError if a global's initial value fails."""
        self._graph, self._options, self._effort = graph, options, effort
        self._replayer = Replayer(System(program))

    @cached_property
    def _weights(self) -> Weights:
        return Weights(self._replayer.system.program)

    def _is_heavy(self, key: str) -> bool:
        return self._weights.of_function(key) > _HEAVIEST_INLINED

    def examine(self, job: Job) -> Examined:
        forget_all()
        started = time.monotonic()
        deadline = started + self._options.timeout
        function, calls = self._graph.functions[job.key], self._graph.calls[job.key]
        evidence = Evidence(self._replayer, function, is_entry=job.is_entry)
        scale = self._effort * (_ENTRY_FACTOR if job.is_entry else 1)
        explorer = Explorer(evidence, job.failing)
        first_runs = trials(self._replayer, function, calls, job.failing)
        for trial in islice(first_runs, ceil(_TRIALS * scale)):
            explorer.run(trial)
        if job.is_entry:
            runs = min(_ENTRY_RUNS, self._weights.of_function(job.key))
            _explore(explorer, runs * self._effort, (started + deadline) / 2)
        budget = Budget(deadline - time.monotonic(), _WORK * scale)
        hiding = Hiding(self._replayer.system.effects, self._is_heavy, job.safe)
        # A recursion limit is the function's own check, but it fails inside a call.
        skipped = {call.span for call in calls if function.recursion_limit is None}
        search = Refinement(evidence, Portfolio(self._options.solver(), budget), hiding, skipped)
        end = _ended(search, until_first=True)
        if isinstance(end, Open) and not evidence.found:
            _explore(explorer, _LAST_RUNS * self._effort, deadline)
        if evidence.found:
            budget.work = (_WORK if job.is_entry else _FURTHER_WORK) * scale
            end = _ended(search, until_first=False)
        errors = evidence.errors(deadline + _SHRINKING_SECONDS)
        examined = Examined(job.key, Verdict.REFUTED, errors=errors)
        if isinstance(end, Open):
            verdict = Verdict.REFUTED if errors else Verdict.UNKNOWN
            examined = replace(examined, verdict=verdict, reason=end.reason, hint=end.hint)
        elif not errors:
            scripts = end.scripts if self._options.keeps_queries else ()
            queries = tuple(script.text("unsat") for script in scripts)
            examined = Examined(job.key, Verdict.PROVED, search.needed_solver, queries=queries)
        return replace(examined, seconds=time.monotonic() - started)


def _explore(explorer: Explorer, runs: float, deadline: float) -> None:
    for _ in range(int(runs)):
        if time.monotonic() > deadline:
            return
        explorer.vary()


def _ended(search: Refinement, *, until_first: bool) -> Never | Open:
    try:
        return search.run(until_first=until_first)
    except OutOfWork:
        return Open("its share of work ran out", "raise --effort")
    except OutOfTime:
        return Open("time ran out", "raise --timeout")
    except Unsupported as construct:
        return Open(f"unsupported: {construct}")
