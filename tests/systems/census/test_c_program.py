"""The C form of a counterexample to a property that has no C check of its own."""

import math
from fractions import Fraction

import pytest

from models.census import Census, values
from models.census.reference import Reference
from verify.counterexample.reference import SparseArray, Step, Trace

AWKWARD = b'"*/\\??/\n%s\xff7'


def name(text):
    return {"null": text is None, "text": int.from_bytes(text or b"", "little")}


def descriptor(family, width, seconds):
    time = values.to_pattern(seconds)
    return {"family": name(family), "function": name(None), "width": width, "seconds": time}


def program(rows):
    first = Census(rows)
    first.record(AWKWARD, None, 2**32 - 1, 0.1)
    start = {"_Census": values.from_census(first, SparseArray(rows, values.from_row(None)))}
    config = {"CENSUS_ROWS": rows, "FIT_THRESHOLD": Fraction(1, 10**12)}
    model = Reference(config, start)
    calls = [
        ("CensusRecord", descriptor(AWKWARD, 3, 5e-324)),
        (
            "RecordEither",
            {**descriptor(b"n" * 30, 4, -0.0), "recovered": True, "rearms": 2**64 - 1},
        ),
        *(("CensusRecord", descriptor(None, 5, time)) for time in (math.nan, -math.inf, 7.0)),
        ("CensusFit", {"family": name(AWKWARD)}),
    ]
    steps = tuple(Step(*call, model.call(*call)) for call in calls)
    assert steps[-1].result["ok"]
    return model.files(Trace("census", 'a "new" twin */', config, start, {}, steps))[".c"]


@pytest.mark.parametrize("rows", [64, 3])
def test_it_fails_for_as_long_as_the_c_code_does_the_same(run_c, rows):
    text = program(rows)
    assert run_c(text) == 1
    assert run_c(text, "e->rearms += rearms", "e->rearms++") == 0
    assert run_c(text, "sxy += p * y", "sxy += p") == 0
