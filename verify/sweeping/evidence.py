"""Running one function on the concrete engine, and keeping an input for each place that fails."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from verify.concrete import DynamicError
from verify.core.nodes import ErrorKind, Function
from verify.core.values import Value
from verify.counterexample.asl_test import TestWriter
from verify.counterexample.pto_convention import Subject, in_pto_form
from verify.counterexample.scene import Scene
from verify.counterexample.shrinking import Shrinker
from verify.counterexample.slots import all_slots, start_slots, with_values
from verify.counterexample.story import tell
from verify.engines.bounded import has_dependent_type
from verify.engines.replay import Replay, Replayer
from verify.engines.trace import Trace
from verify.results import Kind
from verify.source import Span
from verify.suite.system import Claim
from verify.sweeping.findings import Error, Input, blamed, error_place

REPLAY_FUEL = 1_200_000
QUICK_FUEL = 20_000
_MOST_SHRINKS = 150
_MOST_LONG_SHRINKS = 4
_ARBITRARY_NOTE = "It rests on values of ARBITRARY, which a test cannot dictate, so it may pass."

Site = tuple[Span, ErrorKind]


class _ShrunkEnough(Exception):
    pass


def error_of(replay: Replay) -> DynamicError | None:
    return replay.runs[0].error if replay.runs else None


class Evidence:
    def __init__(self, replayer: Replayer, function: Function, *, is_entry: bool) -> None:
        self.replayer, self.function, self._is_entry = replayer, function, is_entry
        self.claim = Claim(Kind.SAFE, from_any=True, functions=(function,))
        self.found: dict[Site, Trace] = {}

    @property
    def wants_callees(self) -> bool:
        """Whether an error inside a callee is news. The callee's own examination lists them all."""
        return self._is_entry or not self.found

    def site(self, error: DynamicError) -> Site:
        return blamed(self.replayer.system.program, error)[1], error.kind

    def _replay(self, trace: Trace, fuel: int) -> Replay:
        return self.replayer.replay(self.claim, trace, frozenset(), fuel)

    def run(self, trace: Trace, fuel: int) -> Replay:
        replay = self._replay(trace, fuel)
        if (error := error_of(replay)) is not None:
            owner, _ = blamed(self.replayer.system.program, error)
            if self.wants_callees or owner == self.function.key:
                self.found.setdefault(self.site(error), trace)
        return replay

    def errors(self, deadline: float) -> tuple[Error, ...]:
        """The function's own first. Inputs are shrunk until the deadline."""
        errors = [self._told(self._shrunk(*found, deadline)) for found in self.found.items()]
        errors.sort(key=lambda error: (len(error.via), error.place.position))
        return tuple(self._in_form(error, number) for number, error in enumerate(errors, 1))

    def _in_form(self, error: Error, number: int) -> Error:
        program = self.replayer.system.program
        owners = (self.function, program.function(error.place.function))
        subject = Subject(f"{self.function.key} error {number}", [f.span.source for f in owners])
        shown = in_pto_form(error.counterexample, subject, program.sources)
        return replace(error, counterexample=shown)

    def _shrunk(self, site: Site, trace: Trace, deadline: float) -> Trace:
        if any(map(has_dependent_type, trace.pins)):
            return trace
        is_quick = error_of(self._replay(trace, QUICK_FUEL)) is not None
        tries = long_runs = 0

        def still_fails(values: Sequence[Value]) -> bool:
            nonlocal tries, long_runs
            if (tries := tries + 1) > _MOST_SHRINKS or time.monotonic() > deadline:
                raise _ShrunkEnough
            simpler = with_values(self.replayer, trace, values)
            replay = self._replay(simpler, QUICK_FUEL)
            if not (is_quick or replay.runs) and (long_runs := long_runs + 1) <= _MOST_LONG_SHRINKS:
                replay = self._replay(simpler, REPLAY_FUEL)
            return (error := error_of(replay)) is not None and self.site(error) == site

        trace = self._without_plain_globals(trace)
        shrinker = Shrinker(all_slots(self.replayer, self.claim, trace), still_fails)
        with suppress(_ShrunkEnough):
            shrinker.shrink()
        return self._without_plain_globals(with_values(self.replayer, trace, shrinker.values))

    def _without_plain_globals(self, trace: Trace) -> Trace:
        slots = start_slots(self.replayer, trace)
        return replace(trace, start={s.name: s.value for s in slots if s.value != s.plain})

    def _told(self, trace: Trace) -> Error:
        program = self.replayer.system.program
        replay = self._replay(trace, REPLAY_FUEL)
        error = error_of(replay)
        assert error is not None
        owner, span = blamed(program, error)
        place = error_place(owner or self.function.key, error.kind, span)
        heading = [
            f"A call of {self.function.name} that ends in a dynamic error, in {place.function}:"
            f" {error.message}. It fails while the defect exists.",
            *([_ARBITRARY_NOTE] if replay.pinned else []),
        ]
        scene = Scene(self.replayer, self.claim, replay)
        told = tell(scene, None, lambda call, position: True, judged=True)
        shown = replace(told, files={".asl": TestWriter(scene).text(heading)})
        running = (program.function(frame.function) for frame in reversed(error.stack))
        via = tuple(function.key for function in running if not function.is_library)
        return Error(place, Input(trace.start or {}, trace.arguments), shown, via)
