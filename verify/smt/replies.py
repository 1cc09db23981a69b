"""Reading the values that a solver prints."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import TypeAlias

from verify.errors import VerifyError
from verify.smt.terms import Constant

Expression: TypeAlias = "str | list[Expression]"


class SolverError(VerifyError):
    """The solver reported an error or gave an answer that is not one, so nothing it said counts."""


def _parse(text: str) -> Expression:
    open_lists: list[list[Expression]] = [[]]
    for token in re.findall(r"[()]|[^\s()]+", text):
        if token == "(":
            open_lists.append([])
        elif token == ")" and len(open_lists) > 1:
            finished = open_lists.pop()
            open_lists[-1].append(finished)
        else:
            open_lists[-1].append(token)
    if len(open_lists) != 1 or len(open_lists[0]) != 1:
        raise SolverError(f"cannot read the solver's reply: {text[:200]}")
    return open_lists[0][0]


def _constant(value: Expression) -> Constant:
    match value:
        case "true" | "false":
            return value == "true"
        case str() if value.startswith(("#b", "#x")):
            return int(value[2:], 2 if value[1] == "b" else 16)
        case str():
            # A trailing question mark ends the decimal expansion of an irrational number.
            return int(value) if value.isdigit() else Fraction(value.removesuffix("?"))
        case ["_", str(digits), _]:
            return int(digits.removeprefix("bv"))
        case ["-", operand]:
            return -_constant(operand)
        case ["/", numerator, denominator]:
            return Fraction(_constant(numerator)) / _constant(denominator)
    raise ValueError(value)


def parse_values(reply: str) -> list[Constant | None]:
    """The values in a reply to `get-value`, with None for one that is not a rational number."""
    values: list[Constant | None] = []
    for pair in _parse(reply):
        if not isinstance(pair, list) or len(pair) != 2:
            raise SolverError(f"cannot read the solver's reply: {reply[:200]}")
        try:
            values.append(_constant(pair[1]))
        except ValueError:
            values.append(None)
    return values
