"""What a worker does with one function: a few concrete runs, and then the solver."""

from __future__ import annotations

import json
from collections.abc import Sequence
from itertools import islice
from math import ceil

from verify import tuning
from verify.core.effects import Footprint
from verify.core.program import Program
from verify.counterexample.replay import Replayer
from verify.counterexample.scene import Scene
from verify.counterexample.trace import Trace
from verify.driver.meanings import Meanings
from verify.driver.obligation import Aim, Decision, Obligation, Shown, Topic
from verify.driver.options import Options
from verify.kernel.certificate import Proof
from verify.kernel.conditions import Conditions
from verify.kernel.safety import SafetyTheory
from verify.kernel.theorem import Name, Role
from verify.kernel.theory import Conjecture
from verify.search.certifying import Found, as_found
from verify.search.outcomes import Open
from verify.smt.budget import Budget
from verify.smt.terms import forget_all
from verify.sweeping.call_graph import CallGraph
from verify.sweeping.error_search import ErrorSearch
from verify.sweeping.evidence import Evidence
from verify.sweeping.exploration import Explorer
from verify.sweeping.findings import shown_errors
from verify.sweeping.from_init import ProgramSweep, machine_of
from verify.sweeping.selection import entry_points, init_function
from verify.sweeping.trials import trials
from verify.symbolic.values import Unsupported


class SweepTopic(Topic):
    theory: SafetyTheory

    def __init__(
        self,
        program: Program,
        entries: Sequence[str],
        effort: float,
        options: Options,
        init: str | None = None,
    ) -> None:
        """`entries` are patterns. Raises DynamicError if a global's initial value fails."""
        self.theory, self.meanings = SafetyTheory(program), Meanings(program, options)
        self.graph = CallGraph(program, self.theory.replayer.system.effects)
        self.entries, self._effort = entry_points(self.graph, entries), effort
        self.machine: Replayer | None = None  # that runs programs
        if init is not None:
            self.machine = machine_of(program, init_function(self.graph, init), self.entries)

    def discharge(self, obligation: Obligation, options: Options) -> Decision:
        """A search for programs proves nothing, and has a part for each entry point."""
        if obligation.aim is not Aim.PROGRAM:
            return super().discharge(obligation, options)
        assert self.machine is not None
        assert obligation.seconds is not None
        forget_all()
        budget = Budget(obligation.seconds, tuning.SWEEP_PROGRAM_WORK * self._effort)
        try:
            with budget.timing("other"):
                shown = ProgramSweep(self.machine, budget, options).run()
        except Unsupported as obstacle:
            return Decision(reason=str(obstacle))
        names = (Name(Role.SAFE, key) for key in sorted(self.entries))
        parts = tuple(zip(names, (Decision(shown=each) for each in shown), strict=True))
        return Decision(cases=parts, timings=budget.timings, is_settled=True)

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
        scenes = [Scene(conjecture.replayer, conjecture.claim, each) for each in found.replays]
        return shown_errors(scenes, is_entry=name.subject in self.entries)


def _explore(explorer: Explorer, runs: float, budget: Budget, share: float) -> None:
    """Until that share of the time is used."""
    with budget.timing("concrete runs"):
        for _ in range(int(runs)):
            if budget.used > share * budget.seconds:
                return
            explorer.vary()
