"""`--proofs` and `--no-search`: a damaged or stale certificate costs time and nothing else."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.workspace import MEND


def files(folder="proofs"):
    return {str(p.relative_to(folder)): p.read_text() for p in Path(folder).rglob("*.json")}


def said(ran):
    return {name: {**each, "seconds": 0, "cached": 0} for name, each in ran.results.items()}


@pytest.fixture
def prove(workspace, sums):
    folder = sums()
    return lambda *words: workspace.prove(folder, "--proofs=proofs", *words)


def test_a_whole_suite_passes_with_no_search(prove, monkeypatch):
    found, written = prove(), files()
    assert {"small/b-can-grow.json", "small/summary/Double.json", "small/action/Add.json"} < {
        *written
    }
    assert json.loads(written["small/b-is-even.json"])["proof"]["step"]["lemmas"] == ["a-is-even"]
    for search in ("one_step_proof", "seek_completion", "as_found", "shrunk"):
        monkeypatch.setattr(f"verify.commands.suite_topic.{search}", lambda *_: 1 // 0)
    for words in (["--no-search"], ["--no-cache"], []):
        ran = prove(*words)
        assert (ran.code, said(ran), files()) == (0, said(found), written)


def test_they_are_the_same_bytes_in_every_run(workspace, sums):
    def written(seed, jobs):
        words = ["prove", sums(), "--no-cache", "--jobs", jobs, "--proofs", seed]
        environment = {**os.environ, "PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-m", "verify", *words], env=environment, check=True)
        return files(seed)

    assert written("1", "1") == written("2", "3") != {}


def test_what_the_cache_knows_is_written_but_does_not_stand_in_for_a_certificate(prove):
    prove()
    written = files()
    Path("proofs/small/mix-adds.json").unlink()
    ran = prove("--no-search")
    assert (ran.code, ran.verdicts["mix-adds"]) == (3, "unknown")
    assert "there is no certificate" in ran.out and "without --no-search" in ran.out
    assert (prove().proved_afresh, files()) == (set(), written)


@pytest.mark.parametrize(
    "damage",
    [b"", b"\xff\xfe", b"[" * 100_000, b'{"format": 1}', b'{"format": 1, "proof": {"k": 9}}'],
    ids=["empty", "binary", "deep", "no proof", "wrong"],
)
def test_damage_costs_only_time(prove, damage):
    found, written = prove(), files()
    for path in written:
        Path("proofs", path).write_bytes(damage)
    ran = prove("--no-search")
    assert (ran.code, set(ran.verdicts.values())) == (3, {"unknown"})
    assert (said(prove("--no-cache")), files()) == (said(found), written)


def test_a_lost_certificate_of_a_lemma_or_a_summary_is_missed(prove):
    prove()
    Path("proofs/small/a-is-even.json").unlink()
    assert prove("--no-search").verdicts["b-is-even"] == "unknown"
    prove()
    Path("proofs/small/summary/Double.json").unlink()
    assert "summary of Double" in prove("--no-search").results["a-is-even"]["reason"]


def test_as_an_editor_on_windows_saves_them(prove):
    prove()
    for path, text in files().items():
        Path("proofs", path).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert prove("--no-search").code == 0


def test_a_harmless_edit_keeps_them_and_a_real_one_does_not(workspace):
    def prove(*words):
        return workspace.prove("--proofs=proofs", *words).verdicts

    before = prove()
    workspace.edit("lock.asl", "return FALSE;", "// Taken.\n    let no = FALSE; return no;")
    assert prove("--no-search") == before
    workspace.edit("lock.asl", *MEND)
    assert prove("--no-search")["exclusive"] == "unknown"
    assert prove()["exclusive"] == prove("--no-search")["exclusive"] == "proved"
    workspace.edit("lock.asl", "let no", "holders = '0000'; let no")
    assert (prove("--no-search")["refusal"], prove()["refusal"]) == ("unknown", "refuted")


def test_a_link_is_not_written_through(workspace):
    workspace.write("precious.txt", "mine")
    Path("proofs/lock").mkdir(parents=True)
    Path("proofs/lock/refusal.json").symlink_to(Path("precious.txt").resolve())
    assert workspace.prove("--proofs=proofs").code == 0
    assert Path("precious.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("words", "message"),
    [(["--no-search"], "needs --proofs"), (["--proofs=lock.asl"], "cannot write lock.asl")],
)
def test_bad_usage(workspace, words, message):
    ran = workspace.prove(*words)
    assert ran.code == 2 and message in ran.err


def test_a_stored_trace_does_not_hide_that_a_claim_has_become_ill_defined(workspace):
    workspace.state("id: p, call: IsFree, from: any, ensures: result, expect: refuted")
    assert workspace.prove("--proofs=proofs").code == 0
    workspace.edit("properties/lock.yaml", "ensures: result", "ensures: 1 DIVRM UInt(holders) > 1")
    assert workspace.prove("--proofs=proofs").verdicts == {"p": "ill-defined"}
