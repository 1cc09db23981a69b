"""Bitwuzla, an optional extra that is much faster than z3 on floating point."""

from __future__ import annotations

import time
from importlib.util import find_spec

from verify.smt.printer import Script
from verify.smt.replies import SolverError, parse_values
from verify.smt.solvers import Reply, Solver, Status


def is_installed() -> bool:
    return find_spec("bitwuzla") is not None


def is_preferred_for(script: Script) -> bool:
    return script.logic.endswith("BVFP")


class Bitwuzla:
    """Knows no integers or reals, and answers `unknown` to a script that has them."""

    def check(self, script: Script, effort: float, seconds: float) -> Reply:
        import bitwuzla

        if "BV" not in script.logic:
            return Reply(Status.UNKNOWN)
        options = bitwuzla.Options()
        options.set(bitwuzla.Option.PRODUCE_MODELS, True)
        parser = bitwuzla.Parser(bitwuzla.TermManager(), options)
        # Effort is processor time, so that a busy machine takes much the same decisions.
        enough = time.process_time() + min(effort, seconds)
        parser.configure_terminator(lambda: time.process_time() > enough)
        try:
            parser.parse(f"(set-logic {script.logic})\n{script.body}", False, False)
            wanted = [parser.parse_term(text) for text in script.wanted]
            solver = parser.bitwuzla()
            status = Status(str(solver.check_sat()))
            if status is not Status.SAT:
                return Reply(status)
            pairs = " ".join(f"(_ {solver.get_value(term)})" for term in wanted)
        except bitwuzla.BitwuzlaException as error:
            raise SolverError(f"the solver said: {str(error)[:300]}") from None
        values = tuple(value for value in parse_values(f"({pairs})") if value is not None)
        if len(values) != len(wanted):
            raise SolverError("the solver's model lacks a value")
        return Reply(status, values)


class BitwuzlaForFloats:
    """Gives Bitwuzla the floating-point queries, and another solver the rest."""

    def __init__(self, other: Solver) -> None:
        self._other = other

    def check(self, script: Script, effort: float, seconds: float) -> Reply:
        solver = Bitwuzla() if is_preferred_for(script) else self._other
        return solver.check(script, effort, seconds)
