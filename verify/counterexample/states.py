"""The states of a replayed trace, with whole values in the Informal Trace Format."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from verify.concrete import Snapshot
from verify.core.shapes import Shape
from verify.core.types import ArrayType, BoolType, IntType, RecordType, StringType, TupleType
from verify.counterexample.notation import literal
from verify.counterexample.scene import Scene
from verify.counterexample.slots import Slot, named_slots
from verify.results import ITF_ACTION, ITF_ARGUMENTS

# An array that takes more values than this is written sparsely, since a memory may have 2^32.
_MOST_LISTED_VALUES = 1024
# The action that leads to the state in which the next call starts, where no call does: the two
# sides of a comparison start in the same state, and an inner call starts within the last step.
_REWIND = "mbt::rewind"


def itf_states(scene: Scene) -> tuple[dict[str, Any], ...]:
    """The variables are the globals that do not keep their declared values throughout.

    Each state after the first has only those that changed.
    """
    replayer, replay = scene.replayer, scene.replay
    assert replay.start is not None
    declared = replayer.system.program.globals

    def changed(before: Snapshot, after: Snapshot) -> list[str]:
        names = scene.changed_globals(before, after)
        return [name for name in names if replayer.read(before, name) != replayer.read(after, name)]

    def values(snapshot: Snapshot, names: Iterable[str]) -> dict[str, Any]:
        return {
            name: _value(replayer.read(snapshot, name), replayer.shape(declared[name].type, {}))
            for name in names
        }

    def later_states(now: Snapshot) -> Iterator[dict[str, Any]]:
        for run in replay.runs:
            if names := changed(now, run.before):
                yield values(run.before, names) | _action(_REWIND, [])
            slots = named_slots(replayer, run.function.arguments, run.arguments)
            state = values(run.after, changed(run.before, run.after))
            if run.error is not None:
                state["#meta"] = {"error": run.error.message}
            elif run.result is not None:
                state["#meta"] = {"result": _value(run.result, scene.result_shape(run))}
            yield state | _action(run.function.name, slots)
            now = run.after

    later = list(later_states(replay.start))
    varying = set(changed(replayer.declared, replay.start)).union(*later)
    bound = _by_name(named_slots(replayer, scene.claim.bound, replay.trace.bound))
    first = values(replay.start, (name for name in declared if name in varying))
    return (bound | first | _action("init", []), *later)


def _action(name: str, arguments: Iterable[Slot]) -> dict[str, Any]:
    return {ITF_ACTION: name, ITF_ARGUMENTS: _by_name(arguments)}


def _by_name(slots: Iterable[Slot]) -> dict[str, Any]:
    return {slot.name: _value(slot.value, slot.shape) for slot in slots}


def _integer(value: int) -> dict[str, str]:
    return {"#bigint": str(value)}


def _value(value: Any, shape: Shape[int]) -> Any:
    match shape.type:
        case BoolType() | StringType():
            return value
        case IntType():
            return _integer(value)
        case TupleType():
            return {"#tup": [_value(value[key], part) for key, part in shape.parts.items()]}
        case RecordType():
            return {key: _value(value[key], part) for key, part in shape.parts.items()}
        case ArrayType() if _size(shape) <= _MOST_LISTED_VALUES:
            return [_value(value[index], shape.element) for index in range(shape.size)]
        case ArrayType():
            items = (pair for pair in sorted(value.items.items()) if pair[1] != value.default)
            return {
                "length": _integer(shape.size),
                "default": _value(value.default, shape.element),
                "items": {"#map": [[_integer(at), _value(x, shape.element)] for at, x in items]},
            }
    return literal(value, shape)


def _size(shape: Shape[int]) -> int:
    if isinstance(shape.type, ArrayType):
        return shape.size * _size(shape.element)
    return sum(map(_size, shape.parts.values())) or 1
