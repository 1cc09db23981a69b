"""Bitwuzla, which is faster than z3 on bitvectors and floats, and which some platforms lack."""

from __future__ import annotations

import time
from dataclasses import replace
from importlib.util import find_spec
from itertools import count

from verify import tuning
from verify.smt.printer import Script
from verify.smt.replies import SolverError, parse_values
from verify.smt.solvers import Reply, Solver, Status


def is_installed() -> bool:
    return find_spec("bitwuzla") is not None


class Bitwuzla:
    """Knows no integers or reals, and answers `unknown` to a script that has them."""

    # It asks whether to stop every few steps, so counting those is the same on a busy machine.
    _POLLS_A_SECOND = 150_000
    _POLLS_A_CLOCK = 64

    def check(self, script: Script, effort: float, seconds: float) -> Reply:
        import bitwuzla

        if "BV" not in script.logic:
            return Reply(Status.UNKNOWN)
        options = bitwuzla.Options()
        options.set(bitwuzla.Option.PRODUCE_MODELS, True)
        options.set(bitwuzla.Option.PREPROCESS, not script.is_small)
        parser = bitwuzla.Parser(bitwuzla.TermManager(), options)
        polls, most, deadline = (
            count(1),
            effort * self._POLLS_A_SECOND,
            time.process_time() + seconds,
        )

        def is_enough() -> bool:
            nonlocal most
            if not (poll := next(polls)) % self._POLLS_A_CLOCK and time.process_time() > deadline:
                most = 0
            return poll > most

        parser.configure_terminator(is_enough)
        try:
            parser.parse(f"(set-logic {script.logic})\n{script.body}", False, False)
            if is_enough():  # The parser stops in silence, with a part of the script.
                return Reply(Status.UNKNOWN)
            wanted = [parser.parse_term(text) for text in script.wanted]
            solver = parser.bitwuzla()
            status = Status(str(solver.check_sat()))
            taken = next(polls) / self._POLLS_A_SECOND
            if status is not Status.SAT:
                return Reply(status, effort=taken)
            pairs = " ".join(f"(_ {solver.get_value(term)})" for term in wanted)
        except bitwuzla.BitwuzlaException as error:
            raise SolverError(f"the solver said: {str(error)[:300]}") from None
        values = tuple(value for value in parse_values(f"({pairs})") if value is not None)
        if len(values) != len(wanted):
            raise SolverError("the solver's model lacks a value")
        return Reply(status, values, effort=taken)


class BitwuzlaFirst:
    """Bitwuzla gets what it can read. z3 gets the rest, and a turn at what turns out to be hard."""

    def __init__(self, z3: Solver) -> None:
        self._z3 = z3

    def check(self, script: Script, effort: float, seconds: float) -> Reply:
        if "BV" in script.logic:
            started = time.process_time()
            reply = Bitwuzla().check(script, effort, seconds)
            seconds -= time.process_time() - started
            is_z3s_turn = effort > tuning.FIRST_EFFORT and seconds > 0 and not script.has_floats
            if reply.status is not Status.UNKNOWN or not is_z3s_turn:
                return replace(reply, solver="bitwuzla")
            effort *= tuning.SECOND_SOLVER_SHARE
        return replace(self._z3.check(script, effort, seconds), solver="z3")
