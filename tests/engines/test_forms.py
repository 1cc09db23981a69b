"""Claims about every word: splits, their names, exceptions, and lemmas about callees."""

import time
from pathlib import Path

import pytest

from tests.engines.suites import check_test, decide_all, write_suite
from verify.commands.suite_topic import SuiteTopic
from verify.results import Verdict
from verify.search.outcomes import Open

HANDLERS = """
var r: array [[4]] of bits(8); var pc: integer; var mem: bits(8); var unused: integer;
func Put(at: integer {0..3}, value: bits(8)) begin r[[at]] = value; end;
func Write(at: integer {0..3}, value: bits(8)) begin if at != 0 then Put(at, value); end; end;
func Add(word: bits(8)) begin Write(UInt(word[7:6]), r[[1]] + r[[2]]); pc = pc + 1; end;
func Store(word: bits(8)) begin mem = r[[UInt(word[7:6])]]; pc = pc + 1; end;
func Jump(word: bits(8)) begin pc = pc + UInt(word[7:4]); end;
func Back() begin pc = 0; end;
"""


def machine(declarations, results, subject, labels):
    """The same instruction set, with its decoder written in some way."""
    patterns = ("'000'", "'001'", "'010'", "'011'", "'100'")
    arms = " ".join(f"when {p} => return {x};" for p, x in zip(patterns, results, strict=False))
    calls = ("Add(word)", "Store(word)", "Jump(word)", "Jump(word)", "Back()")
    steps = " ".join(f"when {x} => {call};" for x, call in zip(labels, calls, strict=False))
    return f"""{HANDLERS}{declarations}
    begin case word[2:0] of {arms} otherwise => return {results[-1]}; end; end;
    func Step(word: bits(8))
    begin let form = Decode(word); case {subject} of {steps} otherwise => pc = pc + 1; end; end;
    """


NAMES = ("ADD", "ST", "J", "C_J", "RESET", "NOP")
LABELS = [f"Op_{each}" for each in NAMES]
ENUM = f"type Op of enumeration {{{', '.join(LABELS)}}};"
DECODE = "pure func Decode(word: bits(8)) =>"
BY_NUMBER = " ".join(f"when {n} => return {x};" for n, x in enumerate(LABELS))
STYLES = {
    "labels": machine(f"{ENUM} {DECODE} Op", LABELS, "form", LABELS),
    "record": machine(
        f"{ENUM} type Fields of record {{rd: bits(2), op: Op}}; {DECODE} Fields",
        [f"Fields {{rd = word[7:6], op = {x}}}" for x in LABELS],
        "form.op",
        LABELS,
    ),
    "tuple": machine(
        f"{ENUM} {DECODE} (boolean, Op)", [f"(TRUE, {x})" for x in LABELS], "form.item1", LABELS
    ),
    "constants": machine(
        " ".join(f"constant {x} = {3 * n};" for n, x in enumerate(LABELS)) + f"{DECODE} integer",
        LABELS,
        "form",
        LABELS,
    ),
    "table": machine(
        f"{ENUM} pure func NameOf(n: integer {{0..5}}) => Op begin case n of {BY_NUMBER} end; end;"
        f"{DECODE} integer {{0..5}}",
        range(6),
        "form",
        range(6),
    ),
}
NEXT = {"call": "Step", "from": "any", "ensures": "pc == old(pc) + 1"}


def cases(result):
    return {each.case: each.verdict.value for each in result.cases}


@pytest.mark.parametrize("style", STYLES)
def test_a_false_claim_names_its_forms_and_shows_each_cause_once(tmp_path, style):
    result = decide_all(write_suite(tmp_path, STYLES[style], {"p": NEXT}))["p"]
    broken = ("Op_J", "Op_C_J", "Op_RESET")
    assert cases(result) == {x: "refuted" if x in broken else "proved" for x in LABELS}
    shown = [result.counterexample, *result.other_counterexamples]
    assert [each.cases for each in shown] == [broken[:2], broken[2:]]
    assert [each.steps[0].arguments["word"][-4:-1] for each in shown] == ["010", "100"]
    check_test(STYLES[style], result)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("names", [["J", "C.J", "reset"], ["Op_*J", "Op_RESET"]])
