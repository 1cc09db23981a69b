"""Properties of reachable states: induction, lemmas, bounded search and vacuity."""

from tests.engines.suites import ENGINES
from verify import tuning
from verify.results import Basis

COUNTER = """
var count: integer = 0;
func Step() begin count = if count == 5 then 0 else count + 1; end;
"""
# `b` is even only because `a` is, and no number of steps shows that.
EVENS = """
var a: integer = 0;
var b: integer = 0;
func Grow() begin a = a + 2; end;
func Add() begin b = b + a; end;
"""


def calls(result):
    return [step.call for step in result.counterexample.steps]


def test_each_verdict_on_a_counter(expect):
    results = expect(
        COUNTER,
        "actions: [Step]",
        proved="invariant: count >= 0 && count <= 5",
        refuted="invariant: count < 4",
        refuted_at_once="invariant: count != 0",
        reached="reachable: count == 5",
        unreachable="{reachable: count == 6, expect: unreachable}",
        reached_with_a_name="{exists: {n: integer}, reachable: count == 3 * n && n > 0}",
        ill_defined="invariant: 6 DIVRM (3 - count) > 0",
    )
    assert calls(results["refuted"]) == ["Step"] * 4
    assert calls(results["refuted_at_once"]) == []
    assert "outside the operator's domain" in results["ill_defined"].reason


def test_an_expected_refutation_cannot_pass_by_being_ill_defined(expect):
    expect(
        COUNTER,
        "actions: [Step]",
        ill_defined="{invariant: count != 1 && 6 DIVRM (3 - count) > 0, expect: refuted}",
    )


def test_a_step_that_holds_needs_its_base_case(expect):
    asl = "var count: integer = -1; func Step() begin count = count + 1; end;"
    expect(asl, "actions: [Step]", refuted="invariant: count >= 0")


def test_induction_over_several_steps(expect):
    asl = """
    var a: integer = 0; var b: integer = 0; var c: integer = START;
    func Turn() begin (a, b, c) = (b, c, a); end;
    """
    expect(asl.replace("START", "0"), "actions: [Turn]", proved="invariant: a == 0")
    expect(asl.replace("START", "1"), "actions: [Turn]", refuted="invariant: a == 0")


def test_a_proved_invariant_strengthens_the_others(expect):
    results = expect(
        EVENS,
        "actions: [Grow, Add]",
        proved_b="invariant: b MOD 2 == 0",
        proved_a="invariant: a MOD 2 == 0",
        proved_call="{call: Add, ensures: b MOD 2 == 0}",
        refuted_from_any="{call: Add, from: any, ensures: b MOD 2 == 0}",
    )
    assert results["proved_b"].lemmas == ("proved_a",)


def test_among_many_invariants_a_proof_is_given_those_that_it_needs(expect):
    numbers = range(tuning.MAX_LEMMAS_AT_ONCE + 2)
    asl = "".join(f"var v{n}: integer = 0;" for n in numbers)
    sums = "".join(f"v{n} = v{n} + v{n - 1};" for n in reversed(numbers[1:]))
    asl += f"func Step() begin {sums} v0 = v0 + 1; end;"
    claims = {f"proved_{n}": f"invariant: v{n} >= 0" for n in numbers}
    results = expect(asl, "actions: [Step]", refuted="invariant: v2 == 0", **claims)
    assert all(f"proved_{n - 1}" in results[f"proved_{n}"].lemmas for n in numbers[1:])
    assert max(len(each.lemmas) for each in results.values()) <= tuning.NEW_LEMMAS_A_ROUND


def test_invariants_that_need_each_other(expect):
    asl = """
    var a: integer = 0; var b: integer = 0;
    func Left() begin a = a + b + 1; end;
    func Right() begin b = a + b; end;
    """
    expect(
        asl, "actions: [Left, Right]", proved_a="invariant: a >= 0", proved_b="invariant: b >= 0"
    )


def test_without_its_lemma_a_property_is_bounded_and_shows_why(expect, monkeypatch):
    monkeypatch.setattr("verify.tuning.MAX_DEPTH", 4)
    claim = "invariant: b MOD 2 == 0"
    result = expect(EVENS, "actions: [Grow, Add]", ENGINES, bounded=claim)["bounded"]
    assert result.depth == 4 and result.hint.startswith("nothing constrains `a`, so add")
    assert [step.call for step in result.breaks_induction.steps] == ["Add"]
    assert [change.place for change in result.breaks_induction.start] == ["a"]


