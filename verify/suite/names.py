"""The functions and expressions that a suite's values stand for."""

from __future__ import annotations

from collections.abc import Sequence

from verify.core.nodes import Expr, Function, Local
from verify.core.program import Program
from verify.core.types import BoolType
from verify.errors import InputError, did_you_mean
from verify.source import Source
from verify.suite.yaml_tree import Scalar


def find_function(program: Program, name: Scalar) -> Function:
    """By its name or, where that is overloaded, by its key."""
    names, wanted = program.function_names(), name.text.strip()
    keys = names.get(wanted) or [key for keys in names.values() for key in keys if key == wanted]
    if not keys:
        raise InputError(f"there is no function `{wanted}`", name.span, did_you_mean(wanted, names))
    if len(keys) > 1:
        hint = "write one of: " + ", ".join(f'"{key}"' for key in keys)
        raise InputError(f"`{wanted}` is overloaded", name.span, hint)
    return program.function(keys[0])


def condition(program: Program, text: Source, scope: Sequence[Local], *, after_call: bool) -> Expr:
    expression = program.parse_contract(text, scope, after_call=after_call)
    if not isinstance(expression.type, BoolType):
        raise InputError("this must be a boolean expression", text.whole())
    return expression


def result_of(function: Function) -> Local | None:
    return None if function.result is None else Local("result", function.result)