def test_the_forms_that_are_not_excepted_must_hold(tmp_path, style, names):
    claims = {"all": NEXT | {"except": names}, "some": NEXT | {"except": names[:-1]}}
    results = decide_all(write_suite(tmp_path, STYLES[style], claims))
    assert results["all"].verdict is Verdict.PROVED and not results["all"].warnings
    assert f"except for {', '.join(names)}" in [each.text for each in results["all"].assumptions]
    excepted = {each.case: each.verdict for each in results["all"].cases if each.is_excepted}
    assert excepted == dict.fromkeys(("Op_J", "Op_C_J", "Op_RESET"), Verdict.REFUTED)
    assert results["some"].counterexample.cases == ("Op_RESET",)


def test_the_hint_for_a_few_refuted_forms_can_be_pasted(tmp_path):
    text = STYLES["labels"].replace("Op_RESET", "Op_reset_32_0badc0de77")
    result = decide_all(write_suite(tmp_path / "a", text, {"p": NEXT}))["p"]
    assert result.hint.endswith("`except`: [J, C_J, reset_32]")
    excepted = NEXT | {"except": ["J", "C_J", "reset_32"]}
    result = decide_all(write_suite(tmp_path / "b", text, {"p": excepted}))["p"]
    assert result.verdict is Verdict.PROVED and not result.warnings


# The outer decoder passes most words on to the one above.
TWO_LEVELS = f"""{STYLES["labels"]}
var mode: integer {{0..3}};
type Kind of enumeration {{Kind_UP, Kind_DOWN, Kind_HALT}};
pure func Outer(word: bits(8)) => integer {{0..3}}
begin
    case word of when '11111111' => return 0; when '11111110' => return 1;
        when '11111101' => return 2; otherwise => return 3; end;
end;
pure func KindOf(n: integer {{0..2}}) => Kind
begin
    case n of when 0 => return Kind_UP; when 1 => return Kind_DOWN; when 2 => return Kind_HALT; end;
end;
func Up() begin mode = (mode + 1) MOD 4; end;
func Down() begin mode = (mode - 1) MOD 4; end;
func Any(word: bits(8))
begin
    case Outer(word) of
        when 0 => Up(); when 1 => Down(); when 2 => Back(); otherwise => Step(word);
    end;
end;
"""


@pytest.mark.parametrize(
    ("claim", "is_split"),
    [
        ({"ensures": "unchanged(mode)"}, False),
        ({"ensures": "unchanged(mode)", "except": "ST"}, True),
        ({"ensures": "unchanged(mode, mem)"}, True),
    ],
    ids=["untouched", "excepted", "false"],
)
def test_forms_that_are_proved_together_are_reported_as_if_apart(
    tmp_path, monkeypatch, claim, is_split
):
    discharge, depths = SuiteTopic.discharge, set()

    def noting(topic, job, options):
        depths.add(len(job.name.cases))
        return discharge(topic, job, options)

    monkeypatch.setattr("verify.tuning.MIN_INNER_HANDLERS", 2)
    folder = write_suite(tmp_path, TWO_LEVELS, {"p": {"call": "Any", "from": "any"} | claim})
    apart = cases(decide_all(folder)["p"])
    monkeypatch.setattr("verify.tuning.MIN_FORMS_TRIED_TOGETHER", 2)
    monkeypatch.setattr(SuiteTopic, "discharge", noting)
    assert cases(decide_all(folder)["p"]) == apart and apart["Op_ADD"] == "proved"
    assert (2 in depths) is is_split


def test_a_stored_proof_of_many_forms_does_not_cover_a_new_exception(workspace, monkeypatch):
    monkeypatch.setattr("verify.tuning.MIN_INNER_HANDLERS", 2)
    monkeypatch.setattr("verify.tuning.MIN_FORMS_TRIED_TOGETHER", 2)
    law = {"call": "Any", "from": "any", "ensures": "unchanged(mode)", "except": ["UP", "DOWN"]}

    def verdicts(*options):
        result = workspace.prove("s", "--proofs=proofs", "--no-cache", *options).results["p"]
        return {each["case"]: each["verdict"] for each in result["cases"]}

    write_suite(Path("s"), TWO_LEVELS, {"p": law})
    assert verdicts()["Op_ST"] == "proved"
    edited = TWO_LEVELS.replace("begin mem = ", "begin mode = 0; mem = ")
    write_suite(Path("s"), edited, {"p": law | {"except": ["UP", "DOWN", "ST"]}})
    assert "Op_ST" not in verdicts("--no-search")
    assert verdicts()["Op_ST"] == "refuted"


