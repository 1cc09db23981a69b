import re
from pathlib import Path

import pytest

from verify import load_suite


def uncommented(path):
    return re.sub(r"(?m)^( *)# ", r"\1", Path(path).read_text())


def test_the_starter_suite_runs_and_its_stubs_can_be_filled_in(workspace):
    Path("lock.asl").rename("my: lock.asl")
    ran = workspace.command("init", "my: lock.asl", "--into", "new suite")
    assert (ran.code, ran.out.splitlines()[-1]) == (0, "next: pto-verify prove 'new suite'")
    ran = workspace.prove("new suite")
    assert (ran.code, ran.verdicts["Acquire-never-fails"]) == (0, "proved")

    for part in ("encodings", "properties"):
        path = f"new suite/{part}/my-lock.yaml"
        text = uncommented(path).replace("FUNCTION", "Release").replace("EXPRESSION", "TRUE")
        workspace.write(path, text)
    assert "## At most one core MUST hold the lock." in text
    suite = load_suite("new suite")
    assert [each.call.text for each in suite.encodings["my-lock"].actions] == ["Acquire", "Release"]
    assert [stated.id for stated in suite.properties[-2:]] == ["Release-never-fails", "lock-001"]
    assert suite.properties[-1].clause.text == "LOCK-001"


def test_it_runs_even_where_every_function_can_fail(workspace):
    workspace.write("odd.asl", "func Odd(n: integer) begin assert n MOD 2 == 1; end;")
    assert workspace.command("init", "odd.asl", "--into=new").code == 0
    ran = workspace.prove("new")
    assert (ran.code, ran.verdicts) == (0, {"Odd-can-complete": "reached"})


def test_it_overwrites_nothing(workspace):
    Path("encodings/lock.yaml").unlink()
    before = Path("properties/lock.yaml").read_text()
    code, _, err, _ = workspace.command("init", "lock.asl")
    assert (code, err.splitlines()[0]) == (2, "error: properties/lock.yaml exists")
    assert Path("properties/lock.yaml").read_text() == before
    assert not Path("encodings/lock.yaml").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("var x: integer;", "found no function"),
        ("var x: intger;", "bad.asl:1:8: error"),
        (
            "var x: integer = F(0);\nfunc F(n: integer) => integer begin return 1 DIV n; end;",
            "bad.asl:2:44: error: a global's initial value fails",
        ),
        ("func F() begin assert FALSE; end;", "seen to complete; F-can-complete is"),
    ],
)
def test_it_writes_nothing_for_sources_that_give_no_suite(workspace, text, message):
    workspace.write("bad.asl", text)
    code, _, err, _ = workspace.command("init", "bad.asl", "--into=new")
    assert code == 2
    assert message in err
    assert not Path("new").exists()


@pytest.mark.parametrize(
    "text",
    [
        "func J(a: integer, b: bit) begin pass; end; func J(a: bit) begin pass; end;",
        "var r: bit;\naccessor R() <=> v: bit begin getter return r; end; setter r = v; end; end;",
        "func Low{N}(x: bits(N)) => bit begin return x[0]; end;",
        "func Low{N: integer{4, 16}}(x: bits(N)) => bit begin return x[0]; end;",
    ],
    ids=["overloads", "accessor", "generic", "constrained"],
)
def test_any_kind_of_function_starts_a_suite(workspace, text):
    workspace.write("odd.asl", text)
    assert workspace.command("init", "odd.asl", "--into=new").code == 0
    workspace.write("new/encodings/odd.yaml", uncommented("new/encodings/odd.yaml"))
    ran = workspace.prove("new")
    assert (ran.code, set(ran.verdicts.values())) == (0, {"reached" if "{N}" in text else "proved"})
