"""Each operator on symbolic operands gives the concrete engine's values and errors."""

import pytest

from tests.symbolic.agreement import Comparison, Ending, program_of
from tests.symbolic.operands import EDGE_WIDTHS, SMALL_WIDTHS, bit_patterns, rows_for
from verify.core.nodes import BinaryOp, ErrorKind
from verify.symbolic.log import Gap

WIDTHS = (*SMALL_WIDTHS, 4, *EDGE_WIDTHS)
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
ON_BOOLEANS = ("&&", "||", "==>", "<=>", "==", "!=")
ON_INTEGERS = ("+", "-", "*", "DIV", "DIVRM", "MOD")
SCALING = ("^", "<<", ">>")
ON_REALS = ("+", "-", "*", "/")
ON_BITS = ("+", "-", "AND", "OR", "XOR")
# A plain symbol, a tree of constants, one with no bound, and one too wide for a machine word.
INTEGERS = ("{-5..6}", "{-4, 0, 1, 3, 8}", "", "{0..2^65}")


def comparison_of(arguments, result, body):
    body = body if "return" in body else f"return {body};"
    return Comparison(program_of(f"func F({arguments}) => {result} begin {body} end;"), "F")


def endings(arguments, result, body):
    """All agree, and none is a gap in the encoding."""
    comparison = comparison_of(arguments, result, body)
    found = [comparison.check(*row) for row in rows_for(comparison)]
    assert found and all(isinstance(ending, Ending) for ending in found)
    return found


def errors(*function):
    return {ending.error for ending in endings(*function)}


def test_no_operator_is_left_out():
    tested = {*COMPARISONS, *ON_BOOLEANS, *ON_INTEGERS, *SCALING, *ON_REALS, *ON_BITS, "::", "++"}
    assert {op.value for op in BinaryOp} <= tested


@pytest.mark.parametrize("op", ON_BOOLEANS)
def test_booleans(op):
    assert errors("a: boolean, b: boolean", "boolean", f"a {op} !b") == {None}


@pytest.mark.parametrize("op", ["&&", "||", "==>"])
def test_a_right_operand_fails_only_where_it_is_evaluated(op):
    found = endings("a: boolean, b: integer{0..1}", "boolean", f"a {op} 1 DIVRM (b as integer) > 0")
    assert [ending.error for ending in found].count(ErrorKind.ARITHMETIC) == 1


@pytest.mark.parametrize("op", ON_INTEGERS + COMPARISONS)
def test_integers(op):
    result = "boolean" if op in COMPARISONS else "integer"
    expected = {None, ErrorKind.ARITHMETIC} if op.isalpha() else {None}
    for left in INTEGERS:
        for right in INTEGERS:
            arguments = f"a: integer{left}, b: integer{right}"
            assert errors(arguments, result, f"(a as integer) {op} (b as integer)") == expected
        for constant in (1, 3, 4):
            assert None in errors(f"a: integer{left}", result, f"(-a as integer) {op} {constant}")
            assert None in errors(f"a: integer{left}", result, f"{constant} {op} (a as integer)")


@pytest.mark.parametrize("op", SCALING)
@pytest.mark.parametrize("amounts", ["{-1..5}", "{-1, 0, 63, 64}", "{-1..64}"])
def test_powers_and_shifts(op, amounts):
    for left in ("(a as integer)", "2", "3", "0"):
        arguments = f"a: integer{{-3..3}}, b: integer{amounts}"
        found = errors(arguments, "integer", f"{left} {op} (b as integer)")
        assert found == {None, ErrorKind.ARITHMETIC}


@pytest.mark.parametrize("op", SCALING)
def test_an_amount_with_no_bound_is_exact_or_a_gap(op):
    comparison = comparison_of("b: integer", "integer", f"3 {op} b")
    assert isinstance(comparison.check(2048), Ending)
    assert "can exceed 2048" in comparison.check(2049).reason


@pytest.mark.parametrize("op", ON_REALS + COMPARISONS)
def test_reals(op):
    found = errors("a: real, b: real", "boolean" if op in COMPARISONS else "real", f"-a {op} b")
    assert found == ({None, ErrorKind.ARITHMETIC} if op == "/" else {None})


def test_reals_with_integers():
    arguments = "a: real, b: integer{-3..3}"
    assert errors(arguments, "real", "a * b + b * a") == {None}
    assert errors(arguments, "real", "a ^ b") == {None, ErrorKind.ARITHMETIC}


def test_strings():
    assert errors("a: string, b: string", "boolean", 'a == b || a == "A" ++ " b"') == {None}
    gap = comparison_of("a: string", "string", 'a ++ "b"').check("a")
    assert isinstance(gap, Gap) and "joining strings" in gap.reason


@pytest.mark.parametrize("width", WIDTHS)
def test_bitvectors(width):
    vector = f"bits({width})"
    pair = f"a: {vector}, b: {vector}"
    for op in ON_BITS:
        assert errors(pair, vector, f"a {op} (NOT b)") == {None}
    assert errors(pair, "(boolean, boolean)", "(a == b, a != b)") == {None}
    assert errors(pair, f"bits({2 * width})", "a :: b") == {None}
    for op in ("+", "-"):
        assert errors(f"a: {vector}, b: integer", vector, f"a {op} b") == {None}


