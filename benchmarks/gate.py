"""`make prove` from cold, with nothing changed and after an edit to one model; and `--help`.

python -m benchmarks.gate
"""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.pto_tests import measure

ROOT = Path(__file__).resolve().parent.parent
EDITED_MODEL, EDITED_ENCODING = "models/pto/dispatch/state.asl", "bundle-dispatch"
REPEATS = 5


def timed(what: str, command: Sequence[str], repeats: int = 1, limit: float | None = None) -> bool:
    """Prints the median times. True if every run passed, and the median is under the limit."""
    runs = [measure(command) for _ in range(repeats)]
    wall, cpu = median(r.wall_seconds for r in runs), median(r.cpu_seconds for r in runs)
    code = max(abs(run.exit_code) for run in runs)
    remarks = ("" if limit is None else f"; the limit is {limit:g} s") + (
        "; it failed" * bool(code)
    )
    print(f"{what}: {wall:.2f} s, and {cpu:.2f} s of CPU{remarks}", flush=True)
    return not code and (limit is None or wall < limit)


def proved_afresh(report: Path) -> Counter[str]:
    results = json.loads(report.read_text())["results"]
    found = Counter(result["encoding"] for result in results if not result.get("cached"))
    print(f"  proved {found.total()} of {len(results)} afresh, in: {', '.join(found) or 'nothing'}")
    return found


def main() -> int:
    os.chdir(ROOT)
    subprocess.run(["make", "--silent", ".venv/.runtime"], check=True)
    with TemporaryDirectory() as scratch:
        suite, report = Path(scratch, "suite"), Path(scratch, "report.json")
        for part in ("encodings", "properties", "models"):
            shutil.copytree(ROOT / part, suite / part)
        os.environ["PTO_VERIFY_CACHE"] = f"{scratch}/cache"
        arguments = shlex.join([str(suite), f"--json={report}", f"--out={scratch}/out"])
        prove = ["make", "prove", f"ARGS={arguments}"]

        met = [timed("from cold", prove, limit=120), bool(proved_afresh(report))]
        met += [timed("with nothing changed", prove, REPEATS, limit=2), not proved_afresh(report)]
        model = suite / EDITED_MODEL
        model.write_text(f"// A comment moves every line.\n{model.read_text()}")
        met += [timed("after a new comment", prove), not proved_afresh(report)]
        model.write_text(f"{model.read_text()}var _Edited: boolean;\n")
        met += [timed("after a new global", prove), set(proved_afresh(report)) == {EDITED_ENCODING}]
    met.append(timed("--help", [".venv/bin/pto-verify", "--help"], REPEATS, limit=0.3))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
