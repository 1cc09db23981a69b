import subprocess
from pathlib import Path

import pytest

from verify.asl import load_program
from verify.concrete import DynamicError, Machine
from verify.core.weights import Weights
from verify.results import Verdict
from verify.source import Source

CHECKS = (Path(__file__).parent / "checks.asl").read_text()


@pytest.fixture(scope="module")
def results(sweep):
    return sweep(CHECKS)


def runnable(results):
    return [
        (error, result.counterexample.files[error.test])
        for result in results.values()
        for error in result.errors
        if not result.counterexample.pinned
    ]


def test_each_function_gets_the_verdict_in_its_name(results):
    expected = {k: Verdict.PROVED if k.startswith("Safe") else Verdict.REFUTED for k in results}
    assert {key: result.verdict for key, result in results.items()} == expected


def test_the_heavy_examples_outweigh_what_is_inlined():
    weights = Weights(load_program([Source("spec.asl", CHECKS)]))
    assert min(map(weights.of_function, ["SafeHeavyTest", "FailsHeavily", "SafeHeavyWrite"])) > 200


@pytest.mark.parametrize(
    ("function", "key"),
    [
        ("FailsAssertion", "FailsAssertion assertion x!=1234"),
        ("FailsIndex", "FailsIndex index cells[[cursor]]"),
        ("FailsCast", "FailsCast cast xasinteger{0..7}"),
        ("FailsSlice", "FailsSlice slice x[i]"),
        ("FailsDivision", "FailsDivision arithmetic 10DIVRMAbs(x-50)"),
        ("FailsCase", "FailsCase no_case c"),
        ("FailsUnreachable", "FailsUnreachable unreachable unreachable;"),
        ("FailsUncaught", "FailsUncaught uncaught throwTrouble{-};"),
        ("FailsLoopLimit", "FailsLoopLimit loop_limit whilei<n&&n!=9looplimit5"),
        ("FailsInLibrary", "FailsInLibrary assertion returnFloorLog2(Abs(x-31));"),
        ("FailsInLibraryBody", "FailsInLibraryBody assertion returnCeilLog2(Abs(x-31));"),
        ("FailsBehindGuard", "FailsHeavily assertion x>10*i+j"),
    ],
)
def test_the_one_place_is_named_and_the_other_checks_are_proved(results, function, key):
    assert [error.key for error in results[function].errors] == [key]
    assert results[function].reason is None


def test_inputs_set_only_what_matters(results):
    [error] = results["FailsInState"].errors
    start = {change.place: change.after for change in error.start}
    assert start == {"cells[[42]].used": "TRUE", "cells[[42]].size": "77"}
    assert results["FailsBehindGuard"].errors[0].call == "FailsBehindGuard(x = 712)"
    assert results["FailsBehindGuard"].errors[0].via == ("FailsBehindGuard", "FailsHeavily")


def test_each_test_fails_in_its_own_place(results):
    program = load_program([Source("spec.asl", CHECKS)])
    for error, test in runnable(results):
        with pytest.raises(DynamicError) as raised:
            Machine(program.extended([Source("test.asl", test)])).call("main", ())
        assert raised.value.message == error.message
        assert error.function in [frame.function for frame in raised.value.stack]


def test_each_test_fails_under_aslref(results, aslref, tmp_path):
    for error, test in runnable(results):
        (tmp_path / "whole.asl").write_text(CHECKS + test)
        done = subprocess.run([*aslref, tmp_path / "whole.asl"], capture_output=True, text=True)
        said = (done.stdout + done.stderr).lower()
        assert done.returncode and ("dynamic error" in said or "uncaught" in said), (error, said)


def test_a_test_that_rests_on_a_choice_says_so(results):
    assert "ARBITRARY" in results["FailsOnChoice"].counterexample.files[".asl"]


def test_some_functions_have_nothing_to_check(results):
    without = [key for key, result in results.items() if not result.has_checks]
    assert without == ["SafePlain", "SafeByType", "SafeCaught", "SafeHeavyTest", "SafeHeavyWrite"]


MASKED = """
var table: array [[10]] of integer;
func Helper(x: integer) begin assert x != 40; assert x != 50; end;
func Top(x: integer)
begin
    assert x > 0;
    assert x > -5;
    Helper(x);
    if x == 60 then table[[x]] = 1; end;
end;
"""


def test_one_error_does_not_mask_the_next(sweep):
    top = sweep(MASKED)["Top"]
    assert [error.text for error in top.errors] == ["x > 0", "table[[x]]"]
    assert top.reason is None


def test_an_entry_point_lists_its_callees_errors_too(sweep):
    top = sweep(MASKED, entries=["Top"])["Top"]
    assert [error.text for error in top.errors] == ["x > 0", "table[[x]]", "x != 40", "x != 50"]


def test_what_cannot_be_shown_is_unknown_and_so_are_its_callers(sweep):
    results = sweep("""
        func Late(n: integer {0..100000})
        begin
            var x: bits(32) = Ones{32};
            for i = 0 to n do x = (x[30:0] :: x[31]) + 1; assert i != 90000 || x != Zeros{32}; end;
        end;
        func Caller(n: integer {0..100000}) begin Late(n); end;
    """)
    assert [result.verdict for result in results.values()] == [Verdict.UNKNOWN] * 2


def test_work_that_runs_out_proves_nothing(sweep):
    result = sweep("func F(x: integer) begin assert x < 5 || x > 2; end;", effort=1e-4)["F"]
    assert (result.verdict, result.hint) == (Verdict.UNKNOWN, "raise --effort")


def test_runs_reach_an_error_behind_a_decoder_with_no_solver(sweep, monkeypatch):
    text = """
        var depth: integer {0..9};
        func Push(by: integer {0..9}) begin if by == 9 then depth = 9; end; end;
        func Pop(by: integer {0..9}) begin assert depth != 7; end;
        func Step(word: bits(16))
        begin
            for round = 0 to 3 do for lane = 0 to 3 do
                if word[1:0] == '10' then if word[3:2] == '01' then if word[5:4] == '11' then
                    Pop(1);
                else Push(1); end; end; end;
            end; end;
        end;
    """
    monkeypatch.setattr("verify.tuning.ENTRY_WORK_FACTOR", 1e-6)
    [error] = sweep(text, entries=["Step"])["Step"].errors
    assert (error.function, error.from_entry) == ("Pop", True)
    assert [(change.place, change.after) for change in error.start] == [("depth", "7")]


def test_a_recursion_limit_is_not_masked(sweep):
    text = """func F(n: integer {0..9}) recurselimit 3
    begin assert n != 0; if n > 1 && n < 9 then F((n - 1) as integer {0..9}); end; end;"""
    kinds = {error.kind for error in sweep(text)["F"].errors}
    assert kinds == {"assertion failed", "recursion limit exceeded"}
