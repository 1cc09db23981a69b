"""Which statements a property's call can run.

By its calls alone, a property of one instruction reaches every other. Its encoding does not.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from contextlib import closing, suppress
from typing import NamedTuple

from verify import tuning
from verify.core import nodes
from verify.core.walk import walk
from verify.counterexample.trace import Goal
from verify.driver.options import Options
from verify.driver.plan import Unit
from verify.kernel.certificate import Abstraction, Query
from verify.kernel.conditions import Conditions
from verify.kernel.theorem import Name, Role
from verify.mutation.mutants import Mutant
from verify.mutation.reach import Site, sites_of
from verify.smt.budget import Budget, OutOfTime
from verify.smt.portfolio import Portfolio
from verify.smt.selection import solver_named
from verify.smt.terms import FALSE, forget_all
from verify.suite.declarations import Property
from verify.symbolic.values import Unsupported

_Extent = tuple[int, int]
_Extents = dict[Site, set[_Extent]]


class Survey(NamedTuple):
    """The text of the statements that are run, and of the others, in each function that is."""

    run: _Extents
    unrun: _Extents
    at_start: set[Site]  # these make the first state

    def runs(self, mutant: Mutant) -> bool:
        """Text that is part of no statement counts as run."""
        site, (_, start, end) = Site.of(mutant), mutant.span

        def overlaps(extents: Set[_Extent]) -> bool:
            return any(first < end and start < last for first, last in extents)

        return site in self.run and (overlaps(self.run[site]) or not overlaps(self.unrun[site]))


def _own_text(statement: nodes.Stmt) -> Iterator[_Extent]:
    """Without that of the statements inside it."""
    parts: list[nodes.Expr | nodes.Stmt] = [statement]
    if isinstance(statement, nodes.If | nodes.While):
        parts = [each for each in walk([statement.condition]) if isinstance(each, nodes.Expr)]
    elif isinstance(statement, nodes.For):
        parts = [statement.first, statement.last]
    elif isinstance(statement, nodes.Try | nodes.Fail):  # A `case` ends in a failure of its span.
        parts = parts if statement.span.text.startswith("unreachable") else []
    return (each.span[1:] for each in parts if each.span.source is statement.span.source)


def _extents(
    unit: Unit, keys: Iterable[str], sites: Set[Site], visited: Set[nodes.Stmt]
) -> tuple[_Extents, _Extents]:
    """Of the statements that were visited, and of the others."""
    run, unrun = defaultdict[Site, set[_Extent]](set), defaultdict[Site, set[_Extent]](set)
    for key in keys:
        for site in sites_of(unit, [key]) & sites:
            body = walk(unit.system.program.function(key).body)
            for each in (node for node in body if isinstance(node, nodes.Stmt)):
                (run if each in visited else unrun)[site].update(_own_text(each))
    return run, unrun


def _at_start(unit: Unit, stated: Property) -> set[Site]:
    system = unit.system
    starts = [each.initial for each in system.program.globals.values()]
    first = [] if unit.claims[stated].from_any or system.init is None else [system.init]
    called = system.effects.of_nodes([*filter(None, starts), *first]).calls
    return sites_of(unit, called.union(each.key for each in first))


def survey(unit: Unit, stated: Property, sites: Set[Site], options: Options) -> Survey | None:
    """Of those functions. None if one encoding does not cover all of the property's runs."""
    system, claim = unit.system, unit.claims[stated]
    if claim.has_steps or system.summaries:
        return None
    forget_all()
    budget = Budget(options.timeout, tuning.SURVEY_WORK)
    portfolio = Portfolio(solver_named(options.solver_name), budget, frozenset(options.without))
    conjecture = unit.theory.conjecture(Name(Role.PROPERTY, stated.id), set())
    conditions, visited = Conditions(conjecture, portfolio), set[nodes.Stmt]()
    with closing(portfolio), suppress(OutOfTime, Unsupported):
        conditions.system(Abstraction(), is_step=False).executor.visited = visited
        gaps = conditions.formula(Goal(0), 0, Query(), is_step=False)
        if gaps is FALSE or stated.expected is not stated.kind.with_trace:  # A proof has no gap.
            run, unrun = _extents(unit, conjecture.footprint.bodies, sites, visited)
            return Survey(run, unrun, _at_start(unit, stated) & sites)
    return None
