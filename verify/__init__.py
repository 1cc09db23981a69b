"""Formal verification of instruction-set specifications written in ASL1.

The names here are the public API. They load on first use, which keeps the command's start short.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.api import load_suite, prove
    from verify.errors import InputError
    from verify.results import Assumption, Change, Counterexample, Result, Standing, Step, Verdict
    from verify.suite.declarations import Property, Suite

__all__ = [
    "Assumption",
    "Change",
    "Counterexample",
    "InputError",
    "Property",
    "Result",
    "Standing",
    "Step",
    "Suite",
    "Verdict",
    "load_suite",
    "prove",
]

_HOMES = ("errors", "results", "suite.declarations", "api")

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home in _HOMES if name in __all__ else ():
            if (found := getattr(import_module(f"verify.{home}"), name, None)) is not None:
                return found
        raise AttributeError(f"module 'verify' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, *(name for name in globals() if name.startswith("__"))]
