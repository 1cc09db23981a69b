"""A proof relies on a range or a size only where every value is shown to have it."""

import pytest

from tests.engines.suites import ENGINES

MODEL = """
func F(n: integer{1..3}, m: integer)
begin
    var x: integer{n DIV 2..10} = 10;
    var y DECLARED = x * 2;
    for i = 1 to m do x = 1; y = x * 2; end;
    assert y >= n;
end;
"""


def test_a_range_inferred_from_a_bound_that_fails_is_not_relied_on(expect):
    expect(MODEL.replace("DECLARED", ""), refuted="safe: F")


def test_a_declared_range_is_relied_on_only_where_the_value_fits(expect):
    expect(
        MODEL.replace("DECLARED", ": integer{n..20}"),
        refuted="safe: F",
        proved="{safe: F, requires: n < 3}",
    )


# Each is the same width as the second, and fails for n = 3.
@pytest.mark.parametrize(
    ("width", "real"),
    [
        ("(n DIV 2) * 2", "n"),
        ("2 ^ ((n DIV 2) * 2)", "2 ^ n"),
        ("n as integer{1..2}", "n"),
        ("(n DIV 2) * 0 + 3", "3"),
    ],
)
def test_a_value_has_its_real_width_where_the_written_one_fails(expect, width, real):
    model = f"""
        func F(n: integer{{1..3}}, m: integer) => boolean
        begin
            var x: bits({width}) = Zeros{{{real}}};
            for i = 1 to m do x = NOT x; end;
            return n == 3 && x[({real}) - 1] == '1';
        end;
    """
    expect(model, refuted="{call: F, from: any, ensures: '!result'}", proved="safe: F")


def test_an_argument_has_its_real_width_where_the_written_one_fails(expect):
    model = "func F{N: integer{2..3}}(x: bits((N DIV 2) * 2)) begin assert UInt{N}(x) < 7; end;"
    expect(model, refuted="safe: F")


@pytest.mark.parametrize("value", ["ARBITRARY: bits(WIDTH)", "'111' as bits(WIDTH)"])
def test_a_width_that_is_worked_out_still_fails(expect, value):
    model = f"func F(n: integer{{2..3}}) begin if n == 3 then - = {value}; end; end;"
    expect(model.replace("WIDTH", "(n DIV 2) * 2"), refuted="safe: F")


@pytest.mark.parametrize("width", ["(n DIV 2) * 0 + 3", "THREE as integer{1, 2}"])
@pytest.mark.parametrize(
    "body", ["- = ARBITRARY: bits(WIDTH);", "var x: bits(WIDTH); - = UInt(x);"]
)
def test_a_constant_width_still_fails(expect, width, body):
    model = f"constant THREE = 3; func F(n: integer{{2..3}}) begin {body} end;"
    expect(model.replace("WIDTH", width), refuted="safe: F")


def test_a_result_has_its_real_width_whatever_the_parameter_is(expect):
    model = """
        func G{N}() => bits((N DIV 2) * 2) begin return Zeros{N}; end;
        func F(n: integer{1..3}, m: integer) => boolean
        begin
            var x = G{n DIVRM 1}();
            for i = 1 to m do x = NOT x; end;
            return n == 3 && x[2] == '1';
        end;
    """
    expect(model, refuted="{call: F, from: any, ensures: '!result'}", proved="safe: F")


def test_a_width_is_not_taken_for_the_only_value_that_it_has_as_written(expect):
    model = """
        func F(n: integer{2..3})
        begin
            let x: bits(((n DIV 2) * 2) DIVRM 1) = Ones{n DIVRM 1};
            - = x as bits(2);
        end;
    """
    expect(model, refuted="safe: F", proved="{safe: F, requires: n == 2}")


def test_a_range_is_checked_wherever_its_bounds_have_values(expect):
    model = """
        pure func Low{N: integer{1..3}}() => integer{N..20, 20 DIVRM (N - 1)}
        begin var x: integer{N DIV 2..10} = 10; x = 1; return x * 2; end;
        func F() begin assert Low{3}() >= 3; end;
    """
    (note,) = expect(model, "abstract: {Low: {}}", proved="safe: F")["proved"].assumptions
    assert note.text == "summary, assumed, and assumed not to fail"


def test_an_argument_whose_width_has_no_encoding_proves_nothing(expect):
    model = """
        func F{N: integer{0..3000}}(x: bits((1 << N) MOD 7)) => boolean
        begin return N != 2051 || x[2] == '0'; end;
    """
    expect(model, without=ENGINES, unknown="{call: F, ensures: result}")
