"""How much work one function may take. It is counted in steps, so a busy machine decides alike."""

from __future__ import annotations

from verify.errors import VerifyError
from verify.smt.portfolio import EFFORT_GROWTH, FIRST_EFFORT, Portfolio, Sat, Undecided, Unsat
from verify.smt.printer import Script
from verify.smt.solvers import Reply, Solver, Status
from verify.smt.terms import Term, term_count

# Prices, in units of about a second.
_TERM = 1e-5
_CALL_OR_PASS = 5e-5
_QUERY = 0.01
_QUERY_CHARACTER = 1e-6


class OutOfWork(VerifyError):
    """The budget is spent."""


class Budget:
    """Also a solver, which charges for the queries that it passes on."""

    def __init__(self, units: float, solver: Solver, deadline: float) -> None:
        self._left, self._solver = units, solver
        self._terms = term_count()
        self.portfolio = Portfolio(self, deadline)

    def set_left(self, units: float) -> None:
        self._left = units

    def spend(self, units: float) -> None:
        """Raises OutOfWork, or OutOfTime."""
        terms, self._terms = term_count() - self._terms, term_count()
        self._left -= units + terms * _TERM
        if self._left < 0:
            raise OutOfWork
        self.portfolio.seconds_left()

    def step(self) -> None:
        self.spend(_CALL_OR_PASS)

    def check(self, script: Script, effort: float, seconds: float) -> Reply:
        self.spend(_QUERY + len(script.body) * _QUERY_CHARACTER)
        effort = min(effort, self._left)
        reply = self._solver.check(script, effort, seconds)
        if reply.status is Status.UNKNOWN:
            self.spend(effort)
        return reply

    def solve(self, formula: Term) -> Sat | Unsat:
        attempt, effort = self.portfolio.pose(formula), FIRST_EFFORT
        while isinstance(answer := attempt(effort), Undecided):
            self.spend(_QUERY)
            effort *= EFFORT_GROWTH
        return answer
