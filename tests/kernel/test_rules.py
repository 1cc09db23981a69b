"""Each side condition of each rule, against a certificate that breaks just that one."""

import json
from pathlib import Path

import pytest

from tests.engines.suites import write_suite

LATE = """
var a: integer = 0; var b: integer = 0; var c: integer = 1;
func Turn() begin (a, b, c) = (b, c, a); end;
"""
DECODER = """
func Decode(word: bits(4)) => integer {0..2}
begin
    if word[1:0] == '00' then return 0; elsif word[1:0] == '01' then return 1; end;
    return 2;
end;
func Run(word: bits(4)) => integer
begin
    case Decode(word) of when 0 => return 1; when 1 => return 2; otherwise => return 0; end;
end;
"""
PROOF = {"format": 1, "proof": {}}
RUNS = {"witness": {"start": {}, "arguments": [0]}}


def by_induction(k, **step):
    return {"format": 1, "proof": {"k": k, "base": [{}] * k, "step": step}}


@pytest.fixture
def check(workspace):
    """The results with these certificates in place of the real ones, and no search."""

    def check(asl, encoding, properties, **certificates):
        # This run is for the other certificates, such as the actions', so it need not be hard.
        easy = dict.fromkeys(certificates if "actions" in encoding else (), "invariant: 1 == 1")
        write_suite(Path("s"), asl, properties | easy, encoding)
        workspace.prove("s", "--proofs=proofs", "--timeout=5")
        write_suite(Path("s"), asl, properties, encoding)
        for name, certificate in certificates.items():
            workspace.write(f"proofs/small/{name}.json", json.dumps(certificate))
        return workspace.prove("s", "--proofs=proofs", "--no-search")

    return check


def test_a_written_certificate_is_accepted(check):
    ran = check(LATE, "actions: [Turn]", {"p": "invariant: a >= 0"}, p=by_induction(3))
    assert ran.verdicts == {"p": "proved"}


@pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        (by_induction(0), "step does not hold"),
        (by_induction(2), "step does not hold"),
        (by_induction(3), "base case does not hold"),
        ({"format": 1, "proof": {"k": 3, "base": [{}, {}]}}, "do not meet"),
        ({"format": 1, "proof": {"k": -1}}, "not a certificate"),
        (by_induction(1, lemmas=["nowhere"]), "not a proved invariant"),
        (by_induction(0, lemmas=["p"]), "not a proved invariant"),
        ({"format": 2, "proof": {}}, "not a certificate"),
    ],
)
def test_a_wrong_induction(check, certificate, reason):
    ran = check(LATE, "actions: [Turn]", {"p": "invariant: a == 0"}, p=certificate)
    assert ran.verdicts == {"p": "unknown"} and reason in ran.results["p"]["reason"]


@pytest.mark.parametrize("k", [0, 1])
def test_two_false_invariants_cannot_prove_each_other(check, k):
    properties = {"p": "invariant: a == 0", "q": "invariant: a + 1 == 1"}
    forged = {"p": by_induction(k, lemmas=["q"]), "q": by_induction(k, lemmas=["p"])}
    assert set(check(LATE, "actions: [Turn]", properties, **forged).verdicts.values()) == {
        "unknown"
    }


def test_a_lemma_does_not_serve_a_claim_about_any_state(check):
    properties = {
        "lemma": "invariant: a >= 0 && b >= 0 && c >= 0",
        "p": "{call: Turn, from: any, ensures: a >= 0}",
    }
    forged = by_induction(0, lemmas=["lemma"], instances="all") | {"witness": {"start": {}}}
    ran = check(LATE, "actions: [Turn]", properties, p=forged)
    assert ran.verdicts == {"lemma": "proved", "p": "unknown"}


def test_a_hidden_callee_may_do_anything(check):
    claim = {"p": "{call: Run, ensures: result != 0}"}
    forged = by_induction(0, abstraction={"hidden": ["Decode", "Run", "Nothing"]}) | RUNS
    assert check(DECODER, "", claim, p=forged).verdicts == {"p": "unknown"}


@pytest.mark.parametrize("listed", [[0, 1], [0, 1, 2], [0], [], [0, 1, 7]])
def test_the_cases_of_a_split_cover_every_input(check, listed):
    split = {"function": "Decode", "cases": dict.fromkeys(listed, PROOF), "rest": PROOF}
    properties = {"p": "{call: Run, ensures: result != 0}", "q": "{call: Run, ensures: result < 3}"}
    certificate = {"format": 1, "split": split} | RUNS
    ran = check(DECODER, "", properties, p=certificate, q=certificate)
    assert ran.verdicts == {"p": "unknown", "q": "proved"}


@pytest.mark.parametrize("completion", [RUNS, {"lacks_witness": True}, {}])
def test_a_vacuous_claim_is_not_proved(check, completion):
    claim = {"p": "{call: Run, requires: UInt(word) > 20, ensures: result == 5}"}
    assert check(DECODER, "", claim, p=PROOF | completion).verdicts == {"p": "unknown"}


