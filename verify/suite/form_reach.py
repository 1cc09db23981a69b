"""Which functions each form of a decoder can call.

The decoder's caller is read once for each form, with the values that follow from the form alone.
Any other test may go either way, so a function that is listed need not really run.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

from verify import tuning
from verify.asl.build import COMPARISONS
from verify.concrete import DynamicError, Machine, OutOfFuel
from verify.core import nodes
from verify.core.forms import form_part
from verify.core.nodes import BinaryOp, Local
from verify.core.types import EnumType
from verify.core.values import frozen
from verify.core.walk import Node, operands
from verify.suite.system import System

_Known = dict[Local, Any]  # None stands for any value, here and wherever one is worked out


class FormReach:
    def __init__(self, system: System, decoder: str) -> None:
        self._system, self._decoder = system, decoder
        self._direct: dict[Hashable, set[Hashable]] = {}  # a call: its key, and what is known
        self._results: dict[Hashable, Any] = {}
        self._arguments: dict[Hashable, list[Any]] = {}
        self._is_constant = cache(self._depends_on_arguments_alone)
        self._operands = cache(operands)
        self._form: Any = None

    @cached_property
    def _machine(self) -> Machine:
        return Machine(self._system.program)

    def of(self, callers: Iterable[str], form: int) -> set[str]:
        """From the decoder's `callers` on, in which it gives this form."""
        program, effects = self._system.program, self._system.effects
        part = form_part(program.function(self._decoder).result)
        assert part is not None
        value = part[1].labels[form] if isinstance(part[1], EnumType) else form
        found: set[Hashable] = set()
        self._form = value if part[0] is None else {part[0]: value}
        for caller in callers:
            self._block(program.function(caller).body, {}, found)
        self._form, pending = None, list(found)
        while pending:
            if not isinstance(call := pending.pop(), str):
                pending += (fresh := self._inside(call) - found)
                found |= fresh
        whole = [each for each in found if isinstance(each, str)]
        keys = {each[0] for each in found if isinstance(each, tuple)}
        return keys.union(callers, whole, *(effects.of_function(key).calls for key in whole))

    def _inside(self, call: Any) -> set[Hashable]:
        if call not in self._direct:
            function = self._system.program.function(call[0])
            known = dict(zip(function.arguments, self._arguments[call], strict=True))
            self._block(function.body, known, self._direct.setdefault(call, set()))
        return self._direct[call]

    def _block(self, block: nodes.Block, known: _Known, calls: set[Hashable]) -> bool:
        """Whether a run can get to its end."""
        return all(self._statement(each, known, calls) for each in block)

    def _statement(self, node: Node, known: _Known, calls: set[Hashable]) -> bool:
        while type(node) is nodes.If:
            test = self._value(node.condition, known, calls)
            if test is not False:
                goes_on = self._block(node.then, known, calls)
                return (test is None and self._block(node.otherwise, known, calls)) or goes_on
            if len(node.otherwise) != 1:
                return self._block(node.otherwise, known, calls)
            node = node.otherwise[0]
        if type(node) is nodes.Declare:
            value = self._value(node.value, known, calls)
            known[node.local] = None if node.local.mutable else value
            return True
        for part in self._operands(node):
            (self._value if isinstance(part, nodes.Expr) else self._statement)(part, known, calls)
        return not isinstance(node, nodes.Return | nodes.Fail | nodes.Throw)

    def _value(self, node: Any, known: _Known, calls: set[Hashable]) -> Any:
        kind = type(node)
        if kind is nodes.Literal:
            return node.value
        if kind is nodes.LocalRef:
            return known.get(node.local)
        if kind is nodes.Binary:
            return self._binary(node, known, calls)
        if kind is nodes.Let:
            known[node.local] = self._value(node.value, known, calls)
            return self._value(node.body, known, calls)
        test = self._value(node.condition, known, calls) if kind is nodes.Conditional else None
        if test is not None:
            return self._value(node.then if test else node.otherwise, known, calls)
        values = [self._value(part, known, calls) for part in self._operands(node)]
        if kind is nodes.Call:
            return self._call(node.callee, values, calls)
        if kind is nodes.GlobalRef and not self._system.program.globals[node.name].mutable:
            return self._machine.read(node.name)
        if kind is nodes.Cast or kind is nodes.Unproved:
            return values[0]
        if kind is nodes.Unary and node.op is nodes.UnaryOp.NOT and values[0] is not None:
            return not values[0]
        if kind in (nodes.Field, nodes.Item) and values[0] is not None:
            with suppress(KeyError):
                return values[0][node.name if kind is nodes.Field else node.position]
        return None

    def _binary(self, node: nodes.Binary, known: _Known, calls: set[Hashable]) -> Any:
        left = self._value(node.left, known, calls)
        if node.op is BinaryOp.AND_THEN or node.op is BinaryOp.OR_ELSE:
            decisive = node.op is BinaryOp.OR_ELSE
            right = left if left is decisive else self._value(node.right, known, calls)
            return right if right is decisive or left is not None else None
        right = self._value(node.right, known, calls)
        if left is None or right is None or node.op not in COMPARISONS:
            return None
        return COMPARISONS[node.op](left, right)

    def _depends_on_arguments_alone(self, key: str) -> bool:
        effects, declared = self._system.effects.of_function(key), self._system.program.globals
        return not (effects.chooses or any(declared[name].mutable for name in effects.reads))

    def _call(self, key: str, values: list[Any], calls: set[Hashable]) -> Any:
        if key == self._decoder:
            calls.add(key)
            return self._form
        is_known = all(value is not None for value in values)
        if not self._is_constant(key) and any(value is not None for value in values):
            call = key, *(None if value is None else frozen(value) for value in values)
            self._arguments[call] = values
            calls.add(call if len(self._arguments) < tuning.MAX_FORM_CALLS else key)
            return None
        calls.add(key)
        if not (is_known and self._is_constant(key)):
            return None
        if (call := (key, *map(frozen, values))) not in self._results:
            self._results[call] = None
            # A record of which only the form is known lacks its other fields.
            with suppress(DynamicError, OutOfFuel, KeyError):
                self._results[call] = self._machine.call(key, values, tuning.TRIAL_FUEL)
        return self._results[call]
