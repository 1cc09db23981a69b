"""Steering the concrete engine through a trace's choices, and noting the way that it goes."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from verify.concrete import DynamicError, Hooks, Machine, Snapshot
from verify.core.annotations import Summary
from verify.core.nodes import Arbitrary
from verify.core.values import Value
from verify.engines.trace import Pin
from verify.errors import VerifyError
from verify.source import Span

_MOST_HIDDEN_CALLS = 10_000


class Diverged(VerifyError):
    """The run needs a choice that the trace does not have, or one that is not allowed."""


class Answer(NamedTuple):
    position: int  # among the calls
    arguments: Sequence[Value]
    result: Value
    before: Snapshot
    after: Snapshot


@dataclass
class Path:
    calls: list[str] = field(default_factory=list)
    branches: dict[tuple[Span, bool], None] = field(default_factory=dict)  # in order of first use
    answers: list[Answer] = field(default_factory=list)


def _replaced(whole: Any, fields: Sequence[str], part: Value) -> Value:
    return {**whole, fields[0]: _replaced(whole[fields[0]], fields[1:], part)} if fields else part


class Pinning(Hooks):
    machine: Machine

    def __init__(self) -> None:
        self.begin((), {})

    def begin(
        self,
        pins: Sequence[Pin],
        summaries: Mapping[str, Summary],
        watched: frozenset[str] = frozenset(),
    ) -> None:
        self.path = Path()
        self.used: dict[Hashable, None] = {}  # the sites at which a choice was made
        self._summaries, self._watched = summaries, watched
        self._pins: dict[Hashable, deque[Pin]] = defaultdict(deque)
        for pin in pins:
            self._pins[pin.site].append(pin)
        self._occurrences: Counter[Hashable] = Counter()
        self._given: dict[Hashable, list[tuple[object, tuple[Value, ...]]]] = defaultdict(list)
        self._is_comparing = False

    def begin_call(self, *, is_compared: bool = False) -> Path:
        """Two compared calls share the outcomes of their matching choices."""
        self._occurrences.clear()
        self._is_comparing = is_compared
        self.path = Path()
        return self.path

    def branch(self, span: Span, taken: bool) -> None:
        self.path.branches[span, taken] = None

    def enter(self, key: str) -> None:
        self.path.calls.append(key)

    def arbitrary(self, node: Arbitrary, default: Value) -> Value:
        return (self._outcome(node, (), is_pure=False) or (default,))[0]

    def replaces(self, key: str) -> bool:
        if key not in self._summaries:
            return False
        pins = self._pins[key]
        if pins and not pins[0].values:
            pins.popleft()
            return False
        return True

    def _outcome(
        self, site: Hashable, inputs: object, *, is_pure: bool
    ) -> tuple[Value, ...] | None:
        self.used[site] = None
        self._occurrences[site] += 1
        values = self._pins[site].popleft().values if self._pins[site] else None
        if not (is_pure or self._is_comparing):
            return values
        given = self._given[site if is_pure else (site, self._occurrences[site])]
        for earlier_inputs, earlier in given:
            if earlier_inputs == inputs:
                return earlier or None
        given.append((inputs, values or ()))
        return values

    def stand_in(self, key: str, arguments: Sequence[Value]) -> Value | None:
        machine, summary = self.machine, self._summaries[key]
        inputs = list(arguments), [machine.read(name) for name in summary.reads]
        values = self._outcome(key, inputs, is_pure=summary.is_pure)
        if values is None:
            raise Diverged(f"the trace has no answer for a call of {key}")
        result, *rest = values
        before, position = machine.snapshot(), len(self.path.calls) - 1
        for place, value in zip(summary.modifies, rest, strict=False):
            machine.write(place.name, _replaced(machine.read(place.name), place.fields, value))
        hidden = sorted(summary.calls & self._watched)
        for callee, count in zip(hidden, rest[len(summary.modifies) :], strict=False):
            assert isinstance(count, int)
            self.path.calls += [callee] * min(count, _MOST_HIDDEN_CALLS)
        self._check_ensures(summary, arguments, result, before)
        self.path.answers.append(Answer(position, arguments, result, before, machine.snapshot()))
        return None if summary.result is None else result

    def _check_ensures(
        self, summary: Summary, arguments: Sequence[Value], result: Value, before: Snapshot
    ) -> None:
        if summary.ensures is None:
            return
        bindings = dict(zip(summary.function.arguments, arguments, strict=True))
        if summary.result is not None:
            bindings[summary.result] = result
        path, self.path = self.path, Path()
        try:
            is_met = self.machine.evaluate(summary.ensures, bindings, before=before)
        except DynamicError:
            is_met = False
        finally:
            self.path = path
        if not is_met:
            raise Diverged(f"an answer of {summary.function.name} does not meet its summary")
