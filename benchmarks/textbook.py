"""Problems from the literature, given to us in ASL and to z3 as Horn clauses or plain SMT-LIB.

    python -m benchmarks.textbook [PATTERN]

Each runs in a process of its own. Start-up, which is what each tool takes on a trivial problem, is
left out of the times. The problems in `held-out.yaml` were written after the tuning.
"""

from __future__ import annotations

import json
import sys
from fnmatch import fnmatch
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import yaml

from benchmarks.measuring import PTO_VERIFY, measure

FOLDER = Path(__file__).parent / "textbook"
SECONDS = 30
REPEATS = 3  # of a short run, whose least time counts
Z3 = Path(sys.executable).parent / "z3"
RESOLUTION = 0.005  # A shorter time counts as this.
TRIVIAL = {
    "name": "trivial",
    "asl": "func Same(n: integer) => integer begin return n; end;",
    "property": {"call": "Same", "requires": "n > 0", "ensures": "result * 2 > n"},
    "smt": "(declare-const n Int) (assert (and (> n 0) (<= (* 2 n) n)))",
}


class Answer(NamedTuple):
    verdict: str
    seconds: float


def problems() -> dict[str, list[Any]]:
    return {path.stem: yaml.safe_load(path.read_text()) for path in sorted(FOLDER.glob("*.yaml"))}


def write_suite(problem: Any, folder: Path) -> None:
    encoding = {"sources": ["../model.asl"], "actions": problem.get("actions", [])}
    stated = {"encoding": "textbook", "properties": [{"id": problem["name"], **problem["property"]}]}
    for name, text in (
        ("model.asl", problem["asl"]),
        ("encodings/textbook.yaml", yaml.safe_dump(encoding)),
        ("properties/textbook.yaml", yaml.safe_dump(stated)),
    ):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
