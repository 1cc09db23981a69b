"""An abstraction only adds behaviours, and nothing is assumed past a gap."""

import pytest

from tests.engines.suites import ENGINES
from verify import tuning
from verify.results import Basis
from verify.symbolic.keys import Role


def on(function, condition, **more):
    return {"call": function, "ensures": condition, **more}


def assumed(result):
    return {each.subject for each in result.assumptions if each.basis is Basis.SUMMARY_ASSUMED}


@pytest.mark.parametrize("name", [str(role) for role in Role])
def test_no_name_of_a_user_is_one_of_the_engines(expect, name):
    model = f"""
    type Box of record {{{name}: integer}};
    var {name}: Box;
    func Work() => Box begin {name}.{name} = 1; return Box {{{name} = 2}}; end;
    func Check() begin let got = Work(); assert got.{name} == {name}.{name}; end;
    """
    expect(model, "abstract: {Work: {}}", refuted="safe: Check")


THROWING = """
type Fault of exception {code: integer};
type Other of exception {-};
var progress: integer;
func Deep(a: integer) begin progress = 1; if a < 0 then throw Fault {code = a}; end; end;
func Load(a: integer) => integer begin Deep(a); progress = 2; return a; end;
func Between(a: integer) => integer begin return Load(a); end;
func Code(a: integer) => integer
begin try - = Between(a); return 0; catch when e: Fault => return e.code; end; end;
func Anything(a: integer) => boolean
begin try - = Load(a); return TRUE; catch when Other => return TRUE; otherwise => return FALSE; end;
end;
func Unrelated(a: integer) => integer
begin try return Load(a); catch when Other => return 0; end; end;
func Both(a: integer) => integer
begin if a == 1 then return Between(a); end; return Code(a); end;
"""


def test_a_summary_keeps_an_exception_that_a_caller_catches(expect):
    expect(
        THROWING,
        "abstract: {Load: {ensures: progress == 2}}",
        refuted_two_calls_up=on("Code", "result == 0"),
        refuted_by_otherwise=on("Anything", "result"),
        refuted_state_at_the_throw=on("Code", "progress == 2"),
        refuted_after_a_call_outside_the_try=on("Both", "a == 1 || result == 0"),
        proved_no_more_is_thrown=on("Code", "a >= 0 ==> result == 0"),
    )


def test_a_summary_stands_in_where_nothing_can_catch_its_exception(expect):
    encoding = "abstract: {Load: {ensures: result == 7}}"
    results = expect(THROWING, encoding, proved=on("Unrelated", "result == 7"))
    assert assumed(results["proved"]) == {"Load"}


def test_a_summary_keeps_the_calls_that_count_against_a_limit(expect):
    model = """
    func Outer(n: integer{0..3}) recurselimit 3 begin if n > 0 then First(n - 1); end; end;
    func First(n: integer) begin Second(n); end;
    func Second(n: integer) begin if n >= 0 && n <= 2 then Outer(n as integer{0..3}); end; end;
    """
    expect(
        model,
        "abstract: {First: {}}",
        refuted="safe: Outer",
        proved={"safe": "Outer", "requires": "n <= 2"},
    )


def test_a_summary_does_not_fail_where_a_bound_of_its_type_would(expect):
    model = """
    func Part{N: integer{1..4}}() => (integer{0..N DIV 2}, boolean) begin return (0, TRUE); end;
    func Use(n: integer{1..4}) => integer begin let (x, -) = Part{n}(); return x; end;
    """
    expect(model, "abstract: {Part: {}}", refuted=on("Use", "n != 3"), proved="safe: Use")


def test_a_summary_that_only_a_loop_invariant_calls_is_listed(expect):
    model = """
    var a: integer; var b: integer;
    readonly func Gap() => integer begin return a - b; end;
    func Step() begin a = a + 2; b = b + a MOD 2; end;
    func Count(n: integer) => integer
    begin var x: integer = 0; for i = 1 to n do x = x * x; end; return x; end;
    """
    encoding = {"actions": ["Step"], "abstract": {"Gap": {"ensures": "result == 0 && a == 0"}}}
    loops = [{"function": "Count", "invariant": "x == Gap()"}]
    results = expect(
        model, encoding, proved=on("Count", "result == 0", loops=loops, **{"from": "any"})
    )
    assert assumed(results["proved"]) == {"Gap"}


