"""Reports are checked before the work, written in one step, and never stale or over an input."""

import json
import os
from pathlib import Path

import pytest

from tests.workspace import LOCK

COMMANDS = {
    "prove": ("prove", "--jobs=1"),
    "test": ("test", "lock.asl", "--tests=t", "--jobs=1"),
    "sweep": ("sweep", "lock.asl", "--only=IsFree", "--jobs=1"),
    "equiv": ("equiv", "old.asl", "lock.asl", "--function=IsFree", "--jobs=1"),
    "merge": ("merge", "shard.json"),
    "clauses": ("clauses", "--jobs=1"),
    "mutate": ("mutate", "--function=Acquire", "--sample=1", "--jobs=1"),
}
EVERY_FORMAT = ("prove", "test", "sweep", "equiv", "merge")
SHARDED = ("prove", "test", "sweep")
OTHERS = ("--junit=r.xml", "--sarif=r.sarif", "--html=r.html")
PASSED = {"id": "a", "verdict": "passed", "expected": "passed", "kind": "test"}


@pytest.fixture(autouse=True)
def _inputs(workspace):
    workspace.write("old.asl", LOCK)
    for name in "ab":
        workspace.write(f"t/{name}.asl", "func main() => integer begin return 0; end;")
    workspace.write("shard.json", json.dumps({"format": 1, "results": [PASSED]}))


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def spoil(workspace):
    workspace.write("lock.asl", "func (")
    workspace.write("shard.json", "{")


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("is_spoilt", [False, True])
@pytest.mark.parametrize("path", ["lock.asl", "properties/lock.yaml", "link", "hard"])
def test_no_report_replaces_a_source_or_a_suite_file(workspace, command, is_spoilt, path):
    if is_spoilt:
        spoil(workspace)
    Path("link").symlink_to("lock.asl")
    os.link("old.asl", "hard")
    before = files()
    for name in ("json", "junit", "sarif", "html") if command in EVERY_FORMAT else ("json",):
        ran = workspace.command(*COMMANDS[command], f"--{name}={path}")
        assert (ran.code, ran.out, files()) == (2, "", before)
        assert f"will not write {path}" in ran.err


@pytest.mark.parametrize("text", ["encoding: lock\nproperties: [{id: p, safe: Acquire}]", "{"])
def test_no_report_becomes_a_suite_file(workspace, text):
    workspace.write("properties/lock.yaml", text)
    assert workspace.command("prove", "--junit=properties/new.yaml").code == 2
    assert not Path("properties/new.yaml").exists()


def test_a_counterexample_does_not_replace_a_source(workspace):
    workspace.write("spec/lock/exclusive.asl", LOCK)
    workspace.edit("encodings/lock.yaml", "../lock.asl", "../spec")
    before = files()
    ran = workspace.command("prove", "--out=spec")
    assert (ran.code, ran.out, files()) == (2, "", before)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("path", ["t", "lock.asl/r.json"])
def test_an_unusable_path_stops_the_command_before_its_work(workspace, command, path):
    ran = workspace.command(*COMMANDS[command], f"--json={path}")
    assert (ran.code, ran.out) == (2, "")
    assert f"cannot write {path}" in ran.err


@pytest.mark.parametrize(
    "options",
    [
        ["--out=lock.asl"],
        ["--itf=lock.asl"],
        ["--emit-smt=lock.asl"],
        ["--json=r", "--junit=./r"],
        ["--baseline=shard.json", "--html=shard.json"],
    ],
)
def test_other_paths_are_checked_before_proving(workspace, options):
    before = files()
    ran = workspace.command("prove", *options)
    assert (ran.code, ran.out) == (2, "")
    assert before.items() <= files().items()


@pytest.mark.parametrize("command", COMMANDS)
def test_bad_input_leaves_the_json_and_shows_in_the_other_formats(workspace, command):
    words = *COMMANDS[command], "--json=r.json", *(OTHERS if command in EVERY_FORMAT else ())
    assert workspace.command(*words).code in (0, 1)
    before = Path("r.json").read_text()
    spoil(workspace)
    ran = workspace.command(*words)
    assert (ran.code, Path("r.json").read_text()) == (2, before)
    assert "note: r.json was left as it was" in ran.err
    if command in EVERY_FORMAT:
        culprit = "shard.json" if command == "merge" else "lock.asl"
        for path, mark in (("r.xml", "<error"), ("r.sarif", '"error"'), ("r.html", "error")):
            assert mark in Path(path).read_text()
            assert f"{culprit}:1:" in Path(path).read_text()


