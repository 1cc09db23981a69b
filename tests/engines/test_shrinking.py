"""A counterexample is the shortest, with the smallest values and nothing that does not matter."""

import pytest

from verify import tuning


def shown(results):
    return results["refuted"].counterexample


@pytest.mark.parametrize(
    "arguments, condition, smallest",
    [
        ("n: integer", "n < 1000", "F(n = 1000)"),
        ("n: integer", "n > -37", "F(n = -37)"),
        ("n: integer{5..90000}", "n == 5", "F(n = 6)"),
        ("a: integer, b: integer", "a <= 0 || b <= a", "F(a = 1, b = 2)"),
        ("x: bits(8)", "x[5] == '0'", "F(x = '00100000')"),
        ("a: integer, n: integer, b: boolean", "n != 4", "F(n = 4, ...)"),
    ],
)
def test_arguments(expect, arguments, condition, smallest):
    results = expect(
        f"func F({arguments}) begin pass; end;", refuted={"call": "F", "ensures": condition}
    )
    assert shown(results).steps[0].text == smallest


def test_only_an_expected_trace_has_a_limit_on_its_shrinking(expect, monkeypatch):
    monkeypatch.setattr(tuning, "KNOWN_SHRINK_FUEL", -1)
    claim = {"call": "F", "ensures": "x[5] == '0' || x[60] == '0'"}
    asl, known = "func F(x: bits(64)) begin pass; end;", claim | {"expect": "refuted"}
    results = expect(asl, refuted=claim, refuted_known=known)
    smallest = "F(x = 0x1000000000000020[63:0])"
    assert shown(results).steps[0].text == smallest
    assert results["refuted_known"].counterexample.steps[0].text != smallest


def test_only_the_state_that_matters_is_set(expect):
    asl = """
    type Row of record {valid: boolean, size: integer, tag: bits(32)};
    var rows: array [[4096]] of Row; var noise: integer = 0;
    func Size(i: integer{0..4095}) => integer
    begin
        noise = noise + UInt(rows[[i]].tag);
        return if rows[[i]].valid then rows[[i]].size else 0;
    end;
    """
    found = shown(expect(asl, refuted={"call": "Size", "ensures": "result < 10"}))
    assert {change.place: change.after for change in found.start} == {
        "rows[[0]].valid": "TRUE",
        "rows[[0]].size": "10",
    }
    assert len(found.files[".asl"].splitlines()) < 20


def test_the_shortest_trace(expect):
    asl = """
    var x: integer = 0; var noise: integer = 0;
    func Small() begin x = x + 1; end;
    func Large() begin x = x + 5; end;
    func Idle(n: integer) begin noise = n; end;
    """
    found = shown(expect(asl, "actions: [Idle, Small, Large]", refuted="invariant: x != 11"))
    assert sorted(step.call for step in found.steps) == ["Large", "Large", "Small"]
