"""Properties of calls: `ensures`, `reachable`, `safe` and `same`."""

import pytest

from verify.library import BINARY64

ACCOUNT = """
var balance: integer = 0; var log: array [[100]] of integer;
func Withdraw(amount: integer) => boolean
begin
    if amount > balance then return FALSE; end;
    balance = balance - amount;
    log[[amount MOD 100]] = balance;
    return TRUE;
end;
"""
NESTED = """
func Check(n: integer) => boolean begin return n > 0; end;
func Commit() begin pass; end;
func Inner() begin Commit(); end;
func Run(n: integer)
begin
    if n == 7 then Inner(); end;
    if n != 3 && Check(n) then Inner(); end;
end;
"""


def ensures(function, condition, **keys):
    return {"call": function, "ensures": condition, **keys}


def test_each_verdict_on_a_call(expect):
    expect(
        ACCOUNT,
        proved=ensures("Withdraw", "result ==> balance == old(balance) - amount"),
        proved_unchanged=ensures("Withdraw", "!result ==> unchanged()"),
        proved_elsewhere=ensures(
            "Withdraw",
            "unchanged(log[[n]])",
            forall={"n": "integer{0..99}"},
            requires="n != amount MOD 100",
        ),
        refuted=ensures("Withdraw", "balance <= old(balance)"),
        refuted_array=ensures("Withdraw", "amount == 0 ==> unchanged()"),
        proved_with_requires=ensures("Withdraw", "balance <= old(balance)", requires="amount >= 0"),
        reached={"call": "Withdraw", "reachable": "result && balance == 0 && amount == 9"},
        unreachable={"call": "Withdraw", "reachable": "result && balance < 0"},
        vacuous=ensures("Withdraw", "FALSE", requires="amount * 2 == 1"),
        vacuous_reachable={"call": "Withdraw", "reachable": "TRUE", "requires": "FALSE"},
        vacuous_safe={"safe": "Withdraw", "requires": "amount < amount"},
        ill_defined=ensures("Withdraw", "log[[amount]] == log[[amount]]"),
        ill_defined_requires=ensures("Withdraw", "TRUE", requires="1 DIVRM amount >= 0"),
        proved_old_unreached=ensures(
            "Withdraw", "amount IN {0..99} ==> old(log[[amount]]) <= old(log[[amount]])"
        ),
    )


def test_a_call_that_never_completes_is_vacuous(expect):
    expect("func F(n: integer) begin assert n > n; end;", vacuous=ensures("F", "FALSE"))


def test_integers_do_not_wrap(expect):
    asl = "func F(a: integer{0..255}, b: integer) => integer begin return a * a + b; end;"
    expect(
        asl,
        proved=ensures("F", "result >= b"),
        refuted=ensures("F", "result - b < 65025"),
        refuted_far_out=ensures("F", "result < 2^200"),
    )


@pytest.mark.parametrize(
    "statement",
    [
        "assert n != 6;",
        "let small = n as integer{0..5, 7..9};",
        "var a: array [[6]] of boolean; a[[n MOD 7]] = TRUE;",
        "let b = '000000'[n MOD 7];",
        "let q = 1 DIVRM Abs(n - 6);",
        "if n == 6 then unreachable; end;",
        "case n of when 0..5, 7..9 => pass; end;",
        "for i = 1 to n MOD 7 looplimit 5 do pass; end;",
        "if n == 6 then throw Oops {-}; end;",
        "- = Down(n MOD 7);",
        "let none = ARBITRARY: integer{1..Size(n)};",
    ],
)
def test_safe_covers_every_dynamic_error(expect, statement):
    asl = f"""
    type Oops of exception {{-}};
    pure func Size(n: integer) => integer{{0..1}} begin return if n == 6 then 0 else 1; end;
    func Down(n: integer) => integer recurselimit 6
    begin return if n == 0 then 0 else Down(n - 1); end;
    func F(n: integer) begin {statement} end;
    """
    digit = "n >= 0 && n <= 9"
    results = expect(
        asl,
        refuted={"safe": "F", "requires": digit},
        proved={"safe": "F", "requires": f"{digit} && n != 6"},
    )
    assert results["refuted"].counterexample.steps[0].arguments == {"n": 6}


def test_a_caught_exception_is_no_error(expect):
    asl = """
    type Oops of exception {code: integer}; var seen: integer = 0;
    func Risky(n: integer) begin seen = 1; if n > 0 then throw Oops {code = n}; end; seen = 2; end;
    func F(n: integer) => integer
    begin try Risky(n); catch when e: Oops => return e.code; end; return 0; end;
    """
    expect(
        asl,
        proved="safe: F",
        refuted="safe: Risky",
        proved_state=ensures("F", "result == Max(n, 0) && (seen == 1 <=> n > 0)"),
    )