def test_a_claim_is_not_called_vacuous_on_a_certificates_word(check):
    claim = {"p": "{call: Run, ensures: result < 3}"}
    assert check(DECODER, "", claim, p=PROOF | {"vacuity": {}}).verdicts == {"p": "unknown"}


@pytest.mark.parametrize(
    "trace",
    [
        {"start": {"a": 5}},
        {"moves": [{"action": "Set", "arguments": [5]}]},
        {"moves": [{"action": "Set", "arguments": [True]}]},
        {"moves": [{"action": "Set"}]},
        {"moves": [{"action": "Sneak"}]},
        {
            "moves": [{"action": "Pick"}],
            "pins": [{"site": "ARBITRARY: integer{0..n}", "values": [5]}],
        },
        {"moves": 5},
    ],
)
def test_a_trace_cannot_take_a_step_that_the_system_lacks(check, trace):
    asl = """
    var a: integer = 0;
    func Set(n: integer) begin a = n; end;
    func Pick() begin let n = (a MOD 2) as integer{0..1}; a = ARBITRARY: integer{0..n}; end;
    func Sneak() begin a = 5; end;
    """
    encoding = "actions: [{call: Set, requires: n < 3}, Pick]"
    ran = check(asl, encoding, {"p": "invariant: a < 3"}, p={"format": 1, "traces": [trace]})
    assert ran.verdicts == {"p": "unknown"}


ODD = """
let N = ARBITRARY: integer{1..4}; var x: integer{N..4} = 4;
type Row of array [[2]] of integer;
func Id(row: Row) => Row begin return row; end;
func Copy(row: Row) => Row begin var r: Row; r[[0]] = row[[0]]; r[[1]] = row[[1]]; return r; end;
func Pure(n: integer) => integer begin return n; end;
func Twice() => boolean begin return Pure(1) == Pure(1); end;
func Fail() begin assert FALSE; end;
"""
TWICE = "{call: Twice, from: any, ensures: result}"


@pytest.mark.parametrize(
    ("claim", "trace"),
    [
        ("{same: [Id, Copy], from: any}", {"start": {}, "arguments": [{"[]": 2, "*": 0, "7": 1}]}),
        (
            "{call: Twice, from: any, ensures: x >= N}",
            {
                "start": {"x": 1},
                "pins": [
                    {"site": "ARBITRARY: integer{1..4}", "values": [4]},
                    {"site": "Pure", "values": [1]},
                ],
            },
        ),
        (TWICE, {"start": {}, "pins": [{"site": "Pure"}, {"site": "Pure", "values": [7]}]}),
        (TWICE, {}),
        (TWICE, {"start": {"x": {"/": [1e999]}}}),
    ],
)
def test_a_trace_cannot_have_what_no_run_has(check, claim, trace):
    encoding = "{init: Fail, abstract: {Pure: {}}}"
    ran = check(ODD, encoding, {"p": claim}, p={"format": 1, "traces": [trace]})
    assert ran.verdicts == {"p": "unknown"}


@pytest.mark.parametrize(("most", "verdict"), [(5, "proved"), (3, "unknown")])
def test_exhaustion_shares_a_choice_only_within_the_same_bounds(check, most, verdict):
    asl = f"""
    func Upto(k: integer {{0..9}}) => integer begin return ARBITRARY: integer {{0..k}}; end;
    func One() => integer begin return Upto(5); end;
    func Other() => integer begin return Upto({most}); end;
    """
    certificate = {"format": 1, "proof": {"is_exhaustive": True}, "witness": {"start": {}}}
    ran = check(asl, "", {"p": "{same: [One, Other], from: any}"}, p=certificate)
    assert ran.verdicts == {"p": verdict}


def test_a_proof_comes_before_a_split(check):
    both = PROOF | RUNS | {"split": {"function": "Decode", "cases": {}, "rest": PROOF}}
    claim = {"p": "{call: Run, ensures: result < 3}"}
    assert check(DECODER, "", claim, p=both).verdicts == {"p": "proved"}


def test_a_call_that_only_a_cut_loop_lets_complete_is_vacuous(check, monkeypatch):
    monkeypatch.setattr("verify.tuning.MAX_POSSIBLE_PASSES", 0)
    asl = """func F(n: integer{1..3})
    begin var x: integer = 1; for i = 1 to n do x = 2 * x; end; assert x == 3; end;"""
    ran = check(asl, "", {"p": "{call: F, ensures: n == 9}"}, p=PROOF | {"lacks_witness": True})
    assert ran.verdicts == {"p": "unknown"}


PAIR = """
var x: integer; var y: integer;
func Up() begin x = x + 1; y = y + 1; end;
func Twice(n: integer) => integer begin return if n <= 0 then 0 else 2 + Twice(n - 1); end;
func Count(n: integer) => integer
begin
    var done: integer = 0;
    while done < n do done = done + (if done == 9000 then 2 else 1); end;
    return done;
end;
func Checked(n: integer) => integer recurselimit 50
begin return if n <= 0 then 0 else Checked(n - 1); end;
"""
STEP = {"instances": "relevant"}
ONE_STEP = {"k": 1, "base": [{}], "step": STEP}


