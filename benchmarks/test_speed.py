"""CPU time of `pto-verify test` beside ASLRef's, on a seeded sample of the PTO tests.

    PTO_SPEC=... ASLREF=... python -m benchmarks.test_speed

ASLRef needs about half an hour for 30 tests.
"""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.pto_tests import PTO_VERIFY, Checkout, Usage, measure, required

WANTED_RATIO = 100


def aslref_usages(checkout: Checkout, sample: list[Path], record: Path | None) -> list[Usage]:
    known = json.loads(record.read_text()) if record and record.exists() else {}
    names = [test.relative_to(checkout.root).as_posix() for test in sample]
    for test, name in zip(sample, names, strict=True):
        if name not in known:
            known[name] = checkout.under_aslref(test)
            if record:
                record.write_text(json.dumps(known, indent=1))
        print(f"ASLRef {Usage(*known[name]).cpu_seconds:7.1f} s  {test.name}", flush=True)
    return [Usage(*known[name]) for name in names]


def compare(checkout: Checkout, sample: list[Path], record: Path | None) -> bool:
    theirs = aslref_usages(checkout, sample, record)
    their_total = sum(usage.cpu_seconds for usage in theirs)

    empty = checkout.scratch / "empty.asl"
    empty.write_text("func main() => integer begin return 0; end;")
    load, _ = checkout.under_pto_verify([empty], "--jobs=1", cache=checkout.scratch / "cold-load")
    ours, passed = checkout.under_pto_verify(sample, "--jobs=1", cache=checkout.scratch / "cold")
    share = len(sample) / len(checkout.tests)
    spread = ours.cpu_seconds - load.cpu_seconds * (1 - share)
    print(f"\n{len(sample)} tests, CPU seconds, with an empty cache")
    print(f"ASLRef                                  {their_total:8.1f}")
    print(f"pto-verify, loading alone               {load.cpu_seconds:8.1f}")
    for label, seconds in ("with all of the load", ours.cpu_seconds), ("load spread", spread):
        print(f"pto-verify, {label:28}{seconds:8.1f}  {their_total / seconds:.0f} times less")

    print("\nOne test alone under `pto-verify run`, which checks the whole specification first")
    ranked = sorted(zip((usage.cpu_seconds for usage in theirs), sample, strict=True))
    alone_codes = []
    for label, quarter in ("lower", 1), ("upper", 3):
        seconds, test = ranked[len(ranked) * quarter // 4]
        alone = measure([*PTO_VERIFY, "run", checkout.assemble(test)], checkout.scratch / label)
        alone_codes.append(alone.exit_code)
        figures = f"ASLRef {seconds:.1f}, pto-verify {alone.cpu_seconds:.1f}"
        print(f"ASLRef's {label} quartile: {figures}, {seconds / alone.cpu_seconds:.1f} times less")

    agree = [passed[test] for test in sample] == [usage.exit_code == 0 for usage in theirs]
    print(f"\n{sum(passed.values())} passed; the verdicts {'agree' if agree else 'DIFFER'}")
    return agree and not any(alone_codes) and their_total / spread >= WANTED_RATIO


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--record", type=Path, help="keep ASLRef's times here, and resume from them"
    )
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        checkout = Checkout(Path(required("PTO_SPEC")).resolve(), Path(scratch))
        sample = checkout.sample(options.size, options.seed)
        return 0 if compare(checkout, sample, options.record) else 1


if __name__ == "__main__":
    sys.exit(main())
