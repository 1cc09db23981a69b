"""Each case runs with and without instrumentation, and under ASLRef where that is installed."""

import subprocess

import pytest

from verify.concrete import DynamicError, Hooks
from verify.core.nodes import ErrorKind

DECLARATIONS = """
type Inner of record {flags: bits(8) {[7:4] high}, cells: array[[100]] of integer};
type Outer of record {inner: Inner, pair: (integer, boolean)};
type Oops of exception {code: integer};
type Other of exception {-};
var state: Outer;
var ticks: integer;
func Tick() => integer begin ticks = ticks + 1; return ticks; end;
pure func Id(n: integer) => integer begin return n; end;
func Edited(outer: Outer) => Outer
begin var copy = outer; copy.inner.cells[[70]] = 1; return copy; end;
func Clobber(outer: Outer) => integer
begin state.inner.cells[[0]] = 9; return outer.inner.cells[[0]]; end;
func Poke{N}(x: bits(N), at: integer) => bits(N) begin var y = x; y[at] = '1'; return y; end;
func Last(n: integer{1..5000}) => integer
begin var a: array[[n]] of integer; a[[n - 1]] = n; return a[[0]] + a[[n - 1]]; end;
func Down(n: integer) => integer recurselimit 3
begin return if n == 0 then 0 else Down(n - 1); end;
"""


@pytest.fixture(params=[None, Hooks()], ids=["plain", "hooked"])
def run(request, printed):
    return lambda body: printed(body, DECLARATIONS, hooks=request.param)


OUTPUTS = [
    ("let a = state; state.inner.cells[[70]] = 5; print a.inner.cells[[70]];", "0"),
    ("let b = Edited(state); print b.inner.cells[[70]], state.inner.cells[[70]];", "10"),
    ("print Clobber(state), state.inner.cells[[0]];", "09"),
    ("var a: array[[2]] of Outer; a[[0]].pair = (4, TRUE); print a[[1]].pair.item0;", "0"),
    ("for i = 1 to 2 do var a: Inner; print a.cells[[3]]; a.cells[[3]] = i; end;", "00"),
    ("state.inner.cells[[1]] = Clobber(state); print state.inner.cells[[0]];", "9"),
    ("state.inner.cells[[Tick()]] = Tick(); print state.inner.cells[[2]];", "1"),
    ("print ticks, Tick(), ticks + Tick() * 10 + ticks;", "0123"),
    ("print FALSE && Tick() > 0, TRUE || Tick() > 0, ticks;", "FALSETRUE0"),
    ("print Tick() > 0 && FALSE, ticks;", "FALSE1"),
    ("state.inner.flags.high[1:0] = '11'; print state.inner.flags;", "0x30"),
    ("var x = Zeros{8}; x[0, 7:6] = '101'; print x, x[6, 0+:2];", "0x410x5"),
    ("print (-2)[3:0], Id(-2)[70+:4], Id(5)[Id(1)+:2];", "0xe0xf0x2"),
    ("print '1111' + 1, '0000' - '0001', NOT '00101', '1' :: '0000';", "0x00xf0x1a0x10"),
    ("print -7 DIVRM 2, Id(-7) MOD 2, Id(-8) DIV 2, Id(-7) >> 1, 2 ^ Id(3);", "-41-4-48"),
    ('print 1.0 / 3.0, " ", 2.0 ^ Id(-2), " ", 1.5 * 2;', "1/3 1/4 3"),
    ("print \"a\" ++ 1 ++ TRUE ++ '101' ++ '';", "a1TRUE0x50x"),
    ("let w = Poke{4096}(Zeros{4096}, 600); print UInt(w) == 2 ^ 600, w[600];", "TRUE0x1"),
    ("let w = Poke{4096}(Zeros{4096}, 1); print (w + w)[2:0], (NOT w)[1:0];", "0x40x1"),
    ("let w = Poke{4096}(Zeros{4096}, 1); print w == 2[4095:0], (w :: '1')[2:0];", "TRUE0x5"),
    ("print Last(1), Last(64), Last(65), Last(5000);", "264655000"),
    ("for i = 3 downto 1 looplimit 3 do print i; end;", "321"),
    ("for i = 1 to 0 looplimit 0 do print i; end;", ""),
    ("while Tick() < 3 looplimit 2 do print ticks; end;", "12"),
    ("repeat print ticks; until Tick() == 2 looplimit 2;", "01"),
    ("__debug__(Tick(), ticks); print ticks;", "1"),
    ("print Down(2), Down(2);", "00"),
    ("if ticks > 0 then print 1 DIV ticks, Id(2) ^ (2 ^ 40); end;", ""),
    (
        "try try throw Oops {code = 4}; catch when Other => print 0; end;"
        "catch when e: Oops => print e.code; otherwise => print 1; end;",
        "4",
    ),
    (
        "try try throw Oops {code = 4}; catch when Oops => throw Other {-};"
        "when Other => print 0; end; catch when Oops => print 2; otherwise => print 1; end;",
        "1",
    ),
    ("let a = ARBITRARY: (integer{5, 2}, bits(2)); print a.item1;", "0x0"),
]


@pytest.mark.parametrize(("body", "expected"), OUTPUTS)
def test_output(run, body, expected):
    assert run(body) == expected


