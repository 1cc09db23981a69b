"""Comparing the two revisions of one function."""

from __future__ import annotations

import time
from collections.abc import Collection, Sequence
from dataclasses import replace

from verify.concrete import DynamicError
from verify.core.weights import Weights
from verify.counterexample.asl_test import TestWriter, program_text
from verify.counterexample.contract_text import at_one_index
from verify.counterexample.findings import compared_differences
from verify.counterexample.notation import literal
from verify.counterexample.presenting import Presenter, Setting
from verify.counterexample.scene import Scene
from verify.engines.comparing import compare_cheaply
from verify.engines.outcomes import Never, Open, Outcome
from verify.engines.replay import Replay, Replayer
from verify.engines.search import Search
from verify.engines.trace import Goal
from verify.equivalence.joint_program import JointProgram, is_old, old_key, without_prefix
from verify.equivalence.revisions import Revisions
from verify.proving.options import Options
from verify.results import Assumption, Basis, Counterexample, Finding, Kind, Result, Verdict
from verify.smt.terms import forget_all
from verify.suite.system import Claim, System
from verify.symbolic.hiding import Hiding

ENCODING = "equiv"
# A lighter callee costs little to expand, and tells the solver which fields it leaves alone.
_LIGHTEST_HIDDEN = 400
_MOST_ASSERTED = 4


def blank_result(revisions: Revisions, key: str, verdict: Verdict, reason: str | None) -> Result:
    position = revisions.new.function(key).span.position
    result = Result(ENCODING, key, Kind.SAME, verdict, Verdict.PROVED, position=position)
    config = (_about_config(*pair) for pair in revisions.config_behind(key).items())
    return replace(result, reason=reason, assumptions=tuple(config))


def _about_config(name: str, values: Sequence[str]) -> Assumption:
    old, new = values[0], values[-1]
    text = old if old == new else f"{old} in the old revision, and {new} in the new"
    return Assumption(Basis.CONFIG, name, f"config {name} = {text}")


def decide_function(
    revisions: Revisions, key: str, alike: Collection[str], options: Options
) -> Result:
    """The functions that are `alike` have been proved so, and may stand in for each other."""
    forget_all()
    started = time.monotonic()
    result = _decided(revisions, key, JointProgram(revisions, alike), options)
    return replace(result, seconds=time.monotonic() - started)


def _decided(revisions: Revisions, key: str, program: JointProgram, options: Options) -> Result:
    system = System(program)
    claim = Claim(Kind.SAME, True, (program.function(old_key(key)), program.function(key)))
    touched = system.effects.dependencies(claim.functions).reads
    for name in sorted(map(without_prefix, touched)):
        if (obstacle := revisions.obstacle(name)) is not None:
            return blank_result(revisions, key, Verdict.UNKNOWN, f"it uses {name}, {obstacle}")
    try:
        replayer = Replayer(system)
    except DynamicError as error:
        reason = f"a global's initial value fails: {error.message}, at {error.span}"
        return blank_result(revisions, key, Verdict.UNKNOWN, reason)
    outcome = _search(replayer, claim, options)
    if isinstance(outcome, Never):
        queries = tuple(s.text("unsat") for s in outcome.scripts if options.keeps_queries)
        return replace(blank_result(revisions, key, Verdict.PROVED, None), queries=queries)
    if isinstance(outcome, Open):
        return blank_result(revisions, key, Verdict.UNKNOWN, outcome.reason)
    shown = _counterexample(replayer, claim, outcome.replay)
    return replace(blank_result(revisions, key, Verdict.REFUTED, None), counterexample=shown)


def _search(replayer: Replayer, claim: Claim, options: Options) -> Outcome:
    system, portfolio = replayer.system, options.portfolio()
    weights = Weights(system.program)
    shared = set.intersection(*(system.effects.of_function(f.key).calls for f in claim.functions))

    def hides(key: str) -> bool:
        return key in shared and weights.of_function(key) >= _LIGHTEST_HIDDEN

    outcome = compare_cheaply(replayer, claim, portfolio, Hiding(system.effects, hides))
    return outcome or Search(replayer, portfolio, claim, {}).decide(Goal.DECISIVE)


def _counterexample(replayer: Replayer, claim: Claim, replay: Replay) -> Counterexample:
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
    lines = [*writer.setup(), writer.call(after.function, "let result =")]
    if before.error is not None:
        return program_text([f"This call of {name} fails in the old revision only."], lines)
    if after.error is None:
        found = [d for d in compared_differences(scene) if not is_old(d.path)][:_MOST_ASSERTED]
        lines += [f"assert {at_one_index(d.path)} == {literal(d.before, d.shape)};" for d in found]
    return program_text([f"What {name} does in the old revision. It fails in the new one."], lines)
