"""Putting each query behind a proof to a solver other than the one that answered it."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from verify import tuning
from verify.driver.options import Options
from verify.driver.scheduler import Scheduler
from verify.driver.workers import Lost
from verify.results import CrossCheck, Result, Run, Verdict
from verify.smt.printer import Script
from verify.smt.replies import SolverError
from verify.smt.selection import second_opinions
from verify.smt.solvers import Status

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
    deadline, turn = time.process_time() + seconds, tuning.FIRST_OPINION_EFFORT
    obstacle = "no other solver decided a query in time"
    while solvers:
        for name, solver in list(solvers.items()):
            if (left := deadline - time.process_time()) <= 0:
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
        turn *= tuning.EFFORT_GROWTH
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
    queries, seconds = distinct_queries(results), options.timeout * tuning.CROSS_CHECK_SHARE
    scheduler = Scheduler(
        partial(_second_opinion, first=options.solver_name, seconds=seconds), options
    )
    opinions: dict[str, _Opinion] = {}

    async def ask(query: str) -> None:
        reply = await scheduler.submit(query, seconds + tuning.GRACE_SECONDS)
        opinions[query] = (
            _Opinion(Status.UNKNOWN, obstacle=reply.detail) if isinstance(reply, Lost) else reply
        )
        on_query()

    scheduler.run(map(ask, queries))
    unasked = _Opinion(Status.UNKNOWN, obstacle=scheduler.why_unfinished)
    judged = [
        _judged(result, [opinions.get(query, unasked) for query in result.queries])
        if result.queries or result.verdict.holds
        else result
        for result in results
    ]
    return Run(judged, scheduler.was_interrupted)


def distinct_queries(results: Sequence[Result]) -> list[str]:
    return list(dict.fromkeys(query for result in results for query in result.queries))
