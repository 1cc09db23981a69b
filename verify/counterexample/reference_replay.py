"""Replaying a trace on a reference model, which must agree with the concrete engine throughout."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from verify.core.values import SparseArray, Value
from verify.counterexample.reference import CallFails, ReferenceModel, Step, Trace
from verify.counterexample.reference_loading import describe_exception
from verify.errors import VerifyError

_T = TypeVar("_T")
_SUFFIX = re.compile(r"(\.[A-Za-z0-9_-]{1,32}){1,4}")
_SHOWN_LENGTH = 120


class Disagreement(VerifyError):
    """The reference model and the ASL differ, or the model broke, so neither can be believed."""


@dataclass(frozen=True)
class Commentary:
    """What a model that agreed has to add."""

    description: str | None
    files: Mapping[str, str]
    format_value: Callable[[str, Value], str | None]


def _shown(value: object) -> str:
    is_wide = isinstance(value, int) and value >= 1 << 32
    text = hex(value) if isinstance(value, int) and is_wide else repr(value)
    return text if len(text) <= _SHOWN_LENGTH else f"{text[:_SHOWN_LENGTH]}..."


def first_difference(place: str, asl: Any, model: Any) -> str | None:
    parts: list[tuple[str, Any, Any]]
    if isinstance(asl, dict) and isinstance(model, dict) and asl.keys() == model.keys():
        parts = [(f"{place}.{name}", part, model[name]) for name, part in asl.items()]
    elif isinstance(asl, tuple) and isinstance(model, tuple) and len(asl) == len(model):
        parts = [(f"{place}.item{i}", part, model[i]) for i, part in enumerate(asl)]
    elif all(isinstance(v, SparseArray) for v in (asl, model)) and asl.length == model.length:
        listed = asl.items.keys() | model.items.keys()
        unlisted = next(index for index in range(len(listed) + 1) if index not in listed)
        indices = sorted(index for index in {*listed, unlisted} if 0 <= index < asl.length)
        parts = [(f"{place}[[{index}]]", asl[index], model[index]) for index in indices]
    elif asl == model:
        return None
    else:
        return f"{place} is {_shown(asl)} in the ASL and {_shown(model)} in the model"
    return next(filter(None, (first_difference(*part) for part in parts)), None)


def _guarded(when: str, action: Callable[[], _T]) -> _T:
    try:
        return action()
    except Disagreement:
        raise
    except (Exception, SystemExit) as error:
        raise Disagreement(
            f"the reference model broke {when}: {describe_exception(error)}"
        ) from None


def _disagree(when: str, difference: str | None) -> None:
    if difference is not None:
        raise Disagreement(f"the reference model disagrees {when}: {difference}")


def _compare_state(model: ReferenceModel, state: Mapping[str, Value], when: str) -> None:
    for name, value in _guarded(when, lambda: dict(model.state())).items():
        if name not in state:
            _disagree(when, f"the ASL has no `var` named {name}")
        _disagree(when, first_difference(name, state[name], value))


def _compare_step(model: ReferenceModel, step: Step, after: Mapping[str, Value], when: str) -> None:
    def call() -> None:
        try:
            result = model.call(step.function, dict(step.arguments))
        except CallFails:
            _disagree(when, None if step.fails else "the call fails only in the model")
        else:
            _disagree(when, "the call fails only in the ASL" if step.fails else None)
            _disagree(when, first_difference("result", step.result, result))

    _guarded(when, call)
    if not step.fails:
        _compare_state(model, after, when)


def _text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    raise TypeError(f"expected text, not {_shown(value)}")


def _files(model: ReferenceModel, trace: Trace) -> dict[str, str]:
    files = dict(model.files(trace))
    for suffix in files:
        if not _SUFFIX.fullmatch(suffix) or suffix.lower() == ".asl":
            raise ValueError(f"{suffix!r} cannot be a file's suffix; use one such as '.c'")
    return {suffix: _text(text) or "" for suffix, text in files.items()}


def replay_on_reference(
    reference: type[ReferenceModel], trace: Trace, states: Sequence[Mapping[str, Value]]
) -> Commentary:
    """`states` has the concrete engine's globals after each step."""
    model = _guarded("at the start", lambda: reference(dict(trace.config), dict(trace.start)))
    _compare_state(model, trace.start, "at the start")
    for number, (step, after) in enumerate(zip(trace.steps, states, strict=True), 1):
        _compare_step(model, step, after, f"at step {number}, {step.function}")

    def format_value(type_name: str, value: Value) -> str | None:
        return _guarded("in `format_value`", lambda: _text(model.format_value(type_name, value)))

    description = _guarded("in `describe`", lambda: _text(model.describe(trace)))
    return Commentary(
        description, _guarded("in `files`", lambda: _files(model, trace)), format_value
    )
