"""Telling whether two traces break a claim in the same way."""

from __future__ import annotations

import re

from verify.core.fingerprint import digest
from verify.counterexample.findings import findings
from verify.counterexample.replay import Replay, Replayer
from verify.counterexample.scene import Scene
from verify.suite.system import Claim


def cause_of(replayer: Replayer, claim: Claim, replay: Replay) -> str:
    """They do if the same part of it fails, after calls of the same writers of its variables."""
    effects, scene = replayer.system.effects, Scene(replayer, claim, replay)
    found = findings(scene, None)
    if found[0].is_error:
        return digest(found[0].text, [frame.place for frame in found[0].values[:1]])
    changed = (change.place for each in found for change in each.values)
    named = {name for place in changed for name in re.findall(r"\w+", place)}
    names = (
        named & replayer.system.program.globals.keys() or effects.of_nodes(claim.expressions).reads
    )
    made = {key for run in replay.runs[-1:] for key in run.path.calls}
    writers = (k for k in made if any(x.name in names for x in effects.of_function(k).writes))
    return digest([each.text for each in found], sorted(writers))
