"""`equiv` of the whole PTO specification against copies with one small function edited.

PTO_SPEC=... python -m benchmarks.equiv
"""

from __future__ import annotations

import json
import shutil
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.pto_tests import PTO_VERIFY, measure, required

# What the edit is, its file, and the text to replace.
EDITS = (
    ("harmless", "tile/model/legality/pe-mask.asl", "== '1'", "!= '0'"),
    (
        "wrong shift",
        "scalar/model/bru/semantics.asl",
        "LSL(page_offset, 12)",
        "LSL(page_offset, 1)",
    ),
    ("wrong count", "tile/model/legality/pe-mask.asl", "lane = 0 to 3", "lane = 0 to 2"),
)


def main(scratch: Path) -> None:
    spec, report = Path(required("PTO_SPEC")), scratch / "report.json"
    decoders = spec / "build/decoders.asl"
    checking = measure([*PTO_VERIFY, "check", "--no-cache", spec / "asl", decoders])
    print(f"a cold check: {checking.wall_seconds:.1f} s")
    for title, file, old, new in EDITS:
        copy = Path(shutil.copytree(spec / "asl", scratch / title))
        text = (copy / file).read_text()
        assert old in text
        (copy / file).write_text(text.replace(old, new, 1))
        options = [f"--with={decoders}", "--jobs=2", f"--json={report}", f"--out={scratch}"]
        usage = measure([*PTO_VERIFY, "equiv", "--no-cache", spec / "asl", copy, *options])
        verdicts = Counter(each["verdict"] for each in json.loads(report.read_text())["results"])
        print(
            f"{title:<12} exit {usage.exit_code}  {usage.wall_seconds:5.1f} s"
            f" ({usage.wall_seconds / checking.wall_seconds:.1f} checks)  {dict(verdicts)}"
        )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
