"""Putting each query behind a proof to a solver other than the one that answered it."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from verify.proving.options import Options
from verify.proving.running import Run
from verify.results import CrossCheck, Result, Verdict
from verify.smt.printer import Script
from verify.smt.replies import SolverError
from verify.smt.selection import second_opinions
from verify.smt.solvers import Status
from verify.workers import Lost, workers

_FIRST_SECONDS = 2.0
_TIME_SHARE = 0.25  # of a property's time, for each query
_GROWTH = 4
_GRACE_SECONDS = 30.0
_HINT = "one of the two solvers is wrong; --emit-smt writes the query, for a report to its makers"


@dataclass(frozen=True)
class _Opinion:
    status: Status
    solver: str = ""
    obstacle: str = ""


def _second_opinion(query: str, first: str | None, seconds: float) -> _Opinion:
    """The solvers take turns, each turn longer than the last."""
    script = Script.from_text(query)
    solvers = second_opinions(first, script)
    deadline, turn = time.monotonic() + seconds, _FIRST_SECONDS
    obstacle = "no other solver decided a query in time"
    while solvers:
        for name, solver in list(solvers.items()):
            if (left := deadline - time.monotonic()) <= 0:
                return _Opinion(Status.UNKNOWN, obstacle=obstacle)
            try:
                status = solver.check(script, turn, left).status
            except SolverError as error:
                status, obstacle = Status.UNKNOWN, f"{name}: {error}"
                del solvers[name]
            if status is not Status.UNKNOWN:
                return _Opinion(status, name)
        if turn > seconds:
            break
        turn *= _GROWTH
    return _Opinion(Status.UNKNOWN, obstacle=obstacle)


def _judged(result: Result, opinions: Sequence[_Opinion]) -> Result:
    agreeing = [opinion.solver for opinion in opinions if opinion.status is Status.UNSAT]
    obstacle = next((opinion.obstacle for opinion in opinions if opinion.obstacle), None)
    check = CrossCheck(len(opinions), len(agreeing), tuple(sorted(set(agreeing))), obstacle)
    result = replace(result, cross_check=check)
    for number, opinion in enumerate(opinions, 1):
        if opinion.status is Status.SAT:
            reason = f"the solvers disagree: {opinion.solver} satisfies query {number} of the proof"
            return replace(result, verdict=Verdict.ERROR, reason=reason, hint=_HINT)
    return result


def cross_checked(
    results: Sequence[Result], options: Options, on_query: Callable[[], object] = lambda: None
) -> Run:
    """The results must have kept their queries."""
    queries = distinct_queries(results)
    opinions = dict.fromkeys(queries, _Opinion(Status.UNKNOWN, obstacle="the run was interrupted"))
    seconds, was_interrupted = options.timeout * _TIME_SHARE, True

    def work(position: int) -> _Opinion:
        return _second_opinion(queries[position], options.solver_name, seconds)

    count = max(1, min(options.jobs, len(queries)))
    with suppress(KeyboardInterrupt), workers(work, count, memory=options.memory) as pool:
        for position in range(len(queries)):
            pool.submit(position, seconds + _GRACE_SECONDS)
        for position, outcome in pool.finished():
            if isinstance(outcome, Lost):
                outcome = _Opinion(Status.UNKNOWN, obstacle=outcome.detail)
            opinions[queries[position]] = outcome
            on_query()
        was_interrupted = False
    judged = [
        _judged(result, [opinions[query] for query in result.queries])
        if result.queries or result.verdict in (Verdict.PROVED, Verdict.UNREACHABLE)
        else result
        for result in results
    ]
    return Run(judged, was_interrupted)


def distinct_queries(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(query for result in results for query in result.queries))
