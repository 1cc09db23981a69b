"""Older ASL, and the habits of other languages, are told what to write."""

import pytest

from verify.asl import load_program
from verify.errors import InputError
from verify.source import Source

STATE = """
var x: bits(8); var n: integer; var ok: boolean; var table: array [[4]] of bit;
accessor R(i: integer) <=> v: bit begin getter return x[i]; end; setter x[i] = v; end; end;
"""
DECLARATIONS = {
    "func F() begin pass; end": "`end;`",
    "func F() begin pass; end\nfunc G() begin pass; end": "`end;`",
    "func F() begin pass; end\nvar y: bit;": "`end;`",
    "var a: array [4] of bit;": "`array [[4]] of",
    "type T of array [0..3] of bit;": "`array [[4]] of",
    "array bits(8) a[0..3];": "`var name: array [[4]]",
    "getter P => bits(8) begin return x; end": "`accessor Name",
    "getter P[i: integer] => bit begin return x[i]; end;": "`accessor Name",
    "setter P = v: bits(8) begin x = v; end;": "`accessor Name",
    "accessor P() <=> v: bit begin getter begin return '0'; end; end;": "getter ... end;",
    "bits(8) y;": "`var x: bits(8);`",
    "integer F(integer a)\n    return a;": "`func F(n: integer)",
    "constant integer N = 4;": "the type comes last",
    "enumeration E {A, B};": "`type Name of enumeration",
    "var a: array [[0..3]] of bit;": "`array [[4]] of",
    "func F() -> integer begin return 1; end;": "`func F() => integer`",
    "func F(): integer begin return 1; end;": "`func F() => integer`",
    "func F(N: integer) => bits(N) begin return Zeros{N}; end;": "`F{N}(...)`",
    "type T is (integer a);": "`type Name of record",
}
STATEMENTS = {
    "if ok then pass; end pass;": "`end;`",
    "if ok then pass; end if;": "`end;`",
    "if ok then pass; else if n == 1 then pass; end;": "`elsif`",
    "for i = 0 to 3 do if ok then pass; end;": "has no `end;` of its own",
    "x = Zeros(8);": "`Zeros{8}`",
    "x = Ones(4 + 4);": "`Ones{4 + 4}`",
    "x = ZeroExtend(x[3:0], 8);": "`ZeroExtend{8}(x[3:0])`",
    "x = Replicate('01', 4);": "`Replicate{N}('01')`",
    "ok = x<0> == '1';": "`[0]`",
    "ok = x<0>=='1';": "`[0]`",
    "let b = x<n>;": "`[n]`",
    "let b = UInt(x<7:4>);": "`[7:4]`",
    "let b = x<n+:2>;": "`[n+:2]`",
    "x<0> = '1';": "`[0]`",
    "x = x EOR x;": "`XOR`",
    "x = UNKNOWN: bits(8);": "`ARBITRARY: bits(8)`",
    "x = bits(8) UNKNOWN;": "`ARBITRARY: bits(8)`",
    "x = UNKNOWN;": "`ARBITRARY: bits(8)`",
    "x = [x[3:0], x[7:4]];": "`high :: low`",
    "x = x[3:0] : x[7:4];": "`high :: low`",
    "table[0] = '1';": "`[[i]]`",
    "x[0] = R[1];": "`R(...)`",
    "R[1] = '1';": "`R(...)`",
    "integer m = 0;": "the type comes last",
    "case n of when 0: pass; end;": "`=>`",
    "Unreachable();": "`unreachable;`",
    "ok = ok and ok;": "`&&`",
    "ok = (ok or ok);": "`||`",
    "ok = not ok;": "`!`",
    "ok = not(ok);": "`!`",
    "ok = true;": "`TRUE`",
    "if n = 1 then pass; end;": "`==`",
    "ok = n <> 1;": "`!=`",
    "ok = ok -> ok;": "`==>`",
    "ok = ok => ok;": "`==>`",
    "ok = 0 <= n <= 3;": "`0 <= n && n <= ...`",
    "ok = 0<n<3;": "`0<n && n < ...`",
    "ok = n in {1, 2};": "`IN`",
    "n = ok ? 1 : 2;": "`if condition then",
    "ok = x IN '1xxxxxxx';": "in braces",
    "let b = x.<A, B>;": "`flags.[N, Z]`",
    "x = 0b0011_0000;": "`'00110000'`",
    "x = x << 1;": "`LSL(x, n)`",
    "x = x >> n;": "`LSR(x, n)` or `ASR(x, n)`",
    "x = x ^ x;": "`a XOR b`",
    "x = x && x;": "`a AND b`",
    "n += 1;": "`n = n + 1;`",
    "n := 1;": "`n = n + 1;`",
    "x[0] = \u20181\u2019;": "curly",
}
CASES = DECLARATIONS | {f"func F() begin {text} end;": hint for text, hint in STATEMENTS.items()}


def check(text):
    load_program([Source("state.asl", STATE), Source("old.asl", text)]).check_all()


@pytest.mark.parametrize("text", CASES)
def test_the_hint_says_what_to_write(text):
    with pytest.raises(InputError) as raised:
        check(text)
    assert CASES[text] in (raised.value.hint or ""), raised.value
    assert raised.value.span.source.path == "old.asl"


def test_those_words_are_still_free_as_names():
    check("func not(and: integer, UNKNOWN: integer) => boolean begin return and<UNKNOWN; end;")
