"""Telling how the two revisions of a function differ."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from verify.core.shapes import base_value
from verify.counterexample.asl_test import TestWriter
from verify.counterexample.contract_text import at_one_index
from verify.counterexample.explain import value_text
from verify.counterexample.findings import compared_differences
from verify.counterexample.notation import literal
from verify.counterexample.presenting import Presenter, Setting
from verify.counterexample.replay import Replay, Replayer
from verify.counterexample.scene import Scene
from verify.counterexample.slots import Slot
from verify.equivalence.joint_program import is_old
from verify.results import Change, Counterexample, Finding
from verify.suite.system import Claim

ENCODING = "equiv"
_MOST_ASSERTED = 4


def counterexample(
    replayer: Replayer, claim: Claim, replay: Replay, redeclared: Iterable[str]
) -> Counterexample:
    """The `redeclared` variables have no one declared value, so they are always given in full."""
    presenter = Presenter(replayer, claim, replay)
    scene = presenter.scene()
    whole = _whole_slots(scene, redeclared)
    names = {slot.name for slot in whole}
    shown = presenter.counterexample(Setting(ENCODING, claim.functions[1].key))
    sides = zip(("old", "new"), shown.steps, strict=True)
    return replace(
        shown,
        start=(
            *(Change(slot.name, value_text(slot.value, slot.shape, None)) for slot in whole),
            *(each for each in shown.start if re.split(r"\W", each.place)[0] not in names),
        ),
        steps=tuple(replace(step, text=f"{side}: {step.text}") for side, step in sides),
        findings=tuple(map(_about_revisions, shown.findings)),
        files={".asl": _test(scene, whole)},
    )


def _whole_slots(scene: Scene, names: Iterable[str]) -> list[Slot]:
    """Of those that either revision of the function uses."""
    replayer, system, slots = scene.replayer, scene.replayer.system, []
    assert scene.replay.start is not None
    for name in sorted(system.effects.of_nodes(scene.claim.functions).reads.intersection(names)):
        shape = replayer.shape(system.program.globals[name].type, {})
        slots.append(Slot(name, replayer.read(scene.replay.start, name), base_value(shape), shape))
    return slots


class _Writer(TestWriter):
    def whole_assignments(self, slots: Iterable[Slot]) -> Iterator[str]:
        for slot in slots:
            local = self._names.fresh(f"first_{slot.name}")
            yield from self._statements.declaration(local, slot)
            yield f"{slot.name} = {local};"


def _about_revisions(finding: Finding) -> Finding:
    if finding.outcome.startswith("fails"):
        return replace(finding, outcome=f"{finding.outcome}, in one revision only")
    name = finding.text.partition(" ")[0]
    return replace(finding, text=name, outcome="ends differently (old -> new)")


def _test(scene: Scene, whole: Iterable[Slot]) -> str:
    before, after = scene.calls
    writer, name = _Writer(scene), after.function.name
    lines = [*writer.whole_assignments(whole), *writer.setup()]
    lines.append(writer.call(after.function, f"let {writer.result} ="))
    if before.error is not None:
        return writer.program_text([f"This call of {name} fails in the old revision only."], lines)
    if after.error is None:
        found = [d for d in compared_differences(scene, writer.result) if not is_old(d.path)][
            :_MOST_ASSERTED
        ]
        lines += [f"assert {at_one_index(d.path)} == {literal(d.before, d.shape)};" for d in found]
    return writer.program_text(
        [f"What {name} does in the old revision. It fails in the new one."], lines
    )
