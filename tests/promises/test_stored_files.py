"""What users stored with release 0.1.0 opens whole."""

import json
import shutil
from pathlib import Path

import pytest

from tests.engines.suites import SOLVER_ALONE
from tests.promises.record import RECORDED, REPORTING, SHARDED, TRACED


def read(path):
    return json.loads(Path(path).read_text().replace(f"{Path.cwd()}/", ""))


def leaves(data, path=()):
    if not (data and isinstance(data, dict | list)):
        return {path: data}
    parts = data.items() if isinstance(data, dict) else enumerate(data)
    return {at: leaf for key, part in parts for at, leaf in leaves(part, (*path, key)).items()}


def lost(old, new):
    kept = leaves(new)
    return {path: leaf for path, leaf in leaves(old).items() if kept.get(path, ...) != leaf}


def keys(data):
    """Without positions in lists, since another solver may find another trace."""
    return {
        tuple(key for key in path[:end] if isinstance(key, str))
        for path in leaves(data)
        for end in range(len(path) + 1)
    }


def texts_in(folder):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return {path.relative_to(folder): path.read_text() for path in files}


def traces_to(name):
    return ["--out", f"recorded/{name}", "--itf", f"recorded/{name}"] if name in TRACED else []


def regressed(ran):
    """A sweep marks the errors that its baseline has, and the others mark what no longer holds."""
    return [
        key
        for key, result in ran.results.items()
        if "regressed_from" in result or not all(e["is_known"] for e in result.get("errors", ()))
    ]


CODES, TRACES = read(RECORDED / "exit_codes.json"), read(RECORDED / "traces.json")


@pytest.mark.parametrize("name", REPORTING)
def test_a_report_loses_nothing_when_it_is_read_and_written_again(project, name):
    shutil.rmtree(f"recorded/{name}", ignore_errors=True)
    ran = project.reporting("merge", f"recorded/{name}.json", *traces_to(name))
    assert ran.code == CODES[REPORTING[name]]
    assert lost(read(f"recorded/{name}.json"), read("report.json")) == {}
    assert texts_in(f"recorded/{name}") == texts_in(RECORDED / name)


@pytest.mark.parametrize("name", SHARDED)
def test_shards_merge_into_what_one_run_gave(project, name):
    shards = [f"recorded/{name}-{index}.json" for index in (2, 1)]
    ran = project.reporting("merge", *shards, *traces_to(name))
    assert ran.code == CODES[REPORTING[name]]
    missing = lost(read(f"recorded/{name}.json"), read("report.json"))
    assert [path for path in missing if path[-1] != "seconds"] == []


@pytest.mark.parametrize("name", REPORTING)
def test_a_new_report_has_the_old_verdicts_and_every_old_key(project, name):
    # The old traces are in the way, as they are for a user who upgrades.
    # What the release left undecided is decided now, unless the solver is left to itself.
    alone = SOLVER_ALONE * (name == "undecided")
    project.reporting(*REPORTING[name].split(), *traces_to(name), *alone)
    old, new = read(f"recorded/{name}.json"), read("report.json")
    assert keys(old) - keys(new) == set()
    for before, now in zip(old["results"], new["results"], strict=True):
        assert keys(before) - keys(now) == set(), before["id"]
        for key in "encoding", "id", "kind", "verdict", "expected", "position":
            assert before.get(key) == now.get(key), before["id"]


@pytest.mark.parametrize("name", REPORTING)
def test_a_baseline_finds_no_regression_in_the_same_inputs(project, name):
    ran = project.reporting(*REPORTING[name].split(), "--baseline", f"recorded/{name}.json")
    # A sweep with a baseline fails only for new errors.
    assert ran.code == (0 if name == "sweep" else CODES[REPORTING[name]])
    assert len(ran.results) == len(read(f"recorded/{name}.json")["results"])
    assert regressed(ran) == []


# A file, an edit of it, and the result that then no longer holds.
REGRESSIONS = {
    "prove": ("properties/tally.yaml", ">= 0", "<= 0, expect: refuted", "never-negative"),
    "sweep": ("queue.asl", "if IsFull() then return FALSE; end;", "", "Push"),
    "equiv": ("new.asl", "LSL(x, 1)", "LSL(x, 2)", "Twice"),
    "test": ("cases/push.asl", "return 0", "return 1", "push.asl"),
}


@pytest.mark.parametrize("name", REGRESSIONS)
def test_a_baseline_catches_a_regression(project, name):
    *edit, broken = REGRESSIONS[name]
    project.edit(*edit)
    ran = project.reporting(*REPORTING[name].split(), "--baseline", f"recorded/{name}.json")
    assert ran.code == 1
    assert regressed(ran) == [broken]


def test_a_baseline_catches_a_deleted_property(project):
    project.edit("properties/tally.yaml", "  - {id: never-negative, invariant: total >= 0}\n", "")
    ran = project.prove("--baseline", "recorded/prove.json")
    assert (ran.code, ran.verdicts["never-negative"]) == (1, "missing")


@pytest.mark.parametrize("line", TRACES)
def test_a_generated_test_ends_as_it_did(project, line):
    assert project.command(*line.split()).code == TRACES[line]


def test_a_generated_test_passes_once_its_defect_is_mended(project):
    line = next(line for line in TRACES if "pop-never-fails" in line)
    project.edit("queue.asl", "count = (count - 1)", "count = Max(count - 1, 0)")
    assert (TRACES[line], project.command(*line.split()).code) == (1, 0)