def test_no_form_is_blamed_for_a_word_that_another_path_decodes(tmp_path):
    other = "if unused == 0 then Step(word); else Step(word + 1); end;"
    text = f"{STYLES['labels']} func Either(word: bits(8)) begin {other} end;"
    law = {"call": "Either", "from": "any", "ensures": "old(unused) == 0 || unchanged(mem)"}
    result = decide_all(write_suite(tmp_path, text, {"p": law}))["p"]
    assert result.verdict is Verdict.REFUTED and not (result.cases or result.hint)
    assert "different words" in result.warnings[0]


def test_an_exception_that_holds_or_is_no_form_is_reported(workspace):
    claim = NEXT | {"except": ["J", "C.J", "RESET", "ADD", "Op_STT", "J, ADD"]}
    ran = workspace.prove(write_suite(Path("s"), STYLES["labels"], {"p": claim}))
    assert "2 forms proved, 4 excepted" in ran.out
    assert "`except` lists `Op_ADD`, for which the claim holds" in ran.out
    assert "`except` lists `Op_STT`, which is no case; did you mean `Op_ST`?" in ran.out
    assert "`except` lists `J, ADD`, which is no case; this is one value; a list" in ran.out


def test_a_claim_of_which_every_form_is_excepted_is_vacuous(tmp_path):
    results = decide_all(write_suite(tmp_path, STYLES["labels"], {"p": NEXT | {"except": "*"}}))
    assert results["p"].verdict is Verdict.VACUOUS


def test_a_result_with_exceptions_serves_no_other_claim(tmp_path):
    claims = {
        "quiet": {"invariant": "IsZero(mem)", "except": "ST"},
        "loud": {"call": "Back", "ensures": "IsZero(mem)"},
        "safe": {"safe": "Step", "from": "any", "except": "J"},
        "moves": {"call": "Step", "from": "any", "ensures": "unchanged(unused)"},
    }
    text = STYLES["labels"].replace("r[[1]] + r[[2]]", "r[[1]] + 1")
    results = decide_all(write_suite(tmp_path, text, claims, "actions: [Step]"))
    assert [each.verdict.value for each in results.values()] == [
        "proved",
        "refuted",
        *["proved"] * 2,
    ]
    assert any("calls that fail" in each.text for each in results["moves"].assumptions)


def test_the_branches_that_a_long_decoder_skips_hide_no_later_one(tmp_path):
    tests = " ".join(f"if n == {n} then return; end;" for n in range(300))
    text = f"var x: bit; func F(n: integer) begin {tests}\nif n == 777 then x = '1'; end; end;"
    result = decide_all(write_suite(tmp_path, text, {"p": {"call": "F", "ensures": "unchanged()"}}))
    (branch,) = result["p"].counterexample.steps[0].branches
    assert branch.taken and "777" in branch.position.line_text


def test_each_cause_has_a_test_of_its_own(workspace):
    ran = workspace.prove(write_suite(Path("s"), STYLES["labels"], {"p": NEXT}))
    shown = [ran.results["p"]["counterexample"], *ran.results["p"]["other_counterexamples"]]
    assert len({Path(each["asl_test"]).read_text() for each in shown}) == 2
    assert "in Op_J, and likewise in Op_C_J:" in ran.out and "in Op_RESET:" in ran.out
    merged = workspace.reporting("merge", "report.json", report="merged.json")
    assert merged.results["p"]["cases"] == ran.results["p"]["cases"]


@pytest.fixture
def all_is_heavy(monkeypatch):
    for name in ("MIN_HIDDEN_WEIGHT", "MIN_SUMMARISED_WEIGHT", "PATIENCE"):
        monkeypatch.setattr(f"verify.tuning.{name}", 0)


KEEPS_R0 = {
    "call": {"call": "Step", "from": "any", "ensures": "unchanged(r[[0]])"},
    "state": {"invariant": "IsZero(r[[0]])"},
}


@pytest.mark.usefixtures("all_is_heavy")
@pytest.mark.parametrize("claim", KEEPS_R0)
def test_a_fact_is_proved_of_the_lowest_callee_that_keeps_it(workspace, claim):
    write_suite(Path("s"), STYLES["labels"], {"p": KEEPS_R0[claim]}, "actions: [Step]")
    assert workspace.prove("s", "--proofs=proofs").verdicts == {"p": "proved"}
    assert [each.stem for each in Path("proofs/small/lemma/p/0").iterdir()] == ["Write"]
    assert '"Add"' in Path("proofs/small/p.json").read_text()
    assert workspace.prove("s", "--proofs=proofs", "--no-search").verdicts == {"p": "proved"}
    Path("proofs/small/lemma/p/0/Write.json").unlink()
    assert workspace.prove("s", "--proofs=proofs", "--no-search").verdicts == {"p": "unknown"}


