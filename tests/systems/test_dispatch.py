import shutil

import pytest

from tests.systems.commands import DISPATCH, ROOT, TILE, edited_copy, prove, run_asl, verdicts
from tests.systems.planted_dispatch import BUGS

REFERENCE = "reference/tile-execution.asl"


def test_the_real_unit_has_the_same_verdicts(shared, tmp_path):
    code, results = prove(tmp_path, "bundle-dispatch/*", "--patch", shared / REFERENCE)
    assert code == 0
    assert sum(name.startswith("every-handler-can-run") for name in results) == 11
    for result in results.values():
        assert {each["basis"] for each in result["assumptions"]} & {"summary-proved"}
        if result["verdict"] == "refuted":
            shown = result["counterexample"]
            assert shown["pinned"]
            assert any("answer" in call for call in shown["steps"][0]["calls"])
            assert run_asl(TILE, DISPATCH, shown["asl_test"]) == 1


def test_our_model_equals_the_real_unit(shared, tmp_path, capsys):
    ours, common = DISPATCH / "tile-execution.asl", ("--with", TILE, "--with", DISPATCH)
    code, results = verdicts(tmp_path, "equiv", shared / REFERENCE, ours, *common)
    assert code == 0
    assert "ExecuteBundleTileOperationLocallyWithAcceptedApplicabilityRules" in results
    assert not any(word in capsys.readouterr().out for word in ("added:", "removed:", "signature"))


@pytest.mark.parametrize("bug", BUGS, ids=[bug[0] for bug in BUGS])
def test_a_planted_bug_is_caught_by_prove_and_by_equiv(bug, tmp_path):
    _, file, old, new, name, function = bug
    edited = shutil.copytree(DISPATCH, tmp_path / "edited")
    patch = edited_copy(edited, file, old, new)
    code, results = prove(tmp_path, name, "--patch", patch)
    assert code == 1
    assert results[name.split("/")[1]]["verdict"] in ("refuted", "unreachable")

    assert (ROOT / file).parent == DISPATCH
    words = ("equiv", DISPATCH, edited, "--with", TILE, "--function", function)
    code, results = verdicts(tmp_path, *words)
    assert (code, results[function]["verdict"]) == (1, "refuted")
    test = results[function]["counterexample"]["asl_test"]
    assert {run_asl(TILE, DISPATCH, test), run_asl(TILE, edited, test)} == {0, 1}
