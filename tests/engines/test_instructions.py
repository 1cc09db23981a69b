"""What instruction sets need: opcodes in `requires`, wide branches, and multiplication by loops."""

import pytest

from verify.smt import bitvectors
from verify.smt.model import Model
from verify.smt.tactics import paths
from verify.smt.terms import bits_sort, symbol
from verify.symbolic.products import low_half

DECODER = """
var mode: array [[100]] of boolean;
func Run(word: bits(16), name: string) => integer
begin
    if word[3:0] != '0101' || mode[[UInt(word[9:4])]] then let twice = name ++ name; end;
    return 100 DIVRM UInt(word[15:12]);
end;
"""
MULTIPLIER = """
pure func Times(a: bits(128), b: bits(64), skipped: integer) => bits(128)
begin
    var sum = Zeros{128};
    for i = 0 to 63 do
        if b[i] == '1' && i != skipped then sum = sum + LSL(a, i); end;
    end;
    return sum;
end;
pure func Size(a: bits(64)) => bits(64) begin return if a[63] == '1' then Zeros{64} - a else a; end;
pure func Signed(a: bits(64), b: bits(64), skipped: integer) => bits(64)
begin
    let size = Times(ZeroExtend{128}(Size(a)), Size(b), skipped);
    return (if a[63] != b[63] then Zeros{128} - size else size)[63:0];
end;
"""
BANKS = "".join(f"var bank{n}: array [[32]] of bits(8);" for n in range(8))
FILL = "".join(f"bank{n}[[i]] = x + (i + {n});" for n in range(8))
TRAPS = f"""{BANKS}
func Fill(x: bits(8)) begin for i = 0 to 31 do {FILL} end; end;
func Given(x: bits(8))
begin if UInt(x) < 16 then Fill(x); elsif x[7] == '1' then Fill(NOT x); end; end;
func Alike(x: bits(8))
begin if SInt(x) < 0 then Fill(NOT x); elsif IsZero(x[7:4]) then Fill(x); end; end;
func Unlike(x: bits(8)) begin if x != '11001010' then Alike(x); end; end;
"""


def test_branches_that_requires_rules_out_are_not_run(expect):
    opcode = "word[3:0] == '0101' && !mode[[UInt(word[9:4])]]"
    results = expect(
        DECODER,
        proved={"safe": "Run", "requires": f"{opcode} && word[15] == '1'"},
        refuted={"safe": "Run", "requires": opcode},
        vacuous={"safe": "Run", "requires": f"{opcode} && word[0] == '0'"},
        ill_defined={"safe": "Run", "requires": f"1 DIVRM UInt(word[15]) == 1 && {opcode}"},
    )
    assert results["refuted"].counterexample.steps[0].error


def test_a_shift_and_add_loop_is_a_product(expect):
    product = {"call": "Signed", "ensures": "result == (SInt(a) * SInt(b))[63:0]"}
    expect(
        MULTIPLIER,
        proved={**product, "requires": "skipped == -1"},
        refuted_with_a_gap={**product, "requires": "skipped == 1 && b == 6[63:0]"},
        refuted_as_unsigned={
            "call": "Times",
            "requires": "skipped == -1 && a == 1[127:0]",
            "ensures": "result == SInt(b)[127:0]",
        },
    )


@pytest.mark.parametrize(("a", "b"), [(0, 0), (3, 2**64 - 1), (2**127 + 5, 2**100 + 2**63)])
def test_the_low_half_of_a_sum_is_exact(a, b):
    x, y = symbol("x", bits_sort(128)), symbol("y", bits_sort(128))
    assert Model({x: a, y: b}).value(low_half(bitvectors.add(x, y))) == (a + b) % 2**64


def test_wide_branches_are_solved_path_by_path(expect, monkeypatch):
    taken = []
    monkeypatch.setattr(
        paths, "_Path", lambda *given, real=paths._Path: taken.append(1) or real(*given)
    )
    expect(TRAPS, proved={"same": ["Given", "Alike"]})
    assert len(taken) >= 3
    refuted = expect(TRAPS, refuted={"same": ["Given", "Unlike"]})["refuted"]
    assert "11001010" in refuted.counterexample.steps[0].text


def test_too_many_paths_fall_back_on_one_query(expect, monkeypatch):
    monkeypatch.setattr("verify.tuning.MAX_PATHS", 1)
    expect(TRAPS, refuted={"same": ["Given", "Unlike"]})


def test_a_ring_index_is_a_true_remainder_however_often_it_wraps(expect):
    asl = """
    func Place(at: integer {0..30}, size: integer {1..15}) => integer begin return at MOD size; end;
    """
    exact = "result == at - size * (at DIVRM size)"
    expect(
        asl,
        proved={"call": "Place", "ensures": exact},
        refuted={"call": "Place", "ensures": "result == at || result == at - size"},
    )
