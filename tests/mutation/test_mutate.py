"""`pto-verify mutate`."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.engines.suites import write_suite
from verify.commands import mutant_trial as trial

MODEL = """\
var level: integer = 0; var spills: integer = 0;
readonly func Room() => integer
begin
    return Max(3 - level, -5);
end;
func Fill() => boolean
begin
    if Room() > 0 then
        level = level + 1;
        return TRUE;
    end;
    spills = spills + 1;
    return FALSE;
end;
func IsSane() => boolean begin return level <= 3; end;
"""
PROPERTIES = {
    "sane": "invariant: IsSane()",
    "fills": "{call: Fill, from: any, ensures: result <=> level == old(level) + 1}",
    "can-be-full": "reachable: level == 3",
}


@pytest.fixture
def mutate(workspace):
    def mutate(*words, **more):
        write_suite(Path("tank"), MODEL, PROPERTIES | more, "actions: [Fill]")
        ran = workspace.command("mutate", "tank", "--jobs=1", "--json=mutants.json", *words)
        return ran, json.loads(Path("mutants.json").read_text())["mutants"] if ran.code != 2 else []

    return mutate


def lines_of(mutants, fate):
    diffs = (mutant["diff"] for mutant in mutants if mutant["fate"] == fate)
    return {line[1:].strip() for diff in diffs for line in diff.splitlines() if line[:2] == "+ "}


def test_survivors_are_shown_and_the_harmless_are_set_apart(mutate):
    ran, mutants = mutate()
    assert ran.code == 1
    assert {mutant["function"] for mutant in mutants} == {"Room", "Fill"}
    assert lines_of(mutants, "survived") == {
        "pass;",
        *(f"spills = spills {change};" for change in ("- 1", "+ 2", "+ 0")),
    }
    assert lines_of(mutants, "harmless") == {f"return Max(3 - level, -{n});" for n in (4, 6)}
    assert "-    spills = spills + 1;\n      +    spills = spills - 1;" in ran.out
    assert "small/can-be-full is unreachable" in ran.out and "small/sane is refuted" in ran.out


def test_the_missing_contract_leaves_no_survivor(mutate):
    counts = "{call: Fill, from: any, ensures: result || spills == old(spills) + 1}"
    ran, _ = mutate("--function", "Fill", counts=counts)
    assert ran.code == 0 and "(100.0%)" in ran.out


def test_a_noticed_mutant_makes_prove_fail(mutate, workspace):
    _, mutants = mutate("--function", "Fill", "--sample", "6")
    assert len(mutants) == 6
    for mutant in (each for each in mutants if each["fate"] != "invalid"):
        Path("tank/model.asl").write_text(MODEL)
        subprocess.run(
            ["git", "apply", "-p0", "--unsafe-paths"], input=mutant["diff"], text=True, check=True
        )
        ran = workspace.prove("tank")
        assert ran.code == (mutant["fate"] == "noticed")
        if mutant["property"]:
            assert ran.verdicts[mutant["property"].removeprefix("small/")] == mutant["verdict"]


def test_an_earlier_counterexample_spares_the_solver(mutate, monkeypatch):
    replay = trial.Trial._by_replay

    def marked(self, runs, some):
        found = replay(self, runs, some)
        return found and trial.replace(found, reason="by replay")

    monkeypatch.setattr(trial.Trial, "_by_replay", marked)
    assert mutate("--function", "Fill")[0].out.count("by replay") >= 2


def test_the_property_nearest_to_a_change_is_tried_first(mutate):
    exact = "{call: Room, from: any, ensures: 'result == Max(3 - level, -5)'}"
    _, mutants = mutate("--function", "Room", room=exact)
    noticing = {each["property"] for each in mutants if each["fate"] == "noticed"}
    assert len(noticing) == 1 and noticing.pop().endswith("/room")


def test_a_function_that_no_property_uses(mutate):
    Path("spare.asl").write_text("func Spare() => boolean begin return TRUE; end;")
    _, mutants = mutate("--patch", "spare.asl", "--function", "Spare", "--function", "IsSane")
    assert [m["fate"] for m in mutants if m["function"] == "Spare"] == ["invalid", "survived"]


def test_a_threshold(mutate):
    assert mutate("--function", "Fill", "--at-least", "50")[0].code == 0


def test_an_undecided_property_is_not_a_survivor(mutate, monkeypatch):
    async def too_hard(prover, stated):
        return trial.Decision(reason="too hard")

    monkeypatch.setattr(trial, "Prover", type("Weak", (trial.Prover,), {"decision": too_hard}))
    ran, mutants = mutate("--function", "Fill")
    assert ran.code == 3 and not lines_of(mutants, "survived") and lines_of(mutants, "undecided")


def test_the_suite_must_pass_first(mutate, workspace):
    write_suite(Path("tank"), MODEL, {"wrong": "invariant: level < 2"}, "actions: [Fill]")
    ran = workspace.command("mutate", "tank")
    assert ran.code == 1 and "no mutant was tried" in ran.out


def test_an_unknown_function(mutate):
    ran, _ = mutate("--function", "Fil")
    assert ran.code == 2 and "did you mean `Fill`?" in ran.err


def test_a_run_whose_mutants_are_all_invalid_does_not_pass(mutate, monkeypatch):
    def only_invalid(baseline, mutants, *_):
        return {each: trial.Judgement(trial.Fate.INVALID) for each in mutants}, False

    monkeypatch.setattr("verify.cli.mutate.judge_mutants", only_invalid)
    ran, mutants = mutate("--function=Room")
    assert (ran.code, {each["fate"] for each in mutants}) == (3, {"invalid"})


DISPATCHER = """\
var a: integer = 0; var b: integer = 0;
func Step(code: bits(2))
begin
    case code of
        when '00' => a = a + 1;
        when '01' => b = b + 2;
        otherwise => b = 0;
    end;
end;
"""
FIRST_FORM = {"adds": "{call: Step, requires: \"code == '00'\", ensures: a == old(a) + 1}"}


def mutants_of_dispatcher(workspace, *words):
    write_suite(Path("forms"), DISPATCHER, FIRST_FORM)
    ran = workspace.command("mutate", "forms", "--jobs=1", "--json=mutants.json", *words)
    return ran, json.loads(Path("mutants.json").read_text())["mutants"] if ran.code != 2 else []


def test_a_statement_that_no_property_runs_is_said_to_be_so(workspace):
    _, mutants = mutants_of_dispatcher(workspace)
    fates = {(each["line"], each["fate"], each["reason"]) for each in mutants}
    assert fates == {
        (5, "noticed", None),
        *((n, "survived", "no property runs it") for n in (6, 7)),
    }


def test_it_can_keep_to_the_statements_that_are_run(workspace):
    ran, mutants = mutants_of_dispatcher(workspace, "--reached", "--under=forms")
    assert ran.code == 0
    assert {(each["line"], each["fate"]) for each in mutants} == {(5, "noticed")}


def test_a_folder_without_sources_is_refused(workspace):
    ran, _ = mutants_of_dispatcher(workspace, "--under=elsewhere")
    assert ran.code == 2 and "holds none of the suite's sources" in ran.err
