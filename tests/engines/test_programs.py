"""Counterexamples that are programs from `init`."""

import json
from pathlib import Path

import pytest

from tests.engines.suites import decide_all, write_suite
from tests.marks import slow_except
from verify.search.programs import refuting

# A block is opened, given two operands and then closed, which runs it. Each part has its own word.
BLOCKS = """
type Op of enumeration {Op_OPEN, Op_LOAD, Op_BIND, Op_CLOSE, Op_ILLEGAL};
var r: array [[8]] of bits(16);
var is_open: boolean;
var divides: boolean;
var bound: integer {0..2};
var operands: array [[2]] of bits(16);
var quotient: bits(16);
var is_locked: boolean;
var is_invalid: boolean;

func Reset() begin is_open = FALSE; bound = 0; end;

pure func Decode(word: bits(32)) => Op
begin
    case word[6:0] of
        when '0010111' => return Op_OPEN;
        when '0110011' => return Op_LOAD;
        when '1010101' => return Op_BIND;
        when '1110001' => return Op_CLOSE;
        otherwise => return Op_ILLEGAL;
    end;
end;

func Divide(a: bits(16), b: bits(16)) => bits(16)
begin
    if b == 0xBEEF[15:0] then assert a != 0x1234[15:0]; end;
    if IsZero(b) then return Ones{16}; end;
    return (UInt(a) DIVRM UInt(b))[15:0];
end;

func Step(word: bits(32)) => boolean
begin
    case Decode(word) of
        when Op_OPEN => is_open = TRUE; divides = word[11:7] == '10110'; bound = 0;
        when Op_LOAD => r[[UInt(word[9:7])]] = word[31:16];
        when Op_BIND =>
            if !is_open || bound == 2 then return FALSE; end;
            operands[[bound]] = r[[UInt(word[9:7])]];
            bound = (bound + 1) as integer {0..2};
        when Op_CLOSE =>
            if !is_open || bound != 2 then return FALSE; end;
            if divides then quotient = Divide(operands[[0]], operands[[1]]); end;
            is_open = FALSE;
        when Op_ILLEGAL => return FALSE;
    end;
    return !is_locked;
end;
"""
ENCODING = "sources: [../lock.asl]\ninit: Reset\nactions: [Step]\n"
INNER = "call: Divide, from: any, requires: 'a == 7[15:0] && IsZero(b)', ensures: is_invalid"


@pytest.fixture
def blocks(workspace):
    workspace.write("lock.asl", BLOCKS)
    workspace.write("encodings/lock.yaml", ENCODING)
    return workspace


def decided(workspace, claim, *options):
    workspace.state(f"id: claim, {claim}")
    ran = workspace.prove("--verbose", *options)
    return ran.results["claim"], ran.out


def forms(trace):
    return [step["form"] for step in trace["steps"] if not step.get("is_inner")]


def verdict_of_test(workspace, path):
    ran = workspace.reporting("test", "lock.asl", "--tests", path, "--jobs=1", report="test.json")
    (verdict,) = ran.verdicts.values()
    return verdict


@pytest.mark.parametrize(
    "claim",
    slow_except(
        [
            "reachable: 'quotient == 77[15:0]'",
            "invariant: 'quotient != 77[15:0]'",
            "call: Step, ensures: 'quotient != 77[15:0]'",
            "safe: Step",
        ],
        2,
        3,
    ),
)
def test_each_kind_of_claim_gets_a_short_program(blocks, claim):
    blocks.edit("lock.asl", "(UInt(a) DIVRM UInt(b))[15:0]", "if b == 9[15:0] then a else Ones{16}")
    result, out = decided(blocks, claim, "--only=lock/claim")
    trace = result["counterexample"]
    assert result["verdict"] == ("reached" if claim.startswith("reachable") else "refuted")
    assert trace["init"] == "Reset" and "start" not in trace
    assert sorted(forms(trace)) == ["BIND", "BIND", "CLOSE", "LOAD", "LOAD", "OPEN"]
    assert all(step["word"] in out for step in trace["steps"])
    expected = "passed" if result["verdict"] == "reached" else "failed"
    assert verdict_of_test(blocks, trace["asl_test"]) == expected


def test_a_step_that_breaks_the_induction_leads_the_search(blocks, monkeypatch):
    monkeypatch.setattr("verify.tuning.WHOLE_WORK", 0)
    leads, campaign = [], refuting.Campaign

    def noting(*arguments):
        leads.extend(arguments[-1])
        return campaign(*arguments)

    monkeypatch.setattr(refuting, "Campaign", noting)
    blocks.state("id: claim, invariant: 'operands[[0]] != 77[15:0]'")
    result = decide_all(Path())["claim"]
    assert sorted(step.form for step in result.counterexample.steps) == ["BIND", "LOAD", "OPEN"]
    assert [set(lead.start) for lead in leads] == [{"r", "is_open"}]