def inferring(support=(), own=ONE_STEP, **inferred):
    return {"format": 1, "proof": {**own, "inferred": inferred, "support": list(support)}}


def by_lemma(function, **fact):
    hiding = {"step": {"abstraction": {"hidden": [function]}}}
    return inferring([hiding], hiding, calls=[{"function": function, **fact}]) | RUNS


@pytest.mark.parametrize(
    ("claim", "certificate", "reason"),
    [
        ("x == 9000 ==> y == 9000", inferring([ONE_STEP], invariants=["x == y"]), None),
        ("x < 9000", inferring(invariants=["FALSE"]), "does not prove all"),
        ("x < 9000", inferring([ONE_STEP], invariants=["FALSE"]), "base case does not hold"),
        ("x < 9000", inferring([ONE_STEP], invariants=["x < 8000"]), "step does not hold"),
        ("x < 9000", inferring([{"step": STEP}], {"step": STEP}, invariants=["x < 9000"]), "step"),
        ("x < 9000", inferring([ONE_STEP], invariants=["TRUE) && (nothing"]), "not ASL here"),
        ("x < 9000", {"format": 1, "proof": {"is_exhaustive": True}}, "breaks the claim"),
    ],
)
def test_an_inferred_invariant_is_proved_before_it_is_used(check, claim, certificate, reason):
    ran = check(PAIR, "actions: [Up]", {"p": {"invariant": claim}}, p=certificate)
    assert ran.verdicts == {"p": "unknown" if reason else "proved"}
    assert (reason or "") in ran.results["p"].get("reason", "")


EVEN = {"call": "Twice", "ensures": "result MOD 2 == 0"}
SMALL = {"call": "Twice", "ensures": "result < 9000"}
EXACT = {"call": "Count", "requires": "n >= 0", "ensures": "result == n"}
WRONG_LOOP = {"function": "Count", "number": 1, "invariant": "done <= n"}


@pytest.mark.parametrize(
    ("claim", "certificate", "reason"),
    [
        (EVEN, by_lemma("Twice", ensures="result MOD 2 == 0"), None),
        (SMALL, by_lemma("Twice", ensures="result < 8000"), "step does not hold"),
        (SMALL, by_lemma("Twice", ensures="FALSE"), "step does not hold"),
        (SMALL, by_lemma("Twice", requires="n <= 0", ensures="result == 0"), "step does not hold"),
        (SMALL, by_lemma("Twice", ensures="Twice(n) != Twice(n)"), "by means of those calls"),
        (SMALL, by_lemma("Twice", ensures="called(Twice)"), "cannot speak of the calls"),
        ({"safe": "Checked"}, by_lemma("Checked"), "step does not hold"),
        (EXACT, inferring(own={}, loops=[WRONG_LOOP]) | RUNS, "step does not hold"),
        (EXACT, inferring(own={}, loops=[WRONG_LOOP | {"number": 2}]) | RUNS, "no loop number 2"),
    ],
)
def test_so_is_a_summary_or_a_loop_invariant(check, claim, certificate, reason):
    ran = check(PAIR, "", {"p": claim}, p=certificate)
    assert ran.verdicts == {"p": "unknown" if reason else "proved"}
    assert (reason or "") in ran.results["p"].get("reason", "")


IN_A_DECLARATION = """
pure func G(n: integer) => integer begin return n; end;
var seed: boolean = ARBITRARY: boolean;
var first: integer = G(0);
func F(n: integer) => integer begin return G(n); end;
"""
IN_A_TYPE = """
pure func G() => integer {0..9} begin return 1; end;
func F() => integer begin return G(); end;
"""


@pytest.mark.parametrize(
    ("asl", "bound", "fact", "inputs"),
    [
        (IN_A_DECLARATION, {}, "FALSE", {"arguments": [0]}),
        (IN_A_TYPE, {"k": "integer {0..G()}"}, "result == 7", {"arguments": [], "bound": [0]}),
    ],
)
def test_a_lemma_is_not_assumed_of_a_call_outside_the_run(check, asl, bound, fact, inputs):
    claim = {"call": "F", "ensures": "result == 7"} | ({"forall": bound} if bound else {})
    forged = by_lemma("G", ensures=fact) | {"witness": {"start": {}, **inputs}}
    assert check(asl, "", {"p": claim}, p=forged).verdicts == {"p": "unknown"}


def test_a_true_lemma_is_not_assumed_before_its_constants_are_declared(check):
    asl = """
    let A: integer {0..3} = ARBITRARY: integer {0..3};
    readonly func G() => integer begin return A; end;
    var y: integer = G();
    let B: integer = A + 0 * y;
    """
    hiding = {"step": {"abstraction": {"hidden": ["G"]}}}
    forged = inferring([{}], hiding, calls=[{"function": "G", "ensures": "result == B"}])
    claim = {"invariant": "y == 0", "from": "init"}
    assert check(asl, "", {"p": claim}, p=forged).verdicts == {"p": "unknown"}
