"""Runs that a solver found for one mutant, kept so that others can be tried on them first."""

from __future__ import annotations

from dataclasses import dataclass, replace

from verify.core.values import Value
from verify.engines.replay import Replay
from verify.engines.trace import Goal, Move, Pin, Trace
from verify.proving.plan import Unit
from verify.suite.declarations import Property

_FUEL = 200_000


def _summary_forms(unit: Unit) -> tuple[object, ...]:
    """What decides the meaning of a summary's pinned answers."""
    return tuple((key, each.modifies, each.calls) for key, each in unit.system.summaries.items())


@dataclass(frozen=True, eq=False)
class KeptRun:
    """It refers to no part of a program, so it can be replayed on any revision of one."""

    encoding: str
    id: str
    functions: tuple[str, ...]
    actions: tuple[int, ...]
    moves: tuple[tuple[Value, ...], ...]
    trace: Trace  # without its moves
    watched: frozenset[str]
    summaries: tuple[object, ...]

    @staticmethod
    def of(unit: Unit, stated: Property, replay: Replay) -> KeptRun:
        trace = replay.trace
        # An ARBITRARY that is not pinned takes its default, which is as real a run as any.
        pins = tuple(
            Pin(pin.site, pin.values, ()) for pin in trace.pins if isinstance(pin.site, str)
        )
        return KeptRun(
            stated.encoding,
            stated.id,
            tuple(function.key for function in unit.claims[stated].functions),
            tuple(unit.system.actions.index(move.action) for move in trace.moves),
            tuple(move.arguments for move in trace.moves),
            replace(trace, moves=(), pins=pins),
            replay.watched,
            _summary_forms(unit),
        )

    def meets(self, unit: Unit, stated: Property) -> Goal:
        """What the run shows of the property, which need not be the one that it was found for."""
        claim = unit.claims[stated]
        is_own = stated.id == self.id
        keys = tuple(function.key for function in claim.functions)
        if (
            stated.encoding != self.encoding
            or keys != self.functions
            or (claim.bound and not is_own)
            or (self.trace.start is not None and not claim.from_any)
            or (self.trace.pins and self.summaries != _summary_forms(unit))
        ):
            return Goal(0)
        actions = (unit.system.actions[number] for number in self.actions)
        moves = tuple(map(Move, actions, self.moves))
        trace = replace(self.trace, moves=moves, bound=self.trace.bound if is_own else ())
        return unit.replayer.replay(claim, trace, self.watched, _FUEL).met
