"""What a suite says about a program's functions and loops, in checked form."""

from __future__ import annotations

from dataclasses import dataclass

from verify.core.effects import Place
from verify.core.nodes import Expr, Function, Local


@dataclass(frozen=True, eq=False)
class LoopInvariant:
    expression: Expr
    index: Local | None  # stands for a `for` loop's index, which ends up one past its last value


@dataclass(frozen=True, eq=False)
class CallLemma:
    """What is proved of every call that meets `requires`, and so holds of a hidden one."""

    requires: Expr | None
    ensures: Expr | None  # of a call that completes; None says that no call fails
    result: Local | None = None


@dataclass(frozen=True, eq=False)
class Summary:
    """Stands in for a function's body: it does not fail, and changes only `modifies`."""

    function: Function
    modifies: tuple[Place, ...]
    reads: tuple[str, ...]  # the mutable globals on which the outcome can depend
    calls: frozenset[str]  # all that the body can call
    throws: frozenset[str]  # the exceptions that it can throw, by name
    is_pure: bool  # the same arguments and state always give the same result, and nothing else
    result: Local | None = None
    ensures: Expr | None = None
    requires: Expr | None = None  # the body runs in any call that does not meet it
