"""The functions and expressions that a suite's values stand for."""

from __future__ import annotations

import re
from collections.abc import Sequence

from verify.core.nodes import Expr, Function, Local
from verify.core.program import Program, is_key
from verify.core.types import BoolType
from verify.errors import InputError, did_you_mean
from verify.source import Source
from verify.suite.yaml_tree import Scalar, list_hint


def find_function(program: Program, name: Scalar) -> Function:
    """By its name or, where that is overloaded, by its key."""
    names, wanted = program.function_names(), name.text.strip()
    bare = re.split(r"[\s({.]", wanted, maxsplit=1)[0]
    if not (overloads := names.get(bare)):
        hint = list_hint(wanted) or did_you_mean(bare, names)
        raise InputError(f"there is no function `{wanted}`", name.span, hint)
    keys = [key for key in overloads if wanted == bare or is_key(wanted, key)]
    if len(keys) == 1:
        return program.function(keys[0])
    choices = ", ".join(f'"{key}"' for key in overloads)
    hint = f"write one of: {choices}" if overloads[1:] else f"write its name alone: {bare}"
    message = f"`{wanted}` is overloaded" if keys else f"there is no function `{wanted}`"
    raise InputError(message, name.span, hint)


def condition(program: Program, text: Source, scope: Sequence[Local], *, after_call: bool) -> Expr:
    expression = program.parse_contract(text, scope, after_call=after_call)
    if not isinstance(expression.type, BoolType):
        raise InputError("this must be a boolean expression", text.whole())
    return expression


def result_of(function: Function) -> Local | None:
    return None if function.result is None else Local("result", function.result)
