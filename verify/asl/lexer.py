"""Split ASL text into tokens, and step through them.

A token is its own text. One `re.split` makes all of them, so Python never loops over characters.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import accumulate
from string import ascii_letters
from typing import TypeVar

from verify.asl.hints import syntax_hint
from verify.asl.limits import NESTING
from verify.errors import InputError
from verify.source import Source, Span

T = TypeVar("T")

_KEYWORD_TEXT = """
    AND ARBITRARY DIV DIVRM FALSE IN MOD NOT OR TRUE XOR accessor array as assert begin bit bits
    boolean case catch collection config constant do downto else elsif end enumeration exception
    for func getter if impdef implementation integer let looplimit noreturn of otherwise pass
    pragma print println pure readonly real record recurselimit repeat return setter string then
    throw to try type unreachable until var when where while
"""
KEYWORDS = frozenset(_KEYWORD_TEXT.split())
NAME_STARTS = frozenset(ascii_letters + "_")
END_OF_TEXT = " "

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_COMMENT_OR_STRING = re.compile(rf'//[^\n]*+|/\*.*?(?:\*/|\Z)|{_STRING}|".*', re.DOTALL)
_TOKEN = re.compile(
    r"([A-Za-z_]\w*+|[;(),{}^]|[0-9]\w*+(?:\.(?!\.)\w*+)?|'[^'\n]*+'|"
    r"==>|<=>|-->|<->|\[\[|\]\]|[=!<>]=|=>|<<|>>|&&|\|\||\.\.|\+\+|[:+*]:|"
    rf"{_STRING}|[^ \t\r\n])",
    re.ASCII | re.DOTALL,
)


def blanked(source: Source, *, keep_strings: bool = False, start: int = 0, end: int = -1) -> str:
    """The text with spaces in place of comments, and of what is inside strings."""

    def blank(match: re.Match[str]) -> str:
        text = match[0]
        if text[0] == '"':
            if not re.fullmatch(_STRING, text, re.DOTALL):
                raise unclosed("string", match)
            return text if keep_strings else f'"{" " * (len(text) - 2)}"'
        if text[1] == "*" and (len(text) < 4 or not text.endswith("*/")):
            raise unclosed("comment", match)
        return " " * len(text)

    def unclosed(what: str, match: re.Match[str]) -> InputError:
        offset = start + match.start()
        return InputError(f"this {what} is never closed", Span(source, offset, offset + 1))

    return _COMMENT_OR_STRING.sub(blank, source.text[start : None if end < 0 else end])


def is_name(token: str) -> bool:
    return token[0] in NAME_STARTS and token not in KEYWORDS and token[:2] != "__"


class Tokens:
    """A cursor over the tokens of part of a source."""

    def __init__(self, source: Source, start: int = 0, end: int = -1) -> None:
        parts = _TOKEN.split(blanked(source, keep_strings=True, start=start, end=end))
        offsets = list(accumulate(map(len, parts), initial=start))
        self.source = source
        self.tokens: list[str] = parts[1::2]
        self.tokens += [END_OF_TEXT] * 3  # as far as the parser looks ahead
        self.starts = offsets[1:-1:2]
        self.ends = offsets[2::2]
        self.starts.append(offsets[-2])
        self.ends.append(offsets[-2])
        self.at = 0
        self.depth = 0

    def peek(self) -> str:
        return self.tokens[self.at]

    def take(self) -> str:
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, token: str) -> bool:
        if self.tokens[self.at] == token:
            self.at += 1
            return True
        return False

    def expect(self, token: str) -> None:
        if self.tokens[self.at] != token:
            raise self.unexpected(f"`{token}`")
        self.at += 1

    def expect_end(self) -> None:
        if self.peek() != END_OF_TEXT:
            raise self.unexpected("nothing more")

    def here(self) -> Span:
        return Span(self.source, self.starts[self.at], self.ends[self.at])

    def since(self, first: int) -> Span:
        """From the token numbered `first` to the last one taken."""
        # Span's own constructor is written in Python, and costs as much as parsing the node.
        return tuple.__new__(Span, (self.source, self.starts[first], self.ends[self.at - 1]))

    def descend(self) -> None:
        self.depth += 1
        if self.depth > NESTING.most:
            raise NESTING.exceeded(self.here())

    def separated(self, item: Callable[[], T], least: int = 1) -> list[T]:
        items = [item()]
        while self.tokens[self.at] == ",":
            self.at += 1
            items.append(item())
        if len(items) < least:
            raise self.unexpected("`,`")
        return items

    def enclosed(self, opener: str, item: Callable[[], T], closer: str, least: int = 1) -> list[T]:
        self.expect(opener)
        items = [] if least == 0 and self.peek() == closer else self.separated(item, least)
        self.expect(closer)
        return items

    def braced(self, item: Callable[[], T], least: int = 1) -> list[T]:
        """A list in braces that may end with a comma."""
        self.expect("{")
        items: list[T] = []
        while len(items) < least or self.peek() != "}":
            items.append(item())
            if not self.accept(","):
                break
        self.expect("}")
        return items

    def unexpected(self, wanted: str, hint: str | None = None) -> InputError:
        token = self.peek()
        if token == END_OF_TEXT:
            found = "the end of the text"
        elif token[:2] == "__":
            found, hint = f"`{token}`", "names that start with `__` are reserved"
        elif len(token) == 1 and not "!" <= token <= "~":
            found = f"the character U+{ord(token):04X}"
        else:
            found = f"{'the keyword ' if token in KEYWORDS else ''}`{token[:40]}`"
        hint = syntax_hint(wanted, self.tokens, self.at, self.here()) or hint
        return InputError(f"expected {wanted}, found {found}", self.here(), hint)
