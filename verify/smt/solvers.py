"""The solver interface, and z3 behind it. Each query is a script, run on an empty stack."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

import z3

from verify import tuning
from verify.smt.printer import Script
from verify.smt.replies import SolverError, parse_values
from verify.smt.terms import Constant


class Status(Enum):
    SAT = "sat"
    UNSAT = "unsat"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Reply:
    status: Status
    values: tuple[Constant, ...] = ()  # of the script's wanted terms
    exact: bool = True  # false when an irrational value was rounded
    effort: float = 0.0  # that it took, if the solver tells
    solver: str = ""  # which one answered, where several take turns


class Solver(Protocol):
    def check(self, script: Script, effort: float, seconds: float) -> Reply:
        """Give up after `seconds` of CPU time, or after about `effort` seconds' worth of work."""


def parse_status(output: str) -> Status:
    """Anything beside the one word, such as an error before `unsat`, voids the answer."""
    try:
        return Status(output.strip())
    except ValueError:
        raise SolverError(f"the solver said: {output.strip()[:300]}") from None


@contextmanager
def interrupting(context: z3.Context, seconds: float) -> Iterator[threading.Event]:
    """The event is set once the CPU time is up. z3's own time-out goes by the wall clock."""
    deadline = time.process_time() + seconds
    is_over, is_late = threading.Event(), threading.Event()

    def watch() -> None:
        # z3 forgets an interrupt that comes before its search starts, so it is repeated.
        while not is_over.wait(min(max(deadline - time.process_time(), 0.01), 1)):
            if time.process_time() >= deadline:
                is_late.set()
                with suppress(z3.Z3Exception):
                    context.interrupt()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield is_late
    except SolverError:
        if not is_late.is_set():
            raise
    finally:
        is_over.set()
        watcher.join()


def _steps_taken(run: Callable[[str], str]) -> int:
    return int(run("(get-info :rlimit)").strip("()\n").split()[-1])


class Z3:
    # Effort is counted in z3's own steps, so that a busy machine takes the same decisions.
    _STEPS_A_SECOND = 8_000_000
    _BIT_STEPS_A_SECOND = 4_000_000
    _REAL_STEPS_A_SECOND = 2_000_000
    _MOST_STEPS = 2**32 - 1
    _LINEAR = ("QF_LIA", "QF_UFLIA", "QF_LRA", "QF_UFLRA")
    # Terms are simplified already, so z3's own long preparation costs more than it saves.
    _BLAST = (
        "(check-sat-using (then simplify propagate-values solve-eqs ackermannize_bv"
        " (if is-qfbv (then simplify bit-blast sat) smt)))"
    )
    # Each further round of rewriting can multiply the size of nested operations on narrow masks.
    _BLAST_AT_ONCE = (
        "(check-sat-using (then simplify ackermannize_bv bit-blast (if is-propositional sat smt)))"
    )

    def __init__(self) -> None:
        # Making a context takes longer than most queries. One that ends badly is not used again.
        self._spare: z3.Context | None = None
        self._is_scoped = False  # the last query was asked in a scope of its own

    def check(self, script: Script, effort: float, seconds: float) -> Reply:
        # A reset takes several times as long as a short linear query does.
        if script.logic in self._LINEAR and len(script.body) < tuning.MAX_SCOPED_QUERY_LENGTH:
            reply = self._attempt(script, min(effort, tuning.SCOPED_EFFORT), seconds, True)
            if reply.status is not Status.UNKNOWN:
                return reply
        return self._attempt(script, effort, seconds, False)

    def _attempt(self, script: Script, effort: float, seconds: float, is_scoped: bool) -> Reply:
        opening = f"(reset)(set-logic {script.logic})"
        if is_scoped:
            opening = "(pop)(push)" if self._spare and self._is_scoped else "(reset)(push)"
        context, self._spare, self._is_scoped = self._spare or z3.Context(), None, is_scoped
        reply = self._check(context, opening, script, effort, seconds)
        self._spare = None if reply.status is Status.UNKNOWN else context
        return reply

    def _check(
        self, context: z3.Context, opening: str, script: Script, effort: float, seconds: float
    ) -> Reply:
        def run(commands: str) -> str:
            try:
                return str(z3.Z3_eval_smtlib2_string(context.ref(), commands))
            except z3.Z3Exception as error:
                raise SolverError(f"the solver said: {str(error)[:300]}") from None

        # Limits are set last, so that they cannot cut the reading of the script short.
        if complaint := run(f"{opening}\n{script.body}").strip():
            raise SolverError(f"the solver said: {complaint[:300]}")
        rate = self._BIT_STEPS_A_SECOND if "BV" in script.logic else self._STEPS_A_SECOND
        if script.logic == "QF_NRA":
            rate = self._REAL_STEPS_A_SECOND
        if script.has_real_products:
            seconds = min(seconds, effort * tuning.MAX_REAL_SECONDS_AN_EFFORT)
        steps = int(min(max(1, effort * rate), self._MOST_STEPS))
        command = self._BLAST if script.logic.endswith("BV") else "(check-sat)"
        if script.is_small:
            command = self._BLAST_AT_ONCE
        if script.has_opaque_sorts:
            command = "(check-sat-using smt)"
        if script.has_computed_indices:  # The older simplex is twice as fast on these.
            command = "(check-sat-using (using-params smt :arith.solver 2))"
        before = _steps_taken(run)
        with interrupting(context, seconds) as is_late:
            said = run(f"(set-option :rlimit {steps}){command}(set-option :rlimit 0)")
        status = Status.UNKNOWN if is_late.is_set() else parse_status(said)
        taken = 0.0 if status is Status.UNKNOWN else (_steps_taken(run) - before) % 2**32 / rate
        if status is not Status.SAT or not script.wanted:
            return Reply(status, effort=taken)
        request = f"(get-value ({' '.join(script.wanted)}))"
        values = parse_values(run(request))
        exact = None not in values
        if not exact:
            decimals = "(set-option :pp.decimal true)(set-option :pp.decimal_precision 40)"
            rounded = parse_values(run(f"{decimals}{request}(set-option :pp.decimal false)"))
            values = [r if v is None else v for v, r in zip(values, rounded, strict=True)]
        known = tuple(value for value in values if value is not None)
        if len(known) != len(script.wanted):
            raise SolverError("the solver's model lacks a value")
        return Reply(status, known, exact, taken)
