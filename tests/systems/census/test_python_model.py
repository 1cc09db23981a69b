"""The Python census by itself, on the witnesses of each refuted contract."""

import math
import sys

import pytest

from models.census import Census, Fit, Recovery, Totals


def recorded(*descriptors):
    census = Census()
    for width, seconds, times in descriptors:
        for _ in range(times):
            assert census.record("eltwise", "add", width, seconds)
    return census


def test_a_line_is_fitted():
    census = recorded((8, 3.0, 2), (16, 5.0, 1))
    assert census.fit("eltwise") == census.fit(None) == Fit(1.0, 0.25, 2)
    assert census.totals("eltwise") == Totals(3, 11.0, 2)
    assert census.recovery("eltwise") == Recovery(0, 0.0, 0)
    assert census.row_at(1).width == 16
    assert [census.row_at(2), census.totals(""), census.recovery("x"), census.fit("x")] == [
        None
    ] * 4


@pytest.mark.parametrize(
    "descriptors", [((500_000, 1.0, 1), (500_001, 1.0, 1)), ((7761, 1.0, 1), (7760, 1.0, 16_607))]
)
def test_two_close_widths_are_refused(descriptors):
    census = recorded(*descriptors)
    assert census.totals("eltwise").shapes == 2
    assert census.fit("eltwise") is None


def test_one_width_can_have_a_positive_determinant():
    assert recorded((54_794_159, 1.0, 3)).determinant("eltwise") == 4


def test_finite_times_add_up_to_infinity():
    assert recorded((1, sys.float_info.max, 2)).row_at(0).seconds == math.inf


def test_a_fit_of_nans_is_accepted():
    fit = recorded((1, 1e308, 1), (2, 0.0, 1)).fit("eltwise")
    assert math.isnan(fit.fixed) and math.isnan(fit.per_tile)


def test_rearms_wrap():
    census = Census()
    census.record_recovered("a", "b", 1, 1.0, 2**64 - 1)
    census.record_recovered("a", "b", 1, 1.0, 1)
    assert census.recovery("a") == Recovery(2, 2.0, 0)


@pytest.mark.parametrize(("shared_bytes", "merged"), [(22, False), (23, True)])
def test_names_that_share_23_bytes_are_one_family(shared_bytes, merged):
    census = Census()
    census.record("n" * shared_bytes + "a", "add", 1, 1.0)
    assert (census.totals("n" * shared_bytes + "b") is not None) is merged


@pytest.mark.parametrize(("recoveries", "fits"), [(62, True), (63, False)])
def test_recoveries_crowd_out_a_clean_row(recoveries, fits):
    census = Census()
    for width in range(1, recoveries + 1):
        census.record_recovered("other", "add", width, 1.0, 1)
    census.record("eltwise", "add", 1, 1.0)
    assert census.record("eltwise", "add", 2, 2.0) is fits
    assert (census.fit("eltwise") is not None) is fits
    assert (census.dropped, census.dropped_seconds) == ((0, 0.0) if fits else (1, 2.0))


def test_bad_descriptors_are_counted_and_negative_zero_is_not_one():
    census = Census()
    for width, seconds in [(0, 1.0), (1, math.nan), (1, math.inf), (1, -5e-324)]:
        assert not census.record("a", "b", width, seconds)
    assert not census.record_recovered("a", "b", 1, 1.0, 0)
    assert (census.refused, census.rows) == (5, [])
    assert census.record(None, None, 1, -0.0)
    assert census.totals("") == Totals(1, 0.0, 1)


def test_arguments_that_c_could_not_pass_are_errors():
    with pytest.raises(ValueError, match="width must fit 32 unsigned bits"):
        Census().record("a", "b", 2**32, 1.0)
    with pytest.raises(ValueError, match="rearms must fit 64 unsigned bits"):
        Census().record_recovered("a", "b", 1, 1.0, -1)