@pytest.mark.parametrize("width", WIDTHS[1:])
def test_slices(width):
    place = f"a: bits({width}), low: integer{{-1..{width + 1}}}"
    either = {None, ErrorKind.SLICE}
    for length in sorted({0, 1, min(width, 3), width}):
        part = f"[(low as integer) +: {length}]"
        assert errors(place, f"bits({length})", f"a{part}") == either
        written = f"var x = a; x{part} = NOT a[0 +: {length}]; return x;"
        assert errors(place, f"bits({width})", written) == either


@pytest.mark.parametrize("width", WIDTHS)
def test_slices_of_integers(width):
    arguments = "a: integer, low: integer{-1..66}"
    assert errors(arguments, f"bits({width})", f"a[low +: {width}]") == {None, ErrorKind.SLICE}


def test_ranges_that_are_written_may_not_overlap():
    arguments = "a: bits(4), i: integer{0..3}, j: integer{0..3}"
    body = "var x = a; x[i +: 2, j] = a[0, 3:2]; return x;"
    assert errors(arguments, "bits(4)", body) == {None, ErrorKind.SLICE}


@pytest.mark.parametrize("widths", ["{0..3}", "{1, 63, 64, 65, 128}"])
@pytest.mark.parametrize(
    "result, body",
    [
        *(("bits(N)", f"a {op} (NOT b)") for op in ON_BITS),
        ("bits(N)", "a - 3"),
        ("bits(2 * N)", "a :: b"),
        ("(boolean, integer, integer)", "(a == b, UInt(a), SInt(b))"),
        ("bits(N)", "var x = a; x[0 +: N DIVRM 2] = b[0 +: N DIVRM 2]; return x;"),
        ("bits(1)", "a as bits(1)"),
        ("bits(N)", "LSR(a, 1) OR ROL(b, 2)"),
    ],
)
def test_widths_that_depend_on_data(widths, result, body):
    body = body if "return" in body else f"return {body};"
    text = f"func F{{N: integer{widths}}}(a: bits(N), b: bits(N)) => {result} begin {body} end;"
    comparison = Comparison(program_of(text), "F")
    for width in (0, 1, 2, 3) if ".." in widths else (1, *EDGE_WIDTHS):
        for a in bit_patterns(width):
            for b in bit_patterns(width)[::2]:
                assert isinstance(comparison.check(width, a, b), Ending)


@pytest.mark.parametrize(
    "result, body",
    [
        *(("bits(600)", f"a {op} (NOT b)") for op in ON_BITS),
        ("bits(1200)", "a :: b"),
        ("(boolean, integer, integer)", "(a == b, UInt(a), SInt(b))"),
        ("bits(600)", "var x = a; x[20 +: 550] = b[3 +: 550]; return x;"),
        ("bits(600)", "if a[0] == '1' then a else b"),
    ],
)
def test_vectors_too_wide_to_hold_as_one_term(result, body):
    comparison = comparison_of("a: bits(600), b: bits(600)", result, body)
    patterns = bit_patterns(600)
    for a, b in [*zip(patterns, patterns[::-1], strict=True), (patterns[-1], patterns[-1])]:
        assert isinstance(comparison.check(a, b), Ending)


@pytest.mark.parametrize("op", ["+", "-"])
def test_a_wide_vector_and_one_whose_width_depends_on_data_wrap_at_the_real_width(op):
    arguments = "a: bits(600), b: bits(700), n: integer{600, 700}"
    sides = "(a as bits(n))", "b[0 +: n]"
    for left, right in (sides, sides[::-1]):
        comparison = comparison_of(arguments, "integer", f"UInt({left} {op} {right})")
        for a, b in ((1, 2**600 - 1), (2**600 - 1, 1)):
            assert comparison.check(a, b, 600).result in (0, 2, 2**600 - 2)


def test_a_moving_slice_of_a_wide_vector():
    body = "var x = a; x[low +: 3] = NOT a[low +: 3]; x[low +: 9] = x[1 +: 9]; return x;"
    comparison = comparison_of("a: bits(520), low: integer{0..519}", "bits(520)", body)
    found = [comparison.check(bit_patterns(520)[-1], low).error for low in (0, 64, 511, 512)]
    assert found == [None, None, None, ErrorKind.SLICE]


@pytest.mark.parametrize("size", [16, 600])
def test_a_merge_that_settles_a_width_leaves_no_padding_to_write(size):
    body = f"""
        let n: integer{{4, 8}} = if wide then 8 else 4;
        let part = if wide then '1010' as bits(n) else a[0 +: n];
        var x = Ones{{{size}}};
        x[0 +: n] = part;
        x[8 + low +: n] = part;
        return x[15:0];"""
    comparison = comparison_of("a: bits(8), wide: boolean, low: integer{0..1}", "bits(16)", body)
    assert comparison.check(0, False, 0).result == 0xF0F0
    assert comparison.check(0, True, 0).error is ErrorKind.CAST


def test_casts_and_patterns():
    either = {None, ErrorKind.CAST}
    assert errors("a: integer{-5..6}", "integer", "a as integer{-1, 2..4}") == either
    assert errors("a: integer, n: integer{0..3}", "integer", "a as integer{1..n}") == either
    assert errors("a: integer{-5..6}", "boolean", "a IN {1, 3..4, <= -4}") == {None}
    assert errors("a: bits(4)", "boolean", "a IN {'1x0x', '0000'}") == {None}
