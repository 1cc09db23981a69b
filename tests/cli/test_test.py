import json
from pathlib import Path

import pytest

from verify.cli.main import main

SPEC = """\
var count: integer;
func Bump(limit: integer)
begin
    count = count + 1;
    assert count <= limit;
end;
"""


def asl_test(body, before=""):
    return f"{before}\nfunc main() => integer\nbegin\n    {body}\n    return 0;\nend;\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """The exit code, the results by id, and the two output streams."""
    monkeypatch.chdir(tmp_path)
    Path("spec.asl").write_text(SPEC)
    Path("tests").mkdir()

    def run(*words, **tests):
        for name, text in tests.items():
            Path(f"tests/{name}.asl").write_text(text)
        report = Path("out/report.json")
        report.unlink(missing_ok=True)
        code = main(["test", ".", "--tests", "tests", "--json", str(report), *words])
        results = json.loads(report.read_text())["results"] if report.exists() else []
        return code, {result["id"]: result for result in results}, *capsys.readouterr()

    return run


def test_each_test_starts_from_a_fresh_state(run):
    code, results, out, _ = run("--jobs=1", a=asl_test("Bump(1);"), b=asl_test("Bump(1);"))
    assert code == 0
    assert [(name, each["verdict"]) for name, each in results.items()] == [
        ("a.asl", "passed"),
        ("b.asl", "passed"),
    ]
    assert out.startswith("2 passed, 0 failed in ")


def test_it_carries_on_past_every_kind_of_failure(run):
    code, results, out, _ = run(
        "--jobs=1",
        "--timeout=0.5",
        a=asl_test('println "so far"; Bump(0);'),
        b=asl_test("if count == 0 then return 3; end;"),
        c=asl_test("Bump(TRUE);"),
        d=asl_test("while TRUE do Bump(count + 1); end;"),
        e="constant NO_MAIN = 1;",
        f=asl_test("count = 1 << (2 ^ 70 + count);"),
        g=asl_test("Bump(1);"),
    )
    assert code == 1
    assert [each.get("failure", {}).get("cause") for each in results.values()] == [
        *("dynamic-error", "nonzero-result", "bad-input", "timeout", "bad-input"),
        *("out-of-resources", None),
    ]
    assert results["a.asl"]["failure"]["stack"] == [
        {"function": "Bump", "path": "./spec.asl", "line": 5, "column": 5},
        {"function": "main", "path": "tests/a.asl", "line": 4, "column": 23},
    ]
    assert results["d.asl"]["failure"]["stack"][-1]["function"] == "main"
    assert out.splitlines()[:8] == [
        "FAILED a.asl",
        "  ./spec.asl:5:12: error: assertion failed",
        "        assert count <= limit;",
        "               ^^^^^^^^^^^^^^",
        "    in Bump at ./spec.asl:5:5",
        "    in main at tests/a.asl:4:23",
        "  printed:",
        "    so far",
    ]
    assert "1 passed, 6 failed" in out


def test_one_test_does_not_see_the_declarations_of_another(run):
    Path("more.asl").write_text(
        "readonly impdef func Bound() => integer begin return 1; end;"
        "readonly func Twice() => integer begin return 2 * Bound(); end;"
    )
    own = "readonly implementation func Bound() => integer begin return 5; end;"
    own += "func Own() begin pass; end;"
    _, results, _, _ = run(
        "--jobs=1",
        a=asl_test("assert Twice() == 2;"),
        b=asl_test("Own(); assert Twice() == 10;", own),
        c=asl_test("assert Twice() == 2;"),
        d=asl_test("Bump(1); Bump(TRUE);", "func Bump(flag: boolean) begin pass; end;"),
        e=asl_test("Bump(1);"),
        f=asl_test("Own();"),
    )
    assert [each["verdict"] for each in results.values()] == [*["passed"] * 5, "failed"]


def test_a_patch_applies_to_every_test(run, tmp_path_factory):
    patch = tmp_path_factory.mktemp("patch") / "patch.asl"
    patch.write_text("func Bump(limit: integer) begin pass; end;")
    assert run(a=asl_test("Bump(0);"))[0] == 1
    assert run("--patch", str(patch))[0] == 0


def test_shards_divide_the_selected_tests(run):
    tests = {name: asl_test("pass;") for name in ("a1", "a2", "a3", "b1")}
    shards = [list(run("--only=a*", f"--shard={i}/2", **tests)[1]) for i in (1, 2)]
    assert shards == [["a1.asl", "a3.asl"], ["a2.asl"]]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--only=alpah"], "error: no test matches `alpah`\n  hint: did you mean `alpha`?\n"),
        (["--shard=2/2"], "error: this shard has no test\n"),
        (["--tests=missing"], "error: missing: no such file or folder\n"),
        (["--json=spec.asl/x"], "error: cannot write spec.asl/x"),
    ],
)
def test_bad_input_exits_2(run, words, message):
    code, _, _, err = run(*words, alpha=asl_test("pass;"))
    assert code == 2
    assert err.startswith(message)


@pytest.mark.parametrize("word", ["--shard=0/2", "--shard=3/2", "--jobs=0", "--timeout=nan"])
def test_bad_usage_exits_2(run, word):
    with pytest.raises(SystemExit) as raised:
        run(word)
    assert raised.value.code == 2
