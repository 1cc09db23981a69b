"""Reading a solver's model of a transition system."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from verify import tuning
from verify.core.values import SparseArray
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


def _filled(value: Any, choice: int) -> Any:
    if isinstance(value, dict):
        return {key: _filled(part, choice) for key, part in value.items()}
    if isinstance(value, tuple):
        return tuple(_filled(part, choice) for part in value)
    if not isinstance(value, SparseArray):
        return value
    items = {index: _filled(item, choice) for index, item in value.items.items()}
    others = [x for x in dict.fromkeys(x for x in items.values() if isinstance(x, int)) if x]
    return SparseArray(
        value.length, others[choice % len(others)] if others else value.default, items
    )


def filled_in(trace: Trace) -> Iterator[Trace]:
    """A model has values only for the passes that were stated, and the others may need the like."""
    for choice in range(tuning.MAX_FILLINGS):
        start, arguments = _filled(trace.start, choice), _filled(trace.arguments, choice)
        yield replace(trace, start=start, arguments=arguments)
