"""Reading a solver's model of a transition system."""

from __future__ import annotations

from verify.counterexample.trace import Move, Trace, pins_in
from verify.kernel.transition_system import TransitionSystem
from verify.smt.model import Model
from verify.symbolic.conversion import value_in
from verify.symbolic.log import Gap, Log


def gap_in(system: TransitionSystem, model: Model, depth: int) -> Gap | None:
    taken = Log.of(*system.logs(depth)).taken(model)
    return next((entry for entry in taken if isinstance(entry, Gap)), None)


def trace_in(system: TransitionSystem, model: Model, depth: int) -> Trace:
    moves = []
    for step in system.steps[:depth]:
        number = model.value(step.action)
        moves.append(Move(system.actions[number].function.key, step.inputs[number].plain(model)))
    pins, start = pins_in(model, system.logs(depth)), None
    if system.from_any:
        seen = system.states[0].seen().items()
        start = {name: value_in(model, value, system.global_shape(name)) for name, value in seen}
    bound, arguments = system.bound.plain(model), system.arguments.plain(model)
    return Trace(start, tuple(moves), bound, arguments, pins)
