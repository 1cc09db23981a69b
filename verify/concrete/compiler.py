"""What all parts of the compiler of one function share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from verify.concrete.bitvectors import NARROW
from verify.concrete.code import Known, Namespace, Writer, value_of
from verify.concrete.natives import Native
from verify.core import nodes, types
from verify.core.nodes import Expr
from verify.core.shapes import size_of_value
from verify.source import Span


class Linkage(Protocol):
    """The Python names of what lies outside the function."""

    space: Namespace
    has_hooks: bool
    observed: Mapping[nodes.Stmt, Sequence[nodes.Local]]

    def native(self, key: str) -> Native | None: ...
    def function_name(self, key: str, *, metered: bool) -> str: ...
    def depth_counter(self, key: str) -> str: ...
    def global_code(self, name: str) -> str: ...


class Compiler(ABC):
    """`metered` code uses up fuel."""

    def __init__(self, linker: Linkage, out: Writer, *, metered: bool) -> None:
        self.linker = linker
        self.space = linker.space
        self.out = out
        self.metered = metered
        # What is certain of the immutable locals: their values, or the bounds of a loop's index.
        self.constants: dict[nodes.Local, Known] = {}
        self.bounds: dict[str, tuple[int, int]] = {}

    @abstractmethod
    def code(self, node: Expr) -> str:
        """The Python for any expression."""

    def variable(self, node: Expr) -> str:
        """As `code`, for a local or a global that is assigned to."""
        return self.code(node)

    def site(self, span: Span) -> Known:
        return self.space.known(self.out.site(span))

    def width(self, type_: types.Type) -> str:
        if isinstance(type_, types.BitsType):
            return self.code(size_of_value(type_))
        return self.space.known(None)

    def mask(self, type_: types.Type) -> str:
        return self.space.apply("ones({})", self.width(type_))

    def may_be_wide(self, type_: types.Type) -> bool:
        if not isinstance(type_, types.BitsType):
            return False
        width = self.code(size_of_value(type_))
        return not isinstance(width, Known) or width.value > NARROW

    def number(self, node: Expr) -> str:
        """As `code`, but a bitvector is certain to be a plain integer."""
        code = self.code(node)
        return self.space.apply("int({})", code) if self.may_be_wide(node.type) else code

    def text(self, node: Expr) -> str:
        """The value as `print` shows it."""
        if isinstance(node.type, types.BitsType):
            return self.space.apply("bits_text({}, {})", self.code(node), self.width(node.type))
        if isinstance(node.type, types.BoolType):
            return self.space.apply("('TRUE' if {} else 'FALSE')", self.code(node))
        return self.space.apply("str({})", self.code(node))

    def is_within(self, code: str, low: int, high: int) -> bool:
        bounds = (code.value, code.value) if isinstance(code, Known) else self.bounds.get(code)
        return bounds is not None and low <= bounds[0] and bounds[1] <= high

    def tuple_of(self, items: Sequence[str]) -> str:
        if all(isinstance(item, Known) for item in items):
            return self.space.known(tuple(map(value_of, items)))
        return f"({', '.join(items)},)"

    def joined(self, word: str, operands: Iterable[str]) -> str:
        """The operands with Python's `and` or `or` between them."""
        neutral = word == "and"
        kept = []
        for operand in operands:
            if value_of(operand) is not neutral:
                kept.append(operand)
                if isinstance(operand, Known):
                    break
        if len(kept) > 1:
            return f"({f' {word} '.join(kept)})"
        return kept[0] if kept else self.space.known(neutral)
