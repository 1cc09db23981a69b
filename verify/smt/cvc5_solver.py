"""cvc5, reading our SMT-LIB with its own parser."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial

from verify.smt.printer import Script
from verify.smt.replies import SolverError, parse_values
from verify.smt.solvers import Reply, Status, parse_status


def within_cpu_time(check: Callable[[int], Reply], seconds: float) -> Reply:
    """For a solver whose only limit is in milliseconds on the wall clock.

    If a busy machine gave it much less CPU time than that, it starts again with a longer limit.
    """
    limit = seconds = min(seconds, 1e6)
    while True:
        wall, cpu = time.monotonic(), time.process_time()
        reply = check(max(1, int(limit * 1000)))
        was_cut_short = time.monotonic() - wall >= limit and time.process_time() - cpu < seconds / 2
        if reply.status is not Status.UNKNOWN or not was_cut_short:
            return reply
        limit *= 2


def logic_for_cvc5(script: Script) -> str:
    """The standard counts `mod 2` as nonlinear, and cvc5's set-up for that is lost on parity."""
    return "ALL" if script.logic.endswith("NIA") else script.logic


class Cvc5:
    def check(self, script: Script, effort: float, seconds: float) -> Reply:
        return within_cpu_time(partial(self._check, script), min(effort, seconds))

    def _check(self, script: Script, milliseconds: int) -> Reply:
        import cvc5

        terms = cvc5.TermManager()
        solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
        solver.setOption("incremental", "false")
        solver.setOption("produce-models", "true" if script.wanted else "false")
        solver.setOption("tlimit-per", str(milliseconds))
        parser = cvc5.InputParser(solver, symbols)

        def run(commands: str) -> str:
            parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, commands, "query")
            said = ""
            try:
                while not (command := parser.nextCommand()).isNull():
                    said += command.invoke(solver, symbols)
            except RuntimeError as error:
                raise SolverError(f"the solver said: {str(error)[:300]}") from None
            return said

        said = run(f"(set-logic {logic_for_cvc5(script)})\n{script.body}(check-sat)")
        # It gives its reason for an `unknown` in parentheses.
        status = Status.UNKNOWN if said.startswith("unknown (") else parse_status(said)
        if status is not Status.SAT or not script.wanted:
            return Reply(status)
        values = parse_values(run(f"(get-value ({' '.join(script.wanted)}))"))
        rational = tuple(value for value in values if value is not None)
        return Reply(status, rational) if len(rational) == len(values) else Reply(Status.UNKNOWN)
