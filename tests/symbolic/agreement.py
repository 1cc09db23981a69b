"""Holding the symbolic engine against the concrete one, a function at a time.

The function is encoded once, on arguments and a state about which nothing is known. Each concrete
run is then compared with what the terms come to on its inputs.
"""

from typing import NamedTuple

from verify.asl import load_program
from verify.claims.probe import Inputs
from verify.concrete import DynamicError, Machine
from verify.core.nodes import For, While
from verify.core.shapes import Shape, assemble
from verify.core.types import ArrayType, BitsType, EnumType, StringType
from verify.core.values import SparseArray
from verify.core.walk import walk
from verify.smt.budget import Budget
from verify.smt.integers import integer
from verify.smt.logic import all_of, and_, eq, not_, or_
from verify.smt.model import Model
from verify.smt.portfolio import Portfolio, Undecided, Unsat
from verify.smt.rewrite import substitute
from verify.smt.solvers import Z3
from verify.smt.terms import FALSE, Op, Term, const, postorder
from verify.source import Source
from verify.symbolic import bits
from verify.symbolic.conversion import lift, numbered_string, string_number
from verify.symbolic.execution import Settings
from verify.symbolic.executor import Executor, State
from verify.symbolic.ghosts import is_ghost
from verify.symbolic.havoc import HiddenFailure
from verify.symbolic.keys import Key, Role
from verify.symbolic.log import Failure, Gap, is_failure, is_gap
from verify.symbolic.unknowns import unknown
from verify.symbolic.values import Array, Ragged

FUEL = 200_000


class Disagreement(AssertionError):
    pass


class Ending(NamedTuple):
    """A dynamic error, or else a result and the globals."""

    error: object = None
    result: object = None
    state: object = None


def program_of(text):
    program = load_program([Source("model.asl", text)])
    program.check_all()
    return program


def cutting_every_loop(program):
    keys = [key for keys in program.function_names().values() for key in keys]
    own = [f for f in map(program.function, keys) if not f.is_library]
    nodes = walk(statement for function in own for statement in function.body)
    return Settings(invariants={node: () for node in nodes if isinstance(node, For | While)})


def _scalars(symbolic, value, shape):
    """Each term in `symbolic`, with the constant that it is in `value`."""
    if isinstance(symbolic, dict):
        for key, part in shape.parts.items():
            yield from _scalars(symbolic[key], value[key], part)
    elif isinstance(shape.type, ArrayType):
        for at in range(symbolic.length):
            yield from _scalars(symbolic.get(integer(at)), value[at], shape.element)
    elif isinstance(symbolic, Array):
        yield from ((symbolic.get(integer(at)), value >> at & 1) for at in range(symbolic.length))
    elif isinstance(shape.type, EnumType):
        yield symbolic, shape.type.labels.index(value)
    elif isinstance(shape.type, StringType):
        yield symbolic, string_number(value)
    else:
        yield symbolic.padded if isinstance(symbolic, Ragged) else symbolic, value


def _pin(answers, term, value):
    """Give the one symbol in `term` that has no answer yet that which makes `term` the value."""
    if term.op is Op.SYMBOL:
        answers[term] = value
        return
    for free in [t for t in postorder([term]) if t.op is Op.SYMBOL and t not in answers]:
        # A set of a few integers is encoded by position.
        for answer in range(free.low, free.high + 1) if term.leaves else [value]:
            answers[free] = answer
            if not term.leaves or Model({free: answer}).value(term) == value:
                break


def plain(model, symbolic, shape):
    if isinstance(symbolic, dict):
        return assemble(shape, {k: plain(model, symbolic[k], s) for k, s in shape.parts.items()})
    if isinstance(shape.type, ArrayType):
        elements = (symbolic.get(integer(at)) for at in range(symbolic.length))
        items = {at: plain(model, element, shape.element) for at, element in enumerate(elements)}
        return SparseArray(symbolic.length, None, items)
    if isinstance(shape.type, BitsType):
        width, declared = model.value(bits.width_of(symbolic)), model.value(shape.size)
        if width != declared:
            raise Disagreement(f"a value of bits({declared}) has {width} bits")
    value = model.value(bits.flatten(symbolic))
    if isinstance(shape.type, EnumType):
        return shape.type.labels[value]
    return numbered_string(value) if isinstance(shape.type, StringType) else value


