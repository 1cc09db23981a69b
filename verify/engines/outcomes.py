"""How a search for a goal can end. "Never" and "could not tell" are different types."""

from __future__ import annotations

from dataclasses import dataclass

from verify.engines.replay import Replay
from verify.engines.trace import Trace
from verify.smt.printer import Script


@dataclass(frozen=True)
class Never:
    scripts: tuple[Script, ...] = ()
    steps: int = 0  # of the induction
    lemmas: tuple[str, ...] = ()
    summaries: tuple[str, ...] = ()  # that stood in for a call

    def after(self, *base_cases: Never) -> Never:
        """This step of an induction, as a whole proof."""
        parts = (*base_cases, self)
        scripts = tuple(script for part in parts for script in part.scripts)
        summaries = tuple(sorted({key for part in parts for key in part.summaries}))
        return Never(scripts, self.steps, self.lemmas, summaries)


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


Outcome = Never | Witness | Open
