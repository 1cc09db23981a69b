"""Running one function on the concrete engine, and keeping a trace for each place that fails."""

from __future__ import annotations

import time

from verify import tuning
from verify.concrete import DynamicError
from verify.core.nodes import ErrorKind
from verify.core.program import Program
from verify.counterexample.replay import Replay
from verify.counterexample.shrink import shrunk
from verify.counterexample.trace import Trace
from verify.kernel.theory import Conjecture
from verify.source import Position, Span

Site = tuple[Span, ErrorKind]


def error_of(replay: Replay) -> DynamicError | None:
    return replay.runs[-1].error if replay.runs else None


def blamed(program: Program, error: DynamicError) -> tuple[str, Span]:
    """The innermost of the user's functions, and the place in it."""
    for depth, frame in enumerate(error.stack):
        function = program.function(frame.function)
        if not function.is_library:
            is_here = depth == 0 and error.span.source is function.span.source
            return function.key, error.span if is_here else frame.span
    return "", error.span


def site_of(program: Program, error: DynamicError) -> Site:
    return blamed(program, error)[1], error.kind


class Evidence:
    def __init__(self, conjecture: Conjecture, *, is_entry: bool) -> None:
        self.replayer, self.claim, self._is_entry = conjecture.replayer, conjecture.claim, is_entry
        self.function = conjecture.claim.functions[0]
        self.found: dict[Site, Replay] = {}

    @property
    def wants_callees(self) -> bool:
        """Whether an error inside a callee is news. The callee's own examination lists them all."""
        return self._is_entry or not self.found

    def site(self, error: DynamicError) -> Site:
        return site_of(self.replayer.system.program, error)

    def run(self, trace: Trace, fuel: int) -> Replay:
        replay = self.replayer.replay(self.claim, trace, fuel)
        if (error := error_of(replay)) is not None:
            owner, _ = blamed(self.replayer.system.program, error)
            if self.wants_callees or owner == self.function.key:
                self.found.setdefault(self.site(error), replay)
        return replay

    def shrunk(self) -> list[Trace]:
        """The function's own errors first."""
        deadline = time.process_time() + tuning.SWEEP_SHRINK_SECONDS
        in_order = sorted(
            self.found.items(), key=lambda pair: rank(self.replayer.system.program, pair[1])
        )
        return [self._shrunk(site, found, deadline) for site, found in in_order]

    def _shrunk(self, site: Site, found: Replay, deadline: float) -> Trace:
        replayer, claim = self.replayer, self.claim
        is_long = replayer.replay(claim, found.trace, tuning.TRIAL_FUEL).is_too_long
        long_runs = tuning.MAX_LONG_SHRINK_TRIALS if is_long else 0

        def still_fails(trace: Trace) -> bool:
            nonlocal long_runs
            if time.process_time() > deadline:
                return False
            replay = replayer.replay(claim, trace, tuning.TRIAL_FUEL)
            if replay.is_too_long and (long_runs := long_runs - 1) >= 0:
                replay = replayer.replay(claim, trace, tuning.LONG_TRIAL_FUEL)
            return (error := error_of(replay)) is not None and self.site(error) == site

        return shrunk(replayer, claim, found, still_fails, tuning.MAX_SWEEP_SHRINK_TRIALS)


def running(program: Program, error: DynamicError) -> tuple[str, ...]:
    """The user's functions that were running, the outermost first."""
    keys = (frame.function for frame in reversed(error.stack))
    return tuple(key for key in keys if not program.function(key).is_library)


def rank(program: Program, replay: Replay) -> tuple[int, Position]:
    error = error_of(replay)
    assert error is not None
    return len(running(program, error)), blamed(program, error)[1].position
