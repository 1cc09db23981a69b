"""Every PTO test, on two cores.

PTO_SPEC=... python -m benchmarks.whole_suite
"""

from __future__ import annotations

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.pto_tests import Checkout, required

MOST_SECONDS = 15 * 60
MOST_MEGABYTES = 2048


def main() -> int:
    with TemporaryDirectory() as scratch:
        checkout = Checkout(Path(required("PTO_SPEC")).resolve(), Path(scratch))
        usage, passed = checkout.under_pto_verify([checkout.root / "tests/asl"], "--jobs=2")
    print(f"{sum(passed.values())} of {len(passed)} tests pass")
    print(f"{usage.wall_seconds:.0f} s, and {usage.cpu_seconds:.0f} s of CPU")
    print(f"{usage.megabytes:.0f} MB in the largest process")
    in_bounds = usage.wall_seconds < MOST_SECONDS and usage.megabytes < MOST_MEGABYTES
    return 0 if usage.exit_code == 0 and in_bounds else 1


if __name__ == "__main__":
    sys.exit(main())
