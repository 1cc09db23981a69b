"""What a worker does with one function: a few concrete runs, and then the solver."""

from __future__ import annotations

import json
from collections.abc import Sequence
from itertools import islice
from math import ceil

from verify import tuning
from verify.core.effects import Footprint
from verify.core.program import Program
from verify.counterexample.trace import Trace
from verify.driver.meanings import Meanings
from verify.driver.obligation import Obligation, Shown, Topic
from verify.driver.options import Options
from verify.kernel.certificate import Proof
from verify.kernel.conditions import Conditions
from verify.kernel.safety import SafetyTheory
from verify.kernel.theorem import Name, Role
from verify.kernel.theory import Conjecture
from verify.search.certifying import Found, as_found
from verify.search.outcomes import Open
from verify.smt.budget import Budget
from verify.sweeping.call_graph import CallGraph
from verify.sweeping.error_search import ErrorSearch
from verify.sweeping.evidence import Evidence
from verify.sweeping.exploration import Explorer
from verify.sweeping.findings import shown_errors
from verify.sweeping.selection import entry_points
from verify.sweeping.trials import trials


class SweepTopic(Topic):
    theory: SafetyTheory

    def __init__(
        self, program: Program, entries: Sequence[str], effort: float, options: Options
    ) -> None:
        """`entries` are patterns. Raises DynamicError if a global's initial value fails."""
        self.theory, self.meanings = SafetyTheory(program), Meanings(program, options)
        self.graph = CallGraph(program, self.theory.replayer.system.effects)
        self.entries, self._effort = entry_points(self.graph, entries), effort

    def meaning(self, obligation: Obligation) -> object:
        key = obligation.name.subject
        own = self.theory.replayer.system.program.function(key)
        return self.meanings.with_callees(), own, key in self.entries, self._effort

    def meaning_within(self, obligation: Obligation, footprint: Footprint) -> object:
        safe = [key for key in footprint.interfaces if Name(Role.SAFE, key) in obligation.given]
        seen = sorted((footprint.bodies | footprint.interfaces) & obligation.hints.keys())
        hints = json.dumps([(key, obligation.hints[key]) for key in seen])
        return (
            self.meanings.within(footprint, self.theory.replayer.system.effects),
            sorted(safe),
            hints,
        )

    def search(self, obligation: Obligation, conditions: Conditions) -> Found:
        """Its hints are the traces in which its callees fail."""
        key, replayer, budget = (
            obligation.name.subject,
            self.theory.replayer,
            conditions.portfolio.budget,
        )
        is_entry, calls = key in self.entries, self.graph.calls(key)
        failing = {
            callee: list(filter(None, map(Trace.from_json, traces)))
            for callee, traces in sorted(obligation.hints.items())
        }
        evidence = Evidence(conditions.conjecture, is_entry=is_entry)
        explorer = Explorer(evidence, failing)
        scale = self._effort * (tuning.ENTRY_WORK_FACTOR if is_entry else 1)
        first_runs = trials(replayer, evidence.claim, calls, failing)
        with budget.timing("concrete runs"):
            for trial in islice(first_runs, ceil(tuning.FIRST_RUNS * scale)):
                explorer.run(trial)
        if is_entry:
            runs = min(tuning.MAX_ENTRY_RUNS, replayer.system.weights.of_function(key))
            _explore(explorer, runs * self._effort, budget, 0.5)
        search = ErrorSearch(conditions, evidence, calls)
        end = None if evidence.found else search.run(tuning.SWEEP_WORK * scale, until_first=True)
        if isinstance(end, Open) and not evidence.found:
            _explore(explorer, tuning.LAST_RUNS * self._effort, budget, 1)
        if not evidence.found:
            assert end is not None
            return as_found(end if isinstance(end, Open) else Proof(step=end))
        work = tuning.SWEEP_WORK if is_entry else tuning.FURTHER_ERRORS_WORK
        end = search.run(work * scale, until_first=False)
        with budget.timing("counterexample"):
            found = Found.of(evidence.shrunk())
        return found._replace(open=end if isinstance(end, Open) else None)

    def show(self, name: Name, conjecture: Conjecture, found: Found) -> Shown:
        return shown_errors(conjecture, found.replays, is_entry=name.subject in self.entries)


def _explore(explorer: Explorer, runs: float, budget: Budget, share: float) -> None:
    """Until that share of the time is used."""
    with budget.timing("concrete runs"):
        for _ in range(int(runs)):
            if budget.used > share * budget.seconds:
                return
            explorer.vary()
