"""A trace as a row of values that can be replaced, each with the value that needs no mention."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from verify.core.nodes import Local
from verify.core.shapes import Shape, base_value
from verify.core.values import Value
from verify.counterexample.replay import Replay, Replayer
from verify.counterexample.trace import Trace
from verify.suite.system import Claim


@dataclass(frozen=True)
class Slot:
    name: str
    value: Value
    plain: Value  # a global's declared initial value, or else the type's base value
    shape: Shape[int]


def named_slots(replayer: Replayer, names: Sequence[Local], values: Sequence[Value]) -> list[Slot]:
    bindings = dict(zip(names, values, strict=True))
    slots = []
    for local, value in bindings.items():
        shape = replayer.shape(local.type, bindings)
        slots.append(Slot(local.name, value, base_value(shape), shape))
    return slots


def start_slots(replayer: Replayer, trace: Trace) -> list[Slot]:
    start = trace.start or {}
    return [
        Slot(name, start[name], replayer.read(replayer.declared, name), replayer.shape(g.type, {}))
        for name, g in replayer.system.program.globals.items()
        if name in start
    ]


def without_declared_values(replayer: Replayer, trace: Trace) -> Trace:
    differing = (slot for slot in start_slots(replayer, trace) if slot.value != slot.plain)
    return replace(trace, start={slot.name: slot.value for slot in differing})


def all_slots(replayer: Replayer, claim: Claim, replay: Replay) -> list[Slot]:
    trace, program = replay.trace, replayer.system.program
    slots = start_slots(replayer, trace)
    for move in trace.moves:
        slots += named_slots(replayer, program.function(move.action).arguments, move.arguments)
    slots += named_slots(replayer, claim.parameters, trace.arguments)
    slots += named_slots(replayer, claim.bound, trace.bound)
    chosen = zip((v for pin in trace.pins for v in pin.values), replay.pin_shapes, strict=True)
    return slots + [Slot("", value, base_value(shape), shape) for value, shape in chosen]


def with_values(replayer: Replayer, trace: Trace, values: Sequence[Value]) -> Trace:
    """`values` are in the order of `all_slots`."""
    rest: Iterator[Value] = iter(values)

    def take(like: Sequence[object]) -> tuple[Value, ...]:
        return tuple(islice(rest, len(like)))

    start = None
    if trace.start is not None:
        start = {
            name: next(rest) for name in replayer.system.program.globals if name in trace.start
        }
    moves = tuple(replace(move, arguments=take(move.arguments)) for move in trace.moves)
    arguments, bound = take(trace.arguments), take(trace.bound)
    pins = tuple(replace(pin, values=take(pin.values)) for pin in trace.pins)
    return Trace(start, moves, bound, arguments, pins)
