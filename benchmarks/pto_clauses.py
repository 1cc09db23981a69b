"""The suite in examples/pto-spec: from cold, from its proofs, after an edit, and on past defects.

PTO_SPEC=... ASLREF=... python -m benchmarks.pto_clauses [--jobs N] [--part NAME]
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.past_defects import ALL_DEFECTS, DEFECTS
from benchmarks.pto_tests import PTO_VERIFY, Checkout, Usage, measure, required

SUITE = Path(__file__).resolve().parent.parent / "examples/pto-spec"
LEAST_CLAUSES = 170
MOST_SECONDS, MOST_SECONDS_FROM_PROOFS, MOST_MEGABYTES = 30 * 60, 10 * 60, 2048
MOST_SECONDS_AFTER_EDIT = 5
_DECIDED = ("proved", "refuted")


def prove(scratch: Path, cache: str, *options: str | Path) -> tuple[Usage, list[dict[str, Any]]]:
    report = scratch / "report.json"
    report.unlink(missing_ok=True)  # A run that ends in an error writes none.
    command = [*PTO_VERIFY, "prove", SUITE, "--json", report, "--out", scratch / "out", *options]
    usage = measure(command, scratch / cache)
    return usage, json.loads(report.read_text())["results"]


def cost(usage: Usage) -> str:
    return f"{usage.wall_seconds:.1f} s, {usage.cpu_seconds:.1f} s of CPU, {usage.megabytes:.0f} MB"


def from_cold(checkout: Checkout, jobs: int) -> bool:
    return _is_decided(*prove(checkout.scratch, "cold", f"--jobs={jobs}"), MOST_SECONDS)


def from_proofs(checkout: Checkout, jobs: int) -> bool:
    """As `make pto` does it, but on a copy, since a run writes back what it finds."""
    proofs = shutil.copytree(SUITE / "proofs", checkout.scratch / "stored")
    run = prove(checkout.scratch, "proofs", f"--jobs={jobs}", f"--proofs={proofs}")
    return _is_decided(*run, MOST_SECONDS_FROM_PROOFS)


def _is_decided(usage: Usage, results: list[dict[str, Any]], most_seconds: int) -> bool:
    stated = {result["clause"] for result in results if "clause" in result}
    decided = stated - {each.get("clause") for each in results if each["verdict"] not in _DECIDED}
    counts = Counter(result["verdict"] for result in results)
    print(", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
    print(f"{len(decided)} of {len(stated)} clauses have every property decided: {cost(usage)}")
    for result in results:
        if result["verdict"] != result["expected"]:
            print(f"  {result['id']} is {result['verdict']}: {result.get('reason')}")
    in_bounds = len(decided) >= LEAST_CLAUSES and usage.wall_seconds < most_seconds
    return in_bounds and usage.megabytes < MOST_MEGABYTES and usage.exit_code == 0


def after_edit(checkout: Checkout, jobs: int) -> bool:
    """The edit keeps the meaning, and is made in a copy."""
    copy, easy = checkout.scratch / "copy", DEFECTS["HL.LUI fills the lower half"]
    shutil.copytree(checkout.root / "asl", copy / "asl")
    (copy / "build").mkdir()
    shutil.copy(checkout.root / "build/decoders.asl", copy / "build")
    os.environ["PTO_SPEC"] = str(copy)
    try:
        options = f"--only=*/{easy.caught_by}", f"--jobs={jobs}"
        first, _ = prove(checkout.scratch, "edit", *options)
        alike = easy._replace(edits={", 32)": ", 31) + LSL(Zeros{32} :: immediate, 31)"})
        unit = copy / "asl" / easy.unit
        unit.write_text(unit.read_text().replace(easy.original(copy), alike.patch(copy)))
        usage, (result,) = prove(checkout.scratch, "edit", *options)
    finally:
        os.environ["PTO_SPEC"] = str(checkout.root)
    print(f"{easy.caught_by} from cold: {cost(first)}")
    print(f"{result['verdict']} after an edit: {cost(usage)}")
    is_fresh = result["verdict"] == "proved" and not result.get("cached")
    return is_fresh and usage.wall_seconds < MOST_SECONDS_AFTER_EDIT


def past_defects(checkout: Checkout, jobs: int) -> bool:
    caught = []
    for name, defect in ALL_DEFECTS.items():
        patch = checkout.scratch / "patch.asl"
        patch.write_text(defect.patch(checkout.root))
        options = f"--only=*/{defect.caught_by}", f"--patch={patch}", f"--jobs={jobs}"
        usage, (result,) = prove(checkout.scratch, "defects", "--without=programs", *options)
        print(f"{name}: {result['verdict']}, {cost(usage)}", flush=True)
        if result["verdict"] != "refuted":
            caught.append(False)
            continue
        test = Path(result["counterexample"]["asl_test"])
        broken = checkout.under_aslref(test, defect.whole_specification(checkout.root)).exit_code
        mended = checkout.under_aslref(test).exit_code
        print(f"  ASLRef exits with {broken} on {test.name}, and with {mended} once it is mended")
        caught.append(broken != 0 and mended == 0)
    return all(caught)


def main() -> int:
    parts = {"cold": from_cold, "proofs": from_proofs, "edit": after_edit, "defects": past_defects}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--part", action="append", choices=parts)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        checkout = Checkout(Path(required("PTO_SPEC")).resolve(), Path(scratch))
        met = [parts[name](checkout, arguments.jobs) for name in arguments.part or parts]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
