"""No silent bound: a loop is unrolled to its end, or cut, and its invariants are checked."""

import pytest

from tests.engines.suites import ENGINES
from tests.smt.dividers import DIVIDERS, divider

SUM = """
func Sum(n: integer{0..1000000}) => integer
begin
    var total: integer = 0;
    for i = 1 to n do total = total + i MOD 3; end;
    return total;
end;
"""


def on_sum(condition, invariant=None):
    loops = [{"function": "Sum", "invariant": invariant}] if invariant else []
    return {"call": "Sum", "ensures": condition, "loops": loops}


def test_a_cut_loop_needs_an_invariant(expect):
    results = expect(
        SUM,
        without=ENGINES,
        unknown=on_sum("result >= 0"),
        proved=on_sum("result >= 0", "total >= 0"),
        proved_with_the_index=on_sum("result <= 2 * n", "total <= 2 * (i - 1)"),
        refuted=on_sum("result != 3", "total >= 0"),
    )
    assert "loops:" in results["unknown"].hint


@pytest.mark.parametrize(
    "invariant",
    ["FALSE", "i > 1 && total < 5000", "total < 5000", "1 DIVRM (5000 - total) >= 0", "i < 999"],
)
def test_a_wrong_invariant_proves_nothing(expect, invariant):
    claim = on_sum("result < 5000 || n < 999", invariant)
    try:
        expect(SUM, timeout=4, refuted=claim)
    except AssertionError as error:
        assert str(error).startswith("refuted is unknown")


def test_counters_have_closed_forms(expect):
    asl = """
    var pc: bits(64); var untouched: integer = 0;
    func Skip(n: integer) => integer
    begin
        var left = n;
        while left > 0 do left = left + (-1); pc = pc + 4; end;
        return left;
    end;
    func Walk(n: integer{-9..1000000}) begin for i = 1 to n do pc = pc + 4; end; end;
    """
    expect(
        asl,
        proved={"call": "Skip", "ensures": "result <= 0 && unchanged(untouched)"},
        proved_count={"call": "Walk", "requires": "n >= 0", "ensures": "pc == old(pc) + 4 * n"},
        refuted={"call": "Walk", "ensures": "n > 0 ==> unchanged(pc)"},
    )


def test_a_fault_in_a_late_pass_is_found(expect):
    asl = "func F(n: integer) begin for i = 0 to n do assert i != 70000; end; end;"
    results = expect(asl, refuted="safe: F", proved="{safe: F, requires: n < 70000}")
    assert results["refuted"].counterexample.steps[0].arguments == {"n": 70000}


@pytest.mark.parametrize("limit", [3, 500], ids=["unrolled", "cut"])
@pytest.mark.parametrize(
    "loop",
    [
        "for i = 1 to n looplimit LIMIT do pass; end;",
        "var i: integer = 0; while i < n looplimit LIMIT do i = i + 1; end;",
        "var i: integer = 0; repeat i = i + 1; until i >= n looplimit LIMIT;",
    ],
    ids=["for", "while", "repeat"],
)
def test_around_the_limit(expect, loop, limit):
    expect(
        f"func F(n: integer) begin {loop.replace('LIMIT', str(limit))} end;",
        proved_below={"safe": "F", "requires": f"n < {limit}"},
        proved_at={"safe": "F", "requires": f"n <= {limit}"},
        refuted_above={"safe": "F", "requires": f"n <= {limit + 1}"},
    )


def test_a_cut_forgets_only_what_the_body_can_change(expect):
    asl = """
    type Tile of record {rows: integer, data: array [[100000]] of bits(8)};
    var tile: Tile;
    func With(t: Tile, i: integer) => Tile begin var u = t; u.data[[i]] = Ones{8}; return u; end;
    func Fill(n: integer{0..99999}) begin for i = 0 to n do tile = With(tile, i); end; end;
    """
    expect(
        asl,
        proved={"call": "Fill", "ensures": "unchanged(tile.rows)"},
        refuted={"call": "Fill", "ensures": "unchanged(tile.data[[2]])"},
    )


def test_a_change_that_shows_only_in_a_later_pass_is_forgotten_too(expect):
    asl = """
    func F(n: integer) => boolean
    begin
        var a = FALSE; var b = FALSE; var c = FALSE;
        for i = 1 to n do if b then c = TRUE; end; if a then b = TRUE; end; a = TRUE; end;
        return c;
    end;
    """
    expect(asl, refuted={"call": "F", "ensures": "!result"})


