"""From a replayed trace to a counterexample: checked on the reference model, and told."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from verify import tuning
from verify.concrete import Snapshot
from verify.core.types import BitsType, BoolType, EnumType, IntType
from verify.core.values import Value
from verify.counterexample import reference
from verify.counterexample.asl_test import TestWriter, comment
from verify.counterexample.explain import tell
from verify.counterexample.listing import as_program, decoders_for
from verify.counterexample.notation import literal, type_text
from verify.counterexample.reference_replay import Commentary, replay_on_reference
from verify.counterexample.replay import Replay, Replayer
from verify.counterexample.scene import Scene
from verify.counterexample.slots import Slot, all_slots, with_values
from verify.counterexample.trace import Goal, Trace
from verify.results import Counterexample
from verify.suite.system import Claim

_UNPINNED_NOTE = (
    "The trace rests on chosen answers of summaries or of ARBITRARY, which a test cannot dictate,"
    " so this may pass all the same."
)


@dataclass(frozen=True)
class Setting:
    """What the suite adds to a counterexample."""

    encoding: str = ""
    id: str = ""
    says: str | None = None
    config: Sequence[str] = ()  # the names that it overrides
    model: type[reference.ReferenceModel] | None = None


def _others(slot: Slot) -> Iterator[Value]:
    """A few values besides the plain one."""
    type_, plain = slot.shape.type, slot.plain
    if isinstance(type_, BoolType):
        yield not plain
    elif isinstance(type_, EnumType):
        yield from type_.labels[1:]
    elif isinstance(type_, BitsType):
        yield from (1, (1 << slot.shape.size) - 1) if slot.shape.size else ()
    elif isinstance(type_, IntType) and isinstance(plain, int):
        ends = [end for bounds in slot.shape.ranges or ((-1, 1000),) for end in bounds]
        yield from (end for end in (*ends, (plain + max(ends)) // 2) if end != plain)


class Presenter:
    def __init__(self, replayer: Replayer, claim: Claim, found: Replay) -> None:
        self._replayer, self._claim, self._found = replayer, claim, found
        self._goal, self.trace = found.met & Goal.DECISIVE, found.trace
        self._decoders = decoders_for(replayer.system, claim)

    def _shows(self, values: Sequence[Value]) -> bool:
        trace = with_values(self._replayer, self.trace, values)
        replay = self._replayer.replay(self._claim, trace, tuning.SHRINK_FUEL)
        return replay.met & Goal.DECISIVE == self._goal

    def scene(self, *, pinned: bool = True) -> Scene:
        is_only_run = not (self._found.pinned or self._replayer.system.summaries)
        return self._only_scene if is_only_run else self._replayed(pinned)

    @cached_property
    def _only_scene(self) -> Scene:
        """With nothing to pin, every replay of the trace is the same."""
        return self._replayed(True)

    def _replayed(self, pinned: bool) -> Scene:
        replay = self._replayer.replay(
            self._claim, self.trace, pinned=pinned, decoders=self._decoders
        )
        return Scene(self._replayer, self._claim, replay)

    def runs_unpinned(self) -> bool:
        return self.scene(pinned=False).replay.met & Goal.DECISIVE == self._goal

    def _idle_arguments(self) -> set[tuple[int, int]]:
        """Those at their base value that could as well have another: by call, then by position."""
        trace = self.trace
        slots = all_slots(self._replayer, self._claim, self._found)
        values = [slot.value for slot in slots]
        at, idle = len(trace.start or ()), set()
        for call, arguments in enumerate([*(m.arguments for m in trace.moves), trace.arguments]):
            for position in range(len(arguments)):
                slot = slots[at]
                others = ([*values[:at], other, *values[at + 1 :]] for other in _others(slot))
                is_judged = isinstance(slot.shape.type, BoolType | EnumType | BitsType | IntType)
                if slot.value == slot.plain and is_judged and all(map(self._shows, others)):
                    idle.add((call, position))
                at += 1
        return idle

    def counterexample(self, setting: Setting, runnable: Presenter | None = None) -> Counterexample:
        """`runnable` has a trace for the test, if this one needs pins. May raise Disagreement."""
        idle, last = set() if self._decoders else self._idle_arguments(), len(self.trace.moves)
        files = {".asl": (runnable or self)._test(setting)}
        if setting.config:
            files[".config.asl"] = self._config_patch(setting)
        scene = self.scene()
        model = None if self._claim.inside else setting.model  # It takes whole steps only.
        commentary = None if model is None else _commentary(scene, setting, model)
        formatter = None if commentary is None else commentary.format_value
        told = tell(scene, formatter, lambda call, at: (min(call, last), at) not in idle, True)
        told = as_program(told, scene, formatter) if self._decoders else told
        if commentary is None:
            return replace(told, files=files)
        return replace(
            told, description=commentary.description, files={**commentary.files, **files}
        )

    def _test(self, setting: Setting) -> str:
        name = f"{setting.encoding}/{setting.id}"
        if self._claim.kind.is_reachability and self._goal is Goal.TARGET:
            heading = [f"A witness of {name}. It passes while this can happen."]
        else:
            heading = [f"A counterexample to {name}. It fails while the defect exists."]
        heading += [setting.says] if setting.says else []
        if setting.config:
            heading.append("Run it with `--patch` and the .config.asl file of the same name.")
        runs_unpinned = self.runs_unpinned()
        heading += [] if runs_unpinned else [_UNPINNED_NOTE]
        return TestWriter(self.scene(pinned=not runs_unpinned)).text(heading)

    def _config_patch(self, setting: Setting) -> str:
        lines = comment(f"The `config` values of the encoding {setting.encoding}.")
        for name in setting.config:
            shape = self._replayer.shape(self._replayer.system.program.globals[name].type, {})
            value = literal(self._replayer.machine.read(name), shape)
            lines.append(f"config {name}: {type_text(shape)} = {value};")
        return "\n".join([*lines, ""])


def _commentary(
    scene: Scene, setting: Setting, model: type[reference.ReferenceModel]
) -> Commentary:
    replayer, replay = scene.replayer, scene.replay
    declared = replayer.system.program.globals

    def variables(snapshot: Snapshot | None) -> dict[str, Value]:
        assert snapshot is not None
        return {name: replayer.read(snapshot, name) for name, g in declared.items() if g.mutable}

    runs = [*scene.moves, *scene.calls[:1]]
    steps = tuple(
        reference.Step(
            run.function.name,
            {local.name: v for local, v in zip(run.function.arguments, run.arguments, strict=True)},
            run.result,
            run.error is not None,
        )
        for run in runs
    )
    trace = reference.Trace(
        setting.encoding,
        setting.id,
        {name: replayer.machine.read(name) for name, g in declared.items() if g.is_config},
        variables(replay.start),
        {local.name: v for local, v in zip(scene.claim.bound, replay.trace.bound, strict=True)},
        steps,
        scene.claim.kind.is_reachability,
    )
    return replay_on_reference(model, trace, [variables(run.after) for run in runs])


def broken_induction(replayer: Replayer, claim: Claim, trace: Trace) -> Counterexample | None:
    """The state is left as the solver gave it: a plainer one might break another invariant."""
    replay = replayer.replay(claim, trace, tuning.SHRINK_FUEL)
    if replay.start is None:
        return None
    scene = Scene(replayer, claim, replay)
    return tell(scene, None, lambda call, at: True, bool(replay.met & Goal.DECISIVE))
