"""What a worker does with one function: a few concrete runs, and then the solver."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from verify.core.program import Program
from verify.core.weights import Weights
from verify.engines.outcomes import Never, Open
from verify.engines.replay import Replayer
from verify.engines.trace import Trace
from verify.proving.options import Options
from verify.results import Verdict
from verify.smt.portfolio import OutOfTime
from verify.smt.terms import forget_all
from verify.suite.system import System
from verify.sweeping.budget import Budget, OutOfWork
from verify.sweeping.call_graph import CallGraph
from verify.sweeping.evidence import QUICK_FUEL, Evidence
from verify.sweeping.findings import Examined, Input
from verify.sweeping.refinement import Refinement
from verify.sweeping.trials import trials
from verify.symbolic.hiding import Hiding
from verify.symbolic.values import Unsupported

_WORK = 5.0  # to decide a function
_FURTHER_WORK = 1.0  # to find its other errors
_ENTRY_FACTOR = 10
_MOST_TRIALS = 24
_HEAVIEST_INLINED = 200


@dataclass(frozen=True)
class Job:
    """A function, with what is known of all that it can call."""

    key: str
    is_entry: bool
    safe: frozenset[str]
    failing: Mapping[str, tuple[Input, ...]]  # of those that it calls itself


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
        function, calls = self._graph.functions[job.key], self._graph.calls[job.key]
        evidence = Evidence(self._replayer, function, is_entry=job.is_entry)
        scale = self._effort * (_ENTRY_FACTOR if job.is_entry else 1)
        most = int(_MOST_TRIALS * max(1, scale))
        for trial in islice(trials(self._replayer, function, calls, job.failing), most):
            evidence.run(Trace(trial.start, (), (), trial.arguments, ()), QUICK_FUEL)
        budget = Budget(_WORK * scale, self._options.solver(), started + self._options.timeout)
        hiding = Hiding(self._replayer.system.effects, self._is_heavy, job.safe)
        search = Refinement(evidence, budget, hiding, {call.span for call in calls})
        end = _ended(search, until_first=True) if not evidence.found else Open("")
        if evidence.found:
            budget.set_left((_WORK if job.is_entry else _FURTHER_WORK) * scale)
            end = _ended(search, until_first=False)
        errors = evidence.errors()
        seconds = time.monotonic() - started
        if isinstance(end, Open):
            verdict = Verdict.REFUTED if errors else Verdict.UNKNOWN
            return Examined(job.key, verdict, True, errors, end.reason, end.hint, seconds)
        if errors:
            return Examined(job.key, Verdict.REFUTED, True, errors, seconds=seconds)
        scripts = end.scripts if self._options.keeps_queries else ()
        queries = tuple(script.text("unsat") for script in scripts)
        return Examined(
            job.key, Verdict.PROVED, search.needed_solver, seconds=seconds, queries=queries
        )


def _ended(search: Refinement, *, until_first: bool) -> Never | Open:
    try:
        return search.run(until_first=until_first)
    except OutOfWork:
        return Open("its share of work ran out", "raise --effort")
    except OutOfTime:
        return Open("time ran out", "raise --timeout")
    except Unsupported as construct:
        return Open(f"unsupported: {construct}")
