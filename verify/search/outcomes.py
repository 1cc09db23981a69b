"""How a search can end. "Holds" and "could not tell" are different types."""

from __future__ import annotations

from dataclasses import dataclass

from verify.counterexample.replay import Replay
from verify.counterexample.trace import Trace
from verify.kernel.certificate import Abstraction, Query
from verify.smt.budget import OutOfTime, OutOfWork
from verify.symbolic.log import Gap
from verify.symbolic.values import Unsupported


@dataclass(frozen=True)
class Witness:
    replay: Replay


@dataclass(frozen=True)
class Open:
    reason: str
    hint: str | None = None
    # The solver found the goal possible, in a run that may not be a real one.
    is_conceivable: bool = False
    depth: int | None = None  # no run of this many steps or fewer meets the goal
    breaks_induction: Trace | None = None
    is_real: bool = False  # that trace is known to be a real run
    suspects: tuple[str, ...] = ()  # the hidden callees that may be to blame
    abstraction: Abstraction | None = None  # the finest at which its loops were cut
    is_late: bool = False  # time ran out, so another try could end otherwise
    has_place: bool = False  # in its reason, which an edit elsewhere can move

    @staticmethod
    def at(gap: Gap, suspects: tuple[str, ...]) -> Open:
        return Open(f"{gap.reason}, at {gap.span}", gap.hint, suspects=suspects, has_place=True)

    @staticmethod
    def behind(obstacle: OutOfTime | Unsupported) -> Open:
        if isinstance(obstacle, Unsupported):
            return Open(f"unsupported: {obstacle}")
        if isinstance(obstacle, OutOfWork):
            return Open("its share of work ran out", "raise --effort")
        hint = "raise --timeout, or give the hard functions summaries under `abstract:`"
        return Open("time ran out", hint, is_late=True)


# Of one verification condition. A query is one whose formula has no model.
Outcome = Query | Witness | Open
