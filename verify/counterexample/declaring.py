"""Giving the globals their declared values, where those depend on ARBITRARY."""

from __future__ import annotations

from verify import tuning
from verify.concrete import DynamicError
from verify.core.program import Program
from verify.counterexample.trace import Pin, pins_in
from verify.smt.budget import Budget, OutOfTime
from verify.smt.portfolio import Portfolio, Sat, Unsat
from verify.smt.selection import default_solver
from verify.smt.terms import TRUE
from verify.symbolic.execution import Reader, Settings
from verify.symbolic.executor import Executor, State
from verify.symbolic.log import Log, is_gap
from verify.symbolic.values import Sym, Unsupported


class FailsForSomeChoices(DynamicError):
    """An initial value fails, and it is not known whether it does for every choice."""


class Declaration:
    """The globals as they are so far. The executor takes its constants from `read`."""

    def __init__(self, before: Reader) -> None:
        self.state = State(before)
        self.logs: list[Log] = []

    def read(self, name: str) -> Sym:
        return self.state.read(name)

    def run(self, executor: Executor) -> None:
        for name, declared in executor.program.globals.items():
            with executor.aside():
                outcome = executor.evaluate(declared.initial, {}, self.state.apart())
            self.logs.append(outcome.log)
            if outcome.value is not None:
                self.state = self.state.after({**outcome.writes, name: outcome.value})


def _without_value(name: str) -> Sym:
    raise Unsupported(f"{name}, whose initial value has no encoding or always fails")


def choices_that_declare(program: Program) -> tuple[Pin, ...] | None:
    """Choices under which no initial value should fail, or None if there are none.

    No pins at all mean that the solver could not tell.
    """
    portfolio = Portfolio(default_solver(), Budget(tuning.DECLARATION_SECONDS))
    declaration = Declaration(_without_value)
    try:
        declaration.run(
            Executor(
                program, declaration.read, Settings(tuning.UNROLLINGS[-1]), portfolio.budget.step
            )
        )
        log = Log.of(*declaration.logs)
        if isinstance(answer := portfolio.solve(log.passes()), Sat):
            return pins_in(answer.model, [log])
        return None if isinstance(portfolio.solve(log.reaches(is_gap, TRUE)), Unsat) else ()
    except OutOfTime:
        return ()
