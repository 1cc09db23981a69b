"""The inputs on which the first release said `proved` of something false, or `vacuous`."""

import pytest

from tests.systems.commands import verdicts

PROVE = ("prove", ".", "--no-cache")
EQUIV = ("equiv", "old.asl", "new.asl")
SWEEP = ("sweep", "spec.asl")

RIGHT_VERDICTS = [
    ("equiv-config-default-only", EQUIV, {"F": "proved"}),
    ("equiv-constant-chain", EQUIV, {"F": "unknown"}),
    ("equiv-new-overload", EQUIV, {"F(integer)": "refuted"}),
    ("hidden-global-named-result", PROVE, {"check": "refuted"}),
    ("hidden-global-named-result", EQUIV, {"Use": "refuted"}),
    ("hidden-global-named-result", SWEEP, {"Heavy": "proved", "Check": "refuted"}),
    ("induction-hides-gap", PROVE, {"never-bad": "refuted"}),
    ("pair-remembered-loop", PROVE, {"f-is-g": "refuted"}),
    ("pair-remembered-loop", EQUIV, {"F": "refuted"}),
    ("summary-global-named-result", PROVE, {"check": "refuted"}),
    ("summary-recurselimit", PROVE, {"f-safe": "refuted"}),
    ("summary-result-bound-fails", PROVE, {"always-even": "refuted"}),
    ("summary-swallows-throw", PROVE, {"never-faults": "refuted", "try-safe": "proved"}),
    ("summary-unlisted", PROVE, {"small": "proved", "clamp-safe": "proved"}),
    ("type-bound-floor", PROVE, {"f-safe": "refuted"}),
    ("type-bound-floor", SWEEP, {"F": "refuted"}),
    ("vacuous-arbitrary-initial", PROVE, {"ten": "refuted"}),
]


@pytest.fixture
def run(shared, tmp_path, monkeypatch):
    def run(case, words):
        monkeypatch.chdir(shared / "cases/false-proofs" / case)
        return verdicts(tmp_path, *words, "--jobs=1")[1]

    return run


def texts(result):
    return {(each["basis"], each["subject"], each["text"]) for each in result["assumptions"]}


@pytest.mark.parametrize(("case", "words", "right"), RIGHT_VERDICTS)
def test_the_verdict_is_right(run, case, words, right):
    assert {name: result["verdict"] for name, result in run(case, words).items()} == right


def test_no_case_is_left_out(shared):
    cases = {folder.name for folder in (shared / "cases/false-proofs").iterdir()}
    assert cases == {case for case, _, _ in RIGHT_VERDICTS}


def test_a_proof_from_a_false_summary_lists_it(run):
    results, note = run("summary-unlisted", PROVE), "summary, assumed, and assumed not to fail"
    assert ("summary-assumed", "Size", note) in texts(results["small"])
    assert ("summary-assumed", "Limit", note) in texts(results["clamp-safe"])


def test_equiv_lists_the_config_at_which_it_holds(run):
    assert texts(run("equiv-config-default-only", EQUIV)["F"]) == {("config", "N", "config N = 2")}
