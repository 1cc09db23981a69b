"""The widths at which a program calls its generic functions, and deciding one at each of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import product

from verify import tuning
from verify.concrete import DynamicError, Machine, OutOfFuel
from verify.core import nodes
from verify.core.effects import EffectAnalysis
from verify.core.nodes import Expr, Local
from verify.core.program import Program
from verify.core.shapes import count_of, shape_of, values_of
from verify.core.types import IntType
from verify.core.values import Value
from verify.core.walk import Node, walk
from verify.driver.obligation import Decision, Obligation
from verify.driver.pipeline import Pipeline
from verify.results import Verdict

Widths = tuple[int, ...]  # a value for each of a function's `{parameters}`


class _Varies(Exception):
    """A width depends on data that has many values."""


class CallerWidths:
    def __init__(self, program: Program, effects: EffectAnalysis) -> None:
        self._program, self._effects = program, effects
        self._known: dict[str, list[Widths]] = {}

    @cached_property
    def _machine(self) -> Machine:
        return Machine(self._program)

    @cached_property
    def _keys(self) -> list[str]:
        keys = (key for keys in self._program.function_names().values() for key in keys)
        return [key for key in keys if not self._program.function(key).is_library]

    def of(self, key: str) -> list[Widths]:
        """None, unless it has callers and each passes one of a few widths."""
        if key not in self._known and self._program.function(key).parameter_count:
            self._known[key] = []
            try:
                found = sorted(set(self._at_every_call(key)))
            except (_Varies, DynamicError, OutOfFuel):
                return []
            self._known[key] = found if len(found) <= tuning.MAX_CALLER_WIDTHS else []
        return self._known.get(key, [])

    def _at_every_call(self, key: str) -> Iterator[Widths]:
        yield from self._in_code(self._program.globals.values(), key, {})
        for caller in (self._program.function(each) for each in self._keys if each != key):
            if key in self._effects.direct(caller.key).calls:
                for widths in self.of(caller.key) or [()]:
                    given = dict(zip(caller.arguments, widths, strict=False))
                    yield from self._in_code([caller], key, given)

    def _in_code(
        self, code: Iterable[Node], key: str, given: Mapping[Local, Value]
    ) -> Iterator[Widths]:
        parts, count = list(walk(code)), self._program.function(key).parameter_count
        lets = {
            n.local: n.value for n in parts if isinstance(n, nodes.Declare) and not n.local.mutable
        }
        for call in (each for each in parts if isinstance(each, nodes.Call) and each.callee == key):
            for bindings in self._bindings(call.arguments[:count], given, lets):
                widths = tuple(self._integer(each, bindings) for each in call.arguments[:count])
                # A test that keeps the call from a negative width is not looked at.
                yield from [widths] if min(widths) >= 0 else []

    def _integer(self, expression: Expr, bindings: Mapping[Local, Value]) -> int:
        value = self._machine.evaluate(expression, bindings, fuel=tuning.TRIAL_FUEL)
        assert isinstance(value, int)
        return value

    def _bindings(
        self, expressions: Sequence[Expr], given: Mapping[Local, Value], lets: Mapping[Local, Expr]
    ) -> Iterator[dict[Local, Value]]:
        """Every value that the locals in them can have."""
        used = (each.local for each in walk(expressions) if isinstance(each, nodes.LocalRef))
        free = [local for local in dict.fromkeys(used) if local not in given]
        for row in product(*(self._values(local, given, lets) for local in free)):
            yield {**given, **dict(zip(free, row, strict=True))}

    def _values(
        self, local: Local, given: Mapping[Local, Value], lets: Mapping[Local, Expr]
    ) -> list[Value]:
        def fixed(expression: Expr) -> int:
            if len(found := values(expression)) != 1:
                raise _Varies
            return found[0]

        def values(expression: Expr) -> list[int]:
            effects, declared = self._effects.of_nodes([expression]), self._program.globals
            if effects.chooses or any(declared[name].mutable for name in effects.reads):
                raise _Varies
            return [self._integer(expression, b) for b in self._bindings([expression], given, lets)]

        if local in lets and isinstance(local.type, IntType):
            with suppress(_Varies):
                return [*values(lets[local])]
        if count_of(shape := shape_of(local.type, fixed)) > tuning.MAX_CALLER_WIDTHS:
            raise _Varies
        return values_of(shape)


async def at_each_width(
    pipeline: Pipeline, obligation: Obligation, widths: Sequence[Widths]
) -> Decision:
    """The worst decision, or else one with all the theorems. With no widths, it is for any."""
    names = [obligation.name._replace(widths=each) for each in widths or [()]]
    parts = (pipeline.discharge(replace(obligation, name=name)) for name in names)
    decisions = await pipeline.scheduler.gather(parts)
    worst = max(decisions, key=lambda d: (d.verdict is Verdict.REFUTED, not d.theorems))
    theorems = (theorem for each in decisions for theorem in each.theorems if worst.theorems)
    return replace(worst, theorems=tuple(theorems))
