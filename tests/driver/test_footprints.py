"""An edit runs again the obligations that looked at it, and no others."""

import re
from pathlib import Path

import pytest

from tests.engines.suites import write_suite

MACHINE = """
type Form of enumeration {Load, Store, Jump, Illegal};
var reg: integer; var mem: integer; var pc: integer;
func Decode(word: bits(8)) => Form
begin
    if word[1:0] == '00' then return Load; end;
    if word[1:0] == '01' then return Store; end;
    return if word[2:0] == '010' then Jump else Illegal;
end;
func DoLoad() begin reg = mem; end;
func DoStore() begin mem = reg; end;
func DoJump(word: bits(8)) begin pc = pc + UInt(word[7:3]); end;
func Step(word: bits(8))
begin
    case Decode(word) of
        when Load => DoLoad(); when Store => DoStore(); when Jump => DoJump(word);
        otherwise => pass;
    end;
end;
"""
FORWARD = {"call": "Step", "from": "any", "ensures": "pc >= old(pc)"}


def cases(result):
    return {each["case"]: each["verdict"] for each in result["cases"]}


@pytest.fixture
def searched(monkeypatch, tmp_path):
    """The obligations that have been searched since the last call."""
    from verify.driver.obligation import Topic

    log, found = tmp_path / "searched", Topic._found

    def noting(topic, obligation, conditions):
        if obligation.certificate is None:
            values = (str(case.values[0]) for case in obligation.name.cases if not case.is_rest)
            with log.open("a") as file:
                print("/".join([obligation.name.subject, *values]), file=file)
        return found(topic, obligation, conditions)

    def since():
        names = set(log.read_text().split())
        log.write_text("")
        return names

    monkeypatch.setattr(Topic, "_found", noting)
    return since


def test_each_case_is_an_obligation_of_its_own(workspace, searched):
    write_suite(Path("s"), MACHINE, {"p": FORWARD}, "split: [Decode]")
    labels = ("Load", "Store", "Jump", "Illegal")
    assert cases(workspace.prove("s").results["p"]) == dict.fromkeys(labels, "proved")
    assert searched() == {"p", "p/0", "p/1", "p/2", "p/3"}
    workspace.edit("s/model.asl", "pc + UInt", "pc - UInt")
    ran = workspace.prove("s")
    assert searched() & {"p/0", "p/1", "p/2"} == {"p/2"}
    assert ran.verdicts == {"p": "refuted"} and "3 forms proved, 1 refuted" in ran.out


def test_a_split_is_kept_with_its_cases(workspace):
    write_suite(Path("s"), MACHINE, {"p": FORWARD}, "split: [Decode]")
    found = workspace.prove("s", "--proofs=proofs").results["p"]
    assert cases(workspace.prove("s", "--proofs=proofs", "--no-search").results["p"]) == cases(
        found
    )


def test_a_split_claim_about_reachable_states_still_gets_its_steps(workspace):
    claims = {
        "lemma": "invariant: pc >= 0",
        "p": "{call: Step, ensures: pc >= 0}",
        "q": "{call: Step, ensures: pc < 40}",
    }
    write_suite(Path("s"), MACHINE, claims, "{split: [Decode], actions: [Step]}")
    ran = workspace.prove("s")
    assert ran.verdicts == {"lemma": "proved", "p": "proved", "q": "refuted"}
    assert ran.results["p"]["lemmas"] == ["lemma"] and ran.results["p"]["cases"]


def test_a_split_needs_a_result(workspace):
    write_suite(Path("s"), MACHINE, {"p": FORWARD}, "split: [DoLoad]")
    assert "cannot be split by the result of `DoLoad`" in workspace.prove("s").err


def test_prove_hides_callees_when_they_are_too_much_work(workspace, monkeypatch):
    monkeypatch.setattr("verify.tuning.MAX_PLAIN_ENCODING_WORK", 0)
    monkeypatch.setattr("verify.tuning.STEPS_A_PAYMENT", 1)
    monkeypatch.setattr("verify.tuning.MIN_FORMS", 5)
    monkeypatch.setattr("verify.tuning.MIN_HIDDEN_WEIGHT", 0)
    write_suite(Path("s"), MACHINE, {"p": FORWARD, "q": FORWARD | {"ensures": "unchanged(mem)"}})
    assert workspace.prove("s", "--proofs=proofs").verdicts == {"p": "proved", "q": "refuted"}
    written = Path("proofs/small/p.json").read_text()
    assert "DoStore" in written and "DoJump" not in written


def test_a_sweep_notices_what_a_hidden_callee_has_begun_to_do(workspace, searched, monkeypatch):
    monkeypatch.setattr("verify.tuning.MIN_HIDDEN_WEIGHT", 0)
    monkeypatch.setattr("verify.tuning.FIRST_RUNS", 0)
    top = "func Top(word: bits(8)) begin let was = mem; DoJump(word); assert was == mem; end;"
    workspace.write("m.asl", MACHINE + top)
    assert workspace.reporting("sweep", "m.asl").verdicts["Top"] == "proved"
    searched()
    workspace.edit("m.asl", "pc + UInt", "pc - UInt")
    assert workspace.reporting("sweep", "m.asl").verdicts["Top"] == "proved"
    assert searched() == {"DoJump"}
    workspace.edit("m.asl", "pc = pc -", "mem = pc -")
    assert workspace.reporting("sweep", "m.asl").verdicts["Top"] == "refuted"


def test_a_cached_error_is_shown_where_it_now_is(workspace):
    def line():
        result = workspace.reporting("sweep", "lock.asl").results["Release"]
        return result["errors"][0]["position"]["line"], result.get("cached")

    assert line() == (23, None)
    workspace.edit("lock.asl", "func Release", "// One more.\nfunc Release")
    assert line() == (24, True)


def test_cases_from_before_and_after_an_edit_do_not_mix(workspace):
    """The edit moves the selector to the other parameter, which takes the first one's name."""
    before = """
    var g: integer;
    func W() begin pass; end;
    func K() => boolean begin if FALSE then W(); end; return FALSE; end;
    func D(x: boolean) => boolean begin return x; end;
    func U(x: boolean) => boolean begin return TRUE; end;
    func G(a: boolean, b: boolean) => boolean
    begin
        if K() then return D(a); end;
        if D(b) then return TRUE; else return U(a); end;
    end;
    """
    after = before.replace("begin pass;", "begin g = 1;").replace(
        "return TRUE; end;\n", "return !x; end;\n"
    )
    after = re.sub(r"\b[ab]\b", lambda name: "a" if name[0] == "b" else "b", after)
    for text, verdict in ((before, "proved"), (after, "refuted"), (before, "proved")):
        write_suite(Path("s"), text, {"p": "{call: G, ensures: result}"}, "split: [D]")
        assert workspace.prove("s").verdicts == {"p": verdict}
