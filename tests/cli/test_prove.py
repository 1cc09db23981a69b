import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.workspace import MEND

COLLATZ = """
func Collatz(start: integer) => integer
begin
    var n: integer = start;
    var steps: integer = 0;
    while n > 1 looplimit 1000000 do
        n = if n MOD 2 == 0 then n DIV 2 else 3 * n + 1;
        steps = steps + 1;
    end;
    return steps;
end;
"""


def test_expected_verdicts_exit_0_and_the_trace_is_shown_on_request(workspace):
    ran = workspace.prove("--verbose")
    assert (ran.code, ran.err) == (0, "")
    assert list(ran.verdicts.values()) == ["refuted", "proved", "proved"]
    assert "1. Acquire(core = 3) returns TRUE" in ran.out
    assert "holders: '0000' -> '1000'" in ran.out
    assert ran.out.endswith("every verdict is the expected one\n")


def test_the_counterexample_fails_until_the_defect_is_mended(workspace):
    test = workspace.prove("--out", "my out").results["exclusive"]["counterexample"]["asl_test"]
    assert Path(test) == Path("my out/lock/exclusive.asl").absolute()
    assert workspace.command("run", "lock.asl", test).code == 1
    workspace.edit("lock.asl", *MEND)
    assert workspace.command("run", "lock.asl", test).code == 0


def test_counterexamples_in_a_source_folder_are_not_sources(workspace):
    workspace.edit("encodings/lock.yaml", "../lock.asl", "..")
    workspace.state(*(f"id: {name}, safe: Release, from: any" for name in "ab"))
    assert workspace.prove().proved_afresh == {"a", "b"}
    again = workspace.prove()
    assert (again.code, again.proved_afresh) == (1, set())


def test_a_patch_that_mends_a_known_defect_exits_1(workspace):
    workspace.write("fix.asl", f"readonly func IsFree() => boolean begin return {MEND[1]}; end;")
    ran = workspace.prove("--patch", "fix.asl", "--only", "*/exclusive")
    assert (ran.code, ran.verdicts) == (1, {"exclusive": "proved"})
    assert "differing: lock/exclusive" in ran.out


def test_vacuous_and_ill_defined_differ(workspace):
    workspace.state(
        "id: v, safe: Release, from: any, requires: FALSE",
        "id: i, call: Release, from: any, ensures: 1 DIV core == 5, expect: refuted",
    )
    ran = workspace.prove()
    assert (ran.code, ran.verdicts) == (1, {"v": "vacuous", "i": "ill-defined"})


def test_undecided_exits_3_and_is_not_cached(workspace):
    workspace.write("lock.asl", COLLATZ)
    workspace.write("encodings/lock.yaml", "sources: ../lock.asl")
    workspace.state("id: hard, call: Collatz, ensures: result < 100000")
    for _ in range(2):
        ran = workspace.prove("--timeout=0.05")
        assert (ran.code, ran.verdicts, ran.proved_afresh) == (3, {"hard": "unknown"}, {"hard"})


def test_a_fault_of_ours_exits_70(workspace, monkeypatch):
    monkeypatch.setattr("verify.commands.suite_topic.SuiteTopic.search", lambda *arguments: 1 // 0)
    ran = workspace.prove("--only=*/refusal")
    assert (ran.code, ran.verdicts) == (70, {"refusal": "error"})


def test_queries_are_written_even_from_the_cache(workspace):
    workspace.prove("--only=*/refusal")
    for folder in ("cold", "warm"):
        ran = workspace.prove("--only=*/refusal", "--emit-smt", folder)
        queries = json.loads(Path(folder, "index.json").read_text())["lock/refusal"]
        assert ran.proved_afresh == ({"refusal"} if folder == "cold" else set())
        assert queries and all("(check-sat)" in Path(folder, q).read_text() for q in queries)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--only", "refusal"], "did you mean `lock/refusal`?"),
        (["--only", "lock/*", "--only", "other/*"], "--only `other/*` selects no property"),
        (["--shard", "4/4"], "this shard has no property"),
        (["--shard", "0/2"], "is not I/N"),
        (["--jobs", "0"], "is not a positive whole number"),
        (["--timeout", "nan"], "is not a positive number of seconds"),
        (["--patch", "lokc.asl"], "did you mean `lock.asl`?"),
        (["--html", "lock.asl/x.html"], "cannot write lock.asl/x.html"),
        (["--junit", "report.json"], "--json and --junit both name"),
        (["--baseline", "none.json"], "cannot read none.json"),
        (["--baseline", "lock.asl"], "lock.asl:1:1: error: this is not JSON"),
        ([".", "--bundled"], "not allowed with"),
    ],
)
def test_bad_usage_exits_2(workspace, words, message):
    code, out, err, _ = workspace.prove(*words)
    assert (code, out) == (2, "")
    assert message in err


def test_help_loads_none_of_the_engine():
    script = (
        "import sys\nfrom verify.cli.main import main\n"
        "try: main(['--help'])\nfinally: print(*sys.modules, file=sys.stderr)"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "prove" in ran.stdout
    assert {"yaml", "rich", "z3", "verify.asl", "verify.results"}.isdisjoint(ran.stderr.split())


def test_watch_runs_again_on_save_and_outlives_bad_input(workspace):
    workspace.state("id: p, call: IsFree, from: any, ensures: \"result ==> holders == '0000'\"")
    workspace.edit("encodings/lock.yaml", "../lock.asl", "..")
    command = [sys.executable, "-m", "verify", "prove", "--watch", "--jobs=1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["timeout", "120", *command], text=True, **pipes) as process:

        def next_run():
            lines = []
            while (line := process.stdout.readline()) and not line.startswith("watching"):
                lines.append(line)
            return "".join(lines)

        try:
            assert "1 refuted" in next_run()
            workspace.edit("lock.asl", MEND[0], "holders ==")
            assert "lock.asl:9:22: error" in next_run()
            workspace.edit("lock.asl", "holders ==;", f"{MEND[1]};")
            assert "1 proved" in next_run()
        finally:
            process.terminate()
