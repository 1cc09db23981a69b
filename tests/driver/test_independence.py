"""A verdict, and the queries behind it, depend on nothing but the suite."""

import json
import os
import random
import subprocess
import sys

from tests.engines.suites import SOLVER_ALONE, write_suite
from verify.smt.cvc5_solver import Cvc5
from verify.smt.printer import Script
from verify.smt.solvers import Status

EXPECTED = {
    "a-is-even": "proved",
    "b-is-even": "proved",
    "b-can-grow": "reached",
    "b-stays-small": "refuted",
    "mix-adds": "proved",
}


def test_in_any_order_and_with_any_number_of_workers(workspace, sums):
    for jobs in (1, 2, 5):
        shuffled = random.Random(jobs).sample(sums.names, len(sums.names))
        assert workspace.prove(sums(shuffled), "--no-cache", "--jobs", jobs).verdicts == EXPECTED


def test_one_at_a_time(workspace, sums):
    for name, verdict in EXPECTED.items():
        ran = workspace.prove(sums(), "--no-cache", "--only", f"small/{name}")
        assert ran.verdicts == {name: verdict}


def test_leaving_out_a_false_invariant_does_not_make_it_a_lemma(workspace, tmp_path):
    asl = """
    var count: integer = 0; var alarm: boolean = FALSE;
    func Step() begin alarm = alarm || count >= 1000; count = count + 1; end;
    """
    properties = {"small": "invariant: count < 1000", "quiet": "invariant: '!alarm'"}
    folder = write_suite(tmp_path / "alarm", asl, properties, "actions: [Step]")
    ran = workspace.prove(folder, "--only", "small/quiet", *SOLVER_ALONE)
    assert (ran.code, ran.verdicts) == (3, {"quiet": "bounded"})
    assert workspace.prove(folder, "--only", "small/quiet").verdicts == {"quiet": "refuted"}


def test_emitted_queries_are_the_same_bytes_under_any_hash_seed(sums, tmp_path):
    def emitted(seed, jobs):
        folder = tmp_path / f"smt{seed}"
        words = ["prove", sums(), "--no-cache", "--jobs", jobs, "--emit-smt", folder]
        environment = {**os.environ, "PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-m", "verify", *words], env=environment, check=True)
        return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*.*")}

    files = emitted("1", "1")
    assert files == emitted("2", "3")
    index = json.loads(files.pop("index.json"))
    assert {name for name, paths in index.items() if paths} == {
        f"small/{name}" for name, verdict in EXPECTED.items() if verdict == "proved"
    }
    assert set(index["small/a-is-even"]) < set(index["small/b-is-even"])
    assert any(
        "argument.n" in files[path] for path in index["small/a-is-even"]
    )  # the summary's proof
    for text in files.values():
        assert "(set-info :status unsat)" in text
        assert Cvc5().check(Script.from_text(text), 60, 60).status is Status.UNSAT
