"""What a run prints, and where."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

TRACE = "1. Acquire(core = 3) returns TRUE"
KNOWN = "id: known, invariant: BitCount(holders) <= 1, expect: refuted"
WITNESS = "id: witness, reachable: holders == '0100'"
BROKEN = "id: broken, safe: Release, from: any, assumes: Only its own."


def shell(line, **variables):
    script = f'pv() {{ "{sys.executable}" -m verify "$@"; }}; {line}; exit ${{PIPESTATUS[0]}}'
    ran = subprocess.run(["bash", "-c", script], capture_output=True, env=os.environ | variables)
    assert b"Traceback" not in ran.stdout + ran.stderr
    return ran.returncode, ran.stdout.decode("ascii"), ran.stderr.decode("ascii")


@pytest.mark.parametrize("only", ["*", "*/known"])
def test_an_expected_result_takes_one_line(workspace, only):
    workspace.state(KNOWN, WITNESS)
    lines = workspace.prove("--only", only).out.splitlines()
    assert sum(" lock/known" in line for line in lines) == 1
    assert [line for line in lines if line.startswith("      ")] == []
    assert "Acquire(3)" in Path("out/lock/known.asl").read_text()


def test_verbose_prints_expected_traces_and_witnesses(workspace):
    workspace.state(KNOWN, WITNESS)
    out = workspace.prove("--verbose").out
    assert TRACE in out and "1. Acquire(core = 2) returns TRUE" in out


def test_assumptions_come_once_and_then_what_is_unexpected(workspace):
    workspace.edit("encodings/lock.yaml", "actions:", "assumes: Shared by all.\nactions:")
    workspace.state(BROKEN, KNOWN, WITNESS)
    for words in ([], ["--verbose"], ["--only=*/broken"]):
        before, _, last = workspace.prove(*words).out.rpartition("refuted     lock/broken")
        notes = {x.partition("] ")[2]: x[1] for x in before.splitlines() if x.startswith("[")}
        assert before.count("Shared by all.") == 1
        numbers = last.splitlines()[0].rpartition("  ")[2]
        assert notes["Shared by all."] in numbers and notes["Only its own."] in numbers
        assert "fails: assertion failed" in last and "lock/known" not in last


@pytest.mark.parametrize(
    ("words", "detail"),
    [
        (["clauses", "--jobs=1"], TRACE),
        (["merge", "report.json"], TRACE),
        (["sweep", "lock.asl", "--jobs=1"], "proved      IsFree"),
        (["sweep", "lock.asl", "--jobs=1", "--baseline=swept.json"], "call Release(core = 0)"),
        (["mutate", "--jobs=1", "--function=IsFree", "--only=*/exclusive"], "-    return holders"),
        (["test", "lock.asl", "--tests=passes.asl", "--jobs=1"], "PASSED passes.asl"),
    ],
)
def test_the_other_commands_say_more_when_verbose(workspace, words, detail):
    workspace.prove()
    workspace.write("passes.asl", "func main() => integer begin return 0; end;")
    workspace.reporting("sweep", "lock.asl", "--jobs=1", report="swept.json")
    quiet, verbose = workspace.command(*words), workspace.command(*words, "--verbose")
    assert quiet.code == verbose.code
    assert detail in verbose.out and detail not in quiet.out


@pytest.mark.parametrize("words", [["prove"], ["clauses"], ["sweep", "lock.asl"]])
def test_a_dash_is_standard_output(workspace, words):
    ran = workspace.command(*words, "--jobs=1", "--json", "-")
    assert json.loads(ran.out)["format"] == 1
    assert "refuted" in ran.err and not Path("-").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--junit=-", "--sarif=-"], "both name standard output"),
        (["--out=-"], "takes a folder"),
        (["--junit=-", "--jobs=0"], "positive whole number"),
    ],
)
def test_a_dash_never_becomes_a_file(workspace, words, message):
    ran = workspace.command("prove", *words)
    assert ran.code == 2 and message in ran.err and not Path("-").exists()


@pytest.mark.parametrize(
    "line", ["prove --jobs 1 --json -", "test lock.asl --tests passes.asl --verbose --jobs 1"]
)
def test_a_reader_that_has_left_changes_no_exit_code(workspace, line):
    workspace.write("passes.asl", "func main() => integer begin return 0; end;")
    assert shell(f"pv {line} 2>&1 | true", GITHUB_ACTIONS="true")[0] == 0


def test_a_program_that_prints_stops_with_its_reader(workspace):
    loop = "while TRUE looplimit 2^60 do println 1; end;"
    workspace.write("loop.asl", f"func main() => integer begin {loop} return 0; end;")
    assert shell("pv run loop.asl | head -1")[:2] == (130, "1\n")


def test_a_terminal_that_is_not_utf_8_gets_escapes(workspace):
    workspace.state(f"{KNOWN}, says: 锁")
    code, out, _ = shell("pv prove --verbose --jobs 1", PYTHONIOENCODING="ascii")
    assert code == 0 and "says: \\u9501" in out


@pytest.mark.skipif(sys.platform != "linux", reason="it takes /dev/full and Linux's limits")
class TestAShortage:
    def test_of_room_for_the_output_loses_no_report(self, workspace):
        code, _, err = shell("pv prove --jobs 1 --json r.json > /dev/full")
        assert code == 2 and "standard output: No space left" in err
        assert len(json.loads(Path("r.json").read_text())["results"]) == 3

    @pytest.mark.parametrize("line", ["prove --jobs 1", "init lock.asl --into new"])
    def test_of_room_for_any_file(self, workspace, line):
        code, _, err = shell(f"ulimit -f 0; pv {line}")
        assert code == 2 and "fault" not in err

    @pytest.mark.parametrize("megabytes", [1, 50])
    def test_of_memory_is_no_fault(self, workspace, megabytes):
        code, out, _ = shell(f"pv prove --jobs 1 --memory {megabytes}")
        assert code == 0 or (code == 3 and "raise --memory" in out)
