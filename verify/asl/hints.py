"""What to write in place of older ASL, and of the habits of other languages."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from verify.source import Span

_NOT = "write `!` for booleans and `NOT` for bitvectors"
_ARBITRARY = "an unknown value is written as in `ARBITRARY: bits(8)`"
_ACCESSOR = (
    "write both halves as one accessor: `accessor Name(...) <=> value: Type"
    " begin getter ... end; setter ... end; end;`"
)
_DECLARATION = "the type comes last, as in `var x: bits(8);` and `func F(n: integer) => bit`"
_ARRAY = "write `array [[4]] of Type` for four elements, numbered from 0"
_RESULT = "a result's type follows `=>`, as in `func F() => integer`"
_JOIN = "bitvectors are joined as in `high :: low`"
_COMPARE = "write `==` to compare"
_DIFFER = "write `!=` for inequality"
_IMPLY = "implication is written `==>`"
_QUANTIFY = "name the value under the property's key `forall` or `exists`"
_UNCLOSED = "an `if`, a `case` or a loop before this has no `end;` of its own"
_ELSIF = f"{_UNCLOSED}; `else if` starts a second `if`, which `elsif` does not"
_TYPE_WORDS = ("bit", "bits", "boolean", "integer", "real", "string")

# These words may also be a user's own names, so they are looked up only once something is wrong.
_WORDS = {
    "and": "write `&&` for booleans and `AND` for bitvectors",
    "or": "write `||` for booleans and `OR` for bitvectors",
    "not": _NOT,
    "xor": "write `!=` for booleans and `XOR` for bitvectors",
    "EOR": "write `XOR`",
    "implies": _IMPLY,
    "iff": "equivalence is written `<=>`",
    "in": "write `IN`, as in `n IN {0..3}`",
    "mod": "write `MOD`",
    "div": "write `DIV` for exact division, and `DIVRM` to round down",
    "UNKNOWN": _ARBITRARY,
    "Unreachable": "write the statement `unreachable;`",
    "forall": _QUANTIFY,
    "exists": _QUANTIFY,
    **dict.fromkeys(("true", "True"), "write `TRUE`"),
    **dict.fromkeys(("false", "False"), "write `FALSE`"),
}
_PREFIXES = ("not", "UNKNOWN", "forall", "exists")  # The parser takes one for a name, and reads on.
_MARKS = {
    "-->": _IMPLY,
    "<->": "equivalence is written `<=>`",
    "]]": "write `] ]` to close two slices",
    "&": _WORDS["and"],
    "|": _WORDS["or"],
    "%": "the remainder is written `MOD`",
    "~": "write `NOT` to invert a bitvector",
    "'": "this bitvector has no closing quote",
    "?": "write `if condition then a else b`",
    "#": "a comment starts with `//`",
    "@": "a limit follows its loop's head, as in `while going looplimit 8 do`",
    "\N{NO-BREAK SPACE}": "this is a no-break space; type an ordinary one",
    "\N{LESS-THAN OR EQUAL TO}": "write `<=`",
    "\N{GREATER-THAN OR EQUAL TO}": "write `>=`",
    "\N{NOT EQUAL TO}": _DIFFER,
    **dict.fromkeys("\u2018\u2019\u201c\u201d", "this quote is curly; type a straight one"),
    **dict.fromkeys("\u2013\u2014\u2212", "this is a dash; type `-`"),
}
# By the token before the unexpected one, and that one.
_PAIRS = {
    ("-", ">"): _IMPLY,
    ("<", ">"): _DIFFER,
    ("/", "="): _DIFFER,
    ("!=", "="): _DIFFER,
    ("==", "="): _COMPARE,
    ("array", "["): _ARRAY,
    (".", "<"): "fields are joined as in `flags.[N, Z]`",
}
# By what the parser wanted, and what it found.
_IN_PLACE_OF = {
    ("a declaration", "getter"): _ACCESSOR,
    ("a declaration", "setter"): _ACCESSOR,
    ("a declaration", "enumeration"): "write `type Name of enumeration {A, B};`",
    ("a declaration", "array"): "write `var name: array [[4]] of Type;`",
    ("an expression", "["): _JOIN,
    ("`of`", "is"): "write `type Name of record {field: Type};`",
    ("`of`", "="): "write `type Name of Type;`",
    ("`]]`", ".."): _ARRAY,
    ("`begin`", "-"): _RESULT,
    ("`begin`", ":"): _RESULT,
    ("nothing more", ";"): "an expression has no `;` after it",
    ("`=>`", ":"): "write `=>` after `when` and `otherwise`",
    **{
        (wanted, word): _DECLARATION
        for wanted in ("a declaration", "a statement", "a name")
        for word in _TYPE_WORDS
    },
}
_AFTER_EXPRESSION = ("nothing more", "`;`", "`)`", "`then`", "`else`", "`do`")
_INSTEAD_OF_OPERATOR = {"=": _COMPARE, "=>": _IMPLY, ":": _JOIN}
_ANGLE_SLICE = re.compile(r"(?<=[\w)\]])<(?![\s=<])([^<>;&|=]+)(?<!\s)>")


def word_hint(word: str) -> str | None:
    return _WORDS.get(word)


def slice_hint(span: Span) -> str | None:
    """If the span starts inside something like `x<7:0>`."""
    text = span.source.text
    line_start = text.rfind("\n", 0, span.start) + 1
    for found in _ANGLE_SLICE.finditer(text, line_start):
        if found.end() > span.start:
            is_inside = found.start() <= span.start
            return f"write `[{found[1]}]` for the slice `{found[0]}`" if is_inside else None
    return None


def syntax_hint(wanted: str, tokens: Sequence[str], at: int, span: Span) -> str | None:
    """`tokens[at]` stands at `span`, where the parser wanted something else."""
    before, token, after = tokens[at - 1], tokens[at], tokens[at + 1]
    if before == "end" and wanted == "`;`":
        return "a block is closed by `end;`, with a semicolon"
    if wanted == "`end`" and before == ";" and tokens[at - 2] == "end":
        return _ELSIF if ("else", "if") in pairwise(tokens[:at]) else _UNCLOSED
    if before in ("getter", "setter") and token != "end":
        return _ACCESSOR
    if before == "IN" and wanted == "`{`":
        return "patterns go in braces, as in `x IN {'1xx0'}`"
    if before in _PREFIXES:
        return _WORDS[before]
    if token in _TYPE_WORDS and "UNKNOWN" in tokens[at + 1 : at + 5] and wanted == "an expression":
        return _ARBITRARY
    if wanted.startswith("`=`") and after == "=" and token in "+-*/:":
        return "an assignment is written as in `n = n + 1;`"
    return (
        slice_hint(span)
        or _PAIRS.get((before, token))
        or _IN_PLACE_OF.get((wanted, token))
        or (_INSTEAD_OF_OPERATOR.get(token) if wanted in _AFTER_EXPRESSION else None)
        or _MARKS.get(token)
        or _WORDS.get(token)
    )
