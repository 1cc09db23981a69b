"""Deciding whether two revisions of a function differ, and finding the plainest input if so."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce

from verify import tuning
from verify.core import nodes
from verify.core.types import BoolType, EnumType
from verify.counterexample.replay import Replay, Replayer
from verify.counterexample.shrink import shrunk
from verify.counterexample.trace import Goal, Trace
from verify.kernel.certificate import Abstraction, Proof, Query
from verify.kernel.conditions import Conditions
from verify.search.outcomes import Open, Witness
from verify.search.precedents import Neighbourhood, Precedent
from verify.search.slicing import heavy_callees
from verify.search.strategy import Search
from verify.smt.budget import OutOfTime
from verify.smt.logic import and_
from verify.smt.tactics import Tactic
from verify.smt.terms import Term
from verify.suite.system import Claim
from verify.symbolic.values import Unsupported


def _search(conditions: Conditions) -> Search:
    return Search(conditions, first=Abstraction(hidden=heavy_callees(conditions.conjecture)))


def decide_difference(
    conditions: Conditions, precedents: Sequence[Precedent]
) -> Proof | Witness | Open:
    search, seconds = _search(conditions), conditions.portfolio.budget.seconds
    if Tactic.CONCRETE_RUNS not in conditions.portfolio.without:
        seconds = min(seconds, tuning.MAX_CALLERS_TIMEOUT)
        found = _as_declared(conditions)
        found = found or search.sampler.find(Goal.DECISIVE, tuning.DIFFERENCE_RUNS_SHARE * seconds)
        if precedents and not found:
            found = Neighbourhood(conditions, precedents).find(tuning.VARIATIONS_SHARE * seconds)
        if found:
            return Witness(found)
    return search.decide(Goal.DECISIVE)


def _as_declared(conditions: Conditions) -> Replay | None:
    """A procedure with no arguments may be a reset or a self-test, and too long for a sample."""
    replayer, claim = conditions.conjecture.replayer, conditions.conjecture.claim
    if claim.parameters:
        return None
    replay = replayer.replay(claim, Trace({}), tuning.LONG_TRIAL_FUEL)
    return replay if replay.met & Goal.DECISIVE else None


class _BothComplete(Conditions):
    def formula(
        self, goal: Goal, depth: int, query: Query, *, is_step: bool, gaps: bool = True
    ) -> Term:
        of = partial(super().formula, depth=depth, query=query, is_step=is_step, gaps=gaps)
        return and_(of(goal), of(Goal.COMPLETION))


def _at_rest(replayer: Replayer, claim: Claim) -> dict[str, nodes.Expr]:
    """For each flag and mode that is read, that it has its declared value."""
    declared, span = replayer.system.program.globals, claim.span
    found: dict[str, nodes.Expr] = {}
    for name in sorted(replayer.system.effects.of_nodes(claim.functions).reads):
        if declared[name].mutable and isinstance(type_ := declared[name].type, BoolType | EnumType):
            value = replayer.read(replayer.declared, name)
            assert isinstance(value, bool | str)
            sides = nodes.GlobalRef(type_, span, name), nodes.Literal(type_, span, value)
            found[name] = nodes.Binary(BoolType(), span, nodes.BinaryOp.EQ, *sides)
    return {} if replayer.declares_arbitrary else found


def _both(left: nodes.Expr, right: nodes.Expr) -> nodes.Expr:
    return nodes.Binary(left.type, left.span, nodes.BinaryOp.AND_THEN, left, right)


def plainest(conditions: Conditions, found: Replay) -> Trace:
    """If it can be had, one in which neither revision fails and every flag is at rest.

    An edit often matters too in a malformed state, or where a fault is pending already. Such an
    input says little of its purpose.
    """
    conjecture, budget = conditions.conjecture, conditions.portfolio.budget
    replayer, claim, wanted = conjecture.replayer, conjecture.claim, Goal.TARGET | Goal.COMPLETION
    shrink = partial(shrunk, replayer, claim, goals=Goal.DECISIVE | Goal.COMPLETION)
    budget.renew()
    with budget.timing("counterexample"):
        trace, flags = shrink(found), _at_rest(replayer, claim)
        if wanted in found.met and flags.keys().isdisjoint(trace.start or ()):
            return trace
        resting = replace(claim, requires=reduce(_both, flags.values()) if flags else None)
        search = _search(_BothComplete(replace(conjecture, claim=resting), conditions.portfolio))
        work = tuning.PLAINER_SHARE * min(budget.seconds, tuning.FIRST_COMPARISON_SECONDS)
        with suppress(OutOfTime, Unsupported), budget.briefly(work):
            end = search.decide(Goal.TARGET)
            trace = shrink(end.replay) if isinstance(end, Witness) else trace
        return trace
