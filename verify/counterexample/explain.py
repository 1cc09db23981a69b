"""A replayed trace as a spec author reads it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from verify.core.nodes import Arbitrary
from verify.core.shapes import Shape, base_value
from verify.core.types import BoolType, IntType
from verify.core.values import Value
from verify.counterexample.findings import as_changes, findings
from verify.counterexample.notation import Formatter, differences, literal
from verify.counterexample.replay import Run
from verify.counterexample.scene import Scene
from verify.counterexample.slots import Slot, named_slots, start_slots
from verify.counterexample.states import itf_states
from verify.results import Branch, Change, Counterexample, InnerCall, Json, Step

_MOST_BRANCHES = 200
_MOST_CALLS = 200

# Whether an argument matters though it has its base value: by call, then by position.
Matters = Callable[[int, int], bool]


def tell(
    scene: Scene, formatter: Formatter | None, matters: Matters, judged: bool
) -> Counterexample:
    replayer, trace = scene.replayer, scene.replay.trace
    start = (
        found
        for slot in start_slots(replayer, trace)
        for found in differences(slot.plain, slot.value, slot.shape, slot.name)
    )
    bound = named_slots(replayer, scene.claim.bound, trace.bound)
    steps = tuple(
        _step(scene, run, formatter, partial(matters, number))
        for number, run in enumerate(scene.replay.runs)
    )
    if scene.claim.inside:
        moves = len(scene.moves)
        steps = (*steps[:moves], *(replace(step, is_inner=True) for step in steps[moves:]))
    return Counterexample(
        start=tuple(Change(c.place, c.after) for c in as_changes(start, formatter)),
        bound=tuple(Change(s.name, value_text(s.value, s.shape, formatter)) for s in bound),
        steps=steps,
        findings=findings(scene, formatter) if judged else (),
        pinned=tuple(
            f"ARBITRARY at {site.span}" if isinstance(site, Arbitrary) else str(site)
            for site in scene.replay.pinned
        ),
        states=itf_states(scene),
    )


def value_text(value: Value, shape: Shape[int], formatter: Formatter | None) -> str:
    """An aggregate shows only the leaves that differ from its base value."""
    if formatter and shape.type.name and (own := formatter(shape.type.name, value)):
        return own
    if not shape.parts:
        return literal(value, shape)
    if isinstance(value, tuple):
        items = (value_text(value[n], part, formatter) for n, part in shape.parts.items())
        return f"({', '.join(items)})"
    changes = as_changes(differences(base_value(shape), value, shape), formatter)
    leaves = ", ".join(f"{change.place.lstrip('.')} = {change.after}" for change in changes)
    return f"{shape.type.name or ''}{{{leaves}}}"


def as_json(slot: Slot) -> Json:
    def scalar(value: Value, shape: Shape[int]) -> Json:
        if isinstance(shape.type, BoolType | IntType) and isinstance(value, int):
            return value
        return literal(value, shape)

    if not slot.shape.parts:
        return scalar(slot.value, slot.shape)
    found = differences(slot.plain, slot.value, slot.shape)
    return {leaf.path.lstrip("."): scalar(leaf.after, leaf.shape) for leaf in found}


def _step(
    scene: Scene, run: Run, formatter: Formatter | None, matters: Callable[[int], bool]
) -> Step:
    slots = named_slots(scene.replayer, run.function.arguments, run.arguments)
    texts = [
        f"{slot.name} = {value_text(slot.value, slot.shape, formatter)}"
        for position, slot in enumerate(slots)
        if slot.value != slot.plain or matters(position)
    ]
    texts += ["..."] if len(texts) < len(slots) else []
    result = None
    if run.result is not None:
        result = value_text(run.result, scene.result_shape(run), formatter)
    own_files = set(scene.replayer.system.program.sources)
    branches = [(span, taken) for span, taken in run.path.branches if span.source in own_files]
    if len(branches) > _MOST_BRANCHES:  # A decoder alone can skip hundreds.
        branches = ([each for each in branches if each[1]] or branches)[-_MOST_BRANCHES:]
    return Step(
        call=run.function.name,
        arguments={slot.name: as_json(slot) for slot in slots},
        text=f"{run.function.name}({', '.join(texts)})",
        position=run.function.span.position,
        result=result,
        error=None if run.error is None else run.error.message,
        changes=as_changes(scene.state_differences(run.before, run.after), formatter),
        branches=tuple(Branch(span.position, t) for span, t in branches),
        calls=_inner_calls(scene, run, formatter),
    )


def _inner_calls(scene: Scene, run: Run, formatter: Formatter | None) -> tuple[InnerCall, ...]:
    """Those that a summary answered, that have effects, or that the contract asks about."""
    system = scene.replayer.system
    if not (run.path.answers or scene.replay.watched):
        return ()
    answers = {answer.position: answer for answer in run.path.answers}
    calls: list[InnerCall] = []
    for position, key in enumerate(run.path.calls[1:], 1):
        function = system.program.function(key)
        if (answer := answers.get(position)) is not None:
            text = "returns"
            if function.result is not None:
                bindings = dict(zip(function.arguments, answer.arguments, strict=True))
                shape = scene.replayer.shape(function.result, bindings)
                text = value_text(answer.result, shape, formatter)
            changes = as_changes(scene.state_differences(answer.before, answer.after), formatter)
            calls.append(InnerCall(function.name, text, changes))
        elif key in scene.replay.watched or system.effects.of_function(key).writes:
            calls.append(InnerCall(function.name))
        if len(calls) == _MOST_CALLS:
            return (*calls, InnerCall("..."))
    return tuple(calls)
