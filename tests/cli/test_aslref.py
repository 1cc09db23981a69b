"""`pto-verify-aslref`. The kinds and the codes here are those that ASLRef gives."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from verify.cli import aslref as command

# The body of `main`, the kind of error, and the exit code.
PROGRAMS = [
    ('println "ok"; return 0;', None, 0),
    ("return 259;", None, 3),
    ("return 0", "Grammar", 1),
    ("return TRUE; end; func Later() begin let = 1;", "Grammar", 1),
    ("return 1 # 2;", "Lexical", 1),
    ("return TRUE;", "Type", 1),
    ("return absent;", "Static", 1),
    ('println "before"; assert 1 == 2; return 0;', "Dynamic", 1),
    ("var n: integer = 0; return 1 DIV n;", "Dynamic", 1),
    ("throw Fault {-}; end; type Fault of exception {-}; func F() begin pass;", "Dynamic", 1),
]


@pytest.fixture
def run(workspace, capsys):
    def run(*words):
        try:
            code = command.main(words)
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run


def kind_in(text):
    return next(iter(re.findall(r"(?m)^ASL (\w+) error:", text)), None)


def save(body):
    Path("t.asl").write_text(f"func main() => integer\nbegin\n    {body}\nend;\n")


@pytest.mark.parametrize(("body", "kind", "code"), PROGRAMS)
def test_each_kind_of_error_has_its_prefix(run, body, kind, code):
    save(body)
    ran = run("--type-check-strict", "t.asl")
    assert (ran[0], kind_in(ran[2])) == (code, kind)
    assert ran[2].startswith("File t.asl, line ") == bool(kind)
    is_refused = kind not in (None, "Dynamic")
    assert run("--type-check-strict", "--no-exec", "t.asl")[:2] == (is_refused, "")


@pytest.mark.parametrize("body", [each[0] for each in PROGRAMS])
def test_aslref_agrees(run, aslref, body):
    save(body)
    theirs = subprocess.run([*aslref, "t.asl"], capture_output=True, text=True)
    code, out, err = run("t.asl")
    assert (code, out, kind_in(err)) == (theirs.returncode, theirs.stdout, kind_in(theirs.stderr))


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("t.asl --type-check-no-warn lock.asl", 1, "ASL Dynamic error: assertion failed"),
        ("-1 t.asl lock.asl --patch mend.asl", 0, ""),
        ("--no-exec t.asl lock.asl --exec", 1, "in Release at lock.asl"),
        ("lock.asl", 1, "ASL Dynamic error: there is no `main`"),
        ("absent.asl", 1, 'cannot find file "absent.asl"'),
        ("--no-exec", 1, "No files supplied!"),
        ("--print-lisp t.asl", 2, "--print-lisp is not supported"),
        ("-0 t.asl", 2, "-0 is not supported"),
    ],
)
def test_the_command_line(run, workspace, line, code, message):
    save("Release(0); return 0;")
    workspace.write("mend.asl", "func Release(core: Core) begin pass; end;")
    ran = run(*line.split())
    assert (ran[0], message in ran[2]) == (code, True)


def test_ptos_canaries_pass(pto_spec):
    program = shutil.which("pto-verify-aslref", path=Path(sys.executable).parent)
    script, variables = pto_spec / "scripts/check-toolchain", {**os.environ, "ASLREF": program}
    ran = subprocess.run([script], env=variables, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
