"""Where a program starts."""

from __future__ import annotations

from verify.core.program import Program
from verify.core.types import IntType
from verify.errors import InputError

_HINT = "declare `func main() => integer`"
# A test that we write for a specification with a `main` declares this, to be run in its place.
TEST_MAIN = "pto_verify_main"


def main_key(program: Program) -> str:
    """The key of the one `main` that takes nothing and returns an integer."""
    names = program.function_names()
    overloads = [program.function(key) for key in names.get(TEST_MAIN) or names.get("main", ())]
    for function in overloads:
        result = function.result
        if not function.arguments and isinstance(result, IntType) and result.ranges is None:
            return function.key
    if overloads:
        raise InputError("`main` has the wrong signature", overloads[0].span, _HINT)
    raise InputError("there is no `main` to run", hint=_HINT)
