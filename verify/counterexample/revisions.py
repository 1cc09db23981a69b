"""Telling how the two revisions of a function differ."""

from __future__ import annotations

from dataclasses import replace

from verify.counterexample.asl_test import TestWriter
from verify.counterexample.contract_text import at_one_index
from verify.counterexample.findings import compared_differences
from verify.counterexample.notation import literal
from verify.counterexample.presenting import Presenter, Setting
from verify.counterexample.replay import Replay, Replayer
from verify.counterexample.scene import Scene
from verify.equivalence.joint_program import is_old
from verify.results import Counterexample, Finding
from verify.suite.system import Claim

ENCODING = "equiv"
_MOST_ASSERTED = 4


def counterexample(replayer: Replayer, claim: Claim, replay: Replay) -> Counterexample:
    presenter = Presenter(replayer, claim, replay)
    shown = presenter.counterexample(Setting(ENCODING, claim.functions[1].key))
    sides = zip(("old", "new"), shown.steps, strict=True)
    return replace(
        shown,
        steps=tuple(replace(step, text=f"{side}: {step.text}") for side, step in sides),
        findings=tuple(map(_about_revisions, shown.findings)),
        files={".asl": _test(presenter.scene())},
    )


def _about_revisions(finding: Finding) -> Finding:
    if finding.outcome.startswith("fails"):
        return replace(finding, outcome=f"{finding.outcome}, in one revision only")
    name = finding.text.partition(" ")[0]
    return replace(finding, text=name, outcome="ends differently (old -> new)")


def _test(scene: Scene) -> str:
    before, after = scene.calls
    writer, name = TestWriter(scene), after.function.name
    lines = [*writer.setup(), writer.call(after.function, f"let {writer.result} =")]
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