@pytest.mark.parametrize(("text", "option"), [("{", "--jobs=1"), (None, "--jobs=none")])
def test_no_green_junit_outlives_a_bad_suite_file_or_option(workspace, text, option):
    assert workspace.command("prove", "--jobs=1", "--junit=r.xml").code == 0
    if text:
        workspace.write("properties/lock.yaml", text)
    assert workspace.command("prove", "--junit=r.xml", option).code == 2
    assert "<error" in Path("r.xml").read_text()


def test_no_green_report_outlives_a_crash(workspace, monkeypatch):
    words = "prove", "--jobs=1", "--shard=1/1", "--json=1.json", "--junit=r.xml"
    assert workspace.command(*words).code == 0
    monkeypatch.setattr("verify.cli.prove.decide_suite", None)
    assert workspace.command(*words).code == 70
    assert "the run did not finish" in Path("r.xml").read_text()
    assert workspace.command("merge", "1.json").code == 2


@pytest.mark.parametrize("command", SHARDED)
def test_merge_refuses_a_shard_that_stopped(workspace, command):
    words = *COMMANDS[command], "--shard=1/1", "--json=1.json"
    workspace.command(*words)
    assert workspace.command("merge", "1.json").code == 0
    spoil(workspace)
    assert "note: 1.json now says that this shard stopped" in workspace.command(*words).err
    ran = workspace.command("merge", "1.json")
    assert ran.code == 2
    assert "1.json is from a run that stopped" in ran.err


@pytest.mark.parametrize(
    ("command", "path", "old", "new"),
    [
        *((command, "lock.asl", "'000'", "'001'") for command in SHARDED),
        ("prove", "properties/lock.yaml", "result ||", "TRUE ||"),
        ("prove", "encodings/lock.yaml", ", Release", ""),
        ("test", "t/a.asl", "0", "1"),
    ],
)
def test_merge_refuses_shards_from_different_sources(workspace, command, path, old, new):
    words = [word for word in COMMANDS[command] if not word.startswith("--only")]
    workspace.command(*words, "--shard=1/2", "--json=1.json")
    workspace.edit(path, old, new)
    workspace.command(*words, "--shard=2/2", "--json=2.json")
    ran = workspace.command("merge", "1.json", "2.json")
    assert ran.code == 2
    assert "1.json and 2.json are from different sources" in ran.err


def test_shards_from_two_checkouts_merge_and_old_ones_get_a_note(workspace):
    workspace.prove("--shard=1/2", report="1.json")
    Path.cwd().rename("../elsewhere")
    workspace.write("lock.asl", LOCK.replace("\n", "\r\n"))
    workspace.prove(Path.cwd(), "--shard=2/2", report="2.json")
    ran = workspace.command("merge", "1.json", "2.json")
    assert (ran.code, ran.err) == (0, "")
    for path in ("1.json", "2.json"):
        report = json.loads(Path(path).read_text())
        del report["shard"]["sources"]
        workspace.write(path, json.dumps(report))
    ran = workspace.command("merge", "1.json", "2.json")
    assert ran.code == 0
    assert "note: old shards record no sources" in ran.err


def test_a_report_is_replaced_in_one_step(workspace):
    workspace.write("r.json", "earlier")
    Path("r.json").chmod(0o640)
    before = set(files())
    with Path("r.json").open() as reader:
        assert workspace.command("merge", "shard.json", "--json=r.json").code == 0
        assert reader.read() == "earlier"
    assert json.loads(Path("r.json").read_text())["results"][0]["id"] == "a"
    assert (set(files()), Path("r.json").stat().st_mode & 0o777) == (before, 0o640)


@pytest.mark.parametrize("command", EVERY_FORMAT)
def test_a_baseline_with_no_result_is_refused(workspace, command):
    workspace.write("base.json", '{"format": 1, "results": []}')
    ran = workspace.command(*COMMANDS[command], "--baseline=base.json")
    assert (ran.code, ran.out) == (2, "")
    assert "the baseline base.json holds no result" in ran.err


@pytest.mark.parametrize("command", SHARDED)
def test_an_empty_shard_is_refused(workspace, command):
    ran = workspace.command(*COMMANDS[command], "--shard=9/9")
    assert ran.code == 2
    assert "this shard has no" in ran.err


@pytest.mark.parametrize("command", ["prove", "mutate"])
def test_a_suite_with_no_property_is_refused(workspace, command):
    workspace.write("properties/lock.yaml", "encoding: lock\nproperties: []\n")
    ran = workspace.command(*COMMANDS[command])
    assert ran.code == 2
    assert "has no property" in ran.err
