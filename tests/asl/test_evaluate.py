from fractions import Fraction

import pytest

HELPERS = """
    type Point of record {x: integer, y: bits(4)};
    pure func Factorial(n: integer) => integer recurselimit 6
    begin return if n == 0 then 1 else n * Factorial(n - 1); end;
    pure func Edited() => bits(8) begin
        var points: array [[3]] of Point;
        points[[1]].y[3, 0] = '11';
        let kept = points;
        points[[1]].y = '0110';
        return kept[[1]].y :: points[[1]].y;
    end;
    pure func Counted(passes: integer) => integer begin
        var (n, sum) = (0 as integer, 0 as integer);
        repeat n = n + 1; until n >= passes looplimit 4;
        for i = n downto 1 do sum = sum * 10 + i; end;
        case sum of when 1 => unreachable; otherwise => return sum; end;
    end;
"""


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("Factorial(5)", 120),
        ("Edited()", 0b10010110),
        ("Counted(4)", 4321),
        ("('1111' + 2) XOR NOT '1100'", 0b0010),
        ("(-2)[3:0]", 0b1110),
        ("2.0 ^ -2 / 3.0", Fraction(1, 12)),
        ("'00101' ++ TRUE ++ 1.5 ++ -3", "0x05TRUE3/2-3"),
        ("(FALSE && Counted(1) == 0) ==> FALSE", True),
        ("Factorial(3) IN {1, 5..7}", True),
    ],
)
def test_constants(checked, expression, value):
    program = checked(f"{HELPERS} constant C = {expression}; let G = C;")
    assert program.globals["G"].initial.value == value


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("Factorial(6)", "recursion limit exceeded"),
        ("Counted(5)", "loop limit exceeded"),
        ("Counted(1)", "reached `unreachable`"),
        ("Factorial(3) as {0..5}", "value does not fit the type"),
        ("Edited()[Factorial(4)]", "slice out of range"),
        ("Factorial(3) as {6, 7 DIV (Factorial(2) as {1..2})}", "outside the operator's domain"),
        ("1.0 / 0.0", "outside the operator's domain"),
    ],
)
def test_a_constant_that_fails(refusal, expression, reason):
    error = refusal(f"{HELPERS} constant C = {expression};")
    assert reason in error.message
    assert error.span.text == expression


def test_a_for_loop_fails_before_the_pass_that_is_past_its_limit(refusal):
    error = refusal("""
        pure func Third() => integer begin
            for i = 1 to 5 looplimit 2 do if i == 3 then return i; end; end;
            return 0;
        end;
        constant third = Third();
    """)
    assert "limit" in error.message
