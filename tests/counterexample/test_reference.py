import sys
from pathlib import Path

import pytest

from tests.manual import follow
from verify.core.values import SparseArray
from verify.counterexample.reference_replay import first_difference

MODEL = """\
from verify.counterexample.reference import CallFails, ReferenceModel

from .rules import FREE_MASK


class Reference(ReferenceModel):
    def __init__(self, config, start):
        self.holders = start["holders"]

    def call(self, function, arguments):
        bit = 1 << arguments["core"]
        if function == "Acquire":
            is_free = not self.holders & FREE_MASK
            self.holders |= bit * is_free
            return is_free
        if not self.holders & bit:
            raise CallFails
        self.holders ^= bit

    def state(self):
        return {"holders": self.holders}

    def format_value(self, type_name, value):
        return f"core number {value}"

    def describe(self, trace):
        return f"{trace.encoding}/{trace.property_id} ends with {self.holders:04b}"

    def files(self, trace):
        return {".txt": " ".join(step.function for step in trace.steps)}
"""


@pytest.fixture
def suite(workspace):
    workspace.write("model/reference.py", MODEL)
    workspace.write("model/rules.py", "FREE_MASK = 0b0111\n")
    workspace.edit("encodings/lock.yaml", "actions:", "reference: ../model/reference.py\nactions:")
    workspace.state(
        'id: exclusive, invariant: "BitCount(holders) <= 1", expect: refuted',
        "id: release, safe: Release, expect: refuted",
    )
    return workspace


def test_a_model_that_agrees_formats_describes_and_adds_files(suite):
    ran = suite.prove("--out", "out", "--verbose")
    assert ran.verdicts == {"exclusive": "refuted", "release": "refuted"}
    assert "core = core number 3" in ran.out
    assert "lock/exclusive ends with 1001" in ran.out
    assert Path("out/lock/exclusive.txt").read_text() == "Acquire Acquire"


@pytest.mark.parametrize(
    ("old", "new", "name", "reason"),
    [
        (
            "& FREE_MASK",
            "& 15",
            "exclusive",
            "step 2, Acquire: result is True in the ASL and False",
        ),
        ("bit * is_free", "0", "exclusive", "step 1, Acquire: holders is 8 in the ASL and 0 in"),
        ('start["holders"]', "1", "exclusive", "at the start: holders is 0 in the ASL and 1"),
        ('{"holders"', '{"holder"', "exclusive", "the ASL has no `var` named holder"),
        ("raise CallFails", "pass", "release", "the call fails only in the ASL"),
        ("return is_free", "raise CallFails", "exclusive", "the call fails only in the model"),
        ('["core"]', '["cpu"]', "exclusive", "broke at step 1, Acquire: KeyError: 'cpu' ("),
        ("raise CallFails", "raise SystemExit(0)", "release", "SystemExit"),
        ('f"core number {value}"', "value", "exclusive", "expected text"),
        ('".txt"', '"/../x"', "exclusive", "cannot be a file's suffix"),
        ('".txt"', '".asl"', "exclusive", "cannot be a file's suffix"),
    ],
)
def test_a_model_that_disagrees_or_breaks_is_an_error(suite, old, new, name, reason):
    suite.edit("model/reference.py", old, new)
    ran = suite.prove("--only", f"lock/{name}")
    assert (ran.code, ran.verdicts) == (70, {name: "error"})
    assert reason in ran.results[name]["reason"]
    assert "Traceback" not in ran.out + ran.err


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("encodings/lock.yaml", "reference.py", "absent.py", "absent.py"),
        ("model/reference.py", "class Reference(", "class Model(", "has no reference model"),
        ("model/reference.py", "def state", "def status", "lacks `state`"),
        ("model/reference.py", "def state", "def", "reference.py:20"),
        ("model/rules.py", "0b0111", "1 // 0", "ZeroDivisionError"),
    ],
)
def test_a_model_that_does_not_load_is_bad_input(suite, file, old, new, message):
    suite.edit(file, old, new)
    ran = suite.prove()
    assert ran.code == 2
    assert "lock.yaml:2:12" in ran.err and message in ran.err and "Traceback" not in ran.err


def test_the_first_difference_is_named_by_its_place():
    asl = {"rows": SparseArray(10**9, (0, "A"), {7: (1, "A")})}
    assert first_difference("g", asl, {"rows": SparseArray(10**9, (0, "A"), {7: (1, "A")})}) is None
    other_item = {"rows": SparseArray(10**9, (0, "A"))}
    other_default = {"rows": SparseArray(10**9, (0, "B"), {0: (0, "A"), 7: (1, "A")})}
    assert first_difference("g", asl, other_item).startswith("g.rows[[7]].item0 is 1 in the ASL")
    assert first_difference("g", asl, other_default).startswith("g.rows[[1]].item1 is 'A' in")


def test_the_manual_s_example_runs(tmp_path):
    assert follow("docs/python.md", tmp_path / "reader", Path(sys.executable).parent)
