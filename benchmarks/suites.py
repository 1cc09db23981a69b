"""The Shared Tile and dispatch suites from cold, and what the size of a payload costs.

python -m benchmarks.suites
"""

from __future__ import annotations

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.pto_tests import PTO_VERIFY, Usage, measure

ROOT = Path(__file__).resolve().parent.parent
FULL_WORDS, FEW_WORDS = 32768, 1024


def prove(suite: Path, patterns: list[str], scratch: Path) -> tuple[Usage, dict[str, str]]:
    """What one cold run uses, and each verdict."""
    report = scratch / "report.json"
    only = [f"--only={pattern}" for pattern in patterns]
    options = ["--no-cache", "--jobs=2", f"--json={report}", f"--out={scratch}"]
    usage = measure([*PTO_VERIFY, "prove", suite, *only, *options])
    results = json.loads(report.read_text())["results"]
    return usage, {f"{each['encoding']}/{each['id']}": each["verdict"] for each in results}


def show(title: str, usage: Usage, count: int) -> None:
    print(
        f"{title:<38}{count:3} properties  {usage.wall_seconds:5.1f} s wall"
        f"  {usage.cpu_seconds:5.1f} s CPU  {usage.megabytes:4.0f} MB in the largest process"
    )


def with_few_words(scratch: Path) -> Path:
    suite = scratch / "small"
    for part in ("models", "encodings", "properties"):
        shutil.copytree(ROOT / part, suite / part)
    for encoding in (suite / "encodings").glob("shared-tile*.yaml"):
        with encoding.open("a") as file:
            file.write(f"config: {{PTO_MODEL_TILE_ELEMENTS: {FEW_WORDS}}}\n")
    return suite


def main(scratch: Path) -> None:
    verdicts: dict[str, str] = {}
    for title, pattern in (("Shared Tile", "shared-tile*/*"), ("dispatch", "bundle-dispatch/*")):
        usage, found = prove(ROOT, [pattern], scratch)
        if usage.exit_code:
            sys.exit(f"the {title} suite does not pass")
        show(title, usage, len(found))
        verdicts |= found
    small = with_few_words(scratch)
    _, when_small = prove(small, ["shared-tile*/*"], scratch)
    alike = [name for name, verdict in when_small.items() if verdict == verdicts[name]]
    print("verdicts that depend on the size:", ", ".join(sorted(when_small.keys() - set(alike))))
    full, few = (prove(suite, alike, scratch)[0] for suite in (ROOT, small))
    show(f"the rest at {FULL_WORDS:,} words a record", full, len(alike))
    show(f"the rest at {FEW_WORDS:,} words a record", few, len(alike))
    wall, cpu = full.wall_seconds / few.wall_seconds, full.cpu_seconds / few.cpu_seconds
    print(f"full size takes {wall:.2f} times the wall time and {cpu:.2f} times the CPU")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
