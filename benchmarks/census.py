"""The census suite from cold, with the default solvers and with z3 alone.

python -m benchmarks.census
"""

from __future__ import annotations

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.pto_tests import PTO_VERIFY, Usage, measure
from verify.smt import bitwuzla_solver

ROOT = Path(__file__).resolve().parent.parent
LIMIT_SECONDS = 45


def from_cold(what: str, *options: str) -> Usage:
    with TemporaryDirectory() as scratch:
        prove = [*PTO_VERIFY, "prove", str(ROOT), "--only", "census*/*", "--out", scratch]
        usage = measure([*prove, *options], cache=Path(scratch, "cache"))
    outcome = f"exit code {usage.exit_code}" if usage.exit_code else "every verdict as expected"
    print(
        f"{what}: {usage.wall_seconds:.1f} s, {usage.cpu_seconds:.1f} s of CPU,"
        f" {usage.megabytes:.0f} MB; {outcome}",
        flush=True,
    )
    return usage


def main() -> int:
    default = from_cold("z3 and Bitwuzla" if bitwuzla_solver.is_installed() else "default solver")
    alone = from_cold("z3 alone", "--solver", "z3")
    print(f"z3 alone takes {alone.cpu_seconds / default.cpu_seconds:.2f} times the CPU")
    print(f"the limit is {LIMIT_SECONDS} s")
    passed = not (default.exit_code or alone.exit_code) and default.wall_seconds < LIMIT_SECONDS
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
