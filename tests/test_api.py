"""The Python API."""

from pathlib import Path

import pytest

import verify
from tests.workspace import MEND


def test_every_public_name_loads():
    assert [getattr(verify, name).__name__ for name in verify.__all__] == verify.__all__
    assert [name for name in dir(verify) if not name.startswith("_")] == verify.__all__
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


@pytest.mark.parametrize("kind", [str, Path])
def test_one_patch_needs_no_list(workspace, kind):
    workspace.write("fix.asl", f"readonly func IsFree() => boolean begin return {MEND[1]}; end;")
    (result,) = verify.prove(".", only="*/exclusive", patches=kind("fix.asl"))
    assert result.verdict is verify.Verdict.PROVED


def test_a_loaded_suite_outlives_a_change_of_folder(workspace, monkeypatch, tmp_path):
    suite = verify.load_suite(".")
    monkeypatch.chdir(tmp_path)
    (result,) = verify.prove(suite, only="*/refusal")
    assert result.verdict is verify.Verdict.PROVED
    assert Path(result.position.path).is_file()
