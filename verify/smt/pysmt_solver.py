"""Any solver that pySMT finds. pySMT parses the script itself, so it shares no code with ours."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from io import StringIO
from typing import Any

from pysmt import exceptions, logics
from pysmt.environment import Environment
from pysmt.smtlib.parser import SmtLibParser, Tokenizer
from pysmt.typing import INT, BVType

from verify.smt.cvc5_solver import logic_for_cvc5, within_cpu_time
from verify.smt.printer import Script
from verify.smt.replies import SolverError
from verify.smt.solvers import Reply, Status
from verify.smt.terms import Constant

_TIME_OPTIONS = {"cvc5": "tlimit-per", "z3": "timeout"}
# pySMT turns these on, and they can take longer than the solving.
_OTHER_OPTIONS = {"cvc5": {"ite-simp": "false", "simp-ite-compress": "false"}}
_BEYOND_THE_SOLVER = (
    exceptions.SolverReturnedUnknownResultError,
    exceptions.ConvertExpressionError,
    exceptions.NonLinearError,
    exceptions.NoLogicAvailableError,
    exceptions.UnsupportedOperatorError,
)


def installed_solvers() -> list[str]:
    with _environment() as environment:
        return sorted(environment.factory.all_solvers())


@contextmanager
def _environment() -> Iterator[Any]:
    with warnings.catch_warnings(action="ignore"), Environment() as environment:
        yield environment


class _Parser(SmtLibParser):  # type: ignore[misc]
    """With the standard operators that pySMT lacks, stated through those that it has."""

    def __init__(self, environment: Any) -> None:
        super().__init__(environment)
        self.definitions: list[Any] = []  # of the variables made for two of them
        self._terms = environment.formula_manager
        missing: dict[str, Callable[..., Any]] = {
            "div": self._terms.Div,
            "mod": self._mod,
            "to_int": self._floor,
            "ubv_to_int": self._terms.BVToNatural,
        }
        self.interpreted.update({k: self._operator_adapter(v) for k, v in missing.items()})

    def _mod(self, a: Any, b: Any) -> Any:
        return self._terms.Minus(a, self._terms.Times(b, self._terms.Div(a, b)))

    def _floor(self, real: Any) -> Any:
        terms = self._terms
        whole = terms.FreshSymbol(INT)
        excess = terms.Minus(real, terms.ToReal(whole))
        self.definitions += [terms.LE(terms.Real(0), excess), terms.LT(excess, terms.Real(1))]
        return whole

    def _low_bits(self, whole: Any, width: int) -> Any:
        terms = self._terms
        vector = terms.FreshSymbol(BVType(width))
        remainder = self._mod(whole, terms.Int(1 << width))
        self.definitions.append(terms.Equals(terms.BVToNatural(vector), remainder))
        return vector

    def _smtlib_underscore(self, stack: list[Any], tokens: Any, key: str) -> None:
        operator = tokens.consume()
        if operator != "int_to_bv":
            tokens.add_extra_token(operator)
            super()._smtlib_underscore(stack, tokens, key)
            return
        width = int(tokens.consume())
        stack[-1].append(lambda: lambda whole: self._low_bits(whole, width))


def _constant(value: Any) -> Constant:
    number = value.constant_value()
    if value.is_real_constant():
        return Fraction(int(number.numerator), int(number.denominator))
    return number if isinstance(number, bool) else int(number)


class ThroughPysmt:
    """Answers `unknown` to floating point, which pySMT lacks, and to what its solver lacks."""

    def __init__(self, name: str) -> None:
        self._name = name

    def check(self, script: Script, effort: float, seconds: float) -> Reply:
        if script.has_floats:
            return Reply(Status.UNKNOWN)
        with _environment() as environment:
            try:
                check = partial(self._check, environment, script)
                return within_cpu_time(check, min(effort, seconds))
            except _BEYOND_THE_SOLVER:
                return Reply(Status.UNKNOWN)
            except exceptions.PysmtException as error:
                raise SolverError(f"pySMT said: {str(error)[:300]}") from None

    def _check(self, environment: Any, script: Script, milliseconds: int) -> Reply:
        parser = _Parser(environment)
        commands = parser.get_script(StringIO(script.body)).filter_by_command_name(["assert"])
        wanted = [parser.get_expression(Tokenizer(StringIO(f"{t} "))) for t in script.wanted]
        assertions = [*(command.args[0] for command in commands), *parser.definitions]
        options: dict[str, object] = dict(_OTHER_OPTIONS.get(self._name, {}))
        if self._name in _TIME_OPTIONS:
            options[_TIME_OPTIONS[self._name]] = milliseconds
        kind = environment.factory.all_solvers()[self._name]
        with kind(
            environment,
            self._logic(kind, script),
            incremental=False,
            generate_models=bool(wanted),
            solver_options=options,
        ) as solver:
            for assertion in assertions:
                solver.add_assertion(assertion)
            if not solver.solve():
                return Reply(Status.UNSAT)
            values = [solver.get_value(term) for term in wanted]
        if any(value.is_algebraic_constant() for value in values):
            return Reply(Status.UNKNOWN)
        return Reply(Status.SAT, tuple(map(_constant, values)))

    def _logic(self, kind: Any, script: Script) -> object:
        # These two take any name, and pySMT has none for mixed theories.
        if self._name in ("cvc5", "z3"):
            return logic_for_cvc5(script) if self._name == "cvc5" else script.logic
        if script.logic == "ALL":
            raise exceptions.NoLogicAvailableError(script.logic)
        return logics.get_closer_logic(kind.LOGICS, logics.get_logic_by_name(script.logic))
