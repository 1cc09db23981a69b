"""`each`: one statement, or several, for every row of a table."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from verify.errors import InputError, did_you_mean
from verify.source import Source, Span
from verify.suite.yaml_tree import (
    QUOTING_HINT,
    Entries,
    Fields,
    Items,
    Node,
    Scalar,
    as_list,
    as_scalar,
    is_blank,
)

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_PLACEHOLDER = re.compile(rf"\$(?:\$|({_NAME})|\{{({_NAME})\}}|)")
_FORM = "write a list of rows, each in square brackets; the first has the names of the columns"


def _cells(row: Node) -> list[Scalar]:
    if not isinstance(row, Items):
        raise InputError("a row of `each` must be a list", row.span, _FORM)
    for cell in row.nodes:
        if not isinstance(cell, Scalar):
            raise InputError("a cell must be a single value", cell.span, QUOTING_HINT)
    return [cell for cell in row.nodes if isinstance(cell, Scalar)]


def _columns(row: Node) -> dict[str, Scalar]:
    columns: dict[str, Scalar] = {}
    for cell in _cells(row):
        if not re.fullmatch(_NAME, as_scalar(cell, "a column's name").text):
            raise InputError(f"`{cell.text}` cannot be the name of a column", cell.span, _FORM)
        if columns.setdefault(cell.text, cell) is not cell:
            raise InputError(f"two columns are named `{cell.text}`", cell.span)
    return columns


class _Row:
    def __init__(self, span: Span, cells: Mapping[str, Scalar], used: set[str]) -> None:
        self._span, self._cells, self._used = span, cells, used

    def _cell(self, found: re.Match[str], source: Source) -> Scalar:
        name, span = found[1] or found[2], Span(source, *found.span())
        if name is None:
            raise InputError("this `$` names no column", span, "write `$$` for a dollar sign")
        if name not in self._cells:
            hint = did_you_mean(name, self._cells) or f"its columns are {', '.join(self._cells)}"
            raise InputError(f"the table has no column `{name}`", span, hint)
        self._used.add(name)
        return self._cells[name]

    def _text(self, scalar: Scalar) -> Scalar:
        """Each character keeps its place, so an error in a cell is reported in its row."""
        source, pieces, at = scalar.source, list[Span](), 0
        for found in _PLACEHOLDER.finditer(source.text):
            pieces.append(Span(source, at, found.start() + (found[0] == "$$")))
            if found[0] != "$$" and not is_blank(cell := self._cell(found, source)):
                pieces.append(cell.source.whole())
            at = found.end()
        pieces.append(Span(source, at, len(source.text)))
        offsets = [x for each in pieces for x in each.source.host_offsets[each.start : each.end]]
        text, end = "".join(each.text for each in pieces), source.host_offsets[-1]
        return replace(scalar, source=Source(source.path, text, source.host, [*offsets, end]))

    def filled(self, node: Node) -> Node:
        if isinstance(node, Scalar):
            return self._text(node)
        if isinstance(node, Items):
            return replace(node, nodes=tuple(map(self.filled, node.nodes)))
        pairs = {}
        for name, (key, value) in node.pairs.items():
            own = self.filled(value)
            if name == "id" and isinstance(own, Scalar):
                own = replace(own, span=self._span)
            is_emptied = isinstance(own, Scalar) and not own.text and not is_blank(value)
            if not is_emptied:
                pairs[name] = key, own
        return replace(node, pairs=pairs)


def _statements(entry: Entries) -> tuple[Node, ...]:
    if "properties" in entry.pairs:
        return Fields(entry, "a table with `properties`", ("each", "properties")).nodes(
            "properties"
        )
    return (replace(entry, pairs={key: x for key, x in entry.pairs.items() if key != "each"}),)


def expanded(entry: Node) -> Iterator[Node]:
    """The properties that an entry of a file stands for."""
    if not (isinstance(entry, Entries) and "each" in entry.pairs):
        yield entry
        return
    key, table = entry.pairs["each"]
    if len(rows := as_list(table)) < 2:
        raise InputError("`each` needs the names of its columns and a row", key.span, _FORM)
    columns, statements, used = _columns(rows[0]), _statements(entry), set[str]()
    for statement in statements:
        if isinstance(statement, Entries) and "each" in statement.pairs:
            raise InputError("a table cannot be inside another", statement.pairs["each"][0].span)
    for row in rows[1:]:
        if len(cells := _cells(row)) != len(columns):
            message = f"this row has {len(cells)} cells, and the table has {len(columns)} columns"
            hint = "put a cell in double quotes if it holds a comma, and write `~` for an empty one"
            raise InputError(message, row.span, hint)
        own = _Row(row.span, dict(zip(columns, cells, strict=True)), used)
        yield from map(own.filled, statements)
    for name, cell in columns.items():
        if name not in used:
            raise InputError(f"nothing uses the column `{name}`", cell.span, f"write `${name}`")