def test_an_invariant_that_is_not_proved_is_never_assumed(expect):
    asl = """
    var count: integer = 0; var alarm: boolean = FALSE;
    func Step() begin alarm = alarm || count >= 1000; count = count + 1; end;
    """
    expect(
        asl,
        "actions: [Step]",
        ENGINES,
        bounded_a="invariant: count < 1000",
        bounded_b="invariant: '!alarm'",
    )


def test_a_lemma_falls_with_the_one_that_it_leans_on(expect):
    asl = """
    var a: integer = 0; var b: integer = 0; var c: integer = 0;
    func Step() begin (a, b, c) = (b, c, 1); end;
    """
    names = {f"refuted_{name}": f"invariant: {name} == 0" for name in "abc"}
    expect(asl, "actions: [Step]", **names)


def test_a_quantified_invariant_over_a_long_array(expect):
    asl = """
    var used: array [[5000]] of boolean; var sizes: array [[5000]] of integer;
    func Take(i: integer{0..4999}, size: integer{1..9})
    begin used[[i]] = TRUE; sizes[[i]] = size; end;
    func Copy(source: integer{0..4999}, target: integer{0..4999})
    begin used[[target]] = used[[source]]; sizes[[target]] = sizes[[source]]; end;
    """
    each = "forall: {n: 'integer{0..4999}'}\ninvariant: "
    expect(
        asl,
        "actions: [Take, Copy]",
        proved=f"{each}used[[n]] <=> sizes[[n]] > 0",
        refuted=f"{each}n > 4000 ==> sizes[[n]] < 9",
    )


def test_a_step_that_fails_reaches_nothing(expect):
    asl = "var x: integer = 0; func Set(n: integer) begin x = n; assert n < 3; end;"
    expect(asl, "actions: [Set]", proved="invariant: x < 3", refuted="safe: Set")


def test_an_actions_requires_limits_steps_only_and_is_listed(expect):
    results = expect(
        "var x: integer = 0; func Set(n: integer) begin x = n; end;",
        "actions: [{call: Set, requires: n < 3}]",
        proved="invariant: x < 3",
        refuted="{call: Set, ensures: x < 3}",
    )
    assert [each.basis for each in results["proved"].assumptions] == [
        Basis.ACTION_REQUIRES,
        Basis.NOT_SHOWN_SAFE,
    ]


def test_init_runs_on_the_declared_values(expect):
    asl = f"{COUNTER} func Reset() begin count = count + 7; end;"
    expect(asl, "{init: Reset, actions: [Step]}", proved="invariant: count >= 7")


def test_a_config_override_counts_and_is_listed(expect):
    asl = f"config LIMIT: integer = 2; {COUNTER}"
    within = "invariant: count >= 0 && count <= Min(5, LIMIT)"
    expect(asl, "actions: [Step]", refuted=within)
    result = expect(asl, "{config: {LIMIT: 5}, actions: [Step]}", proved=within)["proved"]
    assert [each.text for each in result.assumptions if each.basis is Basis.CONFIG] == [
        "config LIMIT = 5"
    ]


def test_an_init_that_fails_is_vacuous(expect):
    for body in ("assert FALSE;", "let n = ARBITRARY: integer; assert n * 2 == 1;"):
        expect(
            f"{COUNTER} func Reset() begin {body} end;",
            "{init: Reset, actions: [Step]}",
            vacuous="invariant: count >= 0",
            proved="{call: Step, from: any, ensures: count != old(count)}",
        )


def test_an_action_that_cannot_complete_is_vacuous(expect):
    asl = f"{COUNTER} func Stuck(n: integer) begin assert count < 0; end;"
    for action in ("Stuck", "{call: Step, requires: count > count}"):
        expect(asl, f"actions: [Step, {action}]", vacuous="invariant: count >= 0")


def test_an_actions_requires_that_can_fail_is_ill_defined(expect):
    encoding = "actions: [{call: Step, requires: 1 DIVRM count >= 0}]"
    expect(COUNTER, encoding, ill_defined="invariant: count >= 0")


def test_arbitrary_start_values(expect):
    asl = """
    let base = ARBITRARY: integer{1..3};
    var count: integer = base;
    func Step() begin count = count + base; end;
    """
    expect(asl, "actions: [Step]", proved="invariant: count > 0", refuted="invariant: count != 6")


def test_an_action_with_no_encoding_is_not_passed_over(expect):
    asl = 'var name: string = ""; func Rename(s: string) begin name = s ++ "x"; end;'
    claims = {"unknown": 'invariant: name != "y"', "refuted": 'invariant: name == ""'}
    result = expect(asl, "actions: [Rename]", **claims)["unknown"]
    assert "joining strings" in result.reason and "model.asl:1:" in result.reason
