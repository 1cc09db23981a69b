"""Bounded model checking: looking for a real run of a given length that meets the goal."""

from __future__ import annotations

import msgspec

from verify import tuning
from verify.claims.instantiation import Instances
from verify.counterexample.replay import Replay
from verify.counterexample.trace import Goal, Trace
from verify.kernel.certificate import Abstraction, Query
from verify.kernel.conditions import Conditions
from verify.kernel.transition_system import TransitionSystem
from verify.search.cegar import may_recur, suspects
from verify.search.models import filled_in, gap_in, trace_in
from verify.search.outcomes import Open, Outcome, Witness
from verify.search.shapes import ShapeSearch
from verify.search.small_models import smaller_model
from verify.search.tasks import Effort, Task, advance
from verify.smt.model import Model
from verify.smt.portfolio import Sat, Unsat
from verify.smt.terms import Term, size

_REPLAY_HINT = "give the loops that it runs through invariants under `loops:`"
_TOO_LARGE = Open("its loops have too many passes to state", _REPLAY_HINT)


class Bmc:
    # It splits by paths, and asks the solver for small numbers even where large ones would do.
    is_thorough = True

    def __init__(self, conditions: Conditions, effort: Effort, goal: Goal, depth: int) -> None:
        self._conditions, self._effort, self._goal, self._depth = conditions, effort, goal, depth
        self._claim, self._replayer = conditions.conjecture.claim, conditions.conjecture.replayer
        self._budget = effort.portfolio.budget

    def attempt(self, abstraction: Abstraction) -> Task[Outcome]:
        more = Instances.ALL if abstraction.recurrences else Instances.RELEVANT
        plain, fuller = Query(abstraction), Query(abstraction, instances=more)
        shapes = self._shapes(plain) if abstraction.recurrences and self.is_thorough else None
        outcome = yield from self._between_fillings(self._search(plain), shapes)
        is_stuck = isinstance(outcome, Open) and not outcome.suspects and outcome is not _TOO_LARGE
        if is_stuck and self.formula(fuller) is not self.formula(plain):
            outcome = yield from self._search(fuller)
        return outcome

    def _between_fillings(self, task: Task[Outcome], shapes: ShapeSearch | None) -> Task[Outcome]:
        """A few runs before the solver's first round, and more if that settles nothing."""
        if shapes is None:
            return (yield from task)
        few, (small, large) = tuning.FIRST_FILLINGS, tuning.SKETCHED_SIZES
        if found := shapes.find(small, range(few)):
            return Witness(found)
        if (finished := advance(task)) and not isinstance(finished.value, Open):
            return finished.value
        more = range(few, tuning.RANDOM_FILLINGS)
        if found := shapes.find(small, more) or shapes.find(large, range(few)):
            return Witness(found)
        if finished:
            return finished.value
        yield
        return (yield from task)

    def _shapes(self, query: Query) -> ShapeSearch | None:
        stated, portfolio = self.formula(query), self._effort.portfolio
        if size(stated) >= tuning.MAX_PASS_TERMS:
            return None
        if (sketch := portfolio.sketch(stated, self._effort.level)) is None:
            return None
        cut = query.abstraction.without_recurrences()
        loops = self._conditions.system(query.abstraction, is_step=False).executor.recurrences
        system = self._conditions.system(cut, is_step=False)

        def replayed(model: Model) -> Replay | None:
            before = self._replayer.machine.fuel_used
            with self._budget.timing("replay"):
                replay = self.replay(trace_in(system, model, self._depth), is_quick=True)
            fuel = self._replayer.machine.fuel_used - before
            self._budget.spend(tuning.RUN_PRICE + fuel * tuning.FUEL_PRICE)
            return replay if self.confirms(system, model, replay) else None

        trips = [each.trips for each in loops.values() if each.trips is not None]
        small = self.formula(Query(cut), gaps=False)
        return ShapeSearch(portfolio, stated, sketch, small, trips, replayed)

    def formula(self, query: Query, *, gaps: bool = True) -> Term:
        return self._conditions.formula(self._goal, self._depth, query, is_step=False, gaps=gaps)

    def replay(self, trace: Trace, *, is_quick: bool) -> Replay:
        return self._replayer.replay(self._claim, trace, tuning.QUICK_FUEL if is_quick else None)

    def confirms(self, system: TransitionSystem, model: Model, replay: Replay) -> bool:
        return bool(replay.met & self._goal)

    def _solve(self, formula: Term) -> Task[Sat | Unsat]:
        return self._effort.solve(formula, by_paths=self.is_thorough and not self._claim.has_steps)

    def _search(self, query: Query) -> Task[Outcome]:
        whole, depth = self.formula(query), self._depth
        if query.abstraction.recurrences and size(whole) >= tuning.MAX_PASS_TERMS:
            return _TOO_LARGE
        system = self._conditions.system(query.abstraction, is_step=False)
        if isinstance(answer := (yield from self._solve(whole)), Unsat):
            return msgspec.structs.replace(query, method=answer.method)
        formula, model = self.formula(query, gaps=False), answer.model
        if (gap := gap_in(system, model, depth)) is not None and not model.value(formula):
            answer = yield from self._solve(formula)
            if isinstance(answer, Unsat):
                # The real run goes on past the gap, and may meet the goal there.
                replay = self.replay(trace_in(system, model, depth), is_quick=True)
                if self.confirms(system, model, replay):
                    return Witness(replay)
                is_cut = query.abstraction.unroll is None
                blamed = suspects(system, depth, model, whole) if is_cut else ()
                return Open.at(gap, blamed)
        return self._replayed(system, formula, answer)

    def _replayed(self, system: TransitionSystem, formula: Term, answer: Sat) -> Witness | Open:
        loops = system.executor.recurrences.values()
        sizes = [each.goes_round if each.trips is None else each.trips for each in loops]

        def replayed(model: Model, *, is_quick: bool) -> Replay:
            with self._budget.timing("replay"):
                trace = trace_in(system, model, self._depth)
                first = self.replay(trace, is_quick=is_quick)
                if self.confirms(system, model, first) or not loops:
                    return first
                others = (self.replay(each, is_quick=is_quick) for each in filled_in(trace))
                return next((x for x in others if self.confirms(system, model, x)), first)

        model = answer.model
        replay = replayed(model, is_quick=True)
        is_real = self.confirms(system, model, replay)
        # A smaller model reads better, and keeps a loop short enough to replay.
        is_shown = self._goal is not Goal.COMPLETION
        will_recur = not loops and may_recur(self._claim, system.executor)
        could_help = is_shown if is_real else not (system.executor.is_exact or will_recur)
        if (replay.is_too_long and not will_recur) or (self.is_thorough and could_help):
            small = model
            if answer.exact:
                small = smaller_model(self._effort.portfolio, formula, model, sizes)
            again = replay if small is model else replayed(small, is_quick=True)
            if again.is_too_long:
                self._budget.spend(tuning.LONG_REPLAY_PRICE)
                again = replayed(small, is_quick=False)
            if (is_still_real := self.confirms(system, small, again)) or not is_real:
                model, replay, is_real = small, again, is_still_real
        if is_real:
            return Witness(replay)
        obstacle = replay.obstacle if answer.exact else "it needs irrational numbers"
        return Open(
            ": ".join(filter(None, ["the solver's counterexample did not replay", obstacle])),
            None if system.executor.is_exact else _REPLAY_HINT,
            is_conceivable=True,
            suspects=suspects(system, self._depth, model, formula, replay),
        )
