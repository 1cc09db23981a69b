"""cvc5, reading our SMT-LIB with its own parser."""

from __future__ import annotations

from verify.smt.printer import Script
from verify.smt.replies import SolverError, parse_values
from verify.smt.solvers import Reply, Status, parse_status


def time_limit(effort: float, seconds: float) -> int:
    """In milliseconds, for a solver that cannot count its work."""
    return max(1, int(min(effort, seconds, 1e6) * 1000))


def logic_for_cvc5(script: Script) -> str:
    """The standard counts `mod 2` as nonlinear, and cvc5's set-up for that is lost on parity."""
    return "ALL" if script.logic.endswith("NIA") else script.logic


class Cvc5:
    def check(self, script: Script, effort: float, seconds: float) -> Reply:
        import cvc5

        terms = cvc5.TermManager()
        solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
        solver.setOption("incremental", "false")
        solver.setOption("produce-models", "true" if script.wanted else "false")
        solver.setOption("tlimit-per", str(time_limit(effort, seconds)))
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
