"""Each proved contract of the table fails when the behaviour that it is about is broken."""

import pytest
import yaml

from tests.systems.commands import ROOT, edited_copy

BUGS = {
    "one-counter-moves": ("row.ops = row.ops + 1;", "row.ops = row.ops + 2;"),
    "bad-input-is-refused": ("!IsFinite(seconds) || ", ""),
    "overflow-is-never-folded": (
        "_Census.dropped + 1;",
        "_Census.dropped + 1; _Census.rows[[0]].ops = Ones{64};",
    ),
    "keys-are-unique": ("for i = 0 to CENSUS_ROWS - 1", "for i = 1 to CENSUS_ROWS - 1"),
    "recovery-leaves-clean-figures": ("row.recovered_seconds = ", "row.seconds = "),
    "stored-time-is-never-nan": (" || !AtMost(FromInteger(0), seconds)", ""),
}


@pytest.mark.parametrize("name", BUGS)
def test_it_is_refuted(workspace, tmp_path, name):
    encoding = yaml.safe_load((ROOT / "encodings/census.yaml").read_text())
    del encoding["reference"]  # The Python model lacks the bug, so it would disagree.
    encoding["sources"] = [path.replace("..", str(ROOT)) for path in encoding["sources"]]
    workspace.write("encodings/lock.yaml", yaml.dump({**encoding, "config": {"CENSUS_ROWS": 2}}))
    stated = yaml.safe_load((ROOT / "properties/census.yaml").read_text())["properties"]
    chosen = [each for each in stated if each["id"] == name]
    workspace.write("properties/lock.yaml", yaml.dump({"encoding": "lock", "properties": chosen}))
    patch = edited_copy(tmp_path, "models/census/table.asl", *BUGS[name])
    assert workspace.prove("--patch", patch).verdicts == {name: "refuted"}
