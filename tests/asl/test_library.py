"""The standard library, run by the constant evaluator and by the concrete engine."""

import pytest

from verify.asl import load_program
from verify.concrete import DynamicError, Machine
from verify.errors import InputError

FAILS = None
SHIFTS = {
    "LSL": lambda bits, n: (bits + "0" * n)[n:],
    "LSR": lambda bits, n: ("0" * n + bits)[: len(bits)],
    "ASR": lambda bits, n: (bits[0] * n + bits)[: len(bits)],
    "ROL": lambda bits, n: (bits * 9)[n:][: len(bits)],
    "ROR": lambda bits, n: (bits * 9)[len(bits) * 8 - n :][: len(bits)],
}
CARRIES = {
    "LSL": lambda bits, n: (bits + "0" * n)[n - 1],
    "LSR": lambda bits, n: ("0" * n + bits)[-n],
    "ASR": lambda bits, n: (bits[0] * n + bits)[-n],
    "ROL": lambda bits, n: bits[(n - 1) % len(bits)],
    "ROR": lambda bits, n: bits[-n % len(bits)],
}


def on_vectors():
    for bits in (f"{value:0{width}b}" for width in (1, 3) for value in range(2**width)):
        v, size, value = f"'{bits}'", len(bits), int(bits, 2)
        highest, lowest = value.bit_length() - 1, size - len(bits.rstrip("0"))
        yield f"SInt({v})", value - int(bits[0]) * 2**size
        yield f"BitCount({v})", bits.count("1")
        yield f"HighestSetBit({v})", highest
        yield f"LowestSetBit({v})", lowest
        yield f"HighestSetBitNZ({v})", highest if value else FAILS
        yield f"LowestSetBitNZ({v})", lowest if value else FAILS
        yield f"CountLeadingZeroBits({v})", size - 1 - highest
        yield (
            f"CountLeadingSignBits({v})",
            size - 1 - len(bits.lstrip(bits[0])) if size > 1 else FAILS,
        )
        yield f"(IsZero({v}) || IsOnes({v}))", str(len(set(bits)) == 1).upper()
        yield f"Extend{{5}}({v}, TRUE)", f"'{bits.rjust(5, '0')}'"
        yield f"Extend{{5}}({v}, FALSE)", f"'{bits.rjust(5, bits[0])}'"
        yield f"Replicate{{6}}({v})", f"'{bits * (6 // size)}'"
        for name, shift in SHIFTS.items():
            for n in range(size + 2):
                yield f"{name}({v}, {n})", f"'{shift(bits, n)}'"
                if n:
                    yield f"{name}_C({v}, {n}).item1", f"'{CARRIES[name](bits, n)}'"
        for unit in range(1, 2**size + 1):
            down, up = value // unit * unit, -(-value // unit) * unit % 2**size
            forms = [("Size", unit)] + [("P2", unit.bit_length() - 1)] * (unit.bit_count() == 1)
            for form, operand in forms:
                yield f"UInt(AlignDown{form}({v}, {operand}))", down
                yield f"UInt(AlignUp{form}({v}, {operand}))", up
                yield f"IsAligned{form}({v}, {operand})", str(down == value).upper()


CASES = dict(on_vectors()) | {
    "Abs(-3) + Min(2, 1) + Max(2, 1)": 6,
    "Abs(-0.5) + Min(2.0, 1.0) + Max(2.0, 1.0) + Real(1)": "4.5",
    "(IsEven(-2) && IsOdd(-3) && IsPow2(1) && !IsPow2(0) && !IsPow2(6))": "TRUE",
    "FloorLog2(7) + 10 * CeilLog2(5) + 100 * CeilLog2(1)": 32,
    "FloorPow2(7) + 10 * CeilPow2(5) + 100 * CeilPow2(0)": 184,
    "AlignDownP2(13, 2) + 100 * AlignUpSize(13, 5)": 1512,
    "RoundDown(-1.5) + 10 * RoundUp(-1.5) + 100 * RoundTowardsZero(-1.5)": -112,
    "ILog2(0.25) + 10 * ILog2(-0.3) + 100 * ILog2(7.9)": 178,
    "SqrtRounded(2.0, 3)": "1.375",
    "SqrtRounded(0.5625, 3)": "0.75",
    "AlignUp('011', 1) :: AlignDown('011', 1) :: ReplicateBit{2}(FALSE)": "'10001011'",
    "Len(ROR('', 3))": 0,
    "FloorLog2(0)": FAILS,
    "CeilLog2(0)": FAILS,
    "CeilPow2(-1)": FAILS,
    "AlignUpSize(-1, 2)": FAILS,
    "ILog2(0.0)": FAILS,
    "LSL('1', -1)": FAILS,
    "ROR_C('1', 0).item1": FAILS,
    "ZeroExtend{1}('11')": FAILS,
    "Replicate{3}('11')": FAILS,
    "AlignDown('11', 2)": FAILS,
    "AlignUp('01', 2)": FAILS,
}
HOLDING = [f"{call} == {value}" for call, value in CASES.items() if value is not FAILS]
FAILING = [call for call, value in CASES.items() if value is FAILS]


def main(*statements):
    return "func main() => integer begin\n{}\nreturn 0; end;".format("\n".join(statements))


def test_every_body_checks():
    program = load_program([])
    keys = [key for keys in program.function_names().values() for key in keys]
    assert len(keys) > 60
    assert all(program.function(key).is_library for key in keys)


def test_values_as_constants(checked):
    text = "".join(f"constant C{n} = {claim}; let G{n} = C{n};" for n, claim in enumerate(HOLDING))
    values = [each.initial.value for each in checked(text).globals.values()]
    assert dict(zip(HOLDING, values, strict=True)) == dict.fromkeys(HOLDING, True)


def test_values_at_run_time(checked):
    assert Machine(checked(main(*(f"assert {claim};" for claim in HOLDING)))).call("main", []) == 0


@pytest.mark.parametrize("call", FAILING)
def test_failures(checked, call):
    with pytest.raises(InputError, match="cannot evaluate this constant"):
        checked(f"constant C = {call};")
    with pytest.raises(DynamicError):
        Machine(checked(main(f"- = {call};"))).call("main", [])


def test_aslref_agrees(under_aslref):
    result = under_aslref(main(*(f"assert {claim};" for claim in HOLDING)))
    assert result.returncode == 0, result.stderr
    assert [call for call in FAILING if not under_aslref(main(f"- = {call};")).returncode] == []
