"""How hard to try, and with what."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass

from verify.smt import bitwuzla_solver
from verify.smt.portfolio import Portfolio
from verify.smt.solvers import Z3, Solver

DEFAULT_TIMEOUT = 120.0


def default_solver() -> Solver:
    return bitwuzla_solver.BitwuzlaForFloats(Z3()) if bitwuzla_solver.is_installed() else Z3()


@dataclass(frozen=True)
class Options:
    timeout: float = DEFAULT_TIMEOUT  # for each property
    jobs: int = 1
    solver: Callable[[], Solver] = default_solver
    keeps_queries: bool = False

    def portfolio(self) -> Portfolio:
        return Portfolio(self.solver(), time.monotonic() + self.timeout)
