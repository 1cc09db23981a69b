"""Copying into a test the declarations that it needs from a suite's own ASL files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.asl import syntax
from verify.asl.generated import COPY_SUFFIX
from verify.asl.lexer import blanked
from verify.asl.outline import outline
from verify.source import Source, Span

# A field after a dot is never one of these declarations.
_NAME = re.compile(r"(?<![\w.])[A-Za-z_]\w*|(?<=\.\.)[A-Za-z_]\w*")


class _Declaration(NamedTuple):
    span: Span
    names: tuple[str, ...]
    holds_state: bool = False


def _declarations(source: Source) -> Iterator[_Declaration]:
    found = outline(source)
    for subprogram in found.subprograms:
        yield _Declaration(subprogram.span, (subprogram.name,))
    for node in found.others:
        if isinstance(node, syntax.TypeDeclaration):
            labels = re.search(r"\benumeration\s*\{(.*)\}", _code(node.span.text), re.DOTALL)
            yield _Declaration(
                node.span, (node.name.text, *_NAME.findall(labels[1] if labels else ""))
            )
        elif isinstance(node, syntax.Storage) and isinstance(node.target, syntax.Name):
            yield _Declaration(node.span, (node.target.text,), node.keyword in ("var", "config"))


def _code(text: str) -> str:
    return blanked(Source("", text))


def _renamed(text: str, names: set[str]) -> str:
    pieces, at = [], 0
    for word in _NAME.finditer(_code(text)):
        if word[0] in names:
            pieces += [text[at : word.end()], COPY_SUFFIX]
            at = word.end()
    return "".join([*pieces, text[at:]])


def with_declarations(test: str, own: Sequence[Source], given: Sequence[Source]) -> str:
    """The test, able to run beside `given` alone. Copies are renamed, so `own` may be there too.

    What `given` declares as well is a patch, and stays out. So does everything if a copy would
    have state of its own.
    """
    candidates = [declaration for source in own for declaration in _declarations(source)]
    if not candidates:
        return test
    theirs = {name for source in given for each in _declarations(source) for name in each.names}
    candidates = [each for each in candidates if theirs.isdisjoint(each.names)]
    needed: set[_Declaration] = set()
    pending = [test]
    while pending:
        used = set(_NAME.findall(_code(pending.pop())))
        found = {each for each in candidates if not used.isdisjoint(each.names)} - needed
        needed |= found
        pending += [each.span.text for each in found]
    if any(each.holds_state for each in needed):
        return test
    copies = [each.span.text.rstrip(";") + ";\n\n" for each in candidates if each in needed]
    heading, main, body = test.partition("\nfunc ")
    names = {name for each in needed for name in each.names}
    return f"{heading}\n" + _renamed("".join([*copies, main[1:], body]), names)
