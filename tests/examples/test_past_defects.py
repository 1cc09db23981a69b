"""The past defects of the PTO specification stay tied to the suite."""

from pathlib import Path

from benchmarks.past_defects import ALL_DEFECTS
from verify.suite.loading import load_suite

SUITE = Path(__file__).resolve().parents[2] / "examples/pto-spec"


def test_each_names_one_property_that_holds_without_it():
    properties = load_suite(SUITE).properties
    for name, defect in ALL_DEFECTS.items():
        expected = [each.expected.value for each in properties if each.id == defect.caught_by]
        assert expected == ["proved"], name
