"""The Python API and the pytest plugin."""

import subprocess
import sys

import pytest

import verify
from tests.workspace import MEND


def test_every_public_name_loads():
    assert [getattr(verify, name).__name__ for name in verify.__all__] == verify.__all__
    assert not hasattr(verify, "Path")


def test_prove_gives_typed_results(workspace):
    (result,) = verify.prove(verify.load_suite("."), only="*/exclusive")
    assert result.verdict is verify.Verdict.REFUTED
    assert result.standing is verify.Standing.AS_EXPECTED
    assert [step.call for step in result.counterexample.steps] == ["Acquire", "Acquire"]
    workspace.write("fix.asl", f"readonly func IsFree() => boolean begin return {MEND[1]}; end;")
    (result,) = verify.prove(".", only=["*/exclusive"], patches=["fix.asl"])
    assert result.standing is verify.Standing.DIFFERS
    with pytest.raises(verify.InputError, match="selects no property"):
        verify.prove(".", only="other")


def test_a_generator_selects_as_a_list_does(workspace):
    results = verify.prove(".", only=(each for each in ["*/refusal"]))
    assert [result.id for result in results] == ["refusal"]
    with pytest.raises(verify.InputError, match="selects no property"):
        verify.prove(".", only=(each for each in ["other"]))


def run_pytest(*words):
    command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"]
    ran = subprocess.run([*command, "-p", "verify.pytest_plugin", *words], capture_output=True)
    return ran.returncode, ran.stdout.decode()


def test_pytest_collects_properties_only_when_asked(workspace):
    assert run_pytest()[0] == pytest.ExitCode.NO_TESTS_COLLECTED
    workspace.edit("properties/lock.yaml", "    expect: refuted\n", "")
    workspace.write("test_other.py", "def test_other(): pass")
    code, out = run_pytest("--pto-suite=.", "-k", "not acquire")
    assert code == 1
    assert "1 failed, 2 passed, 1 deselected" in out
    assert "FAILED properties::lock/exclusive" in out
    assert "2. Acquire(core = " in out
