"""Restoring division, written in several ways, and loops that differ from those by one token."""

import re

DIVIDERS = {
    "by setting bits": """
        var q = Zeros{N}; var r = Zeros{N + 1};
        for i = N - 1 downto 0 do
            r = LSL(r, 1); r[0] = a[i];
            if UInt(r) >= UInt(b) then r = r - ZeroExtend{N + 1}(b); q[i] = '1'; end;
        end;
        return (UInt(q), UInt(r));""",
    "by the borrow": """
        var q = Zeros{N}; var r = Zeros{N}; var rest = a; var i: integer = 0;
        while i < N do
            let whole = r :: rest[N - 1]; let less = whole - ('0' :: b);
            rest = LSL(rest, 1); q = LSL(q, 1); r = whole[0 +: N];
            if less[N] == '0' then r = less[0 +: N]; q = q OR ZeroExtend{N}('1'); end;
            i = i + 1;
        end;
        return (UInt(q), UInt(r));""",
    "by joining": """
        var q = Zeros{N}; var r = Zeros{2 * N};
        for i = 0 to N - 1 do
            r = LSL(r, 1) OR ZeroExtend{2 * N}(a[(N - 1) - i]);
            if UInt(r) < UInt(b) then q = q[0 +: N - 1] :: '0';
            else r = r - ZeroExtend{2 * N}(b); q = q[0 +: N - 1] :: '1'; end;
        end;
        return (UInt(q), UInt(r));""",
    "on integers": """
        var q: integer = 0; var r: integer = 0;
        for i = N - 1 downto 0 do
            r = 2 * r + UInt(a[i]); q = 2 * q;
            if r >= UInt(b) then r = r - UInt(b); q = q + 1; end;
        end;
        return (q, r);""",
}
_SLIPS = {
    ">=": [">", "<", "=="],
    "<": ["<=", ">"],
    "==": ["!="],
    "-": ["+"],
    "+": ["-"],
    "OR": ["XOR", "AND", "+"],
    "LSL": ["LSR", "ROL"],
    "Zeros": ["Ones"],
    "ZeroExtend": ["SignExtend"],
    "UInt": ["SInt"],
    "0": ["1"],
    "1": ["0", "2"],
    "2": ["1", "3"],
    "a": ["b"],
    "b": ["a"],
}


def divider(style, width):
    """F(a, b) gives the quotient and the remainder."""
    signature = "func F(a: bits(N), b: bits(N)) => (integer, integer)"
    return f"constant N = {width}; {signature}\nbegin {DIVIDERS[style]} end;"


def near_misses(text):
    for token in re.finditer(r"\w+|[<>=]+|[-+]", text):
        if (
            token.start() > text.index("begin")
            and "i = i" not in text[token.start() - 9 : token.end()]
        ):
            for slip in _SLIPS.get(token[0], ()):
                yield text[: token.start()] + slip + text[token.end() :]
