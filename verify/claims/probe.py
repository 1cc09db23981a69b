"""A claim tried at one state, and the formulas that say how that can turn out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from verify.core.nodes import Expr, Local
from verify.core.shapes import Shape
from verify.core.values import Value
from verify.counterexample.trace import Goal
from verify.results import Kind
from verify.smt.integers import integer
from verify.smt.logic import all_of, and_, any_of, not_, or_
from verify.smt.model import Model
from verify.smt.tactics import Tactic
from verify.smt.terms import FALSE, TRUE, Term
from verify.source import Span
from verify.suite.system import Claim
from verify.symbolic.conversion import value_in
from verify.symbolic.decoding import Decoding
from verify.symbolic.executor import Executor, Outcome, State
from verify.symbolic.ghosts import is_ghost
from verify.symbolic.keys import Key
from verify.symbolic.log import Log, Selector, is_failure, is_gap, is_stop
from verify.symbolic.premises import Premise, settled_by
from verify.symbolic.unknowns import is_inhabited, unknown
from verify.symbolic.values import Sym, as_term


@dataclass(frozen=True)
class Inputs:
    values: dict[Local, Sym]
    shapes: dict[Local, Shape[Term]]

    @staticmethod
    def any_of(
        executor: Executor,
        names: Sequence[Local],
        label: Key,
        span: Span,
        fixed: Sequence[int] = (),
    ) -> Inputs:
        inputs = Inputs({}, {})
        for local, value in zip_longest(names, fixed):
            shape = inputs.shapes[local] = executor.shape(local.type, inputs.values, span)
            # Two inputs that shared a symbol could never differ.
            is_repeated = any(each.name == local.name for each in inputs.values)
            name = label / (len(inputs.values) if is_repeated else local.name)
            inputs.values[local] = unknown(shape, name) if value is None else integer(value)
        return inputs

    @property
    def exist(self) -> Term:
        return all_of(map(is_inhabited, self.shapes.values()))

    def plain(self, model: Model) -> tuple[Value, ...]:
        return tuple(value_in(model, self.values[name], s) for name, s in self.shapes.items())


def _never(stop: object) -> bool:
    return False


def selector(*, failures: bool, gaps: bool) -> Selector:
    return (is_stop if gaps else is_failure) if failures else (is_gap if gaps else _never)


@dataclass(frozen=True)
class Condition:
    log: Log
    value: Term

    @staticmethod
    def of(
        executor: Executor,
        expression: Expr | None,
        bindings: Mapping[Local, Sym],
        state: State,
        writes: Mapping[str, Sym] | None = None,
    ) -> Condition:
        if expression is None:
            return Condition(Log(), TRUE)
        outcome = executor.evaluate(expression, bindings, state.apart(), writes)
        return Condition(outcome.log, FALSE if outcome.value is None else as_term(outcome.value))


class Guarded(NamedTuple):
    """A call's inputs, with all that its `requires` and its case fix folded into them."""

    requires: Condition
    bindings: Mapping[Local, Sym]
    state: State

    @staticmethod
    def of(
        executor: Executor,
        expression: Expr | None,
        bindings: Mapping[Local, Sym],
        state: State,
        case: Term,
    ) -> Guarded:
        guarded = Guarded(Condition(Log(), TRUE), bindings, state)._under(executor, Log(), case)
        if expression is None or guarded.requires.value is FALSE:
            return guarded
        own = Condition.of(executor, expression, guarded.bindings, guarded.state)
        # What is folded is right only within the case, so that comes first.
        log = own.log if case is TRUE else Log.of(guarded.requires.value, own.log)
        return guarded._under(executor, log, and_(guarded.requires.value, own.value))

    def _under(self, executor: Executor, log: Log, stated: Term) -> Guarded:
        if stated is TRUE:
            return self._replace(requires=Condition(log, TRUE))
        premise = Premise(stated, executor.settings.without)
        return Guarded(
            Condition(log, premise.formula),
            {local: premise.fold(value) for local, value in self.bindings.items()},
            State(lambda name: premise.fold(self.state.read(name))),
        )


