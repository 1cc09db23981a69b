"""Shards, merging and baselines."""

import json
from pathlib import Path

import pytest

from tests.workspace import MEND

PROPERTIES = "properties/lock.yaml"
SAFE = "  - id: acquire-is-safe\n    safe: Acquire\n    from: any\n"


def document(path):
    report = json.loads(Path(path).read_text())
    for result in report["results"]:
        result.pop("seconds")
    return report


def fake_shards(workspace, *shards):
    for number, (index, count, selection) in enumerate(shards):
        shard = {"index": index, "count": count, "selection": selection}
        workspace.write(f"{number}.json", json.dumps({"format": 1, "shard": shard, "results": []}))
    return [f"{number}.json" for number in range(len(shards))]


def test_three_shards_merged_equal_one_run(workspace):
    workspace.edit(PROPERTIES, SAFE, f"{SAFE}  - {{id: release, safe: Release, from: any}}\n")
    whole = workspace.prove("--no-cache", report="whole.json")
    for index in (1, 2, 3):
        workspace.prove("--no-cache", f"--shard={index}/3", report=f"{index}.json")
    # Another shard proves the `safe` property that lifts this.
    assert document("2.json")["results"][0]["assumptions"]
    Path("out/lock/exclusive.asl").unlink()
    merged = workspace.reporting("merge", "3.json", "1.json", "2.json", report="merged.json")
    assert document("merged.json") == document("whole.json")
    assert merged.code == whole.code == 1
    assert workspace.command("run", "lock.asl", "out/lock/exclusive.asl").code == 1


def test_shards_of_tests_merge_and_keep_their_failures(workspace):
    for name, call in (("a", "Release(1)"), ("b", "- = Acquire(1)"), ("c", "pass")):
        workspace.write(f"t/{name}.asl", f"func main() => integer begin {call}; return 0; end;")
    test = "test", "lock.asl", "--tests=t", "--jobs=1"
    workspace.reporting(*test, report="whole.json")
    for index in (1, 2):
        workspace.reporting(*test, f"--shard={index}/2", report=f"{index}.json")
    merged = workspace.reporting("merge", "1.json", "2.json", report="merged.json")
    assert (merged.code, document("merged.json")) == (1, document("whole.json"))
    Path("t/a.asl").unlink()
    assert workspace.reporting(*test, "--baseline=whole.json").code == 0
    Path("t/b.asl").unlink()
    ran = workspace.reporting(*test, "--baseline=whole.json")
    assert (ran.code, ran.verdicts) == (1, {"c.asl": "passed", "b.asl": "missing"})


@pytest.mark.parametrize(
    ("shards", "message"),
    [
        ([(1, 3, "x"), (3, 3, "x")], "no report for shard 2/3"),
        ([(1, 2, "x"), (1, 2, "x")], "0.json and 1.json are both shard 1"),
        ([(1, 2, "x"), (2, 2, "y")], "from different runs"),
        ([(1, 2, "x"), (2, 3, "x")], "from different runs"),
        ([(1, 2, "x"), (3, 2, "x")], "there is no shard 3/2"),
    ],
)
def test_merge_needs_each_shard_once(workspace, shards, message):
    code, _, err, _ = workspace.command("merge", *fake_shards(workspace, *shards))
    assert code == 2
    assert message in err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the run that wrote it did not finish"),
        ('{"format": 1, "results": [', "this is not JSON"),
        ("[]", "no list of `results`"),
        ('{"format": 2, "results": []}', "not a report of format 1"),
        ('{"format": 1, "results": [{"id": "p"}]}', "missing required field `verdict`"),
        pytest.param("[" * 100_000, "nests too deeply", id="deep"),
        ('{"format": 1, "results": [{"id": "p", "verdict": "fine"}]}', "fine"),
        ('{"format": 1, "results": [3]}', "is not a report"),
        ('{"format": 1, "results": []}', "no result"),
    ],
)
def test_a_damaged_report_is_bad_input(workspace, text, message):
    workspace.write("bad.json", text)
    code, _, err, _ = workspace.command("merge", "bad.json")
    assert code == 2
    assert message in err


def test_deleting_a_proved_property_fails_against_the_baseline(workspace):
    workspace.prove(report="base.json")
    assert workspace.prove("--baseline=base.json").code == 0
    workspace.edit(PROPERTIES, SAFE, "")
    assert workspace.prove().code == 0
    ran = workspace.prove("--baseline=base.json")
    assert (ran.code, ran.verdicts["acquire-is-safe"]) == (1, "missing")
    assert "missing     lock/acquire-is-safe (proved in the baseline)" in ran.out

    assert workspace.prove("--baseline=base.json", "--only=*/refusal").code == 0
    assert workspace.prove("--baseline=base.json", "--only=lock/*").code == 1
    for index in (1, 2):
        ran = workspace.prove("--baseline=base.json", f"--shard={index}/2", report=f"{index}.json")
        assert list(ran.verdicts.values()).count("missing") == 1
    merged = workspace.reporting("merge", "1.json", "2.json", "--baseline=base.json")
    assert merged.out.count("missing     ") == merged.code == 1
    for _ in range(2):
        assert workspace.prove("--baseline=base.json", report="base.json").code == 1


def test_flipping_expect_fails_against_the_baseline(workspace):
    claim = "id: p, call: IsFree, from: any, ensures: \"result ==> holders == '0000'\""
    workspace.edit("lock.asl", *MEND)
    workspace.state(claim)
    workspace.prove(report="base.json")
    workspace.edit("lock.asl", *reversed(MEND))
    workspace.state(f"{claim}, expect: refuted")
    assert workspace.prove().code == 0
    ran = workspace.prove("--baseline=base.json")
    assert (ran.code, ran.results["p"]["regressed_from"]) == (1, "proved")
