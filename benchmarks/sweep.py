"""A sweep of the whole PTO specification on two cores, and a sample of its errors under ASLRef.

PTO_SPEC=... ASLREF=... python -m benchmarks.sweep [REPORT]

With the JSON report of such a sweep, it judges that in place of making one.
"""

from __future__ import annotations

import json
import random
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.pto_tests import PTO_VERIFY, Checkout, measure, required

LEAST_SHARE = 0.9
MOST_SECONDS = 30 * 60
MOST_MEGABYTES = 2048
SAMPLE = 20
SEED = 1
ENTRY = "ExecutePTOInstruction"


def _sweep(checkout: Checkout, report: Path) -> bool:
    sources = [checkout.root / "asl", checkout.root / "build/decoders.asl"]
    options = ["--entry", ENTRY, "--jobs=2", "--no-cache", f"--memory={MOST_MEGABYTES}"]
    outputs = [f"--json={report}", f"--out={checkout.scratch / 'out'}"]
    usage = measure([*PTO_VERIFY, "sweep", *sources, *options, *outputs])
    print(f"{usage.wall_seconds:.0f} s, {usage.cpu_seconds:.0f} s of CPU, {usage.megabytes:.0f} MB")
    is_sound = usage.exit_code in (0, 1, 3)
    return is_sound and usage.wall_seconds < MOST_SECONDS and usage.megabytes < MOST_MEGABYTES


def _share(label: str, results: Sequence[Any]) -> float:
    verdicts = [result["verdict"] for result in results]
    proved, refuted = verdicts.count("proved"), verdicts.count("refuted")
    share = (proved + refuted) / len(results)
    print(f"{label}: {len(results)}, {proved} proved, {refuted} refuted, {share:.2%} decided")
    return share


def _reproduces(checkout: Checkout, place: Any, test: Path) -> bool:
    """ASLRef must stop with a dynamic error and, if it says where, on the same line of text."""
    whole = checkout.assemble(test)
    command = [*shlex.split(required("ASLREF")), "--type-check-strict", str(whole)]
    done = subprocess.run(command, capture_output=True, text=True)
    said = (done.stdout + done.stderr).rpartition("ASL Warning")[2]
    failed = done.returncode != 0 and "dynamic error" in said.lower()
    where = re.search(rf"{re.escape(whole.name)}, lines? (\d+)", said)
    line = whole.read_text().splitlines()[int(where[1]) - 1].strip() if where else None
    is_alike = failed and line in (None, place["position"]["text"].strip())
    outcome = "differs" if not is_alike else "fails on the same line" if where else "fails"
    print(f"  {test.name}: {outcome}", *([] if is_alike else [said.strip()]), flush=True)
    return is_alike


def main(arguments: Sequence[str]) -> int:
    with TemporaryDirectory() as scratch:
        checkout = Checkout(Path(required("PTO_SPEC")).resolve(), Path(scratch))
        path = Path(arguments[0]) if arguments else checkout.scratch / "sweep.json"
        is_within_limits = bool(arguments) or _sweep(checkout, path)
        report = json.loads(path.read_text())
        own = [
            result
            for result in report["results"]
            if Path(result["position"]["path"]).resolve().is_relative_to(checkout.root / "asl")
        ]
        share = _share("functions in asl/", own)
        _share("with something to check", [result for result in own if result["has_checks"]])
        places = report["errors"]
        from_entry = sum(place["reach"] == "entry" for place in places)
        print(f"{len(places)} places fail, {from_entry} of them from {ENTRY}")
        reproduced = sum(
            _reproduces(checkout, place, Path(place["reached_from"][0]["asl_test"]))
            for place in random.Random(SEED).sample(places, SAMPLE)
        )
    print(f"{reproduced} of {SAMPLE} sampled errors reproduce under ASLRef")
    return int(not (is_within_limits and share >= LEAST_SHARE and reproduced == SAMPLE))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
