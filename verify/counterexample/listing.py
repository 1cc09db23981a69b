"""A trace from `init` as a program: the form of each word, and only the changes that matter."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify import tuning
from verify.concrete import Snapshot
from verify.core.types import BitsType
from verify.core.values import Value
from verify.counterexample.explain import value_text
from verify.counterexample.findings import as_changes
from verify.counterexample.notation import Difference, Formatter, differences
from verify.counterexample.replay import Replay, Run
from verify.counterexample.scene import Scene
from verify.counterexample.shrink import Shrinker
from verify.counterexample.slots import Slot, named_slots
from verify.counterexample.trace import Goal
from verify.results import Counterexample
from verify.suite.system import Claim, System

_MOST_FORMS = 6  # A step that decodes more runs a loop over words.


def decoders_for(system: System, claim: Claim) -> list[str]:
    """Those by which its traces read as programs, if they do."""
    return system.decoders.main(action.function for action in system.steps_of(claim))


def form_of(system: System, run: Run) -> str | None:
    """A decoder that has no name for the word only passes it on."""
    decoders, forms = system.decoders, list(dict.fromkeys(run.path.forms))[:_MOST_FORMS]
    named = filter(None, (decoders.mnemonics(key).get(form) for key, form in forms))
    return ", ".join([*named] or [decoders.name(*each) for each in forms[-1:]]) or None


def _listed(scene: Scene, run: Run) -> str:
    """Words are in hexadecimal, as a manual has them."""

    def text(slot: Slot) -> str:
        if isinstance(slot.shape.type, BitsType) and slot.shape.size >= tuning.MIN_WORD_BITS:
            return f"0x{slot.value:0{min(slot.shape.size, 32) // 4}X}"
        return value_text(slot.value, slot.shape, None)

    slots = named_slots(scene.replayer, run.function.arguments, run.arguments)
    return f"{run.function.name}({', '.join(map(text, slots))})"


def _ending(replay: Replay) -> object:
    error = replay.runs[-1].error if replay.runs else None
    return replay.met & Goal.DECISIVE, error and (error.span, error.kind)


def _needed_later(scene: Scene, done: int) -> Iterator[Difference]:
    """The changes of one step that cannot be undone without changing how the trace ends."""
    replayer, trace, run = scene.replayer, scene.replay.trace, scene.moves[done - 1]
    machine, declared = replayer.machine, replayer.system.program.globals
    slots = []
    for name in scene.changed_globals(run.before, run.after):
        old, new = replayer.read(run.before, name), replayer.read(run.after, name)
        slots.append(Slot(name, new, old, replayer.shape(declared[name].type, {})))

    def state(values: Sequence[Value]) -> Snapshot:
        machine.restore(run.after)
        for slot, value in zip(slots, values, strict=True):
            if value is not slot.value:
                machine.write(slot.name, value)
        return machine.snapshot()

    def ends_alike(values: Sequence[Value]) -> bool:
        rest = replace(trace, moves=trace.moves[done:])
        again = replayer.replay(scene.claim, rest, tuning.SHRINK_FUEL, origin=state(values))
        return _ending(again) == _ending(scene.replay)

    kept = Shrinker(slots, ends_alike, tuning.MAX_UNDONE_CHANGES).cleared()
    for slot, value in zip(slots, kept, strict=True):
        yield from differences(slot.plain, value, slot.shape, slot.name)


def _read_by_claim(scene: Scene, run: Run) -> Iterator[Difference]:
    """What `unchanged()` reads is among the findings."""
    claim, effects = scene.claim, scene.replayer.system.effects
    read = effects.of_nodes(filter(None, [claim.condition])).reads
    after = {name: run.after.values[name] for name in read & run.after.values.keys()}
    return scene.state_differences(run.before, Snapshot({**run.before.values, **after}))


def as_program(told: Counterexample, scene: Scene, formatter: Formatter | None) -> Counterexample:
    """The scene's runs must have their forms. It replays, so the scene is of no more use after."""
    system, claim, replay = scene.replayer.system, scene.claim, scene.replay
    steps, moves = [], len(scene.moves)
    for done, (step, run) in enumerate(zip(told.steps, replay.runs, strict=True), 1):
        if done > moves or (claim.inside and done == moves):
            relevant = as_changes(_read_by_claim(scene, run), formatter)
        elif replay.trace.pins:  # They belong to no one step, so the rest cannot run alone.
            relevant = step.changes
        else:
            relevant = as_changes(_needed_later(scene, done), formatter)
        form = form_of(system, run)
        word = f"{_listed(scene, run)}  {form}" if form else None
        steps.append(replace(step, form=form, word=word, relevant=relevant))
    start = system.init.name if system.init else "the declarations"
    return replace(told, steps=tuple(steps), init=start)
