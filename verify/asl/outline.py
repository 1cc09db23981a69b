"""Find a file's declarations without parsing its functions.

`begin` only ever opens a function's body, and no other declaration holds `end`. So a body runs
from a `begin` to the last `end;` before the next one, and string searches find both.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_letters, digits

from verify.asl import syntax
from verify.asl.lexer import blanked
from verify.asl.parse_statements import Parser
from verify.errors import InputError
from verify.source import Source, Span

_WORD_CHARACTERS = frozenset(ascii_letters + digits + "_")
_HEADER = re.compile(
    r"\b(?:(?:pure|readonly|noreturn)\s+)?(?:(impdef|implementation)\s+)?(func|accessor)\s+(\w+)",
    re.ASCII,
)
_SEMICOLON = re.compile(r"\s*;")
_DECLARATION_ONLY = ("func", "accessor", "type", "config", "constant")


@dataclass(eq=False)
class Subprogram:
    """A function or an accessor, parsed when it is first needed."""

    name: str
    span: Span
    name_start: int
    begin: int
    is_accessor: bool
    is_impdef: bool
    is_implementation: bool

    @property
    def name_span(self) -> Span:
        return Span(self.span.source, self.name_start, self.name_start + len(self.name))

    @cached_property
    def headers(self) -> list[syntax.Header]:
        parser = Parser(self.span.source, self.span.start, self.begin + len("begin"))
        headers = parser.header()
        parser.expect("begin")
        if self.is_accessor:
            self._parse_bodies(headers)
        return headers

    def mentions(self, name: str) -> bool:
        """Whether the body has this word."""
        return name in Parser(self.span.source, self.begin, self.span.end).tokens

    def bodies(self) -> list[list[syntax.Node]]:
        """One for each header."""
        return self._parse_bodies(self.headers)

    def _parse_bodies(self, headers: list[syntax.Header]) -> list[list[syntax.Node]]:
        parser = Parser(self.span.source, self.begin, self.span.end)
        parser.expect("begin")
        bodies = parser.accessor_bodies(headers[0]) if self.is_accessor else [parser.closed_block()]
        # The span ends with an `end;`, so whatever is left of it fails to parse.
        parser.declarations()
        return bodies


@dataclass
class Outline:
    subprograms: list[Subprogram] = field(default_factory=list)
    others: list[syntax.Node] = field(default_factory=list)


def outline(source: Source) -> Outline:
    text = blanked(source)
    found = Outline()
    begins = list(_words(text, "begin", 0, len(text)))
    done = 0
    for begin, limit in zip(begins, [*begins[1:], len(text)], strict=False):
        header = _HEADER.search(text, done, begin)
        if header is None:
            _refuse(source, done, begin)
            raise InputError("expected a function before `begin`", Span(source, begin, begin + 5))
        if text[done : header.start()].strip(" \t\r\n"):
            found.others += Parser(source, done, header.start()).declarations()
        end = _body_end(text, begin, limit)
        subprogram = Subprogram(
            name=header[3],
            span=Span(source, header.start(), limit if end is None else end),
            name_start=header.start(3),
            begin=begin,
            is_accessor=header[2] == "accessor",
            is_impdef=header[1] == "impdef",
            is_implementation=header[1] == "implementation",
        )
        if end is None or _may_hide_declarations(text, header.end(), end):
            subprogram.bodies()
        found.subprograms.append(subprogram)
        done = subprogram.span.end
    if text[done:].strip(" \t\r\n"):
        found.others += Parser(source, done).declarations()
    return found


def is_named_once(name: str, sources: Iterable[Source]) -> bool:
    """So, if it is declared, nothing uses it."""
    return sum(1 for each in sources for _ in _words(each.text, name, 0, len(each.text))) == 1


def _refuse(source: Source, start: int, begin: int) -> None:
    """Let the parser say what stands where a function's header should."""
    Parser(source, start, begin + len("begin")).declarations()


def _may_hide_declarations(text: str, start: int, end: int) -> bool:
    """With a `begin` missing or an `end` too many, a body seems to run on over what follows."""
    seen = filter(text[start:end].__contains__, _DECLARATION_ONLY)
    return any(next(_words(text, word, start, end), None) for word in seen)


def _is_whole_word(text: str, start: int, end: int) -> bool:
    return (
        text[start - 1 : start] not in _WORD_CHARACTERS
        and text[end : end + 1] not in _WORD_CHARACTERS
    )


def _words(text: str, word: str, start: int, end: int) -> Iterator[int]:
    while (start := text.find(word, start, end)) >= 0:
        if _is_whole_word(text, start, start + len(word)):
            yield start
        start += len(word)


def _body_end(text: str, begin: int, limit: int) -> int | None:
    while (limit := text.rfind("end", begin, limit)) >= 0:
        if _is_whole_word(text, limit, limit + 3):
            semicolon = _SEMICOLON.match(text, limit + 3)
            return semicolon.end() if semicolon else None
    return None
