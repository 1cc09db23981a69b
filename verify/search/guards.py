"""Inputs that get past the checks at the top of a function, which chance seldom finds.

The solver sees only the first pass of each loop, which is cheap. A concrete run shows the rest.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from verify import tuning
from verify.core.nodes import Block, If
from verify.core.types import BoolType
from verify.core.walk import Node
from verify.counterexample.replay import Replay
from verify.counterexample.trace import Goal
from verify.kernel.certificate import Abstraction, Query
from verify.kernel.conditions import Conditions
from verify.kernel.theory import Conjecture
from verify.kernel.transition_system import TransitionSystem
from verify.search.models import trace_in
from verify.search.slicing import data_functions, heavy_callees
from verify.search.small_models import numbers_in, smaller_model
from verify.smt.budget import OutOfWork
from verify.smt.logic import all_of, and_, any_of, eq, implies, or_
from verify.smt.portfolio import Sat
from verify.smt.terms import FALSE, TRUE, Term
from verify.source import Span
from verify.symbolic.log import Entry, Gap, Log, Nested, gets_past, is_failure
from verify.symbolic.values import Unsupported


class _Shortcut:
    """A run in which each loop stops after one pass. A check must really stop there."""

    def __init__(self, conditions: Conditions) -> None:
        conjecture = conditions.conjecture
        functions = map(conjecture.replayer.system.program.function, conjecture.footprint.bodies)
        self._checks = [each.span for each in functions if isinstance(each.result, BoolType)]
        self.completes, self.goes_round = cache(self._completes), cache(self._goes_round)

    def _is_in_check(self, span: Span) -> bool:
        return any(x.source is span.source and x.start <= span.start < x.end for x in self._checks)

    def _passes(self, entry: Entry) -> Term:
        if isinstance(entry, Nested) and not entry.aside:
            return implies(entry.condition, self.completes(entry.log))
        is_cut_short = isinstance(entry, Gap) and not self._is_in_check(entry.span)
        return TRUE if is_cut_short else gets_past(entry)

    def _completes(self, log: Log) -> Term:
        return all_of(map(self._passes, log.entries))

    def _goes_round(self, log: Log) -> dict[Span, Term]:
        """For each loop outside the checks, that it has a second pass."""
        found: dict[Span, Term] = defaultdict(lambda: FALSE)
        for entry in log.entries:
            if isinstance(entry, Gap) and not self._is_in_check(entry.span):
                found[entry.span] = or_(found[entry.span], entry.condition)
            elif isinstance(entry, Nested) and not entry.aside:
                for span, inner in self.goes_round(entry.log).items():
                    found[span] = or_(found[span], and_(entry.condition, inner))
        return found


class _Question(NamedTuple):
    formula: Term
    enters_loops: bool = False  # so its numbers had better be small


def _questions(conditions: Conditions, system: TransitionSystem) -> Iterator[_Question]:
    """That both complete, that one alone fails, and then, which is harder, that loops go round."""
    old, new = (call.log for call in system.probe(0).calls)
    shortcut, exist = _Shortcut(conditions), system.arguments.exist
    both = and_(exist, and_(shortcut.completes(old), shortcut.completes(new)))
    yield _Question(both)
    for failing, other in (old, new), (new, old):
        yield _Question(and_(exist, and_(failing.stops(is_failure), shortcut.completes(other))))
    rounds = shortcut.goes_round(new).values()
    round_all = and_(both, all_of(rounds))
    # Where no check relates the sizes, only equal ones keep the later passes within range.
    sizes = numbers_in(round_all)
    alike = {each.high: each for each in sizes}
    are_equal = all_of(eq(each, alike[each.high]) for each in sizes)
    harder = and_(round_all, are_equal), round_all, and_(both, any_of(rounds))
    yield from (_Question(each, enters_loops=True) for each in dict.fromkeys(harder))


def _up_to_edits(old: Block, new: Block) -> Iterator[Node]:
    """The edited code, and what runs before it. Endings and branches that are alike drop out."""
    while old and new and old[-1].span.text == new[-1].span.text:
        old, new = old[:-1], new[:-1]
    if old and new and isinstance(one := old[-1], If) and isinstance(other := new[-1], If):
        old, new = old[:-1], new[:-1]
        yield from (one.condition, other.condition)
        yield from _up_to_edits(one.then, other.then)
        yield from _up_to_edits(one.otherwise, other.otherwise)
    yield from (*old, *new)


def _beside_edits(conjecture: Conjecture) -> frozenset[str]:
    """The heavy callees that no run needs in order to get to an edit."""
    if not (needed := list(_up_to_edits(*(each.body for each in conjecture.claim.functions)))):
        return frozenset()  # Only its callees are edited.
    return heavy_callees(conjecture) - conjecture.replayer.system.effects.of_nodes(needed).calls


def runs_past_guards(conditions: Conditions, work: float, ends: float) -> Iterator[Replay]:
    """Of the two functions of a comparison.

    The encoding and each question get that much work. None is asked once `ends` seconds are used.
    """
    portfolio, conjecture, system = conditions.portfolio, conditions.conjecture, None
    hidden = data_functions(conjecture) | _beside_edits(conjecture)
    first_passes = Abstraction(hidden=hidden, unroll=1)
    with suppress(OutOfWork, Unsupported), portfolio.budget.briefly(work):
        conditions.formula(Goal.DECISIVE, 0, Query(first_passes), is_step=False)
        system = conditions.system(first_passes, is_step=False)
    if system is None or system.executor.is_exact:  # The whole comparison is then no harder.
        return
    for question, enters_loops in _questions(conditions, system):
        if portfolio.budget.used > ends:
            return
        model = None
        with suppress(OutOfWork), portfolio.budget.briefly(work):
            if isinstance(answer := portfolio.solve(question, tuning.GUARD_EFFORT), Sat):
                model = answer.model  # It stands if the work runs out.
                model = smaller_model(portfolio, question, model) if enters_loops else model
        if model is not None:
            with portfolio.budget.timing("concrete runs"):
                trace = trace_in(system, model, 0)
                run = conjecture.replayer.replay(conjecture.claim, trace, tuning.GUARDED_RUN_FUEL)
            yield run
