"""The errors that were found in one function, as every report takes them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from verify.counterexample.asl_test import TestWriter
from verify.counterexample.explain import tell
from verify.counterexample.replay import Replay
from verify.counterexample.scene import Scene
from verify.driver.obligation import Shown
from verify.kernel.theory import Conjecture
from verify.pto.convention import Subject, in_pto_form
from verify.results import Counterexample, FailingCall
from verify.source import Span
from verify.sweeping.evidence import blamed, error_of, rank, running

_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_STRING_OR_SPACE = re.compile(r'("(?:[^"\\]|\\.)*")|\s+')
# A compound statement is known by its head, so that an edit to its body leaves it the same.
_HEAD = re.compile(r"(?:for|while|repeat|if|func|try)\b.*?(?= (?:do|then|begin)\b|;|$)")
_ARBITRARY_NOTE = "It rests on values of ARBITRARY, which a test cannot dictate, so it may pass."


def _text_of(span: Span) -> str:
    text = " ".join(_COMMENT.sub(lambda match: match[1] or " ", span.text).split())
    return head[0] if (head := _HEAD.match(text)) else text


def _told(
    conjecture: Conjecture, replay: Replay, number: int, is_entry: bool
) -> tuple[FailingCall, Counterexample]:
    """An error inside the library is blamed on its caller."""
    program, function = conjecture.replayer.system.program, conjecture.claim.functions[0]
    error = error_of(replay)
    assert error is not None
    owner, span = blamed(program, error)
    owner, text = owner or function.key, _text_of(span)
    heading = [
        f"A call of {function.name} that ends in a dynamic error, in {owner}:"
        f" {error.message}. It fails while the defect exists.",
        *([_ARBITRARY_NOTE] if replay.pinned else []),
    ]
    scene = Scene(conjecture.replayer, conjecture.claim, replay)
    told = tell(scene, None, lambda call, position: True, judged=True)
    told = replace(told, files={".asl": TestWriter(scene).text(heading)})
    files = [each.span.source for each in (function, program.function(owner))]
    told = in_pto_form(told, Subject(f"{function.key} error {number}", files), program.sources)
    # The key is the same wherever the function moves, and however it is laid out.
    bare = _STRING_OR_SPACE.sub(lambda match: match[1] or "", text)
    return FailingCall(
        key=f"{owner} {error.kind.name.lower()} {bare}",
        function=owner,
        kind=error.kind.value,
        text=text,
        position=span.position,
        start=told.start,
        call=told.steps[0].text,
        message=told.steps[0].error or error.kind.value,
        via=running(program, error),
        test=f".{number}.asl" if number > 1 else ".asl",
        from_entry=is_entry,
    ), told


def shown_errors(conjecture: Conjecture, replays: Sequence[Replay], *, is_entry: bool) -> Shown:
    """The counterexample is the first error's, with the tests of them all."""
    in_order = sorted(replays, key=lambda each: rank(conjecture.replayer.system.program, each))
    told = [_told(conjecture, each, number, is_entry) for number, each in enumerate(in_order, 1)]
    tests = {error.test: shown.files[".asl"] for error, shown in told}
    places = {error.test: shown.places[".asl"] for error, shown in told if shown.places}
    first = replace(told[0][1], files=tests, places=places) if told else None
    return Shown(first, errors=tuple(error for error, _ in told))
