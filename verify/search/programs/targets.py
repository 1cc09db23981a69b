"""Judging a claim after each step. Its tests leave marks, which draw the search towards it.

This is only a quick look. Whatever it reports is replayed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import product
from math import prod
from typing import Any, NamedTuple

from verify import tuning
from verify.concrete import DynamicError, OutOfFuel
from verify.concrete.coverage import State
from verify.concrete.errors import Fault, Thrown
from verify.concrete.linker import Compiled
from verify.core.nodes import Expr, Local
from verify.core.shapes import Shape, count_of, values_of
from verify.core.values import Value
from verify.results import Kind
from verify.search.programs.runner import GOAL, Node, Runner
from verify.suite.system import Claim
from verify.symbolic.ghosts import Watch


class _Call(NamedTuple):
    arguments: Sequence[Value]
    before: State
    after: State | None  # None if it failed
    result: Value | None = None
    marks: Sequence[int] = ()


class Target:
    """It sets `breaks` on each step that seems to meet the goal."""

    def __init__(
        self,
        runner: Runner,
        claim: Claim,
        shapes: Sequence[Shape[int]],
        pick: Callable[[Shape[int]], Value],
    ) -> None:
        """`shapes` are those of the claim's bound names."""
        self._runner, self._machine, self._claim = runner, runner.machine, claim
        self._shapes, self._pick = shapes, pick
        self.bounds: list[tuple[Value, ...]] | None = None  # to try; drawn anew each time if None
        if prod(map(count_of, shapes)) <= tuning.MAX_TRIED_BOUNDS:
            self.bounds = list(product(*map(values_of, shapes)))
        self._caught: list[_Call] = []
        self._is_judging = False
        self._counts_calls = bool(Watch(claim.expressions).keys)
        if claim.inside is not None:
            self._machine.wrap(claim.inside.callee.key, self._catching)
        runner.after_step = self._after_step

    def _catching(self, run: Compiled) -> Compiled:
        machine, caught = self._machine, self._caught

        def catch(*arguments: Any) -> Any:
            if self._is_judging or len(caught) >= tuning.MAX_WATCHED_CALLS:
                return run(*arguments)
            assert self._claim.inside is not None
            own = tuple(map(machine.outward, self._claim.inside.own(arguments)))
            before, start = machine.save(), len(machine.marks)
            try:
                result = run(*arguments)
            except (Fault, Thrown):
                caught.append(_Call(own, before, None))
                raise
            marks = machine.marks[start:] if self._counts_calls else ()
            caught.append(_Call(own, before, machine.save(), machine.outward(result), marks))
            return result

        return catch

    def _calls(self, node: Node, before: State, arguments: Sequence[Value]) -> list[_Call]:
        """Those that the claim is about. For a claim about states, that is a call of nothing."""
        claim, caught = self._claim, [*self._caught]
        self._caught.clear()
        if not node.is_enabled:
            return []
        if claim.inside is not None:
            return caught
        if any(form in claim.excepted.get(key, ()) for key, form in node.forms):
            node.is_last |= claim.kind.is_about_states
            return []
        if not claim.functions:
            return [] if node.error else [_Call((), node.state, node.state)]
        if self._runner.actions[node.word.action].function is not claim.functions[0]:
            return []
        marks = self._machine.marks[:] if self._counts_calls else ()
        return [_Call(arguments, before, None if node.error else node.state, node.result, marks)]

    def _after_step(self, node: Node, before: State, arguments: Sequence[Value]) -> None:
        self._judge(node, self._calls(node, before, arguments))

    def judge_start(self) -> None:
        root = self._runner.root
        self._judge(root, [] if self._claim.functions else [_Call((), root.state, root.state)])

    def _drawn(self) -> Iterable[tuple[Value, ...]]:
        return (tuple(map(self._pick, self._shapes)) for _ in range(tuning.DRAWN_BOUNDS))

    def _judge(self, node: Node, calls: Sequence[_Call]) -> None:
        if not calls:
            return
        self._is_judging = True
        with self._runner.in_context(GOAL), suppress(OutOfFuel):
            tried = ((call, bound) for call in calls for bound in self.bounds or self._drawn())
            node.breaks = next((bound for call, bound in tried if self._meets(call, bound)), None)
        self._is_judging = False

    def _meets(self, call: _Call, bound: Sequence[Value]) -> bool:
        claim = self._claim
        names, values = (*claim.parameters, *claim.bound), (*call.arguments, *bound)
        bindings = dict(zip(names, values, strict=True))
        try:
            self._machine.load(call.before)
            if claim.requires is not None and not self._value(claim.requires, bindings, call):
                return False
            if claim.kind is Kind.SAME:
                return self._differs(call)
            if claim.condition is None or call.after is None:
                return claim.kind is Kind.SAFE and call.after is None
            if claim.result is not None and call.result is not None:
                bindings[claim.result] = call.result
            self._machine.load(call.after)
            return self._value(claim.condition, bindings, call) is claim.kind.is_reachability
        except DynamicError:
            return claim.inside is None

    def _value(self, test: Expr, bindings: dict[Local, Value], call: _Call) -> bool:
        machine = self._machine
        before, made = machine.as_snapshot(call.before), machine.calls_in(call.marks)
        return bool(
            machine.evaluate(test, bindings, before=before, calls=made, fuel=tuning.STEP_FUEL)
        )

    def _differs(self, call: _Call) -> bool:
        machine = self._machine
        try:
            result = machine.call(self._claim.functions[1].key, call.arguments, tuning.STEP_FUEL)
        except DynamicError:
            return call.after is not None
        if call.after is None or result != call.result:
            return True
        return machine.snapshot() != machine.as_snapshot(call.after)
