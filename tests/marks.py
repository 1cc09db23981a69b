"""Which cases of a long test run in CI. `make fuzz` runs the rest."""

import pytest


def slow_except(cases, *kept):
    """`kept` are positions among the cases."""
    rows = (case if isinstance(case, tuple) else (case,) for case in cases)
    return [
        pytest.param(*row, marks=[pytest.mark.slow] * (at not in kept))
        for at, row in enumerate(rows)
    ]