def test_the_calls_that_are_made(expect):
    expect(
        NESTED,
        proved_called=ensures("Run", "called(Commit) <=> (n > 0 && n != 3)"),
        refuted_called=ensures("Run", "called(Check)"),
        proved_calls=ensures("Run", "calls(Commit) == 2 <=> n == 7"),
        refuted_calls=ensures("Run", "calls(Commit) <= 1"),
        proved_before=ensures("Run", "n != 7 <=> before(Check, Commit)"),
        refuted_before=ensures("Run", "before(Check, Commit)"),
    )


def test_a_contracts_own_calls_do_not_count(expect):
    expect(
        NESTED,
        refuted=ensures("Run", "Check(n) ==> called(Check)"),
        proved=ensures("Run", "Check(n) ==> calls(Check) <= 1"),
        refuted_in_requires=ensures("Run", "called(Check)", requires="Check(n)"),
    )


def test_a_function_that_is_encoded_directly_still_counts_as_called(expect):
    """Replay does not see such a call either, so this cannot be refuted."""
    caller = "func F() => boolean begin return Binary64Less(Ones{64}, Zeros{64}); end;"
    sources = {"sources": [str(BINARY64), "../model.asl"]}
    expect(caller, sources, unknown=ensures("F", "!called(Binary64Less)"))


def test_arbitrary_is_chosen_afresh_each_time(expect):
    asl = """
    func Coin() => integer begin return ARBITRARY: integer{0..1}; end;
    func F() => integer begin return Coin() - Coin(); end;
    func Sum() => integer
    begin var total: integer = 0; for i = 1 to 3 do total = total + Coin(); end; return total; end;
    """
    results = expect(
        asl,
        refuted=ensures("F", "result == 0"),
        proved=ensures("F", "Abs(result) <= 1"),
        reached={"call": "Sum", "reachable": "result == 2"},
    )
    assert results["refuted"].counterexample.pinned


def test_same(expect):
    asl = """
    var g: integer = 0;
    func A(n: integer) => integer begin assert n != 1; return n * 2; end;
    func B(n: integer) => integer begin return n + n + 0 DIVRM Abs(n - 1); end;
    func Result(n: integer) => integer begin return A(n) + (if n == 5 then 1 else 0); end;
    func State(n: integer) => integer begin if n == 5 then g = 1; end; return A(n); end;
    func Total(n: integer) => integer begin return n * 2; end;
    """
    expect(
        asl,
        proved="same: [A, B]",
        refuted_result="same: [A, Result]",
        refuted_state="same: [A, State]",
        refuted_error="same: [A, Total]",
        refuted_other_way="same: [Total, A]",
        proved_with_requires="{same: [A, Total], requires: n > 1}",
        vacuous="{same: [A, B], requires: n == 1}",
    )


def test_same_matches_choices_by_occurrence(expect):
    asl = """
    func Coin() => boolean begin return ARBITRARY: boolean; end;
    func First() => boolean begin return Coin(); end;
    func Again() => boolean begin return !(!Coin()); end;
    func Second() => boolean begin - = Coin(); return Coin(); end;
    """
    expect(asl, proved="same: [First, Again]", refuted="same: [First, Second]")


def test_same_shares_no_choice_with_the_steps_before_it(expect):
    asl = """
    var a: boolean = FALSE; var b: boolean = FALSE; var steps: integer = 0;
    func Coin() => boolean begin return ARBITRARY: boolean; end;
    func Step() begin a = b; b = Coin(); steps = steps + 1; end;
    func Agree() => boolean begin return steps < 2 || a == b; end;
    func Always() => boolean begin return TRUE; end;
    func Flip() => boolean begin return Coin(); end;
    """
    expect(
        asl,
        "actions: [Step]",
        refuted="same: [Agree, Always]",
        refuted_by_requires="{same: [Flip, Always], requires: Coin(), from: any}",
    )


def test_what_has_no_encoding_is_unknown_only_where_it_is_reached(expect):
    asl = """
    func F(n: integer, s: string) => boolean
    begin
        if n * 2 == 4 then return s ++ "x" != s; end;
        return TRUE;
    end;
    """
    results = expect(
        asl, unknown=ensures("F", "result"), proved=ensures("F", "result", requires="n > 2")
    )
    assert "joining strings" in results["unknown"].reason
    assert "model.asl:4:" in results["unknown"].reason


def test_a_handler_with_no_encoding_does_not_take_the_other_paths_with_it(expect):
    asl = """
    type Oops of exception {-};
    func F(n: integer, size: integer{600, 700}) => integer
    begin
        var wide: bits(size) = Zeros{size};
        try
            if n * 2 == 1 then wide = ARBITRARY: bits(size); throw Oops {-}; end;
            if n * 2 == 3 then wide = (ARBITRARY: bits(600)) as bits(size); throw Oops {-}; end;
        catch when Oops => pass;
        end;
        return n;
    end;
    func G(n: integer) => integer begin return if n == 0 then 0 else F(n, IF); end;
    """.replace("IF", "if n > 0 then 600 else 700")
    expect(asl, refuted=ensures("G", "result == 0"), unknown=ensures("G", "result == n"))
