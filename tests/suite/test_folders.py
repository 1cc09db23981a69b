"""Every search of a folder reads a file, refuses it by name, or leaves it alone as documented."""

import errno
import os
from pathlib import Path

import pytest

from verify.asl import read_sources
from verify.cli.watching import _Inputs
from verify.errors import InputError
from verify.suite.loading import load_suite
from verify.suite.programs import encoding_sources, reference_files
from verify.testing.cases import discover

CLAIM = "encoding: e\nproperties:\n  - {id: ID, safe: F}\n"


def write(path, text=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(CLAIM.replace("ID", path.stem.strip(".#~")) if text is None else text)


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "suite/encodings/e.yaml", "sources: [..]\nreference: ../model.py\n")
    (tmp_path / "suite/properties").mkdir()
    return tmp_path / "suite/properties"


SEARCHES = {
    "sources": (".asl", lambda folder: [Path(each.path).stem for each in read_sources([folder])]),
    "tests": (".asl", lambda folder: [case.path.stem for case in discover([folder])]),
    "suite": (".yaml", lambda folder: [each.id for each in load_suite(folder.parent).properties]),
}
each_search = pytest.mark.parametrize(("suffix", "search"), SEARCHES.values(), ids=SEARCHES)


@each_search
def test_capitals_and_links_are_read_once_and_hidden_files_never(folder, tmp_path, suffix, search):
    for name in ["a", "real/c", "._hidden", ".ipynb_checkpoints/copy", "../../elsewhere/d"]:
        write(folder / f"{name}{suffix}")
    write(folder / f"b{suffix.upper()}")
    (folder / "linked").symlink_to(tmp_path / "elsewhere")
    (folder / "alias").symlink_to("real")
    (folder / "real/cycle").symlink_to("..")
    (folder / f".#a{suffix}").symlink_to("an editor's lock")
    assert sorted(search(folder)) == ["a", "b", "c", "d"]


@each_search
@pytest.mark.parametrize("target", ["missing", "broken"])
def test_a_link_that_leads_nowhere_is_refused(folder, suffix, search, target):
    write(folder / f"a{suffix}")
    (folder / "broken").symlink_to(target)
    with pytest.raises(InputError, match=r"cannot read .*broken") as caught:
        search(folder)
    assert caught.value.hint == f"it is a link to {target}"


@each_search
def test_a_folder_that_cannot_be_read_is_refused(folder, monkeypatch, suffix, search):
    write(folder / f"a{suffix}")
    write(folder / f"locked/b{suffix}")
    scandir = os.scandir

    def as_an_ordinary_user(path):  # Permissions do not stop root.
        if Path(path).name == "locked":
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", as_an_ordinary_user)
    with pytest.raises(InputError, match=r"cannot read .*locked: Permission denied"):
        search(folder)


def test_what_is_hidden_is_read_when_it_is_named(tmp_path):
    write(tmp_path / ".spec/a.asl")
    write(tmp_path / ".b.asl")
    named = [tmp_path / ".spec", tmp_path / ".b.asl"]
    assert len(read_sources(named)) == len(discover(named)) == 2


def test_a_link_does_not_rename_a_test(tmp_path):
    write(tmp_path / "z/deep/a.asl")
    (tmp_path / "alias").symlink_to("z/deep")
    assert [case.id for case in discover([tmp_path])] == ["z/deep/a.asl"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("properties/q.yalm", ""),
        ("properties/q.yaml ", ""),
        ("properties/q", CLAIM),
        ("properties/q.yaml.txt", f"\ufeff# Claims.\r\n---\r\n{CLAIM}"),
        ("properties/q.yaml.bak", CLAIM),
        ("properties/q.json", '{\n  "properties": [], "encoding": "e"}'),
        ("encodings/f.conf", "config: {N: 1}\nsources: [a.asl]\n"),
    ],
)
def test_a_misnamed_suite_file_is_refused(folder, name, text):
    write(folder.parent / name, text)
    with pytest.raises(InputError, match=f"{name} looks like a suite file"):
        load_suite(folder.parent)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.md", f"# Claims\n\n{CLAIM}"),
        ("notes.md", f"Write a claim so:\n\n{CLAIM}"),
        ("schema.json", '{"$schema": "x", "properties": {"encoding": {}}}'),
        ("schema.json", '{"properties": {"encoding": {}}}'),
        ("report.xml", "<testsuites/>"),
        ("helpers.asl", "config N: integer = 1;"),
        *((backup, CLAIM) for backup in ["a.yaml~", "a.yaml.bak", "a.yaml.orig", "#a.yaml#"]),
    ],
)
def test_other_files_may_stand_beside_suite_files(folder, name, text):
    write(folder / "a.yaml")
    write(folder / name, text)
    assert [each.id for each in load_suite(folder.parent).properties] == ["a"]


def test_counterexamples_are_not_sources_even_through_a_link(folder):
    write(folder.parent / "a.asl")
    write(folder.parent.parent / "written/test.asl")
    (folder.parent / "out").symlink_to("../written")
    (folder.parent / "latest").symlink_to("../written")
    found = encoding_sources(load_suite(folder.parent).encodings["e"])
    assert [Path(each.path).name for each in found] == ["a.asl"]


def test_a_reference_model_may_import_through_a_link(folder, tmp_path):
    for name in ["suite/model.py", "shared/alu.py", "suite/venv/pyvenv.cfg", "suite/venv/x.py"]:
        write(tmp_path / name)
    (folder.parent / "package").symlink_to(tmp_path / "shared")
    (folder.parent / "broken").symlink_to("missing")
    found = reference_files(load_suite(folder.parent).encodings["e"])
    assert [path.name for path in found] == ["model.py", "alu.py"]


def test_watching_sees_what_a_run_would_read_or_refuse(folder, tmp_path):
    def is_noticed(change, path):
        inputs = _Inputs([folder], folder / "out")
        change(path)
        return inputs.are_changed_by([str(path)])

    write(tmp_path / "elsewhere/a.ASL")
    write(folder / "q.yalm")
    (folder / "linked").symlink_to(tmp_path / "elsewhere")
    (folder / "broken").symlink_to("missing")
    assert tmp_path / "elsewhere" in _Inputs([folder], folder / "out").folders
    assert is_noticed(write, tmp_path / "elsewhere/a.ASL")
    assert is_noticed(Path.unlink, folder / "broken")
    assert is_noticed(Path.unlink, folder / "q.yalm")
    assert not is_noticed(write, folder / ".ipynb_checkpoints/a.asl")
    assert not is_noticed(write, folder / "out/test.asl")
