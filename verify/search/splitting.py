"""Choosing a split: a callee whose few results steer the code, as a decoder's do."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from verify import tuning
from verify.core.program import Program
from verify.core.types import BoolType, EnumType
from verify.kernel.cases import selector
from verify.kernel.certificate import EMPTY, Split
from verify.kernel.conditions import Conditions
from verify.kernel.theorem import Case
from verify.kernel.theory import Rejected
from verify.smt.terms import Op, Term


def _values(term: Term) -> list[int]:
    """Those that it is seen to choose among, or else all, if they are few."""
    found: set[int] = set()
    seen, pending = set(), [term]
    while pending:
        if (part := pending.pop()) not in seen:
            seen.add(part)
            if part.op is Op.ITE:
                pending += part.args[1:]
            elif part.high - part.low < tuning.MAX_LISTED_CASES:
                found.update(range(part.low, part.high + 1))
    return sorted(found)


def choose_split(conditions: Conditions, functions: Iterable[str]) -> Split | None:
    """By the first of these that has more than one result."""
    for function in functions:
        with suppress(Rejected):
            values = _values(selector(conditions.conjecture, function, conditions.portfolio))
            if len(values) > 1:
                return Split(function, dict.fromkeys(values, EMPTY), EMPTY)
    return None


def case_label(program: Program, case: Case) -> str:
    function = program.function(case.function)
    value, type_ = case.values[0] if case.values else 0, function.result
    labels = type_.labels if isinstance(type_, EnumType) else ()
    labels = ("FALSE", "TRUE") if isinstance(type_, BoolType) else labels
    text = labels[value] if 0 <= value < len(labels) else value
    return f"{function.name} = {'other' if case.is_rest else text}"
