"""`equiv` on commits of PTO-ISA/pto-spec, each against its parent, with an empty cache.

PTO_SPEC=... python -m benchmarks.equiv [COMMIT...] [--repo DIR] [--jobs N] [--keep DIR]

The checkout needs its history. Each revision's own generator is run, and counts in the times.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.pto_tests import PTO_VERIFY, required

# The last ten up to v0.58.3 that change more of `asl/` than its comments.
LATEST = (
    *("1e91bf98", "bc369ec6", "a4eb5a57", "30cd155c", "328ab198"),
    *("e9e9934f", "15dcfc52", "0b8ce516", "69591e45", "f46144fb"),
)
FIXES = ("091d13d0", "83aa980e")
MOST_WAIT, MOST_SECONDS, LEAST_DECIDED = 30, 300, 0.9
_DECIDED = ("proved", "refuted")


class Figures(NamedTuple):
    commit: str
    first_seconds: float  # until the first verdict, or else until the end
    wall_seconds: float
    cpu_seconds: float
    edited: int  # of the functions that are in both revisions, with one signature
    decided: int

    @property
    def is_met(self) -> bool:
        is_quick = self.first_seconds <= MOST_WAIT and self.wall_seconds <= MOST_SECONDS
        return is_quick and self.decided >= LEAST_DECIDED * self.edited

    def __str__(self) -> str:
        times = f"first result in {self.first_seconds:3.0f} s, all in {self.wall_seconds:3.0f} s"
        share = f"{self.decided} of {self.edited} edited functions decided"
        return f"equiv {self.commit}: {times} ({self.cpu_seconds:3.0f} s of CPU), {share}"


def _review(folder: Path, repository: Path, commit: str, jobs: int) -> Figures:
    report, first = folder / f"{commit}.json", None
    command = [*PTO_VERIFY, "equiv", f"{commit}~1", commit, "--pto", f"--repo={repository}"]
    command += ["--no-cache", f"--jobs={jobs}", f"--json={report}", f"--out={folder / commit}"]
    started = time.monotonic()
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process,
        report.with_suffix(".txt").open("w") as log,
    ):
        for line in process.stdout or ():
            log.write(line)
            if first is None and line.startswith(_DECIDED):
                first = time.monotonic() - started
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    wall, cpu = time.monotonic() - started, usage.ru_utime + usage.ru_stime
    if process.returncode not in (0, 1, 3):
        sys.exit(f"equiv exits with {process.returncode} on {commit}")
    results = json.loads(report.read_text())["results"]
    edited = [each["verdict"] in _DECIDED for each in results if each.get("is_edited")]
    return Figures(commit, first or wall, wall, cpu, len(edited), sum(edited))


def figures(
    folder: Path, repository: Path, commits: Sequence[str] = (*LATEST, *FIXES), jobs: int = 2
) -> Iterator[Figures]:
    """What each run printed and reported is left in `folder`."""
    return (_review(folder, repository, commit, jobs) for commit in commits)


def report(found: Iterator[Figures]) -> bool:
    met = []
    for each in found:
        print(each, flush=True)
        met.append(each.is_met)
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commits", nargs="*", default=[*LATEST, *FIXES], metavar="COMMIT")
    parser.add_argument("--repo", type=Path, help="default: PTO_SPEC")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="a folder for the differences that are shown")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        (folder := options.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        repository = options.repo or Path(required("PTO_SPEC"))
        return 0 if report(figures(folder, repository, options.commits, options.jobs)) else 1


if __name__ == "__main__":
    sys.exit(main())
