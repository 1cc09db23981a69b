"""Runs a program against one memory, and insists that its token is used linearly."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from .checker import check
from .ir import Kind, Lambda, Program, Term, Var
from .irtypes import Form, Type
from .scopes import Scopes
from .trampoline import Task, finish

# An int, a tuple of values, a token, a closure, an axiom or `_EXIT`; the checker says which.
Value = Any
_EXIT = object()


class NotLinear(Exception):
    """The run used a placeholder, or a token that was already spent."""


class OutOfFuel(Exception):
    """The run made more calls than it was allowed."""


@dataclass
class Outcome:
    memory: dict[int, int]  # a missing address holds 0
    loads: list[tuple[int, int]] = field(default_factory=list)  # addresses and values, in order
    stores: list[tuple[int, int]] = field(default_factory=list)
    returned: list[int] = field(default_factory=list)


def evaluate(
    program: Program,
    integers: Sequence[int] = (),
    memory: Mapping[int, int] | None = None,
    *,
    arms: Mapping[str, int] | None = None,
    fuel: int = 10_000_000,
) -> Outcome:
    """Call the first root, until it returns or calls a continuation that it was given.

    `integers` fill its I parameters. `arms` forces the branch in each named lambda to one arm.
    `pin` gives back its integer and does not run its lambda.
    """
    if faults := check(program):
        raise ValueError(faults[0])
    machine = _Machine(Scopes(program), Outcome(dict(memory or {})), arms or {}, fuel)
    root = program.roots[0]
    unused = list(reversed(integers))
    argument = finish(machine.argument(root.type.domain, unused))
    if unused:
        raise ValueError(f"too many integers for {root.name}")
    result = finish(machine.call(_Closure(root, machine.outermost), argument))
    stack = [result]
    while stack:
        value = stack.pop()
        if isinstance(value, tuple):
            stack += reversed(value)
        elif isinstance(value, int):
            machine.outcome.returned.append(value)
    return machine.outcome


class _Token:
    pass


@dataclass(eq=False, repr=False, slots=True)
class _Frame:
    """One call of a lambda, with the value of each term that it is the closest to enclose."""

    binder: Lambda | None
    argument: Value
    links: dict[Lambda | None, _Frame]  # to the enclosing frames that `Scopes.outwards` names
    values: dict[Term, Value] = field(default_factory=dict)


@dataclass(eq=False, repr=False, slots=True)
class _Closure:
    code: Lambda
    outer: _Frame


class _Machine:
    def __init__(
        self, scopes: Scopes, outcome: Outcome, arms: Mapping[str, int], fuel: int
    ) -> None:
        self.outcome = outcome
        self.outermost = _Frame(None, None, {})
        self._scopes = scopes
        self._arms = arms
        self._fuel = fuel
        self._live = _Token()
        self._running = ""

    def argument(self, type: Type, integers: list[int]) -> Task[Value]:
        match type.form:
            case Form.MEMORY:
                return self._live
            case Form.CONTINUATION:
                return _EXIT
            case Form.INTEGER if integers:
                return integers.pop()
            case Form.TUPLE:
                items = []
                for part in type.parts:
                    items.append((yield self.argument(part, integers)))
                return tuple(items)
        raise ValueError("the root needs more integers, or takes a function")

    def call(self, callee: Value, argument: Value) -> Task[Value]:
        """Continuations are called in a loop, so a long run needs no deep stack."""
        while True:
            self._fuel -= 1
            if self._fuel < 0:
                raise OutOfFuel
            argument = self._hand_over(argument)
            if callee is _EXIT:
                return argument
            if isinstance(callee, Term) and callee.kind is Kind.FRESH:
                callee, argument = argument[1], self._live
                continue
            if isinstance(callee, Term):
                return self._axiom(callee.kind, argument)
            frame = self._enter(callee, argument)
            body = callee.code.body
            if callee.code.type.form is Form.FUNCTION:
                return (yield self._value(body, frame))
            self._running = callee.code.name
            argument = yield self._value(body.operands[1], frame)
            callee = yield self._value(body.operands[0], frame)

    def _hand_over(self, argument: Value, depth: int = 2) -> Value:
        """Spend each token among the parameters and their groups, and pass on a new one."""
        if isinstance(argument, _Token):
            if argument is not self._live:
                raise NotLinear
            self._live = _Token()
            return self._live
        if isinstance(argument, tuple) and depth:
            return tuple(self._hand_over(item, depth - 1) for item in argument)
        return argument

    def _axiom(self, kind: Kind, argument: Value) -> Value:
        if kind is Kind.PIN:
            return argument[1]
        token, address = argument[:2]
        if kind is Kind.STORE:
            self.outcome.memory[address] = argument[2]
            self.outcome.stores.append((address, argument[2]))
            return token
        value = self.outcome.memory.get(address, 0)
        self.outcome.loads.append((address, value))
        return token, value

    def _enter(self, closure: _Closure, argument: Value) -> _Frame:
        far = self._frame_of(self._scopes.shortcut(closure.code), closure.outer)
        return _Frame(
            closure.code, argument, {closure.outer.binder: closure.outer, far.binder: far}
        )

    def _frame_of(self, binder: Lambda | None, frame: _Frame) -> _Frame:
        while frame.binder is not None and frame.binder is not binder:
            frame = frame.links[self._scopes.outwards(frame.binder, binder)]
        return frame

    def _value(self, term: Term, frame: _Frame) -> Task[Value]:
        if isinstance(term, Var):
            return self._frame_of(term.binder, frame).argument
        if term.kind is Kind.LITERAL:
            return term.number
        if not term.operands:
            return _Token() if term.kind in (Kind.BOT, Kind.TOP) else term
        frame = self._frame_of(self._scopes.innermost(term), frame)
        if isinstance(term, Lambda):
            return _Closure(term, frame)
        if term not in frame.values:
            operands = []
            for operand in term.operands:
                operands.append((yield self._value(operand, frame)))
            if term.kind is Kind.SELECT:
                return operands[self._arms.get(self._running, operands[2] != 0)]
            if term.kind is Kind.CALL:
                frame.values[term] = yield self.call(operands[0], operands[1])
            else:
                is_tuple = term.kind is Kind.TUPLE
                frame.values[term] = tuple(operands) if is_tuple else operands[0][term.number]
        return frame.values[term]
