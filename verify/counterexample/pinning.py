"""Steering the concrete engine through a trace's choices, and noting the way that it goes."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from verify import tuning
from verify.concrete import DynamicError, Hooks, Machine, Snapshot
from verify.core.annotations import Summary
from verify.core.forms import form_number
from verify.core.nodes import Arbitrary, Expr, Local
from verify.core.shapes import Shape, fits, shape_of
from verify.core.types import IntType, TupleType, Type
from verify.core.values import Value
from verify.counterexample.trace import Pin, site_name
from verify.errors import VerifyError
from verify.source import Span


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
    forms: list[tuple[str, int]] = field(default_factory=list)  # that the watched decoders gave
    caught: list[tuple[tuple[Value, ...], Snapshot]] = field(default_factory=list)  # at each entry


class Pinning(Hooks):
    machine: Machine

    def __init__(
        self,
        shape: Callable[[Type, Mapping[Local, Value]], Shape[int]],
    ) -> None:
        self._intercepted: set[str] = set()
        self.replaceable, self._shape = self._intercepted, shape
        self.entered: set[str] = set()  # in any run
        self.begin((), {})

    def begin(
        self,
        pins: Sequence[Pin],
        summaries: Mapping[str, Summary],
        watched: frozenset[str] = frozenset(),
        choose: Callable[[Shape[int]], Value] | None = None,
        decoders: Iterable[str] = (),
        caught: str | None = None,
    ) -> None:
        """`choose` gives a value where the pins have run out."""
        self._choose, self._caught, self._decoders = choose, caught, frozenset(decoders)
        self.asks_bodies = False  # for the answer of a summary that has no pin
        self._intercepted.clear()
        self._intercepted.update(summaries, self._decoders, filter(None, [caught]))
        self.path = Path()
        self.used: dict[Hashable, None] = {}  # the sites at which a choice was made
        self.taken: list[Pin] = []
        self.shapes: list[Shape[int]] = []  # of the values of those pins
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
        self.entered.add(key)
        if self.observer is not None:
            self.observer.at_call(key)

    def arbitrary(self, node: Arbitrary, default: Value, bounds: Sequence[int]) -> Value:
        values = iter(bounds)
        shape = shape_of(node.type, lambda _: next(values))
        # A value that was chosen within other bounds would leave some of these untried.
        return (self._outcome(node, tuple(bounds), [shape], is_pure=False) or (default,))[0]

    def replaces(self, key: str, arguments: Sequence[Value]) -> bool:
        if key == self._caught and len(self.path.caught) < tuning.MAX_WATCHED_CALLS:
            self.path.caught.append((tuple(arguments), self.machine.snapshot()))
        if key not in self._summaries:
            if key in self._decoders:
                self._decode(key, arguments)
            return False
        pins, summary = self._pins[key], self._summaries[key]
        bindings = dict(zip(summary.function.arguments, arguments, strict=True))
        if not self._holds(summary.requires, bindings):
            return False
        # The body runs only where a caller could catch its exception, or count its recursion.
        limits = (self.machine.program.function(each).recursion_limit for each in summary.calls)
        if pins and not pins[0].values and (summary.throws or any(limits)):
            self.taken.append(pins.popleft())
            return False
        return True

    def _decode(self, key: str, arguments: Sequence[Value]) -> None:
        """A decoder has no effect, so it can be run once more to see its result."""
        self._intercepted.remove(key)
        try:
            with suppress(DynamicError):
                with self._aside():
                    result = self.machine.call(key, arguments)
                type_ = self.machine.program.function(key).result
                self.path.forms.append((key, form_number(type_, result)))
        finally:
            self._intercepted.add(key)

    def _take(self, site: str, shapes: Sequence[Shape[int]]) -> tuple[Value, ...]:
        if self._pins[site]:
            pin = self._pins[site].popleft()
        elif self._choose is not None:
            pin = Pin(site, tuple(map(self._choose, shapes)))
        else:
            return ()
        if len(pin.values) != len(shapes) or not all(map(fits, pin.values, shapes)):
            raise Diverged(f"a chosen value does not fit the type of {site}")
        self.taken.append(pin)
        self.shapes += shapes
        return pin.values

    def _outcome(
        self, site: Hashable, inputs: object, shapes: Sequence[Shape[int]], *, is_pure: bool
    ) -> tuple[Value, ...]:
        self.used[site] = None
        self._occurrences[site] += 1
        values = self._take(site_name(site), shapes)
        if not (is_pure or self._is_comparing):
            return values
        given = self._given[site if is_pure else (site, self._occurrences[site])]
        for earlier_inputs, earlier in given:
            if earlier_inputs == inputs:
                return earlier
        given.append((inputs, values))
        return values

    def stand_in(self, key: str, arguments: Sequence[Value]) -> Value | None:
        machine, summary = self.machine, self._summaries[key]
        inputs = list(arguments), [machine.read(name) for name in summary.reads]
        bindings = dict(zip(summary.function.arguments, arguments, strict=True))
        hidden = sorted(summary.calls & self._watched)
        with self._aside():
            types = [summary.function.result or TupleType(())]
            types += [place.type_in(machine.program) for place in summary.modifies]
            shapes = [self._shape(each, bindings) for each in (*types, *[IntType()] * len(hidden))]
        if self.asks_bodies and not self._pins[key]:
            self._pins[key].append(Pin(key, self._real_answer(summary, arguments, hidden)))
        if not (values := self._outcome(key, inputs, shapes, is_pure=summary.is_pure)):
            raise Diverged(f"the trace has no answer for a call of {key}")
        result, *rest = values
        before, position = machine.snapshot(), len(self.path.calls) - 1
        for place, value in zip(summary.modifies, rest, strict=False):
            machine.write(place.name, place.replaced(machine.read(place.name), value))
        for callee, count in zip(hidden, rest[len(summary.modifies) :], strict=True):
            assert isinstance(count, int)
            self.path.calls += [callee] * min(max(0, count), tuning.MAX_REPLAYED_HIDDEN_CALLS)
        if summary.result is not None:
            bindings[summary.result] = result
        if not self._holds(summary.ensures, bindings, before):
            raise Diverged(f"an answer of {summary.function.name} does not meet its summary")
        self.path.answers.append(Answer(position, arguments, result, before, machine.snapshot()))
        return None if summary.result is None else result

    def _real_answer(
        self, summary: Summary, arguments: Sequence[Value], hidden: Sequence[str]
    ) -> tuple[Value, ...]:
        machine, before, intercepted = self.machine, self.machine.snapshot(), {*self._intercepted}
        self._intercepted.clear()
        try:
            with self._aside():
                result = machine.call(summary.function.key, arguments)
                counts = map(self.path.calls.count, hidden)
            written = [place.value_in(machine.read(place.name)) for place in summary.modifies]
            return (() if result is None else result), *written, *counts
        except DynamicError:
            raise Diverged(f"the body of {summary.function.name} fails") from None
        finally:
            self._intercepted.update(intercepted)
            machine.restore(before)

    @contextmanager
    def _aside(self) -> Iterator[None]:
        """The calls made meanwhile are no part of the run."""
        path, self.path = self.path, Path()
        try:
            yield
        finally:
            self.path = path

    def _holds(
        self, test: Expr | None, bindings: Mapping[Local, Value], before: Snapshot | None = None
    ) -> bool:
        with self._aside(), suppress(DynamicError):
            return test is None or bool(self.machine.evaluate(test, bindings, before=before))
        return False
