"""Holding a summary against the body that it stands in for."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from verify.core.annotations import Summary
from verify.engines.probes import Condition
from verify.engines.replay import Replayer
from verify.engines.unrolling import Unrolling
from verify.results import Kind
from verify.smt.budget import OutOfTime
from verify.smt.logic import all_of, and_, not_
from verify.smt.portfolio import Portfolio, Sat, Unsat
from verify.smt.printer import Script
from verify.smt.terms import TRUE, Term
from verify.suite.system import Claim
from verify.symbolic.executor import Outcome
from verify.symbolic.log import is_gap, is_stop
from verify.symbolic.summaries import replaced
from verify.symbolic.values import Sym, Unsupported

_EFFORT = 4


class Support(Enum):
    PROVED = auto()
    PROVED_IF_SAFE = auto()  # every call that completes meets it
    ASSUMED = auto()
    UNMEETABLE = auto()
    UNCHECKED = auto()  # it is not even known whether anything can meet it


@dataclass(frozen=True)
class SummaryStatus:
    support: Support
    scripts: tuple[Script, ...] = ()


def check_summary(replayer: Replayer, summary: Summary, portfolio: Portfolio) -> SummaryStatus:
    claim = Claim(Kind.SAFE, True, (summary.function,))
    support = Support.UNCHECKED
    try:
        unrolling = Unrolling(
            replayer, claim, from_any=True, passes=None, check_time=portfolio.budget.step
        )
        stood_in = unrolling.probe(0).calls[0].log.reaches(is_gap, TRUE)
        meetable = portfolio.solve(and_(unrolling.arguments.exist, stood_in))
        if not isinstance(meetable, Sat):
            return SummaryStatus(Support.UNMEETABLE)
        support = Support.ASSUMED
        return _against_body(replayer, summary, claim, portfolio)
    except (OutOfTime, Unsupported):
        return SummaryStatus(support)


def _against_body(
    replayer: Replayer, summary: Summary, claim: Claim, portfolio: Portfolio
) -> SummaryStatus:
    unrolling = Unrolling(
        replayer,
        claim,
        from_any=True,
        passes=None,
        check_time=portfolio.budget.step,
        summarised=False,
    )
    call = unrolling.probe(0).calls[0]
    broken = _breach(unrolling, summary, call)
    for support, stops in ((Support.PROVED, is_stop), (Support.PROVED_IF_SAFE, is_gap)):
        answer = portfolio.solve(call.log.reaches(stops, broken), _EFFORT)
        if isinstance(answer, Unsat):
            return SummaryStatus(support, answer.scripts)
    return SummaryStatus(Support.ASSUMED)


def _breach(unrolling: Unrolling, summary: Summary, call: Outcome) -> Term:
    executor, state = unrolling.executor, unrolling.state(0)
    bindings = dict(unrolling.bindings)
    if call.value is None:
        return TRUE
    if summary.result is not None:
        bindings[summary.result] = call.value
    allowed = {name: state.read(name) for name in call.writes}
    for place in summary.modifies:
        if place.name in allowed:
            part: Sym = call.writes[place.name]
            for field in place.fields:
                assert isinstance(part, dict)
                part = part[field]
            allowed[place.name] = replaced(allowed[place.name], place.fields, part)
    kept = all_of(executor.equality.equal(call.writes[n], value) for n, value in allowed.items())
    ensures = Condition.of(executor, summary.ensures, bindings, state, call.writes)
    return ensures.log.reaches(is_stop, not_(and_(kept, ensures.value)))
