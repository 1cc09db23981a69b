"""Generic functions are decided at the widths that their callers use."""

import pytest

from verify import Verdict

HALVES = """
func Half{N}(x: bits(N)) => bits(N DIV 2) begin return x[0 +: N DIV 2]; end;
func Top{N}(x: bits(N)) => bit begin return x[N - 1]; end;
func Both{N}(x: bits(N)) => bit begin return Top{N DIV 2}(Half{N}(x)); end;
"""


def widths(result):
    return [each.text.partition(": ")[2] for each in result.assumptions]


def test_widths_pass_through_generic_callers_and_small_types(sweep):
    caller = """
    func Run(x: bits(64), size: integer {8, 16}) => bit
    begin
        let width = 2 * size;
        return Both{width}(x[0 +: width]);
    end;
    """
    results = sweep(HALVES + caller)
    assert {each.verdict for each in results.values()} == {Verdict.PROVED}
    assert widths(results["Half"]) == ["N = 16; N = 32"]
    assert widths(results["Top"]) == ["N = 8; N = 16"] and widths(results["Run"]) == []


def test_a_proof_at_some_widths_does_not_hide_an_error_at_another(sweep, monkeypatch):
    monkeypatch.setattr("verify.tuning.MIN_HIDDEN_WEIGHT", 0)
    text = """
    func Down{N}(x: bits(N)) => integer recurselimit 9
    begin
        assert N != 5;
        return if N > 4 then Down{N - 1}(x[0 +: N - 1]) else 0;
    end;
    func Low(x: bits(4)) => integer begin return Down{4}(x); end;
    func High(x: bits(7)) => integer begin return Down{7}(x); end;
    """
    verdicts = {name: each.verdict.value for name, each in sweep(text).items()}
    assert verdicts == {"Down": "refuted", "Low": "proved", "High": "refuted"}


def test_a_width_that_depends_on_data_leaves_every_width_to_be_decided(sweep):
    results = sweep(
        HALVES + "func Any(n: integer {0..999}) => bit begin return Top{n}(Zeros{n}); end;"
    )
    assert results["Top"].verdict is Verdict.REFUTED and "N = 0" in results["Top"].errors[0].call


@pytest.mark.parametrize(
    "value",
    [
        "'1' :: Zeros{N - 1}",
        "Zeros{N - 1} :: '1'",
        "NOT Ones{N - 1}",
        "Zeros{N - 1} + 1",
        "x[0 +: N - 1]",
        "ARBITRARY: bits(N - 1)",
        "ZeroExtend{N - 1}(x[0 +: 0])",
        "LSL(Ones{N - 1}, 1)",
        "Replicate{N - 1}('1')",
    ],
)
def test_a_negative_width_is_a_dynamic_error(sweep, value):
    result = sweep(f"func F{{N}}(x: bits(N)) => boolean begin return IsZero({value}); end;")["F"]
    assert result.verdict is Verdict.REFUTED and "N = 0" in result.errors[0].call


def test_equiv_says_at_which_widths_it_has_compared(workspace):
    text = """
    func Twice{N}(x: bits(N)) => bits(N) begin return BODY; end;
    func Run(x: bits(32)) => bits(32) begin return Twice{32}(x); end;
    """
    workspace.write("old.asl", text.replace("BODY", "x + x"))
    workspace.write("new.asl", text.replace("BODY", "x[0 +: N - 1] :: '0'"))
    ran = workspace.reporting("equiv", "old.asl", "new.asl")
    assert ran.verdicts == {"Twice": "proved", "Run": "proved"}
    assert "at the widths that it is called with: N = 32" in ran.out
