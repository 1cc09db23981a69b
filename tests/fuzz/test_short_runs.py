"""A few seeds of each fuzzer. `make fuzz` runs many."""

from collections import Counter

import pytest

from tests.fuzz.differential import compare_engines, compare_with_aslref
from tests.fuzz.revisions import compare_revisions
from tests.fuzz.suite_files import load_damaged_suite
from tests.fuzz.systems import compare_verdicts
from tests.symbolic.agreement import Disagreement
from verify.smt import integers
from verify.symbolic import loop_cut


def tally(target, seeds):
    return sum(map(target, range(seeds)), Counter())


def test_the_engines_agree():
    found = tally(compare_engines, 500)
    assert found["completed"] > 1000
    errors = {"ASSERTION", "CAST", "INDEX", "SLICE", "ARITHMETIC", "UNCAUGHT", "LOOP_LIMIT"}
    assert {*errors, "solver, cut", "solver, hidden", "solver, unrolled"} <= found.keys()


def test_the_concrete_engine_agrees_with_aslref(aslref):
    assert tally(lambda seed: compare_with_aslref(seed, aslref), 40).keys() == {
        "completed",
        "failed",
    }


def test_verdicts_agree_with_trying_every_state():
    assert {"proved", "refuted", "reached", "vacuous"} <= tally(compare_verdicts, 25).keys()


def test_revisions_that_differ_are_not_proved_alike():
    assert tally(compare_revisions, 40)["refuted"] > 10


def test_damaged_suites():
    found = tally(load_damaged_suite, 1000)
    assert found["loaded"] > 30 and found["refused"] > 500


@pytest.mark.parametrize(
    "module, name, faulty",
    [
        (integers, "_times", lambda a, b: 0),
        (loop_cut, "changed", lambda *arguments: None),
    ],
    ids=["a wrong interval", "a cut that forgets nothing"],
)
def test_a_planted_fault_is_found(monkeypatch, module, name, faulty):
    monkeypatch.setattr(module, name, faulty)
    with pytest.raises(Disagreement):
        tally(compare_engines, 500)