@pytest.mark.usefixtures("all_is_heavy")
@pytest.mark.parametrize("claim", KEEPS_R0)
@pytest.mark.parametrize("write", ["r[[0]] = word;", "Put(0, word);"])
def test_a_new_write_inside_a_hidden_keeper_is_noticed(workspace, claim, write):
    write_suite(Path("s"), STYLES["labels"], {"p": KEEPS_R0[claim]}, "actions: [Step]")
    assert workspace.prove("s").verdicts == {"p": "proved"}
    workspace.edit("s/model.asl", "r[[2]]); pc", f"r[[2]]); {write} pc")
    assert workspace.prove("s").verdicts == {"p": "refuted"}


COUNTING = (
    STYLES["labels"].replace("r[[2]]); pc", "r[[2]]); Twice(UInt(word)); pc")
    + """
var ticks: bits(64); var seen: integer;
func Tick(by: integer) begin if by > 0 then seen = seen + by; end; ticks = ticks + 1; end;
func Twice(by: integer) begin Tick(by); Tick(by); end;
"""
)


@pytest.mark.usefixtures("all_is_heavy")
@pytest.mark.parametrize("rises", ["seen >= old(seen)", "old(seen) - 1 < seen"])
def test_a_number_that_moves_one_way_is_a_fact_of_its_writer(workspace, rises):
    claims = {"p": rises, "falls": "seen <= old(seen)", "strictly": "seen > old(seen)"}
    claims |= {"wraps": "UInt(ticks) >= UInt(old(ticks))"}
    write_suite(Path("s"), COUNTING, {k: NEXT | {"ensures": v} for k, v in claims.items()})
    verdicts = workspace.prove("s", "--proofs=proofs").verdicts
    assert verdicts == dict.fromkeys(claims, "refuted") | {"p": "proved"}
    assert [each.stem for each in Path("proofs/small/lemma/p/0").iterdir()] == ["Tick"]
    workspace.edit("s/model.asl", "Tick(by); Tick(by);", "Tick(by); seen = seen - 200; Tick(by);")
    assert workspace.prove("s", "--proofs=proofs", "--only=*/p").verdicts == {"p": "refuted"}


def test_a_law_that_is_cut_short_says_how_far_it_got(workspace, monkeypatch):
    monkeypatch.setattr("verify.tuning.WHOLE_WORK", 0)
    discharge = SuiteTopic.discharge

    def stalling(topic, job, options):
        while any(case.is_rest for case in job.name.cases):
            time.sleep(1)
        return discharge(topic, job, options)

    monkeypatch.setattr(SuiteTopic, "discharge", stalling)
    write_suite(Path("s"), STYLES["labels"], {"p": NEXT})
    result = workspace.prove("s", "--max-time=4", "--jobs=1").results["p"]
    assert result["reason"] == f"--max-time ran out, with {len(LABELS)} of its cases decided"
    assert result["seconds"] > 0


def test_an_invariant_that_is_cut_short_names_the_forms_that_break_it(workspace, monkeypatch):
    monkeypatch.setattr("verify.tuning.WHOLE_WORK", 0)
    monkeypatch.setattr("verify.tuning.LEMMA_CASES_AT_ONCE", 2)
    monkeypatch.setattr(SuiteTopic, "_program", lambda *_: time.sleep(60))
    write_suite(Path("s"), STYLES["labels"], {"p": "invariant: IsZero(mem)"}, "actions: [Step]")
    reason = workspace.prove("s", "--max-time=4", "--jobs=1").results["p"]["reason"]
    assert reason.endswith(" 1 of its cases decided; it does not follow by induction in Op_ST")


@pytest.mark.usefixtures("all_is_heavy")
def test_a_lemma_does_not_hide_that_its_expression_can_fail(tmp_path):
    claim = {"call": "Step", "from": "any", "ensures": "unchanged(r[[unused]][0] AND '0')"}
    result = decide_all(write_suite(tmp_path, STYLES["labels"], {"p": claim}))["p"]
    assert result.verdict is Verdict.ILL_DEFINED


