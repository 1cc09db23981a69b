"""Deciding whether two revisions of a function differ, and finding the plainest input if so."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from random import Random

from verify import tuning
from verify.core import nodes
from verify.core.types import BoolType, EnumType
from verify.core.walk import conjunction
from verify.counterexample.replay import Replay, Replayer
from verify.counterexample.shrink import shrunk
from verify.counterexample.slots import without_declared_values
from verify.counterexample.trace import Goal, Trace
from verify.kernel.certificate import Abstraction, Proof, Query
from verify.kernel.conditions import Conditions
from verify.kernel.theory import Rejected
from verify.search.guards import runs_past_guards
from verify.search.outcomes import Open, Witness
from verify.search.precedents import Neighbourhood, Precedent, precedent
from verify.search.slicing import heavy_callees
from verify.search.strategy import Search
from verify.search.values import Values
from verify.smt.budget import OutOfTime, OutOfWork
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
    if end := _by_its_one_run(conditions):
        return end
    search, seconds = _search(conditions), conditions.portfolio.budget.seconds
    if Tactic.CONCRETE_RUNS not in conditions.portfolio.without:
        seconds = min(seconds, tuning.MAX_CALLERS_TIMEOUT)
        found = _whole_runs(conditions, tuning.VARIATIONS_SHARE * seconds)
        found = found or search.sampler.find(Goal.DECISIVE, tuning.DIFFERENCE_RUNS_SHARE * seconds)
        if precedents and not found:
            found = Neighbourhood(conditions, precedents).find(tuning.VARIATIONS_SHARE * seconds)
        if found := found or _past_guards(conditions, precedents, seconds):
            return Witness(found)
    return search.decide(Goal.DECISIVE)


def _past_guards(
    conditions: Conditions, precedents: Sequence[Precedent], seconds: float
) -> Replay | None:
    """A run that fails in a later pass may lack only a value or two, which variation can give."""
    budget, replayer = conditions.portfolio.budget, conditions.conjecture.replayer
    ends = budget.used + tuning.GUARDS_SHARE * seconds
    for replay in runs_past_guards(conditions, tuning.GUARD_SHARE * seconds, ends):
        if replay.met & Goal.DECISIVE:
            return replay
        trace = without_declared_values(replayer, replay.trace)
        seed = precedent(conditions.conjecture.claim.parameters, trace)
        near = Neighbourhood(conditions, [*precedents[-1:], seed])
        if found := near.find(tuning.SEED_SHARE * seconds):
            return found
    return None


def _variables(conditions: Conditions) -> list[str]:
    system, claim = conditions.conjecture.replayer.system, conditions.conjecture.claim
    reads = sorted(system.effects.of_nodes(claim.functions).reads)
    return [name for name in reads if system.program.globals[name].mutable]


def _whole_runs(conditions: Conditions, seconds: float) -> Replay | None:
    """A procedure with no arguments may be a reset or a self-test, and too long for a sample.

    It is run from the declared state, and then with one variable changed at a time.
    """
    replayer, claim = conditions.conjecture.replayer, conditions.conjecture.claim
    if claim.parameters:
        return None
    budget, values = conditions.portfolio.budget, Values(Random(0), ())
    shapes = {n: replayer.shape(replayer.system.start_type(n), {}) for n in _variables(conditions)}
    starts, ends = ({name: values.any(x)} for name, x in shapes.items()), budget.used + seconds
    with budget.timing("concrete runs"):
        for start in chain([{}], starts):
            replay = replayer.replay(claim, Trace(start), tuning.LONG_TRIAL_FUEL)
            if replay.met & Goal.DECISIVE or budget.used > ends:
                return replay if replay.met & Goal.DECISIVE else None
    return None


def _by_its_one_run(conditions: Conditions) -> Proof | Witness | None:
    """With no input at all, running it is far cheaper than encoding it."""
    has_input = conditions.conjecture.claim.parameters or _variables(conditions)
    if has_input or Tactic.EXHAUSTION in conditions.portfolio.without:
        return None
    with suppress(Rejected, OutOfWork), conditions.portfolio.budget.at_most(tuning.ONE_RUN_WORK):
        if (trace := conditions.exhaust()[0]) is None:
            return Proof(is_exhaustive=True)
        return Witness(conditions.conjecture.replayer.replay(conditions.conjecture.claim, trace))
    return None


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
        resting = replace(claim, requires=conjunction(flags.values()))
        search = _search(_BothComplete(replace(conjecture, claim=resting), conditions.portfolio))
        is_hurried = budget.seconds < tuning.FIRST_COMPARISON_SECONDS
        work = tuning.PLAINER_SHARE * budget.seconds if is_hurried else tuning.PLAINER_WORK
        with suppress(OutOfTime, Unsupported), budget.briefly(work):
            end = search.decide(Goal.TARGET)
            trace = shrink(end.replay) if isinstance(end, Witness) else trace
        return trace