def test_a_program_shows_only_the_state_that_matters(blocks):
    blocks.edit("lock.asl", "return !is_locked;", "cycles = cycles + 1; return !is_locked;")
    blocks.edit("lock.asl", "var quotient", "var cycles: bits(8);\nvar quotient")
    steps = decided(blocks, "reachable: 'bound == 2'")[0]["counterexample"]["steps"]
    assert all("cycles" in [each["place"] for each in step["changes"]] for step in steps)
    shown = [[each["place"] for each in step["relevant"]] for step in steps]
    assert shown == [["is_open"], ["bound"], ["bound"]]


def test_the_depth_bounds_every_search(blocks):
    claim = "invariant: 'bound != 2'"
    blocks.edit("lock.asl", "(UInt(a) DIVRM UInt(b))[15:0]", "a")
    assert decided(blocks, claim, "--depth=2", "--timeout=2")[0]["verdict"] == "bounded"
    assert decided(blocks, claim, "--depth=3")[0]["verdict"] == "refuted"


def test_a_call_inside_a_step_is_reached(blocks):
    result, out = decided(blocks, f"{INNER}, expect: refuted", "--html=report.html")
    assert result["from_init"]["status"] == "reached"
    program = result["from_init"]["program"]
    *_, last, inner = program["steps"]
    assert (last["form"], inner["call"], inner["is_inner"]) == ("CLOSE", "Divide", True)
    assert last["word"] in out and last["word"] in Path("report.html").read_text()
    assert verdict_of_test(blocks, program["asl_test"]) == "failed"
    blocks.edit("lock.asl", "then return Ones{16};", "then is_invalid = TRUE; return Ones{16};")
    assert verdict_of_test(blocks, program["asl_test"]) == "passed"


def test_a_test_says_so_if_it_cannot_see_the_call(blocks):
    result, _ = decided(blocks, "call: Divide, from: any, ensures: 'result != 7[15:0]'")
    test = Path(result["from_init"]["program"]["asl_test"]).read_text()
    assert "cannot see" in test and "assert" not in test


def test_an_invariant_rules_a_counterexample_out(blocks):
    blocks.state(
        "id: unlocked, invariant: '!is_locked'",
        "id: claim, call: Step, from: any, requires: 'Decode(word) == Op_LOAD', ensures: result",
    )
    ran = blocks.prove()
    assert ran.verdicts == {"unlocked": "proved", "claim": "refuted"}
    answer = ran.results["claim"]["from_init"]
    assert (answer["status"], answer["invariants"]) == ("ruled-out", ["unlocked"])


def test_an_invariant_between_steps_rules_nothing_out_within_one(blocks):
    blocks.edit(
        "lock.asl", "if divides then quotient", "is_locked = TRUE; if divides then quotient"
    )
    blocks.edit("lock.asl", "is_open = FALSE;\n", "is_open = FALSE; is_locked = FALSE;\n")
    blocks.state(
        "id: unlocked, invariant: '!is_locked'",
        "id: claim, call: Divide, from: any, ensures: '!is_locked'",
    )
    ran = blocks.prove()
    assert ran.verdicts == {"unlocked": "proved", "claim": "refuted"}
    assert ran.results["claim"]["from_init"]["status"] == "reached"


def test_with_no_program_and_no_proof_it_is_not_known(blocks):
    blocks.edit("lock.asl", "if divides then", "if divides && !IsZero(operands[[0]]) then")
    result, out = decided(blocks, "call: Divide, from: any, ensures: '!IsZero(a)'", "--timeout=2")
    assert result["from_init"]["status"] == "not-known"
    assert "it is not known whether a program reaches it" in out


def test_a_search_that_found_no_program_is_repeated_only_for_a_surprise(blocks):
    blocks.edit("lock.asl", "if divides then", "if divides && !IsZero(operands[[0]]) then")
    claim, options = "call: Divide, from: any, ensures: '!IsZero(a)'", ("--timeout=2", "--proofs=p")
    claims = [f"{claim}, expect: refuted"] * 2 + [claim]
    found = [decided(blocks, each, *options, "--no-cache")[0]["from_init"] for each in claims]
    assert {each["status"] for each in found} == {"not-known"}
    assert ["an earlier search" in each["reason"] for each in found] == [False, True, False]


def test_a_summary_makes_up_no_program(blocks):
    summary = "abstract: {Divide: {ensures: 'TRUE'}}\n"
    blocks.write("encodings/lock.yaml", ENCODING + summary)
    blocks.edit("lock.asl", "if b == 0xBEEF[15:0] then assert a != 0x1234[15:0]; end;", "")
    claim = "call: Step, from: any, requires: 'IsZero(operands[[1]])'"
    result, _ = decided(
        blocks, f"{claim}, ensures: 'unchanged(quotient) || IsOnes(quotient)'", "--timeout=2"
    )
    program = result["from_init"].get("program")
    assert result["verdict"] == "refuted"
    assert program is None or program["pinned"]


def test_a_stored_program_is_replayed_with_no_search(blocks):
    first, _ = decided(blocks, INNER, "--proofs=proofs", "--no-cache")
    again, _ = decided(blocks, INNER, "--proofs=proofs", "--no-cache", "--no-search")
    assert again["from_init"]["program"]["steps"] == first["from_init"]["program"]["steps"]


