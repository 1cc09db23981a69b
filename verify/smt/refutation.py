"""The only three ways to an `Unsat`, which makes it a theorem in the style of LCF.

Whatever chooses tactics, orders cases or guesses models can therefore waste time, but cannot
refute a formula that has a model.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import InitVar, dataclass, replace

from verify.smt.printer import Script
from verify.smt.solvers import Reply, Solver, Status
from verify.smt.tactics.paths import PathSplit
from verify.smt.tactics.query import Query
from verify.smt.tactics.splitting import BoundSplit, DisjunctSplit, ValueSplit
from verify.smt.terms import FALSE, Term

Split = BoundSplit | ValueSplit | DisjunctSplit | PathSplit

_SEAL = object()


@dataclass(frozen=True)
class Unsat:
    formula: Term
    scripts: tuple[Script, ...]  # the queries that the answer rests on
    method: tuple[str, ...]  # a hint for next time, on which nothing rests
    seal: InitVar[object]
    effort: float = 0.0  # that its last query took

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("only a rule of refutation makes an Unsat")


FALSE_IS_UNSAT = Unsat(FALSE, (), (), _SEAL)


def by_solver(
    solver: Solver, query: Query, effort: float, seconds: float, method: tuple[str, ...]
) -> Unsat | Reply:
    """The solver's reply, unless that is `unsat`."""
    reply = solver.check(query.script, effort, seconds)
    if reply.status is Status.UNSAT:
        script = replace(query.script, solver=reply.solver)
        return Unsat(query.formula, (script,), method, _SEAL, reply.effort)
    return reply


def by_cases(split: Split, refutations: Sequence[Unsat], method: tuple[str, ...]) -> Unsat:
    """`refutations` are those of the split's cases, in order."""
    if tuple(each.formula for each in refutations) != split.cases:
        raise ValueError("the refutations are not those of the split's cases")
    scripts = tuple(script for each in refutations for script in each.scripts)
    return Unsat(split.formula, scripts, method, _SEAL)