class Comparison:
    def __init__(self, program, key, settings=None, machine=None):
        self.machine = machine or Machine(program)
        self.function = function = program.function(key)
        self.executor = executor = Executor(program, self._constant, settings or Settings())
        self.variables = {
            name: executor.shape(declared.type, {}, declared.span)
            for name, declared in program.globals.items()
            if declared.mutable
        }
        self.state = State(lambda name: unknown(self.variables[name], Key.of(Role.STATE, name)))
        label = Key.of(Role.ARGUMENT)
        self.inputs = Inputs.any_of(executor, function.arguments, label, function.span)
        self.outcome = executor.call(key, list(self.inputs.values.values()), self.state)
        self.result_shape = None
        if function.result is not None:
            self.result_shape = executor.shape(function.result, self.inputs.values, function.span)

    def _constant(self, name):
        declared = self.machine.program.globals[name]
        return lift(self.machine.read(name), self.executor.shape(declared.type, {}, declared.span))

    def _run(self, arguments, state):
        """The real ending, and the value of each symbol that stands for an input."""
        self.machine.reset()
        for name, value in (state or {}).items():
            self.machine.write(name, value)
        given = [
            (self.inputs.values[local], value, shape)
            for (local, shape), value in zip(self.inputs.shapes.items(), arguments, strict=True)
        ]
        given += [(self.state.read(n), self.machine.read(n), s) for n, s in self.variables.items()]
        answers = {}
        for each in given:
            for term, value in _scalars(*each):
                _pin(answers, term, value)
        try:
            result = self.machine.call(self.function.key, arguments, FUEL)
        except DynamicError as error:
            return Ending(error.kind), answers
        return Ending(None, result, {n: self.machine.read(n) for n in self.variables}), answers

    def _model(self, answers):
        """Wide vectors are compared at one free index, which has to be put where they differ."""
        model = Model(answers)
        for a, b, at, _ in self.executor.equality.sampled:
            differing = (
                index
                for index in range(a.length)
                if model.value(a.get(integer(index))) != model.value(b.get(integer(index)))
            )
            answers[at] = next(differing, 0)
            model = Model(answers)
        return model

    def check(self, *arguments, state=None):
        """For an encoding without cut loops. Gives the real ending, or the gap that was met."""
        real, answers = self._run(arguments, state)
        model, log = self._model(answers), self.outcome.log
        stop = next((entry for entry in log.taken(model) if isinstance(entry, Failure | Gap)), None)
        formulas = log.passes(), log.stops(is_failure), log.stops(is_gap)
        kinds = stop is None, isinstance(stop, Failure), isinstance(stop, Gap)
        if tuple(map(model.value, formulas)) != kinds:
            raise Disagreement(f"{self._call(arguments, state)}: the log contradicts itself")
        if isinstance(stop, Gap):
            return stop
        encoded = Ending(stop.kind) if stop else self._ending(model)
        if encoded != real:
            raise Disagreement(f"{self._call(arguments, state)}: ran {real}, encoded {encoded}")
        return real

    def _after(self):
        writes = {n: value for n, value in self.outcome.writes.items() if not is_ghost(n)}
        return self.state.after(writes)

    def _ending(self, model):
        result = self.result_shape and plain(model, self.outcome.value, self.result_shape)
        after = self._after()
        state = {n: plain(model, after.read(n), shape) for n, shape in self.variables.items()}
        return Ending(None, result, state)

    def _call(self, arguments, state):
        return f"{self.function.name}{arguments} from {state}"

    def _ends_as(self, real) -> Term:
        log = self.outcome.log
        if real.error is not None:
            return log.stops(
                lambda stop: (
                    isinstance(stop, HiddenFailure)
                    or (isinstance(stop, Failure) and stop.kind is real.error)
                )
            )
        if self.outcome.value is None:
            return FALSE
        after = self._after()
        expected = [(after.read(n), real.state[n], shape) for n, shape in self.variables.items()]
        expected.append((self.outcome.value, real.result, self.result_shape or Shape(None)))
        pairs = [pair for each in expected for pair in _scalars(*each)]
        return and_(log.passes(), all_of(eq(term, const(term.sort, v)) for term, v in pairs))

    def check_with_solver(self, *arguments, state=None, effort=1):
        """The real run is one that the encoding allows; if that is exact, it is the only one.

        Gives false if the solver could not tell.
        """
        real, answers = self._run(arguments, state)
        allowed = or_(self.outcome.log.stops(is_gap), self._ends_as(real))
        constants = {term: const(term.sort, value) for term, value in answers.items()}
        executor = self.executor
        is_exact = executor.is_exact and not (executor.equality.sampled or executor.settings.hidden)
        # Inputs that are only equated with constants leave all the work to the encodings.
        formula = not_(allowed) if is_exact else substitute(allowed, constants)
        present = [term for term in postorder([formula]) if term.op is Op.SYMBOL]
        if not is_exact and any(term.args for term in present):
            present = list(constants)  # an array is read at a place that is still free
        given = all_of(eq(term, constants[term]) for term in present if term in constants)
        if is_exact:
            given = and_(given, all_of(eq(t, c) for t, c in constants.items() if t.args))
        answer = Portfolio(Z3(), Budget(600)).solve(and_(given, formula), effort)
        if isinstance(answer, Undecided):
            return False
        if isinstance(answer, Unsat) != is_exact:
            fault = "allows another ending" if is_exact else "rules out"
            raise Disagreement(f"{self._call(arguments, state)}: the encoding {fault}: {real}")
        return True
