"""Checking a long procedure without reading again the statements that it repeats.

Generated tests are mostly a few thousand statements, written out many times. ASL has no shadowing,
so a statement that names no local means the same wherever it stands in one layer of a program.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from verify.asl.check_statements import StatementChecker
from verify.asl.context import Scope, Signature
from verify.asl.lexer import blanked
from verify.asl.parse_statements import Parser
from verify.asl.syntax import Qualifier
from verify.core.nodes import Block, Stmt
from verify.source import Span

_COMPOUND = re.compile(r"(?:if|for|while|case|try|repeat)\b")
_OPENER = re.compile(r"\b(?:do|case|try|repeat)\b")
_IF_STATEMENT = re.compile(r"(?:\A|=>|\b(?:then|else|do|try|repeat)\b)\s*if\b")
_CLOSER = re.compile(r"\b(?:end|until)\b")


@dataclass(frozen=True, eq=False)
class Repeated:
    """A statement that names no local, as it was checked at one of its places."""

    span: Span
    block: Block
    words: frozenset[str]


class Recurrence(NamedTuple):
    statement: Repeated
    start: int


def is_plain_procedure(signature: Signature) -> bool:
    """Nothing is asked of its body as a whole."""
    is_bare = signature.header.qualifier is Qualifier.NONE and signature.recursion_limit is None
    return is_bare and signature.result is None and not signature.subprogram.is_accessor


def _statements(text: str, start: int) -> Iterator[tuple[str, int]]:
    """A guess at the outermost ones and their starts. After a wrong guess one fails to parse."""
    first, position, depth = 0, 0, 0
    for part in text.split(";"):
        position += len(part) + 1
        if not depth:
            words = part.lstrip()
            first = position - len(words) - 1
            if not _COMPOUND.match(words):
                yield words, start + first
                continue
        depth += len(_OPENER.findall(part)) + len(_IF_STATEMENT.findall(part))
        if (depth := max(0, depth - len(_CLOSER.findall(part)))) == 0:
            yield text[first : position - 1], start + first
    if depth:
        yield text[first:], start + first


class Repeats:
    """Of one source in one layer."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._seen: set[str] = set()
        self._repeated: dict[str, Repeated] = {}

    def body(self, signature: Signature) -> Iterator[Block | Recurrence]:
        """Of a plain procedure. After an InputError only the usual check can say what is wrong."""
        source, start = signature.subprogram.span.source, signature.subprogram.begin + len("begin")
        whole = blanked(source, keep_strings=True, start=start, end=signature.subprogram.span.end)
        checker = StatementChecker(self._scope, None)
        checker.locals = {each.name: each for each in (*signature.parameters, *signature.arguments)}
        named = checker.locals.keys()
        for text, at in _statements(whole[: whole.rindex("end")].rstrip().removesuffix(";"), start):
            known = self._repeated.get(text)
            if known is not None and named.isdisjoint(known.words):
                yield Recurrence(known, at)
                continue
            span, block = Span(source, at, at + len(text) + 1), list[Stmt]()
            parser = Parser(*span)
            for statement in parser.block():
                checker.statement(statement, block)
            parser.expect_end()
            if "return" in (words := frozenset(parser.tokens)) or not named.isdisjoint(words):
                yield tuple(block)
            elif text in self._seen:
                self._repeated[text] = Repeated(span, tuple(block), words)
                yield Recurrence(self._repeated[text], at)
            else:
                self._seen.add(text)
                yield tuple(block)
