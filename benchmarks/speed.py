"""Every ratio of CPU time to the release's, and how a suite's cost grows with its invariants.

PTO_SPEC=... python -m benchmarks.speed RELEASE [--part PART]

RELEASE is a checkout of the release. It runs with this environment's libraries.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.equiv import figures, report
from benchmarks.pipeline import ROOT, running, side_by_side
from benchmarks.pto_tests import PTO_VERIFY, Checkout, measure, required

FEW, MANY = 100, 1000
MOST_PROVE_RATIO, MOST_LINES, MOST_GROWTH = 1 / 3, 250, 12
MOST_TEST_RATIO, CHECKS = 1 / 2, 5


def prove(scratch: Path, release: Path) -> bool:
    old, new, changed = side_by_side(scratch, release, ["prove", "--no-cache", release])
    ratio = new.cpu_seconds / old.cpu_seconds
    print(f"prove: {new.cpu_seconds:.0f} s against {old.cpu_seconds:.0f} s ({ratio:.2f})")
    print(f"  {new.lines} lines against {old.lines}; verdicts that changed: {changed}")
    return ratio <= MOST_PROVE_RATIO and new.lines < MOST_LINES and not changed


def _counters(folder: Path, count: int, needs_lemma: bool) -> Path:
    """Each invariant bounds a sum of two counters. It may need the first, which is about one."""
    step = "b = b + a;" if needs_lemma else "b = b + 2;"
    asl = f"var a: integer = 0; var b: integer = 0; func Step() begin {step} a = a + 1; end;"
    claims = ["a >= 0", *(f"a + b >= -{n}" for n in range(1, count))]
    listed = "".join(f"  - {{id: p{n}, invariant: {each}}}\n" for n, each in enumerate(claims))
    for name, text in {
        "counters.asl": asl,
        "encodings/counters.yaml": "sources: [../counters.asl]\nactions: [Step]\n",
        "properties/counters.yaml": f"encoding: counters\nproperties:\n{listed}",
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def invariants(scratch: Path, release: Path) -> bool:
    ratios = []
    for needs_lemma, label in (False, "that stand alone"), (True, "that need another"):
        suites = (_counters(scratch / f"{n}-{needs_lemma}", n, needs_lemma) for n in (FEW, MANY))
        few, many = (
            measure([*PTO_VERIFY, "prove", each, "--jobs=1"], each / "cache") for each in suites
        )
        assert not (few.exit_code or many.exit_code)
        ratios.append(many.cpu_seconds / few.cpu_seconds)
        print(f"{MANY} invariants {label}: {many.cpu_seconds:.1f} s", end="")
        print(f", {ratios[-1]:.1f} times as long as {FEW}", flush=True)
    return max(ratios) <= MOST_GROWTH


def test(scratch: Path, release: Path) -> bool:
    checkout = Checkout(Path(required("PTO_SPEC")).resolve(), scratch)
    words: list[str | Path] = ["test", *checkout.sources, "--tests", checkout.root / "tests/asl"]
    old, new, changed = side_by_side(scratch, release, words)
    ratio = new.cpu_seconds / old.cpu_seconds
    print(f"test: {new.cpu_seconds:.0f} s against {old.cpu_seconds:.0f} s ({ratio:.2f})")
    print(f"  {new.megabytes:.0f} MB against {old.megabytes:.0f}; verdicts that changed: {changed}")
    return ratio <= MOST_TEST_RATIO and not (changed or new.exit_code)


def check(scratch: Path, release: Path) -> bool:
    """The two take turns, and the least time of each counts."""
    root, met = Path(required("PTO_SPEC")), []
    words: list[str | Path] = ["check", root / "asl", root / "build/decoders.asl"]

    def seconds(code: Path, cache: str) -> float:
        usage = measure([*running(code), *words], scratch / f"{cache}-{code == ROOT}")
        assert not usage.exit_code
        return usage.cpu_seconds

    for label in "with an empty cache", "again":
        turns = [[seconds(code, f"check-{n}") for code in (release, ROOT)] for n in range(CHECKS)]
        old, new = map(min, zip(*turns, strict=True))
        print(f"check, {label}: {new:.2f} s against {old:.2f} s ({new / old:.2f})", flush=True)
        met.append(new <= old)
    return all(met)


def equiv(scratch: Path, release: Path) -> bool:
    return report(figures(scratch, Path(required("PTO_SPEC"))))


def main() -> int:
    parts = {each.__name__: each for each in (prove, invariants, test, check, equiv)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("--part", action="append", choices=parts)
    arguments = parser.parse_args()
    release = arguments.release.resolve()
    with TemporaryDirectory() as scratch:
        met = [parts[name](Path(scratch), release) for name in arguments.part or parts]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
