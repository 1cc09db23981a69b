"""Solvers by name, and which of them can give a second opinion."""

from __future__ import annotations

import re
from collections.abc import Callable
from importlib.util import find_spec

from verify.errors import InputError, did_you_mean
from verify.smt import bitwuzla_solver
from verify.smt.cvc5_solver import Cvc5
from verify.smt.printer import Script
from verify.smt.solvers import Z3, Reply, Solver

_DIRECT: dict[str, Callable[[], Solver]] = {
    "z3": Z3,
    "cvc5": Cvc5,
    "bitwuzla": bitwuzla_solver.Bitwuzla,
}
_KNOWN_TO_PYSMT = ("btor", "cvc4", "msat", "yices")
_CROSS_CHECK_PACKAGES = ("pysmt", "cvc5")


def _is_installed(package: str) -> bool:
    return find_spec(package) is not None


def _through_pysmt(name: str) -> Solver:
    from verify.smt.pysmt_solver import ThroughPysmt  # pySMT is slow to import.

    return ThroughPysmt(name)


def _found_by_pysmt() -> list[str]:
    if not _is_installed("pysmt"):
        return []
    from verify.smt.pysmt_solver import installed_solvers

    return installed_solvers()


def require_solver(name: str) -> None:
    if name in _DIRECT:
        if not _is_installed(name):
            raise InputError(f"the solver {name} is not installed", hint=f"pip install {name}")
    elif name not in (found := _found_by_pysmt()):
        if name in _KNOWN_TO_PYSMT:
            hint = f"pip install pysmt && pysmt-install --{name}"
            raise InputError(f"the solver {name} is not installed", hint=hint)
        names = dict.fromkeys([*_DIRECT, *found, *_KNOWN_TO_PYSMT])
        hint = did_you_mean(name, names) or f"the solvers are {', '.join(names)}"
        raise InputError(f"there is no solver `{name}`", hint=hint)


def require_second_solver() -> None:
    if missing := [name for name in _CROSS_CHECK_PACKAGES if not _is_installed(name)]:
        message = f"--cross-check needs {' and '.join(missing)}"
        raise InputError(message, hint=f"pip install {' '.join(missing)}")


def default_solver() -> Solver:
    return bitwuzla_solver.BitwuzlaFirst(Z3()) if bitwuzla_solver.is_installed() else Z3()


def solver_named(name: str | None) -> Solver:
    """None is the default."""
    if name is None:
        return default_solver()
    return _DIRECT[name]() if name in _DIRECT else _through_pysmt(name)


def _is_finite_but_for_its_sorts(script: Script) -> bool:
    return "(declare-sort " in script.body and not re.search(
        r"[ (](Int|Real)\b|_int\b", script.body
    )


class _WithFiniteSorts:
    """Uninterpreted sorts as bitvectors, for a solver that lacks them.

    Each variable and each application has a line of its own, so no model needs more values than
    the script has lines.
    """

    def __init__(self, solver: Solver) -> None:
        self._solver = solver

    def check(self, script: Script, effort: float, seconds: float) -> Reply:
        width = script.body.count("\n").bit_length()
        defined = rf"(define-sort \1 () (_ BitVec {width}))"
        body = re.sub(r"\(declare-sort (\w+) 0\)", defined, script.body)
        return self._solver.check(Script("QF_UFBV", body, ()), effort, seconds)


def second_opinions(first: str | None, script: Script) -> dict[str, Solver]:
    """By name, the likeliest to answer first. None of them is the solver that `first` means."""
    has_bitwuzla = bitwuzla_solver.is_installed()
    first = first or (script.solver if script.solver in _DIRECT else "z3")
    # pySMT has no floats, and gives cvc5 a new sort at each use of a declared one.
    reach = solver_named if script.has_floats or script.has_opaque_sorts else _through_pysmt
    solvers = {name: reach(name) for name in ("cvc5", "z3") if name != first}
    if first != "cvc5" and "int_to_bv" in script.body and not script.has_floats:
        # pySMT has to spell this operator out, which can put a query out of reach.
        solvers["cvc5 without pySMT"] = solver_named("cvc5")
    if first != "bitwuzla" and has_bitwuzla and "BV" in script.logic:
        solvers["bitwuzla"] = solver_named("bitwuzla")
    elif first != "bitwuzla" and has_bitwuzla and _is_finite_but_for_its_sorts(script):
        solvers["bitwuzla"] = _WithFiniteSorts(solver_named("bitwuzla"))
    return solvers
