"""A replayed trace, with the means to look at its values."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from verify import tuning
from verify.concrete import DynamicError, OutOfFuel, Snapshot
from verify.core.nodes import Expr, Unchanged
from verify.core.shapes import Shape
from verify.core.types import IntType
from verify.core.values import Value
from verify.counterexample.notation import Difference, differences
from verify.counterexample.pinning import Diverged
from verify.counterexample.replay import Replay, Replayer, Run
from verify.suite.system import Claim


@dataclass(frozen=True)
class Scene:
    """`replay` must be the replayer's latest, so that summaries keep the answers that they gave."""

    replayer: Replayer
    claim: Claim
    replay: Replay

    @property
    def moves(self) -> list[Run]:
        return self.replay.runs[: len(self.replay.trace.moves)]

    @property
    def calls(self) -> list[Run]:
        """The claim's own."""
        return self.replay.runs[len(self.replay.trace.moves) :]

    @property
    def before_call(self) -> Snapshot:
        assert self.replay.start is not None
        if self.calls:
            return self.calls[0].before
        return self.moves[-1].after if self.moves else self.replay.start

    def value(self, expression: Expr, *, earlier: bool = False) -> Value | None:
        """Of a part of the claim, after the call unless `earlier`. None if it has none."""
        machine, before = self.replayer.machine, self.before_call
        call = self.calls[0] if self.calls and not earlier else None
        machine.restore(call.after if call else before)
        try:
            made = call.path.calls if call else []
            bindings = self.replay.bindings
            return machine.evaluate(
                expression, bindings, before=before, calls=made, fuel=tuning.REPLAY_FUEL
            )
        except (DynamicError, OutOfFuel, Diverged):
            return None

    def unexpected_changes(self, node: Unchanged) -> Iterator[Difference]:
        """Of an `unchanged` with no subject, which may except some places."""
        is_defined = self.value(node) is not None
        after = self.replayer.machine.compared if is_defined else None
        return self.state_differences(self.calls[0].before, after or self.calls[0].after)

    def shape(self, expression: Expr) -> Shape[int]:
        if isinstance(expression.type, IntType):
            return Shape(expression.type)  # Inferred bounds are not shown.
        return self.replayer.shape(expression.type, self.replay.bindings)

    def result_shape(self, run: Run) -> Shape[int]:
        assert run.function.result is not None
        bindings = dict(zip(run.function.arguments, run.arguments, strict=True))
        return self.replayer.shape(run.function.result, bindings)

    def changed_globals(self, before: Snapshot, after: Snapshot) -> list[str]:
        """Those that may differ."""
        names = self.replayer.system.program.globals
        return [name for name in names if before.values.get(name) is not after.values.get(name)]

    def state_differences(self, before: Snapshot, after: Snapshot) -> Iterator[Difference]:
        replayer = self.replayer
        for name in self.changed_globals(before, after):
            shape = replayer.shape(replayer.system.program.globals[name].type, {})
            values = replayer.read(before, name), replayer.read(after, name)
            yield from differences(*values, shape, name)
