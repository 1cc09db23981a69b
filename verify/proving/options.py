"""How hard to try, and with what."""

from __future__ import annotations

from dataclasses import dataclass

from verify.smt.budget import Budget
from verify.smt.portfolio import Portfolio
from verify.smt.selection import solver_named
from verify.smt.solvers import Solver
from verify.workers import DEFAULT_MEMORY

DEFAULT_TIMEOUT = 120.0


@dataclass(frozen=True)
class Options:
    timeout: float = DEFAULT_TIMEOUT  # for each property
    jobs: int = 1
    solver_name: str | None = None  # None is the default solver
    keeps_queries: bool = False
    memory: int = DEFAULT_MEMORY  # in megabytes, for each worker

    def solver(self) -> Solver:
        return solver_named(self.solver_name)

    def portfolio(self) -> Portfolio:
        return Portfolio(self.solver(), Budget(self.timeout))
