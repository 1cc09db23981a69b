"""The values of number, bitvector and string tokens."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction

from verify.asl import syntax
from verify.asl.limits import CONSTANT_SIZE
from verify.errors import InputError
from verify.source import Span

_DECIMAL = re.compile(r"[0-9][0-9_]*(\.[0-9][0-9_]*)?")
_HEXADECIMAL = re.compile(r"0x[0-9a-fA-F][0-9a-fA-F_]*")
_MASK = re.compile(r"(?:[01x ]|\([01 ]+\))*+")
_IGNORED_BITS = re.compile(r"\(([01]*)\)")
_ESCAPES = {"n": "\n", "t": "\t", '"': '"', "\\": "\\"}


def number(token: str, span: Span) -> syntax.Constant:
    if len(token) < 20 and token.isdigit():
        return syntax.Constant(span, int(token))
    digits = token.replace("_", "")
    if _HEXADECIMAL.fullmatch(token):
        CONSTANT_SIZE.enforce(4 * (len(digits) - 2), span)
        return syntax.Constant(span, int(digits, 16))
    if not _DECIMAL.fullmatch(token):
        hint = "numbers look like `42`, `0x2A` or `4.2`"
        if digits.startswith("0b"):
            hint = f"a bitvector is written in quotes, as in `'{digits[2:42]}'`"
        raise InputError("malformed number", span, hint)
    CONSTANT_SIZE.enforce(len(digits) * 10 // 3, span)
    value = Fraction(Decimal(digits))
    return syntax.Constant(span, value if "." in token else value.numerator)


def bit_string(token: str, span: Span) -> syntax.BitString | syntax.Mask:
    CONSTANT_SIZE.enforce(len(token) - 2, span)
    digits = token[1:-1].replace(" ", "")
    if not digits.strip("01"):
        return syntax.BitString(span, int(digits or "0", 2), len(digits))
    if not _MASK.fullmatch(token[1:-1]):
        hint = "a bitvector has only `0` and `1`, and a mask also `x`; strings take double quotes"
        raise InputError("malformed bitvector", span, hint)
    digits = _IGNORED_BITS.sub(lambda match: "x" * len(match[1]), digits)
    cared = digits.replace("0", "1").replace("x", "0")
    return syntax.Mask(
        span, int("0" + digits.replace("x", "0"), 2), len(digits), int("0" + cared, 2)
    )


def string(token: str, span: Span) -> syntax.Constant:
    def unescape(match: re.Match[str]) -> str:
        if match[1] not in _ESCAPES:
            place = Span(span.source, span.start + 1 + match.start(), span.start + 1 + match.end())
            raise InputError("unknown escape", place, 'the escapes are \\n, \\t, \\" and \\\\')
        return _ESCAPES[match[1]]

    if stray := re.search(r"[^ -~\n]", token):
        place = Span(span.source, span.start + stray.start(), span.start + stray.end())
        raise InputError("a string may hold only printable ASCII characters", place)
    return syntax.Constant(span, re.sub(r"(?s)\\(.)", unescape, token[1:-1]))
