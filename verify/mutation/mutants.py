"""The small changes that can be made to a function's text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields
from enum import Enum
from fractions import Fraction

from verify.asl import syntax
from verify.asl.outline import Subprogram
from verify.source import Source, Span

_PAIRS = (("&&", "||"), ("==", "!="), ("<", "<="), (">", ">="), ("+", "-"), ("AND", "OR"))
_SWAPS = {
    **dict(_PAIRS),
    **{second: first for first, second in _PAIRS},
    **{"<<": ">>", ">>": "<<", "*": "+", "/": "*", "DIVRM": "MOD", "MOD": "DIVRM", "DIV": "*"},
    **{"XOR": "OR", "==>": "&&", "<=>": "==>"},
}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
# A change to any of these is refused by the checker, or means nothing.
_LEFT_ALONE = ("span", "type", "parameters", "limit")
_BLOCKS = ("body", "otherwise")


class Change(Enum):
    NEGATION = "negate a condition"
    OMISSION = "drop a statement"
    OPERATOR = "swap an operator"
    CONSTANT = "move a constant"


@dataclass(frozen=True)
class Mutant:
    function: str
    change: Change
    span: Span
    replacement: str

    def applied(self) -> Source:
        source, start, end = self.span
        return Source(source.path, source.text[:start] + self.replacement + source.text[end:])


_Edit = tuple[Change, Span, str]


def mutants_of(subprogram: Subprogram) -> list[Mutant]:
    """In the order of the text. Some may not pass the checker."""
    statements = [statement for body in subprogram.bodies() for statement in body]
    edits = dict.fromkeys(edit for node in statements for edit in _within(node, None, True))
    found = [Mutant(subprogram.name, *edit) for edit in edits]
    return sorted(found, key=lambda mutant: mutant.span.start)


def _nodes_in(value: object) -> Iterator[syntax.Node]:
    if isinstance(value, syntax.Node):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _nodes_in(item)


def _within(node: syntax.Node, parent: syntax.Node | None, is_statement: bool) -> Iterator[_Edit]:
    silent = ("pass", "pragma", "debug", "print", "println")
    if isinstance(node, syntax.Simple) and node.keyword in silent:
        return
    if is_statement and isinstance(node, syntax.Assign | syntax.Call | syntax.Simple):
        yield Change.OMISSION, node.span, "pass;"
    yield from _own_edits(node, parent)
    for part in fields(node):
        if part.name not in _LEFT_ALONE:
            is_block = part.name in _BLOCKS and not isinstance(node, syntax.Conditional)
            for child in _nodes_in(getattr(node, part.name)):
                yield from _within(child, node, is_block)


def _own_edits(node: syntax.Node, parent: syntax.Node | None) -> Iterator[_Edit]:
    condition = node.guard if isinstance(node, syntax.When) else getattr(node, "condition", None)
    # For these two, another edit negates it already.
    if condition is not None and getattr(condition, "operator", None) not in ("!", "==", "!="):
        yield Change.NEGATION, condition.span, f"!({condition.span.text})"
    if isinstance(node, syntax.Unary) and node.operator in ("!", "NOT"):
        yield Change.NEGATION, node.span, node.operand.span.text
    elif isinstance(node, syntax.Binary) and node.operator in _SWAPS:
        yield Change.OPERATOR, node.span, _swapped(node, parent)
    elif isinstance(node, syntax.BitString) and node.width:
        yield Change.CONSTANT, node.span, f"'{node.value ^ 1:0{node.width}b}'"
    elif isinstance(node, syntax.Constant):
        yield from ((Change.CONSTANT, node.span, text) for text in _neighbours(node.value))


def _swapped(node: syntax.Binary, parent: syntax.Node | None) -> str:
    """ASL does not let unlike operators of one precedence meet without parentheses."""
    text = node.span.source.text
    between = text[node.left.span.end : node.right.span.start]
    left, right = node.left.span.text, node.right.span.text
    if getattr(node.left, "operator", None) == node.operator:
        left = f"({left})"
    whole = left + between.replace(node.operator, _SWAPS[node.operator], 1) + right
    is_alone = node.operator in _COMPARISONS or not isinstance(parent, syntax.Binary)
    return whole if is_alone else f"({whole})"


def _neighbours(value: bool | int | Fraction | str) -> list[str]:
    if isinstance(value, bool):
        return ["FALSE" if value else "TRUE"]
    if isinstance(value, int):
        return [str(each) for each in (value + 1, value - 1) if each >= 0]
    return [f"{int(value) + 1}.0"] if isinstance(value, Fraction) else []
