"""The solver on the ASL pass: the defects that it has, and bugs planted in it."""

import subprocess
from pathlib import Path

import pytest
import yaml

from tests.marks import slow_except
from tests.systems.commands import ROOT, edited_copy, prove, run_asl, verdicts

MODEL = ROOT / "models/memory_threading/asl"
PASS = "models/memory_threading/asl/pass.asl"
NAME = "memory-threading.yaml"

BUGS = {
    "pins-ignored": (
        "pinned = pinned || Reaches(input, row, lambda);",
        "pinned = FALSE;",
        "pinned-keeps-signature",
    ),
    "token-before-plain-values": (
        "constant TOKEN_PLACE = 3;",
        "constant TOKEN_PLACE = 0;",
        "fragment-is-linear",
    ),
    "grouped-token-extended-again": (
        "if !signature.direct && !signature.grouped then",
        "if !signature.direct then",
        "continuations-carry-memory",
    ),
    "fresh-left-in": (
        "return if node.kind == Fresh then ResolveFresh(rebuilt) else rebuilt;",
        "return if node.kind == Fresh then node else rebuilt;",
        "no-placeholder-remains",
    ),
    "one-step-too-few": (
        "for step = 1 to ROWS - 1 do",
        "for step = 1 to ROWS - 2 do",
        "steps-suffice",
    ),
}


def suite_without_reference(folder):
    """The Python model has no planted bug, so it would only disagree."""
    encoding = yaml.safe_load((ROOT / "encodings" / NAME).read_text())
    del encoding["reference"]
    texts = {
        "encodings": yaml.safe_dump(encoding | {"sources": [str(MODEL)]}),
        "properties": (ROOT / "properties" / NAME).read_text(),
    }
    for part, text in texts.items():
        (folder / part).mkdir()
        (folder / part / NAME).write_text(text)
    return folder


@pytest.mark.parametrize("bug", slow_except(BUGS, 0, 1))
def test_a_planted_bug_refutes_its_contract(bug, tmp_path):
    old, new, contract = BUGS[bug]
    patch = edited_copy(tmp_path, PASS, old, new)
    words = ["--only", f"memory-threading/{contract}", "--patch", patch]
    code, results = verdicts(tmp_path, "prove", suite_without_reference(tmp_path), *words)
    assert (code, results[contract]["verdict"]) == (1, "refuted")
    test = results[contract]["counterexample"]["asl_test"]
    assert run_asl(test, MODEL, "--patch", patch) == 1
    assert run_asl(test, MODEL) == 0


@pytest.mark.parametrize(
    ("contract", "sign"),
    slow_except(
        [
            ("output-is-well-scoped", "is used outside its lambda"),
            ("stores-are-kept", "store("),
            ("output-is-linear", "load("),
            ("pinned-body-is-untouched", "pin("),
        ],
        2,
    ),
)
def test_the_solver_finds_each_defect_and_shows_its_program(contract, sign, tmp_path, capsys):
    code, results = prove(tmp_path, f"memory-threading/{contract}")
    assert (code, results[contract]["verdict"]) == (0, "refuted")
    shown = capsys.readouterr().out
    programs = shown[shown.index("before the pass:") :]
    assert "after the pass:" in programs
    assert sign in programs
    assert "a model of the pass, not its C++" in shown
    assert "MAX_LAMBDAS = 3" in shown
    assert run_asl(results[contract]["counterexample"]["asl_test"], MODEL) == 1


def test_a_counterexample_fails_under_aslref(aslref, tmp_path):
    _, results = prove(tmp_path, "memory-threading/output-is-linear")
    test = Path(results["output-is-linear"]["counterexample"]["asl_test"])
    files = [*sorted(MODEL.glob("*.asl")), test]
    run = subprocess.run([*aslref, *files], capture_output=True, text=True)
    assert run.returncode == 1
    assert "contract_holds" in run.stdout + run.stderr