def test_merging_keeps_the_program(blocks):
    result, _ = decided(blocks, INNER, "--shard=1/1")
    merged = blocks.reporting("merge", "report.json", report="merged.json").results["claim"]
    assert merged["from_init"]["program"]["steps"] == result["from_init"]["program"]["steps"]


def test_the_same_program_is_found_each_time(blocks):
    first, again = (decided(blocks, "safe: Step", "--no-cache")[0] for _ in range(2))
    assert first["counterexample"]["steps"] == again["counterexample"]["steps"]


def sweep(workspace, *options):
    ran = workspace.reporting("sweep", "lock.asl", "--entry=Step", "--jobs=1", *options)
    return ran, json.loads(Path("report.json").read_text()) if ran.code != 2 else {}


def test_a_sweep_ranks_first_what_a_program_reaches(blocks):
    blocks.edit("lock.asl", "return !is_locked;", "assert !is_locked; return TRUE;")
    ran, report = sweep(blocks, "--init=Reset")
    assert [(each["function"], each["reach"]) for each in report["errors"]] == [
        ("Divide", "init"),
        ("Step", "entry"),
    ]
    assert verdict_of_test(blocks, report["errors"][0]["reached_from"][0]["asl_test"]) == "failed"
    coverage = ran.results["Step"]["coverage"]
    assert {each["function"] for each in coverage["functions"]} == {"Step", "Decode", "Divide"}
    assert all(each["blocks_run"] == each["blocks"] for each in coverage["functions"])
    assert "Decode decoded 5 of its 5 forms" in ran.out


def test_a_known_error_that_a_program_now_reaches_is_new(blocks):
    sweep(blocks)
    Path("report.json").rename("baseline.json")
    assert sweep(blocks, "--baseline=baseline.json")[0].code == 0
    assert sweep(blocks, "--baseline=baseline.json", "--init=Reset")[0].code == 1


@pytest.mark.parametrize(
    ("init", "message"), [("Divide", "without arguments"), ("Rest", "did you mean `Reset`")]
)
def test_a_sweep_refuses_an_init_that_cannot_be_one(blocks, init, message):
    ran, _ = sweep(blocks, f"--init={init}")
    assert ran.code == 2 and message in ran.err


GET = "var x: integer {0..3}; var y: integer; func Get() => integer begin return x; end;"
RESET, ONE = "func Reset() begin x = 1; end;", "func One() => integer begin return 1; end;"
IDLE, ASK = "func Step() begin pass; end;", {"call": "Get", "ensures": "result == 1"}
# Each has ASL in which `x == 1` between steps, further keys of its encoding, and a claim.
MIDWAY = {
    "init calls it": (f"func Reset() begin y = Get(); x = 1; end; {IDLE}", {}, ASK),
    "an initial value calls it": (f"var z: integer = Get(); {RESET} {IDLE}", {}, ASK),
    "it is init": (f"{RESET} {IDLE}", {}, {"call": "Reset", "ensures": "old(x) == 1"}),
    "a step calls the second of two": (
        f"{RESET} {ONE} func Step() begin x = 2; y = Get(); x = 1; end;",
        {},
        {"same": ["One", "Get"]},
    ),
    "a summary writes first": (
        f"{RESET} func Ext() begin pass; end; func Step() begin Ext(); y = Get(); x = 1; end;",
        {"abstract": {"Ext": {"modifies": ["x"]}}},
        ASK,
    ),
    "a summary reads it": (
        f"{RESET} {ONE} func Via() => integer begin return One(); end;"
        " func Step() begin x = 2; y = Via(); x = 1; end;",
        {"abstract": {"One": {"ensures": "result == x"}}},
        {"call": "Via", "ensures": "result == 1"},
    ),
}


def answer_from_init(tmp_path, asl, encoding, claim):
    properties = {"lemma": {"invariant": "x == 1"}, "it": {**claim, "from": "any"}}
    if "actions" not in encoding:
        del properties["lemma"]
    results = decide_all(write_suite(tmp_path, f"{GET} {asl}", properties, encoding))
    assert results["it"].verdict.value == "refuted"
    return results["it"].from_init


@pytest.mark.parametrize("case", MIDWAY)
def test_a_call_in_a_state_that_no_invariant_covers_is_not_ruled_out(tmp_path, case):
    asl, keys, claim = MIDWAY[case]
    encoding = {"init": "Reset", "actions": ["Step"], **keys}
    assert answer_from_init(tmp_path, asl, encoding, claim).status.value != "ruled-out"


def test_ruling_out_lists_the_guards_of_the_actions(tmp_path):
    asl = f"{RESET} func Step(v: integer {{0..3}}) begin y = Get(); x = v; end;"
    encoding = {"init": "Reset", "actions": [{"call": "Step", "requires": "v == 1"}]}
    answer = answer_from_init(tmp_path, asl, encoding, ASK)
    assert answer.status.value == "ruled-out"
    assert [each.text for each in answer.assumptions] == ["each step by Step has v == 1"]


def test_an_encoding_may_have_an_init_and_no_actions(tmp_path):
    assert answer_from_init(tmp_path, RESET, {"init": "Reset"}, ASK).status.value == "ruled-out"
