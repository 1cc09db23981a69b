"""Python text under construction.

An expression is a string that is safe as an operand. Every name in it is made up here, and a
user's text enters only through `repr` or the table of constants.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

from verify.concrete.errors import Fault
from verify.concrete.runtime import NAMES
from verify.core.nodes import Local
from verify.source import Span

_VARIABLE = re.compile(r"\bv\d+\b")
_LONGEST_LITERAL = 256


class Known(str):
    """The text of an expression whose value is known while compiling."""

    value: Any


def value_of(code: str) -> Any:
    """The expression's value, or None if it is not known."""
    return code.value if isinstance(code, Known) else None


class Namespace:
    """The Python globals of one machine's generated code."""

    def __init__(self) -> None:
        self.names: dict[str, Any] = dict(NAMES)
        self._constants: dict[object, Known] = {}
        self._count = 0

    def fresh(self, prefix: str) -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def known(self, value: Any) -> Known:
        kind = type(value)
        key = (kind, value) if kind is int or kind is str else id(value)
        code = self._constants.get(key)
        if code is None:
            if kind is bool or kind is str or value is None:
                text = ascii(value)
            elif kind is int and value.bit_length() <= _LONGEST_LITERAL:
                text = str(value) if value >= 0 else f"({value})"
            else:
                text = self.fresh("k")
                self.names[text] = value
            code = self._constants[key] = Known(text)
            code.value = value
        return code

    def apply(self, template: str, *operands: str) -> str:
        """Fill in the template, and evaluate it now if all of its operands are known."""
        values = [operand.value for operand in operands if isinstance(operand, Known)]
        if len(values) == len(operands):
            try:
                return self.known(_evaluator(template, len(values))(*values))
            except (Fault, OverflowError):
                pass  # It is an error only if the run gets there.
        return template.format(*operands)


@cache
def _evaluator(template: str, count: int) -> Callable[..., Any]:
    names = [f"a{position}" for position in range(count)]
    function: Callable[..., Any] = eval(
        f"lambda {', '.join(names)}: {template.format(*names)}", dict(NAMES)
    )
    return function


@dataclass(frozen=True, slots=True)
class Origin:
    """Leads from a Python frame back to the ASL. `function` is None outside any function."""

    function: str | None
    lines: Sequence[Span]
    sites: Sequence[Span]


class Writer:
    """Builds one Python function."""

    def __init__(self, span: Span) -> None:
        self.span = span
        self.indent = 1
        self.assigned_globals: set[str] = set()
        self._whole = span
        self._lines: list[tuple[str, Span]] = []
        self._parts: list[tuple[str, list[tuple[str, Span]]]] = []
        self._sites: list[Span] = []
        self._locals: dict[Local, str] = {}
        self._variables = 0

    def temporary(self) -> str:
        self._variables += 1
        return f"v{self._variables}"

    def local(self, local: Local) -> str:
        if local not in self._locals:
            self._locals[local] = self.temporary()
        return self._locals[local]

    def reusable(self, code: str) -> tuple[str, str]:
        """The text for the first use of an expression, and for later ones."""
        if isinstance(code, Known) or (code[0] == "v" and code[1:].isdigit()):
            return code, code
        name = self.temporary()
        return f"({name} := {code})", name

    def site(self, span: Span) -> int:
        self._sites.append(span)
        return len(self._sites) - 1

    def line(self, text: str) -> None:
        self._lines.append((" " * self.indent + text, self.span))

    @contextmanager
    def suite(self, heading: str) -> Iterator[None]:
        self.line(heading)
        written = len(self._lines)
        self.indent += 1
        yield
        if len(self._lines) == written:
            self.line("pass")
        self.indent -= 1

    @contextmanager
    def part(self) -> Iterator[str]:
        """Write an inner function, which shares every variable. Python limits nesting."""
        name = self.temporary().replace("v", "part")
        outer = self._lines, self.indent
        self._lines, self.indent = [], 2
        yield name
        self._parts.append((name, self._lines))
        self._lines, self.indent = outer

    def finish(self, function: str | None, arguments: Sequence[str]) -> tuple[str, Origin]:
        """The definition of a function called `run`."""
        declared = [f"global {', '.join(self.assigned_globals)}"] if self.assigned_globals else []
        lines = [(f"def run({', '.join(arguments)}):", self._whole)]
        lines += [(f" {text}", self._whole) for text in declared]
        shared: set[str] = set()
        for name, body in self._parts:
            used = {variable for text, _ in body for variable in _VARIABLE.findall(text)}
            shared |= used
            heading = [*declared, f"nonlocal {', '.join(used)}"] if used else declared
            lines.append((f" def {name}():", self._whole))
            lines += [(f"  {text}", self._whole) for text in heading]
            lines += body
        lines += [(f" {name} = None", self._whole) for name in shared.difference(arguments)]
        lines += self._lines or [(" pass", self._whole)]
        origin = Origin(function, [span for _, span in lines], self._sites)
        return "\n".join([text for text, _ in lines]), origin