class Probe:
    def __init__(
        self,
        executor: Executor,
        claim: Claim,
        state: State,
        bindings: Mapping[Local, Sym],
        case: Term = TRUE,
        decoding: Decoding | None = None,
    ) -> None:
        self._claim = claim
        guarded = Guarded.of(executor, claim.requires, bindings, state, case)
        self._requires, bindings, state = guarded
        # With no steps this is the executor's only probe, so all that follows is under its premise.
        if not claim.has_steps and executor.uses(Tactic.PREMISE_PROPAGATION):
            executor.known = settled_by(self._requires.value)
        keys, arguments = [f.key for f in claim.functions], [bindings[x] for x in claim.parameters]
        self.calls = [Outcome(None, {}, Log.of(FALSE))] * len(keys)
        if self._requires.value is not FALSE:
            self.calls = executor.call_each(keys, arguments, state, decoding)
        self._condition = Condition(Log(), FALSE)
        if any(call.value is None for call in self.calls):
            return
        if claim.kind is Kind.SAME:
            self._condition = Condition(Log(), _alike(executor, state, *self.calls))
        elif claim.condition is not None:
            writes = self.calls[0].writes if self.calls else None
            if claim.result is not None and (result := self.calls[0].value) is not None:
                bindings = {**bindings, claim.result: result}
            self._condition = Condition.of(executor, claim.condition, bindings, state, writes)

    @property
    def premise(self) -> Term:
        """Its `requires` holds, or stops."""
        return self._requires.log.reaches(is_stop, self._requires.value)

    @property
    def parts(self) -> list[Log]:
        return [self._requires.log, *(call.log for call in self.calls), self._condition.log]

    def formula(self, goal: Goal, *, gaps: bool) -> Term:
        """The goal is met or, with `gaps`, the run leaves what the encoding covers."""
        own = selector(failures=Goal.ILL_DEFINED in goal, gaps=gaps)
        kind = self._claim.kind
        if kind is Kind.SAME:
            later = self._comparison(goal, gaps)
        else:
            later = TRUE if Goal.COMPLETION in goal else self._afterwards(goal, own)
            wanted = selector(failures=kind is Kind.SAFE and Goal.TARGET in goal, gaps=gaps)
            for call in self.calls:
                later = call.log.reaches(wanted, later)
        return self._requires.log.reaches(own, and_(self._requires.value, later))

    def _afterwards(self, goal: Goal, own: Selector) -> Term:
        claim, value = self._claim, self._condition.value
        if Goal.TARGET not in goal or claim.condition is None:
            return self._condition.log.stops(own)
        return self._condition.log.reaches(
            own, value if claim.kind.is_reachability else not_(value)
        )

    def _comparison(self, goal: Goal, gaps: bool) -> Term:
        logs = [call.log for call in self.calls]
        # A loop that both sides share fails on both or on neither.
        left, right = (and_(log.passes(), not_(log.stops(is_stop))) for log in logs)
        met = and_(left, right) if Goal.COMPLETION in goal else FALSE
        if Goal.TARGET in goal:
            one_fails = or_(
                and_(left, logs[1].stops(is_failure)), and_(right, logs[0].stops(is_failure))
            )
            met = or_(one_fails, and_(and_(left, right), not_(self._condition.value)))
        return or_(any_of(log.stops(is_gap) for log in logs), met) if gaps else met

    def holds(self) -> Term:
        """What may be assumed of a state at which the claim is known to hold."""
        return or_(self.formula(Goal(0), gaps=True), not_(self.formula(Goal.DECISIVE, gaps=False)))


def _alike(executor: Executor, state: State, left: Outcome, right: Outcome) -> Term:
    assert left.value is not None and right.value is not None
    equal = executor.equality.equal
    after_left, after_right = state.after(left.writes), state.after(right.writes)
    written = (name for name in {**left.writes, **right.writes} if not is_ghost(name))
    states = all_of(equal(after_left.read(name), after_right.read(name)) for name in written)
    return and_(equal(left.value, right.value), states)
