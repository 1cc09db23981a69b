"""Concrete runs of the real bodies, from which claims are made and by which they are judged."""

import random
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from verify.asl import load_program
from verify.concrete import DynamicError, Hooks, Machine, OutOfFuel
from verify.core.shapes import assemble, fits, shape_of
from verify.core.types import ArrayType, BitsType, BoolType, EnumType, IntType, RealType, StringType
from verify.core.values import SparseArray
from verify.source import Source

_FUEL = 300
_CHOICES_TRIED = 8


class Run(NamedTuple):
    """The way to a state, and the arguments of a call from it."""

    choices: int = 0  # the seed of its ARBITRARY values
    start: dict | None = None  # None is the first state
    steps: tuple = ()  # the name and the arguments of each action
    arguments: tuple = ()
    bound: tuple = ()  # the values of the claim's `forall` or `exists` names


class Ending(NamedTuple):
    before: dict
    after: dict
    result: object
    error: DynamicError | None
    calls: tuple
    has_chosen: bool


class NoSuchRun(Exception):
    """It fails or is stopped before the call, or a value does not fit its type."""


@lru_cache(maxsize=8)
def checked(text):
    program = load_program([Source("model.asl", text)])
    program.check_all()
    return program


def some_value(rng, shape):
    match shape.type:
        case BoolType():
            return rng.random() < 0.5
        case EnumType(labels=labels):
            return rng.choice(labels)
        case RealType():
            return Fraction(rng.randint(-4, 12), 4)
        case StringType():
            return rng.choice(("", "a"))
        case BitsType():
            return rng.getrandbits(shape.size)
        case IntType() if shape.ranges is None:
            return rng.randint(0, 5) if rng.random() < 0.85 else rng.randint(-3, 11)
        case IntType():
            if not (ranges := [(low, high) for low, high in shape.ranges if low <= high]):
                raise NoSuchRun
            low, high = rng.choice(ranges)
            return rng.choice((low, high, rng.randint(low, high), rng.randint(low, high)))
        case ArrayType():
            items = {at: some_value(rng, shape.element) for at in range(min(shape.size, 4))}
            return SparseArray(shape.size, some_value(rng, shape.element), items)
    return assemble(shape, {key: some_value(rng, part) for key, part in shape.parts.items()})


class _Steering(Hooks):
    """With an even seed all choices of one type agree, as those of two compared calls must."""

    def __init__(self):
        self.seed, self.chosen, self.calls = 0, 0, []

    def enter(self, key):
        self.calls.append(key)

    def arbitrary(self, node, default, bounds):
        self.chosen += 1
        rng = random.Random(self.seed * 1000 + self.chosen * (self.seed % 2))
        if isinstance(node.type, IntType) and node.type.ranges and not node.type.values:
            return default  # Its bounds depend on locals, which a hook cannot see.
        try:
            return some_value(rng, shape_of(node.type, lambda bound: bound.value))
        except AttributeError:
            return default


class Runner:
    """Raises NoSuchRun if the initial values fail, whatever is chosen."""

    def __init__(self, text, init=None):
        self.program, self._init, self._steering = checked(text), init, _Steering()
        self.variables = {n: each for n, each in self.program.globals.items() if each.mutable}
        self._contracts = {}
        self.was_stopped = False  # some step ran out of fuel, so where it leads is not known
        for self._steering.seed in range(_CHOICES_TRIED):
            try:
                self.machine = Machine(self.program, hooks=self._steering)
                return
            except (DynamicError, OutOfFuel):
                continue
        raise NoSuchRun

    def function(self, name):
        """The first of that name."""
        if name not in self.program.function_names():
            raise NoSuchRun
        return self.program.function(self.program.function_names()[name][0])

    def shape(self, type_, bindings):
        def evaluate(bound):
            value = getattr(bound, "value", None)
            return value if isinstance(value, int) else self.machine.evaluate(bound, bindings)

        try:
            return shape_of(type_, evaluate)
        except DynamicError:
            raise NoSuchRun from None

    def some_state(self, rng, choices):
        self.go_to(Run(choices, {}))
        return {n: some_value(rng, self.shape(v.type, {})) for n, v in self.variables.items()}

    def some_arguments(self, rng, name):
        bindings = {}
        for local in self.function(name).arguments:
            bindings[local] = some_value(rng, self.shape(local.type, bindings))
        return tuple(bindings.values())

    def bind(self, locals_, values):
        bindings = {}
        for local, value in zip(locals_, values, strict=True):
            if not fits(value, self.shape(local.type, bindings)):
                raise NoSuchRun
            bindings[local] = value
        return bindings

    def state(self):
        return {name: self.machine.read(name) for name in self.variables}

    def go_to(self, run, guards=None):
        """`guards` has the `requires` of each action."""
        self._steering.seed, self._steering.chosen = run.choices, 0
        try:
            self.machine.reset()
            for name, value in (run.start or {}).items():
                if name in self.variables:
                    if not fits(value, self.shape(self.variables[name].type, {})):
                        raise NoSuchRun
                    self.machine.write(name, value)
            if run.start is None and self._init:
                self.machine.call(self.function(self._init).key, (), _FUEL)
            for name, arguments in run.steps:
                function = self.function(name)
                bindings = self.bind(function.arguments, arguments)
                if not self.holds(guards[name], bindings):
                    raise NoSuchRun
                self.machine.call(function.key, arguments, _FUEL)
        except (DynamicError, OutOfFuel) as error:
            self.was_stopped |= isinstance(error, OutOfFuel)
            raise NoSuchRun from None

    @property
    def has_chosen(self):
        return self._steering.chosen > 0

    def call(self, name, arguments):
        """From the present state."""
        function, before = self.function(name), self.state()
        self.bind(function.arguments, arguments)
        result = error = None
        self._steering.calls = []
        try:
            result = self.machine.call(function.key, arguments, _FUEL)
        except DynamicError as failure:
            error = failure
        except OutOfFuel:
            raise NoSuchRun from None
        calls = tuple(self._steering.calls)
        return Ending(before, self.state(), result, error, calls, self.has_chosen)

    def holds(self, text, bindings, before=None, calls=()):
        """A contract, in the present state. `before` is given after a call."""
        if text is None:
            return True
        key = text, tuple(bindings), before is None
        if key not in self._contracts:
            self._contracts[key] = self.program.parse_contract(
                Source("claim", text), list(bindings), after_call=before is not None
            )
        try:
            return self.machine.evaluate(
                self._contracts[key], bindings, before=before, calls=calls, fuel=_FUEL
            )
        except (DynamicError, OutOfFuel):
            raise NoSuchRun from None
