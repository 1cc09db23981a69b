"""Differences behind checks that chance does not pass, in loops too long to unroll."""

from tests.equivalence.test_equiv import equiv, function
from verify.search.outcomes import Open
from verify.search.strategy import Search

BUFFERS = """
type Buffer of record {key: bits(32), length: integer {0..9000}, sum: integer};
var Buffers: array [[8]] of Buffer;
pure func IsSealed(b: Buffer) => boolean
begin
    return b.key == 0x5eed0000[31:0] + 7 * b.length && b.length >= 500;
end;
"""


def no_search(*_):
    return Open("it is switched off")


def summing(last_step):
    step = f"sum = sum + (if i == 400 then {last_step} else i MOD 3);"
    loop = f"var sum: integer = 0; for i = 0 to b.length do {step} end; return sum;"
    return function(f"assert IsSealed(b); {loop}", "(b: Buffer) => integer", "Sum")


def test_a_run_goes_on_from_an_input_that_the_solver_has_got_past_the_checks(tmp_path, monkeypatch):
    monkeypatch.setattr(Search, "decide", no_search)
    _, results = equiv(tmp_path, BUFFERS + summing(1), BUFFERS + summing(2))
    assert results["Sum"]["verdict"] == "refuted"


def test_a_callees_record_is_tried_as_an_element_that_its_caller_picks(tmp_path, monkeypatch):
    def revision(more, order):
        callee = f"return if IsSealed(a) && b.sum == 77 * a.length then {more} else 0;"
        caller = f"Total = {order}; return Total;".replace("CALL", "G(Buffers[[x]], Buffers[[y]])")
        return (
            BUFFERS
            + function(callee, "(a: Buffer, b: Buffer) => integer", "G")
            + function(caller, "(x: integer {0..7}, y: integer {0..7}) => integer")
        )

    def only_for_the_callee(search, *rest):
        return (decide if search.claim.functions[0].name == "G" else no_search)(search, *rest)

    decide = Search.decide
    monkeypatch.setattr(Search, "decide", only_for_the_callee)
    _, results = equiv(tmp_path, revision(1, "CALL + 1"), revision(2, "1 + CALL"))
    assert results["F"]["verdict"] == "refuted"
