"""A suite's properties as pytest's tests."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import verify

OPTIONS = "-q", "--disable-plugin-autoload", "-p", "verify.pytest_plugin", "--pto-jobs=1"


@pytest.fixture
def run(workspace, capsys):
    """In this process, beside a test of the user's own. One property fails."""
    workspace.edit("properties/lock.yaml", "    expect: refuted\n", "")
    workspace.write("test_other.py", "def test_other(): pass")
    workspace.write("pytest.ini", "[pytest]\naddopts = --import-mode=importlib --assert=plain")

    def run(*words):
        code = pytest.main([*OPTIONS, *words])
        sys.modules.pop("test_other", None)
        return code, "".join(capsys.readouterr())

    return run


@pytest.fixture
def batches(monkeypatch):
    """The names that each call of `prove` decides."""
    found, prove = [], verify.prove

    def recording(*arguments, **options):
        results = prove(*arguments, **options)
        found.append([result.id for result in results])
        return results

    monkeypatch.setattr(verify, "prove", recording)
    return found


def test_properties_are_collected_only_when_asked_and_decided_together(run, batches):
    assert "1 passed in" in run()[1]
    code, out = run("--pto-suite=.", "-k", "not acquire")
    assert (code, batches) == (1, [["exclusive", "refusal"]])
    assert "1 failed, 2 passed, 1 deselected" in out
    assert "2. Acquire(core = " in out


@pytest.mark.parametrize("root", [".", "elsewhere"])
def test_a_node_id_runs_that_property_again(run, workspace, batches, root):
    Path(root).mkdir(exist_ok=True)
    workspace.edit("properties/lock.yaml", "id: exclusive", "id: only[1]")
    words = f"--rootdir={root}", "--pto-suite=."
    (node,) = re.findall(r"FAILED (\S+)", run(*words)[1])
    assert node.endswith("properties/lock.yaml::lock/only[1]")
    for again in ([*words, node], [node], [*words, "--last-failed"]):
        assert "1 failed" in run(*again)[1]
        assert batches[-1] == ["only[1]"], again


@pytest.mark.parametrize(
    ("named", "count"),
    [
        ("test_other.py::test_other", 1),
        ("test_other.py", 1),
        ("properties/lock.yaml", 3),
        (".", 4),
        ("properties", 3),
        ("--pto-suite=../a suite", 4),
    ],
)
def test_naming_a_file_or_a_test_leaves_the_other_properties_out(run, named, count):
    out = run("--pto-suite=.", "--collect-only", named)[1]
    assert out.count("::") == count
    assert ("other properties are left out" in out) == (".py" in named or ".yaml" in named)


def test_bad_input_fails_and_stays_text(run, workspace, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    workspace.edit("lock.asl", "return TRUE;", "return 1; // ##[add-mask]x")
    code, out = run("--pto-suite=.")
    assert (code, "3 failed, 1 passed" in out) == (1, True)
    assert "## [add-mask]" in out and "##[" not in out
    code, out = run("--pto-suite=absent")
    assert (code, "is not a suite" in out) == (pytest.ExitCode.INTERRUPTED, True)


def test_one_of_xdists_workers_decides_for_all(run, workspace):
    workspace.write(
        "conftest.py",
        "import verify\n"
        "def prove(*arguments, prove=verify.prove, **options):\n"
        "    with open('calls', 'a') as file: file.write('call ')\n"
        "    return prove(*arguments, **options)\n"
        "verify.prove = prove\n",
    )
    words = *OPTIONS, "-p", "xdist.plugin", "-n2", "--dist=each", "--pto-suite=."
    ran = subprocess.run([sys.executable, "-m", "pytest", *words], capture_output=True, text=True)
    assert "2 failed, 6 passed" in ran.stdout
    assert Path("calls").read_text() == "call "