def test_an_invariant_is_split_by_the_forms_of_its_step(tmp_path, monkeypatch):
    monkeypatch.setattr("verify.tuning.WHOLE_WORK", 0)
    claims = {"p": "invariant: pc >= 0", "q": "invariant: pc < 20"}
    results = decide_all(write_suite(tmp_path, STYLES["record"], claims, "actions: [Step]"))
    assert cases(results["p"]) == dict.fromkeys(LABELS, "proved")
    assert results["q"].verdict is Verdict.REFUTED


def test_a_split_lists_only_the_forms_that_requires_allows(tmp_path):
    claim = NEXT | {"requires": "UInt(word[2:0]) IN {1, 4}"}
    result = decide_all(write_suite(tmp_path, STYLES["labels"], {"p": claim}))["p"]
    assert cases(result) == {"Op_ST": "proved", "Op_RESET": "refuted"}


def test_a_later_call_of_the_decoder_excepts_no_other_form(tmp_path):
    """Every ADD adds 2 to the pc, and ADD is not excepted."""
    peek = "r[[2]]); pc = pc + 1; if Decode('00000010') == Op_J then pc = pc + 1; end;"
    asl = STYLES["labels"].replace("r[[2]]); pc = pc + 1;", peek)
    claims = {"p": NEXT | {"except": ["J", "C.J", "RESET"]}}
    result = decide_all(write_suite(tmp_path, asl, claims))["p"]
    assert result.verdict is Verdict.REFUTED


def test_the_gate_sees_a_split_that_moves_an_exception(workspace):
    """`split` decides which function's forms `except` names."""
    kinds = """
    type Kind of enumeration {Kind_J, Kind_Other};
    pure func KindOf(word: bits(8)) => Kind
    begin
        if word[2:0] IN {'00x', '101', '11x'} && word[7] == '0' then return Kind_Other; end;
        return Kind_J;
    end;
    """
    asl = kinds + STYLES["labels"].replace("let form =", "let kind = KindOf(word); let form =")
    write_suite(Path("s"), asl, {"p": NEXT | {"except": ["J", "C.J", "RESET"]}})
    assert workspace.prove("s", report="base.json").verdicts == {"p": "proved"}
    workspace.edit("s/model.asl", "r[[2]]); pc = pc + 1;", "r[[2]]); pc = pc + 1 + UInt(word[7]);")
    assert workspace.prove("s", "--baseline=base.json").code == 1
    workspace.edit("s/encodings/small.yaml", '{"sources"', '{"split": ["KindOf"], "sources"')
    ran = workspace.prove("s", "--baseline=base.json")
    assert ran.code == 1, ran.out


def test_the_gate_sees_a_wider_pattern(workspace):
    """`C *` is `C_*`, and `C*` takes in CALL too."""
    asl = STYLES["labels"].replace("Op_ADD", "Op_CALL")
    write_suite(Path("s"), asl, {"p": NEXT | {"except": ["J", "C *", "RESET"]}})
    assert workspace.prove("s", report="base.json").verdicts == {"p": "proved"}
    workspace.edit("s/model.asl", "r[[2]]); pc = pc + 1;", "r[[2]]); pc = pc + 2;")
    assert workspace.prove("s", "--baseline=base.json").code == 1
    workspace.edit("s/properties/small.yaml", "C *", "C*")
    assert workspace.prove("s", "--baseline=base.json").code == 1


def test_a_claim_about_one_opcode_needs_no_search_for_decoders(tmp_path, monkeypatch):
    monkeypatch.setattr("verify.suite.decoders.Decoders._find", lambda *_: pytest.fail("sought"))
    claim = NEXT | {"requires": "word[3:0] == '0001'"}
    result = decide_all(write_suite(tmp_path, STYLES["labels"], {"p": claim}))["p"]
    assert result.verdict is Verdict.PROVED


def test_a_fault_in_an_early_try_is_reported_if_no_later_one_decides(workspace, monkeypatch):
    def crash(search):
        raise ZeroDivisionError

    monkeypatch.setattr("verify.commands.suite_topic.decide_briefly", crash)
    monkeypatch.setattr("verify.commands.suite_topic.decide_fully", lambda _: Open("too hard"))
    write_suite(Path("s"), STYLES["labels"], {"p": NEXT})
    ran = workspace.prove("s")
    assert ran.verdicts == {"p": "error"} and "ZeroDivisionError" in ran.out
