"""What the engines may ask of a checked program."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Protocol

from verify.core.nodes import Expr, Function, Global, Local
from verify.core.types import Type
from verify.source import Source


def is_key(typed: str, key: str) -> bool:
    """Spaces do not count, as in `Join(integer, integer)`."""
    return "".join(typed.split()) == "".join(key.split())


class Program(Protocol):
    """Every method that reads text raises InputError when the text does not check."""

    @property
    def sources(self) -> Sequence[Source]:
        """The user's files, patches included."""

    @property
    def globals(self) -> Mapping[str, Global]:
        """Storage, in an order in which it can be initialised."""

    def function_names(self) -> Mapping[str, Sequence[str]]:
        """The keys of each name's overloads."""

    def declares(self, name: str) -> bool:
        """Whether a global, a type or a label has this name, so that no local may."""

    def named_types(self) -> Mapping[str, Type]:
        """Those that its `type` declarations give."""

    def function(self, key: str) -> Function:
        """The function, checked and lowered on first use. Always the same object."""

    def text_digest(self, key: str) -> str | None:
        """Of all the text that `function(key)` is made from, if a cached check found it."""

    def unused_functions(self, least_length: int) -> Mapping[str, bytes]:
        """Those of so many characters that nothing names, found without checking any.

        Each has a digest of its text, with the declarations and the headers that it mentions.
        """

    def check_all(self) -> None:
        """Check every function's body now."""

    def extended(self, sources: Sequence[Source]) -> Program:
        """This program with more files. It shares the functions that they do not override."""

    def check_new(self) -> None:
        """Check the bodies in the files that `extended` added."""

    def parse_type(self, source: Source) -> Type:
        """A type, written over the program's declarations."""

    def parse_contract(
        self,
        source: Source,
        scope: Sequence[Local],
        *,
        after_call: bool,
        expected: Type | None = None,
    ) -> Expr:
        """An expression with no side effect, in which `==` works on any type.

        A name in `scope` hides a global or an earlier one of that name.
        With `after_call` it may use `old`, `unchanged`, `called`, `calls` and `before`.
        """
