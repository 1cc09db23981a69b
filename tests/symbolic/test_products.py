"""Rewriting products into one form keeps their values, and leaves near misses alone."""

import pytest

from tests.symbolic.agreement import Comparison, Ending, program_of
from tests.symbolic.operands import rows_for

SHIFT_AND_ADD = """
var sum: bits(2 * W) = START;
for i = 0 to LAST do
    if b[i] == '1' then sum = sum + LSL(ZeroExtend{2 * W}(a), SHIFT); end;
end;
"""
SIGNED = """
let x = if a[W - 1] == '1' then Zeros{W} - a else a;
let y = if b[W - 1] == '1' then Zeros{W} - b else b;
var sum = Zeros{2 * W};
for i = 0 to W - 1 do if y[i] == '1' then sum = sum + LSL(ZeroExtend{2 * W}(x), i); end; end;
if a[W - 1] != b[W - 1] then sum = Zeros{2 * W} - sum; end;
"""


def loop(start="Zeros{2 * W}", last="W - 1", shift="i"):
    return SHIFT_AND_ADD.replace("START", start).replace("LAST", last).replace("SHIFT", shift)


@pytest.mark.parametrize("width", [4, 64])
@pytest.mark.parametrize(
    "body",
    [
        loop(),
        loop(start="a :: b"),
        loop(last="3"),
        loop(shift="i + 1"),
        loop(shift="i MOD 3"),
        SIGNED,
        "let sum = ((SInt(a) * SInt(b) - UInt(a) * 3) + SInt(b))[0 +: 2 * W];",
    ],
    ids=["plain", "onto a sum", "short", "shifted", "irregular", "signed", "polynomial"],
)
def test_against_the_concrete_engine(width, body):
    program = program_of(f"""
    constant W = {width};
    func F(a: bits(W), b: bits(W)) => (bits(W), bits(W), bits(2))
    begin {body} return (sum[0 +: W], sum[W +: W], sum[W - 1 +: 2]); end;
    """)
    comparison = Comparison(program, "F")
    assert all(isinstance(comparison.check(*row), Ending) for row in rows_for(comparison))
