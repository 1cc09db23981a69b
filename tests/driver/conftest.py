import pytest

from tests.engines.suites import write_suite

# Each property takes a solver, the second takes the first as a lemma, and one takes a summary.
MODEL = """
var a: integer = 0; var b: integer = 0;
func Double(n: integer) => integer begin return 3 * n - n; end;
func Grow(n: integer) begin a = a + Double(n); end;
func Add() begin b = b + a; end;
func Mix(x: bits(8), y: bits(8)) => bits(8) begin return (x AND y) + (x OR y); end;
"""
ENCODING = "{actions: [Grow, Add], abstract: {Double: {ensures: result MOD 2 == 0}}}"
PROPERTIES = {
    "a-is-even": "invariant: a MOD 2 == 0",
    "b-is-even": "invariant: b MOD 2 == 0",
    "b-can-grow": "reachable: b > 5",
    "b-stays-small": "{invariant: b < 100, expect: refuted}",
    "mix-adds": "{call: Mix, from: any, ensures: result == x + y}",
}


@pytest.fixture
def sums(workspace, tmp_path):
    """Writes that suite, with these of its properties in this order, and gives its folder."""

    def write(names=tuple(PROPERTIES)):
        chosen = {name: PROPERTIES[name] for name in names}
        return write_suite(tmp_path / "sums", MODEL, chosen, ENCODING)

    write.names = list(PROPERTIES)
    return write


@pytest.fixture
def solving_with(monkeypatch):
    """Puts `check(script, effort, seconds)` in the place of the default solver."""

    def install(check):
        solver = type("Fake", (), {"check": staticmethod(check)})()
        monkeypatch.setattr("verify.driver.obligation.solver_named", lambda name: solver)

    return install
