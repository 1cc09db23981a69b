"""The ASL tests that a run writes: they compile beside any spec, and get in no later run's way."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.promises.record import RECORDED
from tests.workspace import LOCK, MEND
from verify.asl import read_source
from verify.asl.generated import is_generated

MAIN = "func main() => integer begin return 7; end;"
NAMES = "result contract_holds old_1 first_result first_1 saved_holders pair_1 each_1 idle"
CROWDED = f"""{LOCK}
type Label of enumeration {{contract_applies, result_2}};
type Pair of record {{left: bit}};
{" ".join(f"var {name}: integer;" for name in NAMES.split())}
func Take(pair: Pair) begin holders[3] = pair.left; result = 1; end;
func Peek(idle: integer) => boolean begin return IsFree(); end;
func Empty(core: Core) => boolean begin result = 2; return holders == '0000'; end;
func Free(core: Core) => boolean begin result = if IsFree() then 2 else 3; return IsFree(); end;
func Right(core: Core) => boolean
begin result = if holders == '0000' then 2 else 3; return holders == '0000'; end;
"""
CLAIMS = {
    "reached": "call: Peek, ensures: \"result == old(holders == '0000') || idle != 5\"",
    "same": "same: [Free, Right], from: any",
    "called": "call: Free, from: any, ensures: \"result ==> holders == '0000'\"",
}


def codes(workspace, *words):
    return {name: workspace.command(*words, f"out/lock/{name}.asl").code for name in CLAIMS}


@pytest.fixture(params=["", MAIN], ids=["names", "main"])
def crowded(workspace, request):
    workspace.write("lock.asl", CROWDED + request.param)
    workspace.edit("encodings/lock.yaml", "Acquire, Release", "Take")
    workspace.state(*(f"id: {name}, {claim}" for name, claim in CLAIMS.items()))
    assert set(workspace.prove().verdicts.values()) == {"refuted"}
    return workspace


def test_a_test_fails_until_the_mend_whatever_the_spec_declares(crowded):
    for name in CLAIMS:
        assert "assertion failed" in crowded.command("run", "lock.asl", f"out/lock/{name}.asl").err
    testing = "test", "lock.asl", "--jobs=1", "--tests=out"
    written = list(Path("out/lock").iterdir())
    assert crowded.command(*testing).out.count("error: assertion failed") == len(written)
    crowded.edit("lock.asl", *MEND)
    assert set(codes(crowded, "run", "lock.asl").values()) == {0}
    assert crowded.command(*testing).code == 0


def test_it_fails_under_aslref_too(crowded, aslref):
    for name in CLAIMS:
        command = [*aslref, "lock.asl", f"out/lock/{name}.asl"]
        ran = subprocess.run(command, capture_output=True, text=True)
        assert "assertion failed" in (ran.stdout + ran.stderr).lower()


def test_the_tests_of_sweep_and_equiv_compile_too(workspace):
    spec = f"{CROWDED}func main() => integer begin assert result == 0; return 0; end;"
    workspace.write("lock.asl", spec)
    workspace.write("new.asl", spec.replace(*MEND))
    workspace.command("sweep", "lock.asl", "--only=main", "--jobs=1")
    workspace.command("equiv", "lock.asl", "new.asl", "--function=Free", "--jobs=1")
    assert "assertion failed" in workspace.command("run", "lock.asl", "out/main.asl").err
    assert workspace.command("run", "lock.asl", "out/equiv/Free.asl").code == 0
    assert workspace.command("run", "new.asl", "out/equiv/Free.asl").code == 1
    assert all(is_generated(read_source(path)) for path in Path("out").rglob("*.asl"))


@pytest.mark.parametrize("out", ["out", "my tests", "."])
def test_they_are_no_sources_of_a_later_run(workspace, out):
    workspace.write("lock.asl", f"{LOCK}config DEPTH: integer = 1;")
    workspace.edit("encodings/lock.yaml", "[../lock.asl]", "..\nconfig: {DEPTH: 2}")
    workspace.state(*(f"id: {name}, safe: Release, from: any, expect: refuted" for name in "ab"))
    for _ in range(2):
        assert workspace.prove("--out", out).code == 0
        assert workspace.command("sweep", ".", "--out", out, "--jobs=1").code == 1
    assert workspace.prove().code == workspace.command("check", ".").code == 0
    ran = workspace.command("test", ".", "--jobs=1", "--tests", f"{out}/lock")
    assert "0 passed, 4 failed" in ran.out and "already declared" not in ran.out


def test_those_of_the_first_release_are_known_too():
    tests = list(RECORDED.rglob("*.asl"))
    assert tests and all(is_generated(read_source(path)) for path in tests)


def test_one_that_has_gained_a_declaration_is_a_source(workspace):
    workspace.prove()
    shutil.move("out/lock/exclusive.asl", "mine.asl")
    assert "assertion failed" in workspace.command("run", ".").err
    workspace.edit("mine.asl", "func main", "var mine: intger;\nfunc main")
    assert "intger" in workspace.command("check", ".").err


def test_a_run_says_which_belong_to_properties_that_now_hold(workspace):
    workspace.state("id: a, invariant: BitCount(holders) <= 1", "id: b, safe: Release, from: any")
    assert workspace.prove().err == ""
    workspace.edit("lock.asl", *MEND)
    assert workspace.prove().err == "note: out/lock/a.asl is a test of lock/a, which now holds\n"
    assert Path("out/lock/a.asl").exists()


def test_ids_that_differ_only_in_capitals_get_files_that_differ_in_more(workspace):
    workspace.state(*(f"id: {name}, safe: Release, from: any" for name in ("A", "a", "B")))
    folders = "--out=o", "--itf=o", "--proofs=o"
    workspace.prove(*folders, "--only=lock/A")
    alone = set(Path("o/lock").glob("*.*"))
    workspace.prove(*folders)
    files = set(Path("o/lock").glob("*.*"))
    assert alone < files and len({str(path).lower() for path in files}) == len(files) == 12
    assert {Path("o/lock/a.asl"), Path("o/lock/B.asl")} < files
