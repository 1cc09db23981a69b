"""Asking the solver for errors that are not yet known, and revealing callees as that needs."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass

from verify.core.nodes import Arbitrary
from verify.engines.bounded import has_dependent_type
from verify.engines.lemmas import with_array_equalities
from verify.engines.outcomes import Never, Open
from verify.engines.replay import Replay
from verify.engines.small_models import smaller_model
from verify.engines.trace import Goal
from verify.engines.unrolling import Unrolling
from verify.smt.budget import OutOfTime, OutOfWork
from verify.smt.logic import and_
from verify.smt.model import Model
from verify.smt.portfolio import Portfolio, Sat, Unsat
from verify.smt.terms import FALSE, Term
from verify.source import Span
from verify.sweeping.evidence import QUICK_FUEL, REPLAY_FUEL, Evidence, Site, error_of
from verify.sweeping.suspects import suspects
from verify.symbolic.hiding import HiddenFailure, Hiding, hidden_calls
from verify.symbolic.log import Failure, Gap, Stop, is_gap

_DEPTHS = (2, 8, 64)
_LONG_RUN = 1.0  # the price of a replay with all its fuel
_LOOP_HINT = "state `safe` for it in a suite, where its loops can have invariants"


@dataclass(frozen=True)
class _Stuck:
    why: Open
    hidden: Sequence[str]  # revealing these may help


class Refinement:
    """Errors go into the evidence as they are found."""

    def __init__(
        self, evidence: Evidence, portfolio: Portfolio, hiding: Hiding, own_calls: Container[Span]
    ) -> None:
        """The checks inside `own_calls` are left to the callees, once one error is known."""
        self._evidence, self._budget, self._hiding = evidence, portfolio.budget, hiding
        self._portfolio = portfolio
        self._own_calls = own_calls
        self._sources = set(evidence.replayer.system.program.sources)
        self._answered: set[Site] = set()  # checks that fail under another name in the evidence
        self._passes: int | None = None
        self._unrolling: Unrolling | None = None
        self.needed_solver = False

    def run(self, *, until_first: bool) -> Never | Open:
        """Never means that no other check can fail. Raises OutOfWork, OutOfTime or Unsupported.

        Loops are cut to prove, and followed for a few passes to refute.
        """
        try:
            return self._refine(until_first)
        except (OutOfWork, OutOfTime):
            self._unrolling = None  # It may be half built.
            raise

    def _refine(self, until_first: bool) -> Never | Open:
        depths = list(_DEPTHS)
        cut_with: Hiding | None = None
        why: Open | None = None
        while not isinstance(end := self._exhaust(until_first), Never | Open):
            assert self._unrolling is not None
            is_exact, passes = self._unrolling.executor.is_exact, self._passes
            if passes is None:
                cut_with, why = self._hiding, end.why
            if end.hidden:
                self._hiding = self._hiding.revealing(end.hidden)
                if passes is None and not is_exact and len(depths) == len(_DEPTHS):
                    passes = depths[0]
            elif passes is not None and self._hiding is not cut_with:
                passes, depths = None, depths[1:]
            else:
                depths = depths if passes is None else depths[1:]
                if is_exact or not depths:
                    return why or end.why
                passes = depths[0]
            self._passes, self._unrolling = passes, None
        return end

    def _exhaust(self, until_first: bool) -> Never | Open | _Stuck:
        """Take from one encoding all the errors that it leads to."""
        evidence = self._evidence
        while not (until_first and evidence.found):
            self._unrolling = self._unrolling or Unrolling(
                evidence.replayer,
                evidence.claim,
                from_any=True,
                passes=self._passes,
                check_time=self._budget.step,
                hiding=self._hiding,
            )
            if (end := self._seek(self._unrolling)) is not None:
                return end
        return Open("only the first error was sought")

    def _open_checks(self, unrolling: Unrolling) -> dict[Stop, set[Span]]:
        skipped = () if self._evidence.wants_callees else self._own_calls
        known = self._answered | self._evidence.found.keys()
        checks = suspects(unrolling.probe(0).calls[0].log, self._sources, skipped)
        return {
            stop: places
            for stop, places in checks.items()
            if isinstance(stop, Gap | HiddenFailure)
            or any((place, stop.kind) not in known for place in places)
        }

    def _formula(self, unrolling: Unrolling, checks: Container[Stop], *, gaps: bool) -> Term:
        if not self._evidence.found:
            formula = unrolling.formula(0, Goal.TARGET, gaps=gaps)
        else:
            log = unrolling.probe(0).calls[0].log
            stops = log.stops(lambda stop: gaps if is_gap(stop) else stop in checks)
            formula = and_(unrolling.arguments.exist, stops)
        return with_array_equalities(unrolling.executor.equality, formula)

    def _solve(self, formula: Term) -> Sat | Unsat:
        answer = self._portfolio.solve(formula)
        assert isinstance(answer, Sat | Unsat)
        return answer

    def _seek(self, unrolling: Unrolling) -> Never | _Stuck | None:
        """None if it has learnt of a failing check."""
        log = unrolling.probe(0).calls[0].log
        checks = self._open_checks(unrolling)
        whole = self._formula(unrolling, checks, gaps=True)
        self.needed_solver |= whole is not FALSE
        if isinstance(answer := self._solve(whole), Unsat):
            return Never(answer.scripts)
        formula = self._formula(unrolling, checks, gaps=False)
        if not answer.model.value(formula):
            gap, model = unrolling.gap_in(answer.model, 0), answer.model
            if isinstance(answer := self._solve(formula), Unsat):
                assert gap is not None
                why = Open(f"{gap.reason}, at {gap.span}", gap.hint and _LOOP_HINT)
                return _Stuck(why, hidden_calls(log, model, whole) if self._passes is None else ())
        known = len(self._answered) + len(self._evidence.found)
        model, replay = self._replayed(unrolling, formula, answer)
        stops = (stop for stop in log.taken(model) if isinstance(stop, Failure) and stop in checks)
        if replay is not None and (stop := next(stops, None)) is not None:
            self._note_answer(stop, checks[stop], replay)
        if len(self._answered) + len(self._evidence.found) > known:
            return None
        hint = None if unrolling.executor.is_exact else _LOOP_HINT
        why = Open("the solver's counterexample did not replay", hint)
        return _Stuck(why, self._to_reveal(hidden_calls(log, model, formula), replay))

    def _replayed(
        self, unrolling: Unrolling, formula: Term, answer: Sat
    ) -> tuple[Model, Replay | None]:
        model = answer.model
        replay = self._replay(unrolling, model, QUICK_FUEL)
        if replay is not None and not replay.runs and answer.exact:
            model = smaller_model(self._portfolio, formula, model)
            replay = self._replay(unrolling, model, QUICK_FUEL)
            if replay is not None and not replay.runs:
                self._budget.spend(_LONG_RUN)
                replay = self._replay(unrolling, model, REPLAY_FUEL)
        return model, replay

    def _replay(self, unrolling: Unrolling, model: Model, fuel: int) -> Replay | None:
        trace = unrolling.trace(model, 0)
        is_faithful = unrolling.executor.is_exact and not hidden_calls(
            unrolling.probe(0).calls[0].log, model
        )
        chosen = (pin for pin in trace.pins if isinstance(pin.site, Arbitrary))
        # Where the real run can differ from the model's, a pin could land outside its type.
        if not is_faithful and any(map(has_dependent_type, chosen)):
            return None
        return self._evidence.run(trace, fuel)

    def _note_answer(self, stop: Failure, places: set[Span], replay: Replay) -> None:
        """The concrete engine blames a whole statement for an error inside the library."""
        if isinstance(stop, HiddenFailure) or (error := error_of(replay)) is None:
            return
        site = (span, _) = self._evidence.site(error)
        if site in self._evidence.found and (stop.span not in places or error.kind is stop.kind):
            inside = (p for p in places if p.source is span.source and span.start <= p.start)
            self._answered |= {(place, stop.kind) for place in inside if place.end <= span.end}

    def _to_reveal(self, hidden: Sequence[str], replay: Replay | None) -> Sequence[str]:
        """The runs part at a call that both make, so the later ones can stay hidden."""
        made = set(replay.runs[0].path.calls) if replay is not None and replay.runs else set()
        shared = [key for key in hidden if key in made]
        if not shared:
            return hidden
        effects, program = self._hiding.effects, self._evidence.replayer.system.program
        inner = (key for outer in shared for key in effects.of_function(outer).calls & made)
        # Revealing what they really called saves rounds, but few procedures' writes matter.
        safe = self._hiding.safe
        return [*shared, *(k for k in inner if k not in safe or program.function(k).result)]
