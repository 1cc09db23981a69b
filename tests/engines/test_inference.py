"""Claims that need a lemma, a loop invariant, a long run or every case, with none given."""

import pytest
import yaml

from benchmarks import textbook
from tests.engines.suites import ENGINES, decide_all, write_suite
from verify import Verdict, load_suite, prove
from verify.driver.options import Options
from verify.results import Basis
from verify.smt.tactics import Tactic

PROBLEMS = {each["name"]: each for family in textbook.problems().values() for each in family}
# One of each sort: equations, products, guards, pairs of elements, prefixes and recursion.
INFERRED = (
    *("credits", "pointers-with-a-lap-bit", "division-by-subtraction", "bakery", "lock-server"),
    *("linear-search", "copy-twice", "mccarthy"),
)
ONLY_INFERENCE = (Tactic.EXHAUSTION, Tactic.CONCRETE_RUNS, Tactic.RECURRENCES)


@pytest.mark.parametrize("name", INFERRED)
def test_what_is_inferred_can_be_pasted_into_the_suite(name, tmp_path):
    problem = PROBLEMS[name]
    encoding, stated = {"actions": problem.get("actions", [])}, problem["property"]
    folder = write_suite(tmp_path / "bare", problem["asl"], {"it": stated}, encoding)
    result = decide_all(folder, Options(without=ONLY_INFERENCE))["it"]
    assert result.verdict is Verdict.PROVED and result.inferred
    properties = {"it": dict(stated)}
    for block in result.inferred_yaml.split("# ")[1:]:
        pasted = yaml.safe_load(block.partition("\n")[2])
        if isinstance(pasted, list):
            properties[pasted[0].pop("id")] = pasted[0]
        else:
            (properties["it"] if "loops" in pasted else encoding).update(pasted)
    folder = write_suite(tmp_path / "pasted", problem["asl"], properties, encoding)
    again = decide_all(folder, Options(without=ENGINES))
    assert {each.verdict for each in again.values()} == {Verdict.PROVED}


def test_a_bug_300_steps_deep_is_found_and_has_no_idle_step(expect):
    asl = """
    var level: integer; var noise: bits(32);
    func Raise() begin level = level + 1; end;
    func Lower() begin level = level - 1; end;
    func Stir(value: bits(32)) begin noise = noise XOR value; end;
    """
    result = expect(asl, "actions: [Raise, Lower, Stir]", refuted="invariant: level != 300")[
        "refuted"
    ]
    assert [step.call for step in result.counterexample.steps] == ["Raise"] * 300


def test_exhaustion_tries_every_choice_and_says_so(expect):
    asl = """
    var seen: bits(3);
    func Mark() begin seen[ARBITRARY: integer {0..1}] = '1'; end;
    func Root(n: integer {1..15}) => real begin return SqrtRounded(Real(n * n), 8); end;
    """
    results = expect(
        asl,
        "actions: [Mark]",
        proved={"call": "Root", "from": "any", "ensures": "result == Real(n)"},
        refuted="invariant: seen != '011'",
    )
    assert Basis.EXHAUSTIVE in {each.basis for each in results["proved"].assumptions}


def test_a_step_is_sought_from_a_state_that_only_the_solver_reaches(expect, monkeypatch):
    monkeypatch.setattr("verify.tuning.MAX_DEPTH", 2)
    asl = """
    var opened: integer;
    func Open(key: bits(32))
    begin if UInt(key XOR LSR(key, 7)) == 0x71A3E891 then opened = opened + 1; end; end;
    """
    expect(asl, "actions: [Open]", refuted="invariant: opened < 5")


def test_the_shared_cases_that_the_first_release_left_open(shared):
    slow = ("divide32", "popcount32", "exact-on-squares")
    names = (each.name for each in load_suite(shared / "cases/undecided").properties)
    only = [name for name in names if not name.endswith(slow)]
    results = prove(shared / "cases/undecided", only=only, cache=False)
    assert len(results) == 18
    assert [each.name for each in results if each.verdict is not each.expected] == []
