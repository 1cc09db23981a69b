import json
from pathlib import Path

import pytest

from verify.cli.main import main

SPEC = """
var table: array [[10]] of integer;
func Alone(x: integer)
begin
    assert x != 3;
end;
func Store(i: integer)
begin
    table[[i]] = 1;
end;
func Decode(word: bits(4)) => integer
begin
    return 100 DIVRM Abs(UInt(word) - 12);
end;
func Step(word: bits(4))
begin
    let value = Decode(word);
    Store(UInt(word[2:0]));
end;
func Wrapper(i: integer)
begin
    Store(i);
end;
func Fine() => integer
begin
    return table[[0]];
end;
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def sweep(text, *options, report="report.json"):
        Path("spec.asl").write_text(text)
        code = main(["sweep", "spec.asl", "--jobs", "1", "--json", report, *options])
        return code, json.loads(Path(report).read_text()) if code != 2 else None

    return sweep


def verdicts(report):
    return {result["id"]: result["verdict"] for result in report["results"]}


def test_errors_are_grouped_by_place_and_ranked(run, capsys):
    code, report = run(SPEC, "--entry", "Step")
    assert code == 1
    assert [name for name, verdict in verdicts(report).items() if verdict == "proved"] == ["Fine"]
    groups = [
        (group["function"], group["reach"], [each["id"] for each in group["reached_from"]])
        for group in report["errors"]
    ]
    assert groups == [
        ("Decode", "entry", ["Step", "Decode"]),
        ("Store", "caller", ["Wrapper", "Store"]),
        ("Alone", "alone", ["Alone"]),
    ]
    shown = capsys.readouterr().out
    assert shown.index("spec.asl:13:") < shown.index("spec.asl:9:") < shown.index("spec.asl:5:")
    assert "decided 6 of 6 (100%); of those with something to check, 6 of 6 (100%)" in shown


def test_a_test_fails_until_the_defect_is_mended(run):
    _, report = run(SPEC, "--only", "Step")
    [result] = report["results"]
    test = result["counterexample"]["asl_test"]
    assert main(["run", "spec.asl", test]) == 1
    Path("mend.asl").write_text("func Decode(word: bits(4)) => integer begin return 1; end;")
    assert main(["run", "spec.asl", test, "--patch", "mend.asl"]) == 0
    assert run(SPEC, "--only", "Step", "--patch", "mend.asl")[0] == 0


def test_shards_and_jobs_change_no_verdict(run):
    _, whole = run(SPEC, "--jobs", "2")
    for index in (1, 2):
        run(SPEC, "--shard", f"{index}/2", report=f"{index}.json")
    assert main(["merge", "1.json", "2.json", "--json", "merged.json"]) == 1
    merged = json.loads(Path("merged.json").read_text())
    assert list(verdicts(merged).items()) == list(verdicts(whole).items())
    assert merged["errors"] == whole["errors"]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("var table", "// Moved down.\n\n\nvar table", 0),
        ("assert x != 3;", "let y = x;\n  assert x /* still */\n !=3;", 0),
        ("assert x != 3;", "pass;", 0),
        ("func Fine", "func Renamed", 0),
        ("assert x != 3;", "assert x != 3; assert x != 4;", 1),
        ("table[[i]] = 1;", "if i < 0 then table[[i]] = 1; else table[[i]] = 2; end;", 1),
        ("return table[[0]];", "Store(10); return 0;", 1),
        ("word[2:0]", "word[3:0]", 1),
    ],
)
def test_a_baseline_lets_only_new_errors_fail(run, capsys, old, new, code):
    run(SPEC, "--entry", "Step")
    capsys.readouterr()
    assert run(SPEC.replace(old, new), "--entry", "Step", "--baseline", "report.json")[0] == code
    assert ("test: " in capsys.readouterr().out) == bool(code)


def test_a_function_that_was_undecided_may_stay_so(run):
    text = 'func Join(s: string) => string begin return s ++ "x"; end;'
    assert run(text)[0] == 3
    assert run(text, "--baseline", "report.json")[0] == 0
    assert run(text.replace("Join", "Other"), "--baseline", "report.json")[0] == 3


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (SPEC, ["--entry", "Stpe"], "did you mean `Step`"),
        (SPEC, ["--only", "Z*"], "names no function"),
        (SPEC, ["--shard", "9/9"], "this shard has no function"),
        (SPEC, ["--baseline", "spec.asl"], "this is not JSON"),
        ("var x: integer;", [], "the sources have no function"),
        ("func F() begin y = 1; end;", [], "spec.asl:1:16"),
        ("var n = 0; var x = 1 DIVRM (n as integer); func F() begin pass; end;", [], "initial"),
    ],
)
def test_bad_input_is_explained(run, capsys, text, options, message):
    assert run(text, *options)[0] == 2
    assert message in capsys.readouterr().err


def test_each_error_in_a_pto_unit_gets_a_test_in_that_form(tmp_path):
    unit = tmp_path / "asl/arch/pair.asl"
    unit.parent.mkdir(parents=True)
    unit.write_text("// PTO-UNIT: {}\nfunc F(x: integer) begin assert x != 1; assert x != 2; end;")
    assert main(["sweep", str(unit), "--jobs", "1", "--out", str(tmp_path / "out")]) == 1
    tests = [path.read_text() for path in (tmp_path / "out/tests/asl/arch/pair").iterdir()]
    records = [json.loads(test.splitlines()[0].removeprefix("// PTO-TEST: ")) for test in tests]
    assert len({record["id"] for record in records}) == 2
