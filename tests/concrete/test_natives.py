"""A native function, its inlined form and its folded form all agree with the library's ASL."""

from fractions import Fraction
from itertools import product

import pytest

from verify.concrete import DynamicError
from verify.concrete.natives import BODILESS, NATIVES

CALLS = {
    "Zeros": "Zeros{W}",
    "Ones": "Ones{W}",
    "IsZero": "IsZero(x)",
    "BitCount": "BitCount(x)",
    "ZeroExtend": "ZeroExtend{4}(x)",
    "LSL": "LSL(x, n), LSL(x, 1), LSL(x, 64), LSL(Ones{W}, n), LSL(Ones{W}, 2)",
    "LSR": "LSR(x, n)",
    "Min": "Min(n, 2), Min(Real(n), 0.5)",
    "Max": "Max(n, 2), Max(Real(n), 0.5)",
    "Abs": "Abs(n), Abs(Real(n) / 3.0)",
}


def test_every_native_with_a_body_is_compared():
    assert {*CALLS, *BODILESS} == set(NATIVES)


@pytest.mark.parametrize("width", [0, 1, 3, 4, 64, 65, 4096])
def test_natives_agree_with_their_bodies(load, width):
    text = f"constant W = {width};" + "".join(
        f"func Try{name}(x: bits(W), n: integer) begin print {call}; end;"
        for name, call in CALLS.items()
    )

    def outcomes(**options):
        seen = []
        machine = load(text, output=seen.append, **options)
        patterns = sorted({bits % 2**width for bits in (0, 1, 5, 2**width // 2, -1)})
        for name, x, n in product(CALLS, patterns, [-1, 0, 1, width - 1, width, width + 1]):
            try:
                machine.call(f"Try{name}", [x, n])
            except DynamicError as error:
                seen.append(error.kind)
        return seen

    assert outcomes() == outcomes(natives={})


@pytest.mark.parametrize(
    ("type_", "call", "argument", "expected"),
    [
        ("bits(3)", "UInt(x)", 0b101, 5),
        ("bits(3)", "SInt(x)", 0b101, -3),
        ("bits(3)", "SInt(x)", 0b011, 3),
        ("bits(0)", "SInt(x)", 0, 0),
        ("bits(300)", "SInt(x)", 2**300 - 2, -2),
        ("integer", "FloorLog2(x)", 2**70 - 1, 69),
        ("real", "RoundDown(x)", Fraction(-1, 2), -1),
        ("real", "RoundUp(x)", Fraction(-3, 2), -1),
        ("real", "RoundTowardsZero(x)", Fraction(-5, 2), -2),
    ],
)
def test_bodiless_functions(load, type_, call, argument, expected):
    machine = load(f"func F(x: {type_}) => integer begin return {call}; end;", natives={})
    assert machine.call("F", [argument]) == expected


def test_an_overload_of_a_library_name_runs_its_own_body(printed):
    overload = "pure func Abs(flag: boolean) => integer begin return 7; end;"
    assert printed("print Abs(TRUE), Abs(-1);", overload) == "71"
