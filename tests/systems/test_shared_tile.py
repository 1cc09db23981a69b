import re
import subprocess
from pathlib import Path

import pytest

from tests.systems.commands import TILE, edited_copy, prove, run_asl, verdicts
from tests.systems.planted_shared_tile import BUGS, MENDS

REFERENCE = "reference/shared-registers.asl"


def assert_fails_on_its_contract(result, test, output):
    """A `safe` property has no assertion of its own: there the call fails, inside the model."""
    place = re.search(r"(\S+\.asl)(?::|,\s+line )(\d+)", output)
    line = Path(place[1]).read_text().splitlines()[int(place[2]) - 1]
    if result["kind"] == "safe":
        assert Path(place[1]).parent == TILE
    else:
        assert (Path(place[1]), line.strip()) == (test, "assert contract_holds;")


def refuted_tests(results):
    refuted = [result for result in results if result["verdict"] == "refuted"]
    assert len(refuted) == 11
    return [(result, Path(result["counterexample"]["asl_test"])) for result in refuted]


def all_results(folder, *words):
    results = []
    for encoding in ("shared-tile", "shared-tile-instructions"):
        code, by_id = prove(folder, f"{encoding}/*", *words)
        assert code == 0
        results += by_id.values()
    return results


def test_the_real_unit_has_the_same_verdicts_and_short_failing_tests(shared, tmp_path, capsys):
    patch = ("--patch", shared / REFERENCE)
    for result, test in refuted_tests(all_results(tmp_path, *patch)):
        assert len(test.read_text().splitlines()) < 60
        for model in ((TILE,), (TILE, *patch)):
            capsys.readouterr()
            assert run_asl(test, *model) == 1
            assert_fails_on_its_contract(result, test, "".join(capsys.readouterr()))


def test_counterexamples_fail_under_aslref(aslref, tmp_path):
    for result, test in refuted_tests(all_results(tmp_path)):
        files = [*sorted(TILE.glob("*.asl")), test]
        run = subprocess.run([*aslref, *files], capture_output=True, text=True)
        assert run.returncode == 1
        assert "Dynamic error" in run.stdout + run.stderr
        assert_fails_on_its_contract(result, test, run.stdout + run.stderr)


@pytest.mark.parametrize(("name", "file", "old", "new"), MENDS, ids=[mend[0] for mend in MENDS])
def test_a_mend_turns_the_verdict_and_the_test(name, file, old, new, tmp_path):
    _, before = prove(tmp_path, name)
    test = before[name.split("/")[1]]["counterexample"]["asl_test"]
    patch = edited_copy(tmp_path, file, old, new)
    code, after = prove(tmp_path, name, "--patch", patch)
    assert (code, after[name.split("/")[1]]["verdict"]) == (1, "proved")
    assert run_asl(TILE, test) == 1
    assert run_asl(TILE, test, "--patch", patch) == 0


@pytest.mark.parametrize("bug", BUGS, ids=[bug[0] for bug in BUGS])
def test_a_planted_bug_is_caught(bug, tmp_path, capsys):
    _, file, old, new, name, _ = bug
    code, results = prove(tmp_path, name, "--patch", edited_copy(tmp_path, file, old, new))
    assert code == 1
    assert results[name.split("/")[1]]["verdict"] in ("refuted", "reached")
    assert f"differing: {name}" in capsys.readouterr().out


def test_our_model_equals_the_real_unit(shared, tmp_path, capsys):
    ours = TILE / "shared-registers.asl"
    code, results = verdicts(tmp_path, "equiv", shared / REFERENCE, ours, "--with", TILE)
    assert code == 0
    assert {"AtomicUpdateSharedTileWithPublication", "MaterializeSharedTileReadValues"} <= set(
        results
    )
    assert not any(word in capsys.readouterr().out for word in ("added:", "removed:", "signature"))
