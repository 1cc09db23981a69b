"""Time-outs count CPU time, `--max-time` counts the clock's, and `--explain` says where it went."""

import json
import subprocess
import sys
import time
import weakref
from pathlib import Path

import pytest

from tests.driver.test_failures import EASY, FACTORS, HARD
from tests.engines.suites import write_suite
from verify.smt.solvers import Z3


def test_waiting_does_not_use_up_the_time_out(workspace, sums, solving_with):
    solving_with(lambda *query: time.sleep(1.2) or Z3().check(*query))
    assert workspace.prove(sums(["mix-adds"]), "--timeout=1").verdicts == {"mix-adds": "proved"}


def test_a_worker_that_spins_is_stopped(workspace, sums, solving_with, monkeypatch):
    monkeypatch.setattr("verify.tuning.GRACE_SECONDS", 0)
    monkeypatch.setattr("verify.tuning.WALL_TIME_FACTOR", 10_000)
    solving_with(lambda *query: sum(range(10**14)))
    ran = workspace.prove(sums(["mix-adds"]), "--timeout=0.3")
    assert ran.verdicts == {"mix-adds": "unknown"} and "the worker was stopped" in ran.out


def test_a_worker_keeps_no_solver_of_an_earlier_job(workspace, monkeypatch):
    alive, check = weakref.WeakSet(), Z3.check

    def counting(solver, *query):
        alive.add(solver)
        with open("alive", "a") as file:
            print(len(alive), file=file)
        return check(solver, *query)

    monkeypatch.setattr(Z3, "check", counting)
    spec = "func Twice(n: integer) => integer begin return n + n; end;"
    claim = {"call": "Twice", "requires": "n > 9"}
    claims = {f"p{k}": claim | {"ensures": f"result > n + {k}"} for k in range(5)}
    assert workspace.prove(write_suite(Path("s"), spec, claims), "--jobs=1").code == 0
    counts = Path("alive").read_text().split()
    assert len(counts) >= 5 and set(counts) == {"1"}


def test_what_is_left_at_the_deadline_is_unknown_and_is_reported(workspace):
    write_suite(Path("s"), FACTORS, {"easy": EASY, "hard": HARD})
    ran = workspace.prove("s", "--max-time=4", "--junit=junit.xml")
    assert (ran.code, ran.verdicts) == (3, {"easy": "proved", "hard": "unknown"})
    assert "--max-time ran out" in Path("junit.xml").read_text()


COMMANDS = {
    "prove": ["prove"],
    "sweep": ["sweep", "lock.asl"],
    "equiv": ["equiv", "lock.asl", "new.asl"],
}


@pytest.fixture
def revised(workspace):
    workspace.write("new.asl", Path("lock.asl").read_text().replace("[2:0] == '000'", "== '0000'"))
    return workspace


@pytest.mark.parametrize("words", [*COMMANDS.values(), ["mutate"], ["clauses"]], ids=lambda w: w[0])
def test_every_deciding_command_has_a_deadline(revised, words):
    ran = revised.command(*words, "--max-time=0.000001")
    assert ran.code == (0 if words == ["clauses"] else 3) and "unknown" in ran.out


@pytest.mark.parametrize("words", COMMANDS.values(), ids=COMMANDS)
def test_every_one_explains_and_has_a_cache(revised, words):
    first = revised.reporting(*words, "--explain")
    solved = {name: each for name, each in first.results.items() if each["seconds"]}
    assert solved and "replay " in first.out
    for each in solved.values():
        assert sum(each["timings"].values()) == pytest.approx(each["seconds"], abs=0.01)
    again = revised.reporting(*words)
    assert again.verdicts == first.verdicts and again.proved_afresh.isdisjoint(solved)
    assert revised.reporting(*words, "--no-cache").proved_afresh == {*first.results}


def test_a_reader_that_stops_early_loses_no_report(workspace):
    command = f"{sys.executable} -m verify prove --json r.json | head -1; exit ${{PIPESTATUS[0]}}"
    assert subprocess.run(["bash", "-c", command]).returncode == 0
    assert len(json.loads(Path("r.json").read_text())["results"]) == 3
