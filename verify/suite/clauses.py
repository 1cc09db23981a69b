"""NDF clauses: the English contracts in a specification's comments."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from verify.source import Source, Span

_BLOCK = re.compile(
    r"//[ \t]*NDF-BEGIN:[ \t]*(\S+)[ \t\r]*\n((?:[ \t]*//.*\n)*?)[ \t]*//[ \t]*NDF-END:"
)


@dataclass(frozen=True)
class Clause:
    id: str
    span: Span
    attributes: dict[str, str]
    text: str


def find_clauses(sources: Iterable[Source]) -> dict[str, Clause]:
    """By id. A later source's clause replaces an earlier one's, as a patch's should."""
    clauses = {}
    for source in sources:
        for block in _BLOCK.finditer(source.text) if "NDF-BEGIN" in source.text else ():
            lines = [line.strip().removeprefix("//").strip() for line in block[2].splitlines()]
            header = " ".join(line for line in lines if line.startswith("ndf:"))
            text = " ".join(line for line in lines if line and not line.startswith("ndf:"))
            attributes = dict(re.findall(r"(\w+)=(\S+)", header))
            clauses[block[1]] = Clause(block[1], Span(source, *block.span(1)), attributes, text)
    return clauses
