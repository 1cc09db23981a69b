"""Problems from the literature, given to us in ASL and to z3 as Horn clauses or plain SMT-LIB.

    python -m benchmarks.textbook [PATTERN]

Each runs in a fork of a process in which both tools have already run once, so start-up is left out
of the times. The problems in `held-out.yaml` were written after the tuning.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from concurrent.futures import TimeoutError as TimedOut
from fnmatch import fnmatch
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pebble
import yaml
import z3

from verify import load_suite
from verify.commands.prove import decide_suite
from verify.driver.options import Options
from verify.driver.plan import read_inputs
from verify.recursion import RECURSION_LIMIT

FOLDER = Path(__file__).parent / "textbook"
SECONDS = 30
REPEATS = 3  # of a run under a second, whose least time counts


class Answer(NamedTuple):
    verdict: str
    seconds: float


def problems() -> dict[str, list[Any]]:
    return {path.stem: yaml.safe_load(path.read_text()) for path in sorted(FOLDER.glob("*.yaml"))}


def write_suite(problem: Any, folder: Path) -> None:
    encoding = {"sources": ["../model.asl"], "actions": problem.get("actions", [])}
    stated = {
        "encoding": "textbook",
        "properties": [{"id": problem["name"], **problem["property"]}],
    }
    for name, text in (
        ("model.asl", problem["asl"]),
        ("encodings/textbook.yaml", yaml.safe_dump(encoding)),
        ("properties/textbook.yaml", yaml.safe_dump(stated)),
    ):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def by_us(problem: Any) -> str:
    with TemporaryDirectory() as folder:
        write_suite(problem, Path(folder))
        suite = load_suite(folder)
        inputs = read_inputs(suite, suite.properties)
        run = decide_suite(suite, suite.properties, inputs, Options(SECONDS, jobs=0))
    return run.results[0].verdict.value


def by_z3(problem: Any) -> str:
    context = z3.Context()
    said = z3.Z3_eval_smtlib2_string(context.ref(), f"{problem['smt']}(check-sat)").strip()
    holds, fails = ("sat", "unsat") if "HORN" in problem["smt"] else ("unsat", "sat")
    return {holds: "proved", fails: "refuted"}.get(said, "unknown")


def _timed(tool: Callable[[Any], str], problem: Any) -> Answer:
    start = time.process_time()
    return Answer(tool(problem), time.process_time() - start)


def answer(tool: Callable[[Any], str], problem: Any) -> Answer:
    answers: list[Answer] = []
    while len(answers) < REPEATS and all(each.seconds < 1 for each in answers):
        try:
            answers.append(
                pebble.concurrent.process(timeout=SECONDS)(_timed)(tool, problem).result()
            )
        except TimedOut:
            answers.append(Answer("unknown", SECONDS))
    return min(answers, key=lambda each: each.seconds)


def summary(title: str, rows: list[tuple[str, Answer, Answer]]) -> str:
    ours, theirs = (sum(row[side][0] == row[0] for row in rows) for side in (1, 2))
    both = [(a.seconds, b.seconds) for wanted, a, b in rows if a.verdict == b.verdict == wanted]
    own, other = (median(side) for side in zip(*both or [(1.0, 1.0)], strict=True))
    return (
        f"{title}: of {len(rows)}, we decide {ours} and z3 {theirs}. On the {len(both)} that both "
        f"decide, the medians are {own:.3f} s and {other:.3f} s ({own / other:.1f})."
    )


def main(pattern: str = "*") -> None:
    sys.setrecursionlimit(RECURSION_LIMIT)
    families = problems()
    for problem in families["mutual-exclusion"][:1] + families["bit-tricks"][:1]:
        by_us(problem), by_z3(problem)
    rows: dict[str, list[tuple[str, Answer, Answer]]] = {}
    for family, problem in ((name, each) for name in families for each in families[name]):
        if fnmatch(f"{family}/{problem['name']}", pattern):
            wanted = problem["property"].get("expect", "proved")
            answers = answer(by_us, problem), answer(by_z3, problem)
            wrong = {"proved", "refuted", "error"} - {wanted}
            assert not wrong & {each.verdict for each in answers}, (problem["name"], answers)
            texts = (f"{each.verdict:<8} {each.seconds:6.3f} s" for each in answers)
            print(f"{problem['name']:<32}", *texts, sep="  ", flush=True)
            for title in ("held out" if family == "held-out" else "tuned on", "all"):
                rows.setdefault(title, []).append((wanted, *answers))
    print(*(summary(title, own) for title, own in rows.items()), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
