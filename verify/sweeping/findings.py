"""The errors that were found in one function, as every report takes them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from verify.counterexample.asl_test import TestWriter
from verify.counterexample.explain import tell
from verify.counterexample.listing import as_program
from verify.counterexample.scene import Scene
from verify.driver.obligation import Shown
from verify.pto.convention import Subject, in_pto_form
from verify.results import Counterexample, FailingCall, Result, Verdict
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


def _suffix(number: int) -> str:
    return f".{number}.asl" if number > 1 else ".asl"


def _told(scene: Scene, number: int, is_entry: bool) -> tuple[FailingCall, Counterexample]:
    """An error inside the library is blamed on its caller."""
    program, function, replay = (
        scene.replayer.system.program,
        scene.claim.functions[0],
        scene.replay,
    )
    is_program = scene.claim.has_steps
    error = error_of(replay)
    assert error is not None
    owner, span = blamed(program, error)
    owner, text = owner or function.key, _text_of(span)
    what = "A program" if is_program else f"A call of {function.name}"
    heading = [
        f"{what} that ends in a dynamic error, in {owner}:"
        f" {error.message}. It fails while the defect exists.",
        *([_ARBITRARY_NOTE] if replay.pinned else []),
    ]
    told = tell(scene, None, lambda call, position: True, judged=True)
    told = replace(told, files={".asl": TestWriter(scene).text(heading)})
    files = [each.span.source for each in (function, program.function(owner))]
    name = f"{function.key} {'program' if is_program else 'error'} {number}"
    told = in_pto_form(told, Subject(name, files), program.sources)
    told = as_program(told, scene, None) if is_program else told
    # The key is the same wherever the function moves, and however it is laid out.
    bare = _STRING_OR_SPACE.sub(lambda match: match[1] or "", text)
    return FailingCall(
        key=f"{owner} {error.kind.name.lower()} {bare}",
        function=owner,
        kind=error.kind.value,
        text=text,
        position=span.position,
        start=told.start,
        call=told.steps[-1].text,
        message=told.steps[-1].error or error.kind.value,
        via=running(program, error),
        test=_suffix(number),
        from_entry=is_entry,
        from_init=is_program,
        program=tuple(step.word or step.text for step in told.steps) if is_program else (),
    ), told


def shown_errors(scenes: Sequence[Scene], *, is_entry: bool) -> Shown:
    """The counterexample is the first error's, with the tests of them all."""
    in_order = sorted(scenes, key=lambda each: rank(each.replayer.system.program, each.replay))
    told = [_told(each, number, is_entry) for number, each in enumerate(in_order, 1)]
    tests = {error.test: shown.files[".asl"] for error, shown in told}
    places = {error.test: shown.places[".asl"] for error, shown in told if shown.places}
    first = replace(told[0][1], files=tests, places=places) if told else None
    return Shown(first, errors=tuple(error for error, _ in told))


def with_programs(result: Result, programs: Shown) -> Result:
    """An entry point's result, with the errors that programs reach before its others."""
    result = replace(result, coverage=programs.coverage)
    if (first := programs.counterexample) is None:
        return result
    later = enumerate(result.errors, len(programs.errors) + 1)
    renamed = {error.test: _suffix(number) for number, error in later}
    errors = (*programs.errors, *(replace(each, test=renamed[each.test]) for each in result.errors))
    if own := result.counterexample:
        files = first.files | {renamed[end]: text for end, text in own.files.items()}
        places = first.places | {renamed[end]: path for end, path in own.places.items()}
        first = replace(first, files=files, places=places)
    refuted = replace(result, verdict=Verdict.REFUTED, hint=None, queries=(), assumptions=())
    return replace(refuted, counterexample=first, errors=errors)
