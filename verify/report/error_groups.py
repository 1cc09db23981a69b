"""A sweep's errors by the place that fails, the most pressing first."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from verify.results import FailingCall, Result


class Reach(Enum):
    """From where a place was shown to fail. The order is the rank."""

    INIT = "init"
    ENTRY = "entry"
    CALLER = "caller"
    ALONE = "alone"


class Sighting(NamedTuple):
    result: Result
    error: FailingCall

    @property
    def reach(self) -> Reach:
        if self.error.from_init:
            return Reach.INIT
        if self.error.from_entry:
            return Reach.ENTRY
        return Reach.ALONE if self.result.id == self.error.function else Reach.CALLER

    @property
    def test_path(self) -> str | None:
        shown = self.result.counterexample
        return shown.paths.get(self.error.test) if shown else None


@dataclass(frozen=True)
class ErrorGroup:
    sightings: tuple[Sighting, ...]  # the best ranked first

    @property
    def place(self) -> FailingCall:
        return self.sightings[0].error

    @property
    def reach(self) -> Reach:
        return self.sightings[0].reach

    @property
    def new(self) -> ErrorGroup:
        return ErrorGroup(tuple(each for each in self.sightings if not each.error.is_known))


def _rank(reach: Reach) -> int:
    return list(Reach).index(reach)


def error_groups(results: Sequence[Result]) -> list[ErrorGroup]:
    by_place: dict[object, list[Sighting]] = defaultdict(list)
    for result in results:
        for error in result.errors:
            by_place[error.key, error.position].append(Sighting(result, error))
    groups = (
        ErrorGroup(tuple(sorted(seen, key=lambda s: (_rank(s.reach), len(s.error.via)))))
        for seen in by_place.values()
    )
    return sorted(groups, key=lambda g: (_rank(g.reach), -len(g.sightings), g.place.position))