def test_a_gap_in_an_early_step_of_an_induction_counts(expect):
    model = """
    var phase: integer{0..9}; var text: string;
    func Step(s: string)
    begin
        if phase == 4 then text = s ++ s; end;
        if phase < 9 then phase = (phase + 1) as integer{0..9}; end;
    end;
    """
    expect(model, "actions: [Step]", ENGINES, unknown={"invariant": "phase != 9"})


COUNTING = """
func Count(n: integer) => integer
begin var i: integer = 0; var x: integer = 0; while i < n do x = 2 * x + 1; i = i + 1; end;
return x; end;
func Wrapped(n: integer) => integer begin return Count(n); end;
func Once(n: integer) => integer begin return Wrapped(n); end;
"""
OTHER_LOOP = (
    "var i: integer = 0; var x: integer = 0; while i < n do x = {} * x + 1; i = i + 1; end;"
)


@pytest.mark.parametrize(
    "body",
    [
        f"- = Wrapped(n); {OTHER_LOOP.format(3)} return x;",
        f"{OTHER_LOOP.format(3)} - = Wrapped(n); return x;",
        f"if n > 0 then - = Count(n); end; {OTHER_LOOP.format(3)} return x;",
    ],
)
def test_a_loop_that_both_sides_share_is_paired_with_no_other(expect, body):
    model = f"{COUNTING} func Other(n: integer) => integer begin {body} end;"
    expect(model, refuted={"same": ["Once", "Other"]})


def test_a_loop_that_is_paired_can_still_be_run_again(expect):
    body = f"{OTHER_LOOP.format(2)} - = Wrapped(n); return x;"
    model = f"{COUNTING} func Other(n: integer) => integer begin {body} end;"
    expect(model, proved={"same": ["Once", "Other"]})


def test_a_for_loop_fails_before_the_pass_that_is_over_its_limit(expect):
    model = """
    func Find(last: integer, n: integer) => integer
    begin for i = 1 to last looplimit 2 do if i == n then return i; end; end; return 0; end;
    """
    expect(
        model,
        proved=on("Find", "result <= 2"),
        refuted={"safe": "Find", "requires": "last == 5 && n == 3"},
        proved_within_it={"safe": "Find", "requires": "last <= 2 || n == 2"},
    )


@pytest.mark.parametrize(
    ("initial", "verdict"),
    [
        ("12 DIV D", "refuted"),
        ("12 DIV (D - 1) + 1 DIV (D - 2)", "refuted"),
        ("12 DIV (D - 5)", "vacuous"),
    ],
)
def test_only_a_start_that_fails_for_every_choice_is_vacuous(expect, initial, verdict):
    model = f"""
    let D: integer = ARBITRARY: integer{{0..3}};
    let K: integer = {initial};
    func Get() => integer begin return K; end;
    """
    expect(model, **{verdict: on("Get", "result == 12")})


def test_a_witness_that_reads_only_inputs_still_needs_its_call_to_complete(expect, monkeypatch):
    monkeypatch.setattr(tuning, "MIN_HIDDEN_WEIGHT", 0)
    asl = """
    var last: integer = 0;
    func Checked(n: integer) => integer begin assert n MOD 1000 == 777; return n + 1; end;
    func F(n: integer) => integer begin last = Checked(n); return last; end;
    """
    call = {"call": "F", "from": "any"}
    never = call | {"expect": "unreachable"}
    results = expect(
        asl,
        reached=call | {"reachable": "n > 5000"},
        unreachable=never | {"reachable": "n == 5000"},
        unreachable_result=never | {"reachable": "result == n"},
        unreachable_state=never | {"reachable": "last == n"},
    )
    assert results["reached"].counterexample.steps[0].text.startswith("F(n = 5777)")
