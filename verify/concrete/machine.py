"""A program's state, and the ways to run it. Values go in and come out as core values."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from traceback import walk_tb
from types import FrameType
from typing import Any

from verify.concrete.code import Known
from verify.concrete.conversion import Converter, equal
from verify.concrete.errors import DynamicError, Fault, Frame, Thrown, TooLarge
from verify.concrete.hooks import Hooks
from verify.concrete.linker import EVERY_NATIVE, Compiled, Linker
from verify.concrete.natives import Native
from verify.core.nodes import Arbitrary, ErrorKind, Expr, Local, Stmt
from verify.core.program import Program
from verify.core.values import Value
from verify.source import Span


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The globals at one moment. Two are equal when every global is."""

    values: Mapping[str, Any]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Snapshot) and equal(self.values, other.values)


def _discard(text: str) -> None:
    pass


class Machine:
    """Runs one program. After an error the globals stay as the failed run left them."""

    _linker_class = Linker

    def __init__(
        self,
        program: Program,
        *,
        hooks: Hooks | None = None,
        output: Callable[[str], object] = _discard,
        natives: Mapping[str, Native] = EVERY_NATIVE,
    ) -> None:
        self._linker = self._linker_class(program, natives, has_hooks=hooks is not None)
        self._names = self._linker.space.names
        self._convert = Converter()
        self._expressions: dict[tuple[Expr, tuple[Local, ...], bool], Compiled] = {}
        self._before: Snapshot | None = None
        self.compared: Snapshot | None = None  # with the old state, by the latest `unchanged()`
        self.fuel_used = 0
        self._names.update(output=output, old=self._old, unchanged=self._unchanged)
        self._names.update(fuel=math.inf, calls=())
        if hooks is not None:
            self._connect(hooks)
        self._storage = self._linker.storage()
        self.reset()

    @property
    def program(self) -> Program:
        return self._linker.program

    def _connect(self, hooks: Hooks) -> None:
        inward, outward = self._convert.inward, self._convert.outward

        def branch(span: Span, taken: bool) -> bool:
            hooks.branch(span, taken)
            return taken

        def arbitrary(node: Arbitrary, bounds: Sequence[int], default: Any) -> Any:
            return inward(hooks.arbitrary(node, outward(default), bounds))

        def stand_in(key: str, arguments: Sequence[Any]) -> Any:
            result = hooks.stand_in(key, [outward(argument) for argument in arguments])
            return None if result is None else inward(result)

        def replaces(key: str, arguments: Sequence[Any]) -> bool:
            return hooks.replaces(key, [outward(argument) for argument in arguments])

        def observe(loop: Stmt, values: Sequence[Any], is_entry: bool) -> None:
            assert hooks.observer is not None
            hooks.observer.at_head(loop, [outward(value) for value in values], is_entry)

        self._linker.observed = hooks.observer.loops if hooks.observer else {}
        self._names.update(observe=observe, branch=branch, arbitrary=arbitrary, stand_in=stand_in)
        self._names.update(enter=hooks.enter, replaces=replaces, replaceable=hooks.replaceable)

    def reset(self) -> None:
        """Give the globals their declared initial values."""
        for variable, initialiser in self._storage.values():
            self._names[variable] = self._run(initialiser, (), None)

    def switch_to(self, program: Program) -> None:
        """Start afresh on another extension of the same specification, keeping compiled code."""
        self._linker.switch_to(program)
        self._expressions.clear()
        self._storage = self._linker.storage()
        self.reset()

    def read(self, name: str) -> Value:
        code = self._linker.global_code(name)
        return self._convert.outward(code.value if isinstance(code, Known) else self._names[code])

    def write(self, name: str, value: Value) -> None:
        code = self._linker.global_code(name)
        if not isinstance(code, Known):
            self._names[code] = self._convert.inward(value)
        elif value != self.read(name):
            raise ValueError(f"{name} is a constant")

    def snapshot(self) -> Snapshot:
        names = self._names
        return Snapshot({name: names[variable] for name, (variable, _) in self._storage.items()})

    def restore(self, snapshot: Snapshot) -> None:
        for name, (variable, _) in self._storage.items():
            self._names[variable] = snapshot.values[name]

    def call(self, key: str, arguments: Sequence[Value], fuel: int | None = None) -> Value | None:
        """`arguments` begin with the parameters. Each call and each pass of a loop takes fuel."""
        name = self._linker.function_name(key, metered=self._is_metered(fuel))
        result = self._run(self._names[name], arguments, fuel)
        return None if result is None else self._convert.outward(result)

    def evaluate(
        self,
        expr: Expr,
        bindings: Mapping[Local, Value],
        *,
        before: Snapshot | None = None,
        calls: Sequence[str] = (),
        fuel: int | None = None,
    ) -> Value:
        """A contract's expression. `old` reads `before`, which defaults to the present state."""
        key = expr, scope, metered = expr, tuple(bindings), self._is_metered(fuel)
        if key not in self._expressions:
            self._expressions[key] = self._linker.compile_expression(expr, scope, metered=metered)
        outer = self._before, self._names["calls"]
        self._before, self._names["calls"] = before, tuple(calls)
        try:
            result = self._run(self._expressions[key], list(bindings.values()), fuel)
        finally:
            self._before, self._names["calls"] = outer
        return self._convert.outward(result)

    def _is_metered(self, fuel: int | None) -> bool:
        return fuel is not None or self._linker.has_hooks

    def _old(self, subject: Compiled) -> Any:
        now = self.snapshot()
        self.restore(self._before or now)
        try:
            return subject()
        finally:
            self.restore(now)

    def _unchanged(self, undo_excepted: Compiled) -> bool:
        now = self.snapshot()
        try:
            undo_excepted()
            self.compared = self.snapshot()
        finally:
            self.restore(now)
        return (self._before or now) == self.compared

    def _run(self, compiled: Compiled, arguments: Sequence[Value], fuel: int | None) -> Any:
        """With no fuel of its own, a run inside a hook draws on that of the run around it."""
        outer_fuel = self._names["fuel"]
        if fuel is not None:
            self._names["fuel"] = fuel
        try:
            return compiled(*[self._convert.inward(argument) for argument in arguments])
        except (Fault, Thrown) as error:
            raise self._located(error) from None
        except RecursionError:
            raise TooLarge("the calls nest too deeply to run") from None
        except (MemoryError, OverflowError):
            raise TooLarge("a value is too large to hold") from None
        finally:
            if fuel is not None:
                self.fuel_used += fuel - self._names["fuel"]
                self._names["fuel"] = outer_fuel

    def owns(self, frame: FrameType) -> bool:
        """Whether the Python frame is running this machine's generated code."""
        return self._linker.origin_of(frame) is not None

    def stack_at(self, error: BaseException) -> list[Frame]:
        """The ASL calls that a Python exception has interrupted, innermost first."""
        stack: list[Frame] = []
        for frame, line in walk_tb(error.__traceback__):
            origin = self._linker.origin_of(frame)
            if origin is not None and origin.function is not None:
                if frame.f_code.co_name != "run":
                    stack.pop()  # An inner function continues the one that called it.
                stack.append(Frame(origin.function, origin.lines[(line or 1) - 1]))
        return stack[::-1]

    def _located(self, error: Fault | Thrown) -> DynamicError:
        fault = Fault(ErrorKind.UNCAUGHT, error.name) if isinstance(error, Thrown) else error
        # Only a native function that is called directly fails outside generated code.
        span = self.program.sources[0].whole()
        for frame, line in walk_tb(error.__traceback__):
            if origin := self._linker.origin_of(frame):
                innermost, span = origin, origin.lines[line - 1]
        if fault.site is not None:
            span = innermost.sites[fault.site]
        return DynamicError(fault.kind, span, fault.detail, self.stack_at(error))
