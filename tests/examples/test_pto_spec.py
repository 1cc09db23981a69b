"""The suite over a checkout of the PTO specification."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.past_defects import DEFECTS
from verify.suite.loading import load_suite

SUITE = Path(__file__).resolve().parents[2] / "examples/pto-spec"
PROGRAMS = sorted(SUITE.glob("programs/*.asl"))
THEIR_RULES = """
import sys
from pathlib import Path
from scripts.asl_tests import load_test_points
from scripts.asl_units import load_units
print(len(load_test_points(Path(sys.argv[1]), load_units(Path.cwd() / "asl"))))
"""


@pytest.fixture
def prove(workspace, pto_spec):
    def prove(name, *options):
        return workspace.prove(SUITE, f"--only=pto/{name}", *options).results[name]

    return prove


def run(workspace, pto_spec, result, *options):
    sources = pto_spec / "asl", pto_spec / "build/decoders.asl"
    test = result["counterexample"]["asl_test"]
    ran = workspace.reporting("test", *sources, "--tests", test, "--jobs=1", *options)
    return set(ran.verdicts.values())


def test_it_states_170_clauses_or_more_and_says_which_part_of_each():
    stated = [each for each in load_suite(SUITE).properties if each.clause]
    assert len({each.clause.text for each in stated if each.name.startswith("pto/")}) >= 170
    assert sum(each.id.endswith("-for-every-shape") for each in stated) >= 50
    assert all(each.says for each in stated)
    assert all(each.finding for each in stated if each.expected.value == "refuted")


def test_an_instruction_is_proved_from_its_word(prove):
    assert prove("hl-maddw-splits-the-sum")["verdict"] == "proved"


@pytest.mark.parametrize("name", DEFECTS)
def test_a_past_defect_is_refuted_by_a_test_that_passes_without_it(
    workspace, pto_spec, prove, name
):
    workspace.write("patch.asl", DEFECTS[name].patch(pto_spec))
    result = prove(DEFECTS[name].caught_by, "--patch=patch.asl")
    assert result["verdict"] == "refuted"
    assert run(workspace, pto_spec, result, "--patch=patch.asl") == {"failed"}
    assert run(workspace, pto_spec, result) == {"passed"}


def test_a_zn_tile_of_four_rows_is_published_and_its_test_meets_their_rules(pto_spec, prove):
    result = prove("published-tile-is-legal")
    assert result["verdict"] == "refuted"
    tile = result["counterexample"]["steps"][0]["arguments"]["tile"]
    assert (tile["layout"], tile["rows"]) == ("TileLayout_ZN", 4)
    command = [sys.executable, "-B", "-c", THEIR_RULES, os.path.abspath("out")]
    loaded = subprocess.run(command, cwd=pto_spec, capture_output=True, text=True, check=False)
    assert loaded.stdout.strip() == "1", loaded.stderr


@pytest.mark.parametrize("folder", [SUITE, SUITE.parents[1]], ids=["example", "bundled"])
def test_every_known_defect_is_among_the_findings(folder):
    page = (SUITE.parents[1] / "docs/findings.md").read_text()
    known = {each.id for each in load_suite(folder).properties if each.expected.value == "refuted"}
    assert known
    assert {name for name in known if f"`{name}`" not in page} == set()


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_the_findings_give_each_program_word_for_word(program):
    page = (SUITE.parents[1] / "docs/findings.md").read_text()
    section = page.partition(f"/{program.name})")[2].partition("\n#")[0]
    words = re.findall(r"ExecutePTOInstruction\(0x(\w+)", program.read_text())
    assert f"`{' '.join(words)}`" in section


def test_each_program_among_the_findings_fails(workspace, pto_spec):
    sources = pto_spec / "asl", pto_spec / "build/decoders.asl"
    ran = workspace.reporting("test", *sources, "--tests", SUITE / "programs", "--jobs=1")
    assert list(ran.verdicts.values()) == ["failed"] * len(PROGRAMS)