def test_recursion_with_no_bound_is_not_proved(expect):
    asl = """
    func Depth(n: integer) => integer
    begin return if n <= 0 then 0 else 1 + Depth(n - 1); end;
    """
    results = expect(
        asl,
        without=ENGINES,
        unknown={"call": "Depth", "ensures": "result < 5000"},
        proved={"call": "Depth", "requires": "n < 5", "ensures": "result == Max(n, 0)"},
    )
    assert "can recurse" in results["unknown"].reason


def test_a_summary_is_inferred_beside_a_recursion_that_never_returns(expect):
    asl = """
    func Stuck(n: integer) => integer
    begin
        assert FALSE;
        return Stuck(n - 1);
    end;
    func Depth(n: integer) => integer
    begin
        if n == -7 then return Stuck(n); end;
        return if n <= 0 then 0 else 1 + Depth(n - 1);
    end;
    """
    expect(asl, proved={"call": "Depth", "ensures": "result == Max(n, 0)"})


def test_a_state_in_which_the_call_fails_does_not_leave_the_induction(expect):
    """Before state 3 the call fails inside a cut loop, past which the contract would be false."""
    asl = """
    var state: integer = 0;
    func Step() begin state = if state < 3 then state + 1 else state; end;
    func F() => boolean
    begin
        for i = 0 to 300 do assert state >= 3; end;
        return FALSE;
    end;
    """
    expect(asl, "actions: [Step]", refuted={"call": "F", "ensures": "result"})


# Each can be worked out for the constant that `x` starts with, but not for every `x`.
@pytest.mark.parametrize(("first", "invariant"), [(20, "Depth(x) >= 0"), (5000, "(1 << x) > 0")])
def test_an_invariant_is_not_taken_for_false_where_it_has_no_encoding(expect, first, invariant):
    asl = f"""
    pure func Depth(n: integer) => integer
    begin return if n <= 0 then 0 else 1 + Depth(n - 1); end;
    func F(n: integer)
    begin
        var x: integer = {first};
        for i = 1 to n do assert x != {first} || n != 7; x = 1; end;
    end;
    """
    expect(asl, refuted={"safe": "F", "loops": [{"function": "F", "invariant": invariant}]})


def test_a_loop_inside_an_invariant_is_not_run_in_step_with_another(expect):
    counting = "var k: integer = 0; while k < m do k = k + 1; end;"
    loop = "var x: integer{0..2} = 2; for i = 1 to n do x = 1; end;"
    asl = f"""
    pure func Count(m: integer) => integer begin {counting} return k; end;
    func F(n: integer, m: integer) begin {counting} {counting.replace("k", "j")} {loop} end;
    func G(n: integer, m: integer) begin {loop} assert m != 20; end;
    """
    loops = [{"function": "G", "invariant": "i <= n || Count(x) <= 2"}]
    expect(asl, refuted={"same": ["F", "G"], "loops": loops})


SIGNED = """
func Size(x: bits(N)) => bits(N) begin return if x[N - 1] == '1' then Zeros{N} - x else x; end;
func Left(a: bits(N), b: bits(N)) => bits(N)
begin
    var q = F(Size(a), Size(b)).item0[0 +: N]; var rest = a;
    if a[N - 1] != b[N - 1] then q = Zeros{N} - q; end;
    var taken = Zeros{N};
    for i = 0 to N - 1 do if b[i] == '1' then taken = taken + LSL(q, i); end; end;
    return rest - taken;
end;
"""


@pytest.mark.parametrize("style", DIVIDERS)
def test_a_divider_of_whole_words_is_matched_with_arithmetic(expect, style):
    claim = {"call": "F", "requires": "!IsZero(b)"}
    right = "result.item0 == UInt(a) DIVRM UInt(b) && result.item1 == UInt(a) MOD UInt(b)"
    expect(
        divider(style, 64),
        proved=claim | {"ensures": right},
        refuted=claim | {"ensures": "result.item0 * UInt(b) == UInt(a)"},
    )


def test_a_signed_remainder_may_be_worked_out_from_the_quotient(expect):
    claim = {"call": "Left", "requires": "!IsZero(b)"}
    expect(
        divider("by setting bits", 32) + SIGNED,
        proved=claim | {"ensures": "Abs(SInt(result)) == Abs(SInt(a)) MOD Abs(SInt(b))"},
        refuted=claim | {"ensures": "SInt(result) == SInt(a) MOD Abs(SInt(b))"},
    )
