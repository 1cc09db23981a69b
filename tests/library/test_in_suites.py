"""Floats and reals as a user's suite meets them."""

import sys
from pathlib import Path

from tests.manual import follow
from verify.library import BINARY64

SQUARE = "pure func Square(x: real) => real begin return x * x; end;"
DOUBLE = "pure func Double(x: bits(64)) => bits(64) begin return Binary64Add(x, x); end;"


def use(workspace, source, *properties):
    workspace.write("lock.asl", source)
    sources = '["${PTO_VERIFY_LIBRARY}/binary64.asl", ../lock.asl]'
    workspace.write("encodings/lock.yaml", f"sources: {sources}")
    workspace.state(*properties)


def test_the_manual_s_example_runs(tmp_path):
    assert follow("docs/language.md", tmp_path / "reader", Path(sys.executable).parent)


def test_the_command_prints_a_library_s_path(workspace):
    assert workspace.command("library", "binary64")[:2] == (0, f"{BINARY64}\n")
    assert workspace.command("library", "binary32").code == 2


def test_a_proof_does_not_survive_a_patch_to_what_the_native_stood_for(workspace):
    use(workspace, DOUBLE, 'id: p, call: Double, requires: "IsZero(x)", ensures: "IsZero(result)"')
    assert workspace.prove().verdicts == {"p": "proved"}
    workspace.write(
        "patch.asl", "pure func Binary64IsNaN(x: bits(64)) => boolean begin return TRUE; end;"
    )
    assert workspace.prove("--patch", "patch.asl").verdicts == {"p": "refuted"}


def test_a_conversion_with_no_encoding_is_unknown(workspace):
    source = "pure func Round(x: real) => bits(64) begin return Binary64FromReal(x); end;"
    use(workspace, source, 'id: p, call: Round, ensures: "!Binary64IsNaN(result)"')
    result = workspace.prove().results["p"]
    assert result["verdict"] == "unknown"
    assert "Binary64FromReal of a value that depends on data" in result["reason"]


def test_irrational_models_do_not_break_replay(workspace):
    use(
        workspace,
        SQUARE,
        'id: sign, call: Square, ensures: "result >= 0.0"',
        'id: rational, call: Square, ensures: "result != 144.0 / 49.0", expect: refuted',
        'id: irrational, call: Square, ensures: "result != 2.0"',
        'id: both, call: Square, ensures: "result != 2.0 && result != 144.0 / 49.0"',
        'id: interval, call: Square, ensures: "result < 2.0 || result > 2.001", expect: refuted',
    )
    ran = workspace.prove()
    assert ran.verdicts == {
        **dict.fromkeys(["rational", "both", "interval"], "refuted"),
        "sign": "proved",
        "irrational": "unknown",
    }
    assert "irrational numbers" in ran.results["irrational"]["reason"]


def test_a_trace_is_found_behind_depths_that_are_hard_to_clear(workspace):
    source = """
    var count: bits(64); var sum: bits(64); var squares: bits(64);
    func Add(n: bits(32)) begin
        let x = Binary64FromInteger(UInt(n));
        count = Binary64Add(count, Binary64FromInteger(1));
        sum = Binary64Add(sum, x);
        squares = Binary64Add(squares, Binary64Multiply(x, x));
    end;"""
    claim = "Binary64LessOrEqual(Binary64Multiply(sum, sum), Binary64Multiply(count, squares))"
    use(workspace, source, f'id: cauchy-schwarz, invariant: "{claim}"')
    workspace.edit("encodings/lock.yaml", "sources:", "actions: [Add]\nsources:")
    assert workspace.prove("--solver=z3").verdicts == {"cauchy-schwarz": "refuted"}
