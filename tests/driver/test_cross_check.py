"""--cross-check and --solver."""

import os

import pytest

from tests.engines.suites import SOLVER_ALONE, write_suite
from verify.library import BINARY64
from verify.smt import selection
from verify.smt.printer import Script
from verify.smt.replies import SolverError
from verify.smt.solvers import Z3, Reply, Status


def test_every_proof_is_confirmed(workspace, sums):
    ran = workspace.prove(sums(), "--cross-check")
    assert ran.code == 0 and "a second solver confirmed 3 of 3 proofs" in ran.out
    check = ran.results["b-is-even"]["cross_check"]
    assert check["confirmed"] == check["queries"] >= 3 and check["solvers"] == ["cvc5"]
    assert "cross_check" not in ran.results["b-can-grow"]


def test_a_wrong_unsat_is_an_error_even_from_the_cache(workspace, tmp_path, solving_with):
    def check(script, effort, seconds):
        return (
            Reply(Status.UNSAT) if "bvadd" in script.body else Z3().check(script, effort, seconds)
        )

    asl = "func F(x: bits(8), y: bits(8)) => bits(8) begin return x + y; end;"
    folder = write_suite(tmp_path, asl, {"false": {"call": "F", "ensures": "result == (x OR y)"}})
    solving_with(check)
    assert workspace.prove(folder, *SOLVER_ALONE).verdicts == {"false": "proved"}
    for _ in range(2):
        ran = workspace.prove(folder, "--cross-check", *SOLVER_ALONE)
        assert (ran.code, ran.verdicts) == (70, {"false": "error"})
        assert "the solvers disagree: cvc5" in ran.out


def _refuses(*_):
    raise SolverError("the solver said: no")


@pytest.mark.parametrize(
    "second, obstacle",
    [
        (lambda *_: Reply(Status.UNKNOWN), "in time"),
        (_refuses, "the solver said: no"),
        (lambda *_: os._exit(9), "the worker died"),
    ],
)
def test_what_the_second_solver_cannot_decide_is_unconfirmed(
    workspace, sums, monkeypatch, second, obstacle
):
    solver = type("Fake", (), {"check": second})()
    monkeypatch.setattr("verify.driver.cross_check.second_opinions", lambda *_: {"fake": solver})
    ran = workspace.prove(sums(["mix-adds"]), "--cross-check")
    assert ran.verdicts == {"mix-adds": "proved"} and "confirmed 0 of 1" in ran.out
    assert "unconfirmed" in ran.out and obstacle in ran.out


def test_floating_point_goes_to_the_second_solver_directly(workspace, tmp_path):
    caller = "func F(n: bits(4)) => bits(64) begin return Binary64FromInteger(UInt(n) * 3); end;"
    claim = {"call": "F", "ensures": "!Binary64IsNaN(result)"}
    folder = write_suite(tmp_path, f"{caller}\n", {"number": claim})
    (folder / "encodings/small.yaml").write_text(f"sources: ['{BINARY64}', ../model.asl]")
    ran = workspace.prove(folder, "--cross-check", "--emit-smt", "smt")
    assert "confirmed 1 of 1" in ran.out
    assert any("to_fp" in path.read_text() for path in tmp_path.rglob("*.smt2"))


@pytest.mark.parametrize("first", [None, "z3", "cvc5", "bitwuzla"])
@pytest.mark.parametrize("logic", ["QF_BV", "QF_BVFP", "QF_LIA"])
def test_no_solver_confirms_itself(first, logic):
    script = Script(logic, "(_ to_fp 11 53)" if logic.endswith("FP") else "", ())
    seconds = selection.second_opinions(first, script)
    default = "bitwuzla" if logic.endswith("FP") and "bitwuzla" not in seconds else "z3"
    assert seconds and (first or default) not in seconds


@pytest.mark.parametrize("solver", ["z3", "cvc5"])
def test_another_solver_gives_the_same_verdicts(workspace, sums, solver):
    assert workspace.prove(sums(), "--solver", solver).code == 0


def test_bitwuzla_alone(workspace, tmp_path):
    pytest.importorskip("bitwuzla")
    assert workspace.prove("--solver", "bitwuzla", "--cross-check").code == 0


def test_a_missing_solver_is_named_with_how_to_install_it(workspace, monkeypatch):
    assert "did you mean `cvc5`?" in workspace.prove("--solver", "cvc6").err
    monkeypatch.setattr(selection, "_is_installed", lambda package: package == "z3")
    for words, hint in [
        (["--solver", "bitwuzla"], "pip install bitwuzla"),
        (["--solver", "yices"], "pysmt-install --yices"),
        (["--cross-check"], "pip install pysmt cvc5"),
    ]:
        ran = workspace.prove(*words)
        assert ran.code == 2 and hint in ran.err


@pytest.mark.parametrize("last, status", [("true", Status.SAT), ("(= v0 v39)", Status.UNSAT)])
def test_an_uninterpreted_sort_keeps_enough_values_for_bitwuzla(last, status):
    pytest.importorskip("bitwuzla")
    names = [f"v{number}" for number in range(40)]
    lines = ["(declare-sort Word64 0)", *(f"(declare-fun {name} () Word64)" for name in names)]
    script = Script(
        "ALL", "\n".join([*lines, f"(assert (and (distinct {' '.join(names)}) {last}))"]), ()
    )
    assert (
        selection.second_opinions(None, script)["bitwuzla"].check(script, 60, 60).status is status
    )
