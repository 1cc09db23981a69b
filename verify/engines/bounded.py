"""Looking for a real run of a given length that meets the goal."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from verify.core.nodes import Arbitrary, LocalRef
from verify.core.shapes import type_expressions
from verify.core.walk import walk
from verify.engines.lemmas import array_equalities
from verify.engines.outcomes import Never, Open, Outcome, Witness
from verify.engines.replay import FUEL, Replayer
from verify.engines.small_models import smaller_model
from verify.engines.tasks import Effort, Task, first_decisive
from verify.engines.trace import Goal, Pin
from verify.engines.unrolling import Unrolling
from verify.smt.logic import and_
from verify.smt.portfolio import Sat, Unsat
from verify.smt.terms import TRUE, Term
from verify.suite.system import Claim

# A loop is cut first. After that its first passes are followed exactly, and then more of them.
PRECISIONS = (None, 2, 16, 64)
_PATIENCE = 2
_QUICK_FUEL = 300_000
_REPLAY_HINT = "give the loops that it runs through invariants under `loops:`"


def has_dependent_type(pin: Pin) -> bool:
    """Whether the pinned values might not fit their types if other values changed."""
    nodes = walk(bound for shape in pin.shapes for bound in type_expressions(shape.type))
    return any(isinstance(node, LocalRef) for node in nodes)


class BoundedSearch:
    def __init__(
        self,
        effort: Effort,
        replayer: Replayer,
        unrolling_at: Callable[[int | None], Unrolling],
        claim: Claim,
        goal: Goal,
        depth: int,
    ) -> None:
        self._effort, self._replayer, self._unrolling_at = effort, replayer, unrolling_at
        self._claim, self._goal, self._depth = claim, goal, depth

    def run(self) -> Task[Outcome]:
        results = yield from first_decisive(
            self._attempts(), lambda end: not isinstance(end, Open), _PATIENCE
        )
        if not isinstance(results[-1], Open):
            return results[-1]
        stuck = [end for end in results if isinstance(end, Open)]
        return Open(stuck[0].reason, stuck[0].hint, any(end.is_conceivable for end in stuck))

    def _attempts(self) -> Iterator[Task[Outcome]]:
        for passes in PRECISIONS:
            unrolling = self._unrolling_at(passes)
            yield self._attempt(unrolling)
            if unrolling.executor.is_exact:
                return

    def _attempt(self, unrolling: Unrolling) -> Task[Outcome]:
        whole = unrolling.formula(self._depth, self._goal, gaps=True)
        outcome = yield from self._search(unrolling, TRUE)
        if isinstance(outcome, Open):
            agree = array_equalities(unrolling.executor.equality, whole)
            if agree is not TRUE:
                outcome = yield from self._search(unrolling, agree)
        return outcome

    def _solve(self, formula: Term) -> Task[Sat | Unsat]:
        if self._claim.from_any:
            return self._effort.solve(formula, by_paths=True)
        return self._effort.solve(formula)

    def _search(self, unrolling: Unrolling, facts: Term) -> Task[Outcome]:
        depth, goal = self._depth, self._goal
        answer = yield from self._solve(and_(facts, unrolling.formula(depth, goal, gaps=True)))
        if isinstance(answer, Unsat):
            return Never(answer.scripts, summaries=unrolling.summaries_used)
        formula = and_(facts, unrolling.formula(depth, goal, gaps=False))
        gap = unrolling.gap_in(answer.model, depth)
        if gap is not None and not answer.model.value(formula):
            answer = yield from self._solve(formula)
            if isinstance(answer, Unsat):
                return Open(f"{gap.reason}, at {gap.span}", gap.hint)
        return self._replayed(unrolling, formula, answer)

    def _replayed(self, unrolling: Unrolling, formula: Term, answer: Sat) -> Witness | Open:
        is_exact = unrolling.executor.is_exact
        models = [answer.model]
        if answer.exact and not (is_exact and self._goal is Goal.COMPLETION):
            smaller = smaller_model(self._effort.portfolio, formula, answer.model)
            models.insert(0, smaller)
        watched = frozenset(unrolling.executor.watch.keys)
        obstacle = None
        for model in dict.fromkeys(models):
            trace = unrolling.trace(model, self._depth)
            arbitrary = (pin for pin in trace.pins if isinstance(pin.site, Arbitrary))
            if not is_exact and any(map(has_dependent_type, arbitrary)):
                continue
            fuel = FUEL if model is models[0] else _QUICK_FUEL
            replay = self._replayer.replay(self._claim, trace, watched, fuel)
            if replay.met & self._goal:
                return Witness(replay)
            obstacle = obstacle or replay.obstacle
        reason = "the solver's counterexample did not replay"
        if not answer.exact:
            obstacle = "it needs irrational numbers"
        hint = None if is_exact else _REPLAY_HINT
        return Open(f"{reason}: {obstacle}" if obstacle else reason, hint, is_conceivable=True)