ERRORS = [
    ("assert ticks == 1;", ErrorKind.ASSERTION, "ticks == 1"),
    ("print state.inner.cells[[Id(-1)]];", ErrorKind.INDEX, "state.inner.cells[[Id(-1)]]"),
    ("state.inner.cells[[Id(100)]] = 0;", ErrorKind.INDEX, "state.inner.cells[[Id(100)]]"),
    ("for i = 0 to 100 do state.inner.cells[[i]] = 0; end;", ErrorKind.INDEX, "cells[[i]]"),
    ("print '1010'[Id(4)];", ErrorKind.SLICE, "'1010'[Id(4)]"),
    ("print '1010'[Id(3)+:2];", ErrorKind.SLICE, "'1010'[Id(3)+:2]"),
    ("print '1010'[Id(4)+:0];", ErrorKind.SLICE, "'1010'[Id(4)+:0]"),
    ("print 5[Id(-1)];", ErrorKind.SLICE, "5[Id(-1)]"),
    ("var x = Zeros{4096}; x[Id(4096)] = '1';", ErrorKind.SLICE, "x[Id(4096)]"),
    ("var x = '00'; let i = Id(0); x[i, 0] = '11';", ErrorKind.SLICE, "x[i, 0]"),
    ("print Id(3) as integer{1, 2, 4..8};", ErrorKind.CAST, "as integer{1, 2, 4..8}"),
    ("let pair = (Id(3), 1) as (integer{0..2}, integer);", ErrorKind.CAST, "integer)"),
    ("let n = Id(3) as {0..3}; print Id(0) as {0, n DIV 2};", ErrorKind.ARITHMETIC, "n DIV 2"),
    ("let n = Id(3) as {0..3}; print Id(0) as {n..n DIV 2};", ErrorKind.ARITHMETIC, "n DIV 2"),
    ("__debug__(Id(3) DIV 2);", ErrorKind.ARITHMETIC, "Id(3) DIV 2"),
    ("print Id(3) DIV 2;", ErrorKind.ARITHMETIC, "Id(3) DIV 2"),
    ("print 4 DIVRM Id(-2);", ErrorKind.ARITHMETIC, "4 DIVRM Id(-2)"),
    ("print 4 MOD ticks;", ErrorKind.ARITHMETIC, "4 MOD ticks"),
    ("print 2 ^ Id(-1);", ErrorKind.ARITHMETIC, "2 ^ Id(-1)"),
    ("print 0.0 ^ Id(-1);", ErrorKind.ARITHMETIC, "0.0 ^ Id(-1)"),
    ("print 1 << Id(-1);", ErrorKind.ARITHMETIC, "1 << Id(-1)"),
    ("print 1.0 / Real(ticks);", ErrorKind.ARITHMETIC, "1.0 / Real(ticks)"),
    ("unreachable;", ErrorKind.UNREACHABLE, "unreachable"),
    ("case ticks of when 1 => pass; end;", ErrorKind.NO_CASE, ""),
    ("for i = 3 downto 1 looplimit 2 do pass; end;", ErrorKind.LOOP_LIMIT, "for"),
    ("while Tick() < 4 looplimit 2 do pass; end;", ErrorKind.LOOP_LIMIT, "while"),
    ("repeat pass; until TRUE looplimit 0;", ErrorKind.LOOP_LIMIT, "repeat"),
    ("print Down(3);", ErrorKind.RECURSION_LIMIT, "Down"),
    ("try throw Other {-}; catch when Oops => pass; end;", ErrorKind.UNCAUGHT, "throw"),
]


@pytest.mark.parametrize(("body", "kind", "blamed"), ERRORS)
def test_errors(run, body, kind, blamed):
    with pytest.raises(DynamicError) as raised:
        run(body)
    assert raised.value.kind is kind
    assert blamed in raised.value.span.text


def test_an_error_shows_its_place_and_the_calls_that_led_there(load):
    machine = load(
        "var a: array[[4]] of integer;\n"
        "func Inner(i: integer) => integer\nbegin\n  return 1 + a[[i]];\nend;\n"
        "func Outer()\nbegin\n  if TRUE then\n    a[[0]] = Inner(4);\n  end;\nend;\n"
    )
    with pytest.raises(DynamicError) as raised:
        machine.call("Outer", [])
    assert str(raised.value).splitlines() == [
        "model.asl:4:14: error: index out of range: element 4 of an array of 4",
        "    return 1 + a[[i]];",
        "               ^^^^^^",
        "  in Inner at model.asl:4:3",
        "  in Outer at model.asl:9:5",
    ]


def test_aslref_gives_the_same_answers(aslref, tmp_path):
    def outcome(body):
        path = tmp_path / "case.asl"
        path.write_text(f"{DECLARATIONS}func main() => integer begin {body} return 0; end;")
        checked = subprocess.run([*aslref, "--no-exec", path], capture_output=True, text=True)
        assert checked.returncode == 0, checked.stderr
        finished = subprocess.run([*aslref, path], capture_output=True, text=True)
        return finished.returncode, finished.stdout

    assert [(body, outcome(body)) for body, _ in OUTPUTS] == [(b, (0, o)) for b, o in OUTPUTS]
    assert [body for body, *_ in ERRORS if outcome(body)[0] != 1] == []
