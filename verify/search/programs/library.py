"""The programs that one search leaves to the next."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from verify import tuning


@dataclass
class Library:
    """Each is a trace as JSON. All are run again, so one that is stale or damaged does no harm."""

    explored: list[dict[str, Any]] = field(default_factory=list)
    unexplored: list[dict[str, Any]] = field(default_factory=list)
    work: float = 0.0  # that it took to find them

    def merged(self, other: Library) -> Library:
        """Where there are too many, its own come first."""
        explored = {repr(each): each for each in (*self.explored, *other.explored)}
        others = {repr(each): each for each in (*self.unexplored, *other.unexplored)}
        unexplored = [each for key, each in others.items() if key not in explored]
        most = tuning.MAX_STORED_PROGRAMS
        kept = list(explored.values())[:most]
        return Library(kept, unexplored[:most], max(self.work, other.work))
