"""Asking the solver for errors that are not yet known."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import replace
from math import inf

from verify import tuning
from verify.claims.instantiation import Instances, with_array_equalities
from verify.core.nodes import Call
from verify.counterexample.replay import Replay
from verify.counterexample.trace import Goal, Trace
from verify.kernel.certificate import Abstraction, Query
from verify.kernel.conditions import Conditions
from verify.kernel.transition_system import TransitionSystem
from verify.search.bmc import Bmc
from verify.search.cegar import Cegar
from verify.search.outcomes import Open, Witness
from verify.search.slicing import heavy_callees
from verify.search.tasks import Effort
from verify.smt.budget import OutOfTime
from verify.smt.logic import and_
from verify.smt.model import Model
from verify.smt.terms import Term
from verify.source import Source, Span
from verify.sweeping.evidence import Evidence, Site, error_of
from verify.symbolic.havoc import HiddenFailure
from verify.symbolic.log import Failure, Gap, Log, Nested, Stop, is_gap
from verify.symbolic.values import Unsupported

_LOOP_HINT = "state `safe` for it in a suite, where its loops can have invariants"


def _checks(
    log: Log, sources: Container[Source], skipped: Container[Span]
) -> dict[Stop, set[Span]]:
    """Each with its places in the user's text. One in the library belongs to each call of it."""
    found: dict[Stop, set[Span]] = defaultdict(set)
    seen: set[tuple[Log, Span | None]] = set()
    pending: list[tuple[Log, Span | None]] = [(log, None)]
    while pending:
        log, caller = pending.pop()
        for entry in log.entries:
            if not isinstance(entry, Failure | Gap | Nested):
                continue
            is_users = entry.span is not None and entry.span.source in sources
            place = entry.span if is_users else caller
            if not isinstance(entry, Nested):
                found[entry].add(place or entry.span)
            elif entry.span not in skipped and (entry.log, place) not in seen:
                seen.add((entry.log, place))
                pending.append((entry.log, place))
    return found


class ErrorSearch(Bmc):
    """Errors go into the evidence as they are found, and are then left out of the formula."""

    is_thorough = False

    def __init__(self, conditions: Conditions, evidence: Evidence, calls: Sequence[Call]) -> None:
        super().__init__(conditions, Effort(conditions.portfolio), Goal.DECISIVE, 0)
        first = Abstraction(hidden=heavy_callees(conditions.conjecture))
        self._cegar = Cegar(conditions, first, tuning.SWEEP_UNROLLINGS, is_step=False, patience=inf)
        self._evidence, self._sources = evidence, set(self._replayer.system.program.sources)
        # A recursion limit is the function's own check, but it fails inside a call.
        self._calls = {call.span for call in calls if evidence.function.recursion_limit is None}
        self._answered: set[Site] = set()  # checks that fail under another name in the evidence
        self._open: dict[Stop, set[Span]] = {}
        self._checks: dict[tuple[Log, bool], dict[Stop, set[Span]]] = {}
        self._known = 0

    def run(self, work: float, *, until_first: bool) -> Query | Open:
        """A query means that no other check can fail."""
        self._budget.work = work
        try:
            while not (until_first and self._evidence.found):
                self._effort.level = tuning.FIRST_EFFORT
                self._known = len(self._answered) + len(self._evidence.found)
                end = self._effort.finish(self._cegar.run(self.attempt), inf)
                if isinstance(end, Open):
                    return replace(end, hint=end.hint and _LOOP_HINT)
                if not isinstance(end, Witness | None):
                    return end
        except (OutOfTime, Unsupported) as obstacle:
            end = Open.behind(obstacle)
            return replace(end, hint="raise --timeout") if end.is_late else end
        return Open("only the first error was sought")

    def formula(self, query: Query, *, gaps: bool = True) -> Term:
        whole, evidence = super().formula(query, gaps=gaps), self._evidence
        system = self._conditions.system(query.abstraction, is_step=False)
        log, known = system.probe(0).calls[0].log, self._answered | evidence.found.keys()
        # Once one error is known, the checks inside a callee are left to its own examination.
        if (key := (log, evidence.wants_callees)) not in self._checks:
            self._checks = {key: _checks(log, self._sources, () if key[1] else self._calls)}
        self._open = {
            stop: places
            for stop, places in self._checks[key].items()
            if isinstance(stop, Gap | HiddenFailure)
            or any((place, stop.kind) not in known for place in places)
        }
        if not evidence.found:
            return whole
        stops = log.stops(lambda stop: gaps if is_gap(stop) else stop in self._open)
        rest = and_(system.arguments.exist, stops)
        is_plain = query.instances is Instances.NONE
        return rest if is_plain else with_array_equalities(system.executor.equality, rest)

    def replay(self, trace: Trace, *, is_quick: bool) -> Replay:
        return self._evidence.run(trace, tuning.TRIAL_FUEL if is_quick else tuning.LONG_TRIAL_FUEL)

    def confirms(self, system: TransitionSystem, model: Model, replay: Replay) -> bool:
        """Whether it has learnt of a failing check."""
        taken = system.probe(0).calls[0].log.taken(model)
        if stop := next((s for s in taken if isinstance(s, Failure) and s in self._open), None):
            self._note_answer(stop, self._open[stop], replay)
        return len(self._answered) + len(self._evidence.found) > self._known

    def _note_answer(self, stop: Failure, places: set[Span], replay: Replay) -> None:
        """The concrete engine blames a whole statement for an error inside the library."""
        if isinstance(stop, HiddenFailure) or (error := error_of(replay)) is None:
            return
        site = (span, _) = self._evidence.site(error)
        if site in self._evidence.found and (stop.span not in places or error.kind is stop.kind):
            inside = (p for p in places if p.source is span.source and span.start <= p.start)
            self._answered |= {(place, stop.kind) for place in inside if place.end <= span.end}
