"""Tests of a source that is laid out as a PTO unit."""

import json
import re
from pathlib import Path

import pytest

UNIT = """\
// PTO-INSTRUCTION: {"id":"PTO-SCALAR-X-INC","mnemonic":"X.INC"}
// NDF-BEGIN: PTO-X-INC-001
// X.INC MUST add one.
// NDF-END: PTO-X-INC-001
var counter: bits(8);
func Increment() begin counter = counter + 2; end;
func Divide(n: integer) => integer begin return 6 DIVRM n; end;
"""
OWN = """
type Way of enumeration {Up, Down};
constant STEP = 1;
pure func Next(x: bits(8), way: Way) => bits(8)
begin
    // Next stays as it is in a comment.
    let step: integer {0..STEP} = STEP;
    return if way == Up then x + step else x - step;
end;
pure func Unused() => integer begin return 0; end;
"""
CLAIM = {"call": "Increment", "ensures": "counter == Next(old(counter), Up)"}


@pytest.fixture
def refute(workspace):
    def refute(name="x-inc-adds-one", unit=UNIT, own=OWN, **keys):
        workspace.write("spec/asl/scalar/alu/X.INC.asl", unit)
        workspace.write("own.asl", own)
        workspace.write("encodings/lock.yaml", "sources: [../spec/asl, ../own.asl]")
        workspace.state(json.dumps({"id": name, **(keys or CLAIM)})[1:-1])
        return Path(workspace.prove().results[name]["counterexample"]["asl_test"])

    return refute


def record(test):
    (line,) = re.findall(r"^// PTO-TEST: (.*)", test.read_text(), re.MULTILINE)
    return json.loads(line)


def test_it_has_a_record_and_a_place_that_mirrors_its_unit(refute):
    test = refute(**CLAIM, clause="PTO-X-INC-001", says='It adds\n"one".')
    assert test.parent == Path("out/tests/asl/scalar/alu/X.INC").resolve()
    assert re.fullmatch(r"scalar-exec-x-inc-adds-one-\w{6}-001\.asl", test.name)
    fields = record(test)
    assert re.fullmatch(r"PTO-AVS-LOCK-X-INC-ADDS-ONE-[0-9A-F]{6}", fields.pop("id"))
    assert fields == {
        "source": "asl/scalar/alu/X.INC.asl",
        "requirements": ["PTO-X-INC-001"],
        "kind": "execution",
        "summary": "A counterexample to lock/x-inc-adds-one",
        "pass_condition": 'It adds "one".',
        "related_sources": [],
    }


@pytest.mark.parametrize("beside", [[], ["own.asl"]])
def test_it_runs_with_or_without_the_suites_own_files(workspace, refute, beside):
    test = refute()
    assert "Unused" not in test.read_text()
    ran = workspace.command("run", "spec/asl", *beside, test)
    assert (ran.code, "assert" in ran.err) == (1, True)
    workspace.edit("spec/asl/scalar/alu/X.INC.asl", "+ 2", "+ 1")
    assert workspace.command("run", "spec/asl", *beside, test).code == 0


def test_a_long_test_is_packed_into_the_limit(workspace, refute):
    test = refute(own=OWN.replace("    let step", "    pass; // padding\n" * 900 + "    let step"))
    lines = test.read_text().splitlines()
    assert len(lines) <= 300
    assert "func main() => integer" in lines
    workspace.edit("spec/asl/scalar/alu/X.INC.asl", "+ 2", "+ 1")
    assert workspace.command("run", "spec/asl", test).code == 0


@pytest.mark.parametrize("name", ["test", "Validate execution!", "a" * 90, "word-" * 30, "é"])
def test_any_id_gives_a_legal_file_name(refute, name):
    test = refute(name, safe="Divide")
    assert re.fullmatch(r"scalar-fault-x-inc(-[a-z0-9]+)+-001\.asl", test.name)
    assert len(test.name) <= 68
    assert not {"test", "validate", "execution"} & set(test.name.split("-"))
    assert record(test)["kind"] == "fault"


def test_a_helper_with_state_is_not_copied(refute):
    own = "var step: integer = 1;\nreadonly func Step() => integer begin return step; end;"
    test = refute(own=own, call="Increment", ensures="counter == old(counter) + Step()")
    assert "Step_copy" not in test.read_text()


@pytest.mark.parametrize("header", ["", "// PTO-UNIT: {broken}"])
def test_other_sources_keep_the_plain_form(refute, header):
    test = refute(unit=header + UNIT[UNIT.index("\n") :])
    assert test.name == "x-inc-adds-one.asl"
    assert "PTO-TEST" not in test.read_text()
