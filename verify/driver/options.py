"""How hard to try, and with what."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass
from math import inf
from pathlib import Path

from verify.smt.tactics import Tactic

DEFAULT_TIMEOUT = 120.0
DEFAULT_MEMORY = 4096


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@dataclass(frozen=True)
class Options:
    timeout: float = DEFAULT_TIMEOUT  # in CPU seconds, for each obligation
    jobs: int = 1  # with none, all work is done in this process
    solver_name: str | None = None  # None is the default solver
    keeps_queries: bool = False
    memory: int = DEFAULT_MEMORY  # in megabytes, for each worker
    without: tuple[Tactic, ...] = ()
    deadline: float = inf  # for the whole run, on the monotonic clock
    cache: Path | None = None
    proofs: Path | None = None
    searches: bool = True
    depth: int | None = None  # the most steps of a run that search looks for
    explains: bool = False

    @property
    def runs_programs(self) -> bool:
        return not {Tactic.PROGRAMS, Tactic.CONCRETE_RUNS}.intersection(self.without)
