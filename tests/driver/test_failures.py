"""Whatever goes wrong with a solver or a worker, the run does not pass."""

import json
import os
import signal
import subprocess
import sys
import time
from itertools import count
from types import SimpleNamespace

import pytest
import z3

from tests.engines.suites import ENGINES, decide_all, write_suite
from verify.cli.reporting import exit_code
from verify.driver.options import Options
from verify.driver.workers import workers
from verify.smt.solvers import Z3, Reply, Status

FACTORS = """
func Product(a: bits(64), b: bits(64)) => integer begin return UInt(a) * UInt(b); end;
func Next(n: integer) => integer begin return n + 1; end;
"""
HARD = {"call": "Product", "ensures": f"result != {0xD1B54A32D192ED27 * 0x9E3779B97F4A7C55}"}
EASY = {"call": "Next", "ensures": "result > n"}


def test_time_runs_out_at_each_query_in_turn(sums, solving_with, monkeypatch):
    """They span lemmas, actions, summaries, bounded search, shrinking, induction and vacuity."""
    clock, folder = SimpleNamespace(), sums()
    monkeypatch.setattr("verify.smt.budget.time", clock)
    replies = {}

    def decided(allowed):
        asked, clock.process_time, answered = count(1), time.process_time, set()

        def check(script, effort, seconds):
            if next(asked) > allowed:
                clock.process_time = count(1e9, 1e9).__next__
                return Reply(Status.UNKNOWN)
            if script not in replies:
                replies[script] = Z3().check(script, effort, seconds)
            answered.add(script.text("unsat"))
            return replies[script]

        solving_with(check)
        results = list(decide_all(folder, Options(keeps_queries=True, without=ENGINES)).values())
        assert answered.issuperset(query for result in results for query in result.queries)
        return results, next(asked) - 1

    results, needed = decided(float("inf"))
    assert exit_code(results) == 0 and needed > 15
    codes = [exit_code(decided(allowed)[0]) for allowed in range(needed)]
    # The last queries only ask whether a claim that is refuted already is ill-defined too.
    assert codes == sorted(codes, reverse=True) and set(codes[:16]) == {3} and set(codes) <= {0, 3}


def test_a_real_time_out(workspace, tmp_path):
    ran = workspace.prove(write_suite(tmp_path, FACTORS, {"hard": HARD}), "--timeout", "0.3")
    assert (ran.code, ran.verdicts) == (3, {"hard": "unknown"})
    assert "time ran out" in ran.out and "--timeout" in ran.out


@pytest.mark.parametrize("name", ["a-is-even", "mix-adds"], ids=["in the lemmas", "in a property"])
class TestAWorker:
    @pytest.fixture
    def prove_with(self, workspace, sums, solving_with, name):
        def prove_with(mishap, *options):
            def check(script, effort, seconds):
                if name == "a-is-even" or "BV" in script.logic:
                    mishap()
                return Z3().check(script, effort, seconds)

            solving_with(check)
            return workspace.prove(sums([name]), *options)

        return prove_with

    def test_that_hangs(self, prove_with, monkeypatch, name):
        monkeypatch.setattr("verify.tuning.GRACE_SECONDS", 0)
        ran = prove_with(lambda: time.sleep(600), "--timeout", "0.2")
        assert (ran.code, ran.verdicts) == (3, {name: "unknown"})

    def test_that_is_killed(self, prove_with, name):
        ran = prove_with(lambda: os.kill(os.getpid(), signal.SIGKILL))
        assert (ran.code, ran.verdicts) == (70, {name: "error"})
        assert "the worker died" in ran.out

    @pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
    def test_out_of_memory(self, prove_with, name):
        ran = prove_with(lambda: bytes(3000 << 20), "--memory", "2000")
        assert (ran.code, ran.verdicts) == (3, {name: "unknown"})
        assert "out of memory" in ran.out and "--memory" in ran.out


@pytest.mark.parametrize("dies", [False, True])
def test_a_worker_that_dies_leaves_no_dump(capfd, dies):
    def work(job):
        os.write(2, b"many lines of stack\n")
        return os._exit(9) if dies else job

    with workers(work, 1, 4096, 0) as pool:
        assert (pool.outcome(pool.submit("done", 30, 60)) == "done") is not dies
    assert ("many lines of stack" in capfd.readouterr().err) is not dies


def test_the_others_go_on_after_a_worker_dies(workspace, sums, solving_with):
    solving_with(lambda s, *limits: os._exit(9) if "BV" in s.logic else Z3().check(s, *limits))
    ran = workspace.prove(sums(["mix-adds", "a-is-even"]))
    assert ran.verdicts == {"mix-adds": "error", "a-is-even": "proved"}


@pytest.mark.parametrize("output", ['(error "no such sort")\nunsat\n', "unsat\nunsat\n", ""])
def test_a_solver_that_says_more_or_less_than_its_answer(workspace, sums, monkeypatch, output):
    def evaluate(context, commands):
        return output if "(check-sat" in commands else "(:rlimit 0)" * ("get-info" in commands)

    monkeypatch.setattr(z3, "Z3_eval_smtlib2_string", evaluate)
    ran = workspace.prove(sums(), "--solver=z3")
    assert (ran.code, set(ran.verdicts.values())) == (70, {"error"})


def test_a_solver_that_gives_a_false_model(workspace, sums, solving_with):
    def check(script, effort, seconds):
        if "BV" not in script.logic:
            return Z3().check(script, effort, seconds)
        return Reply(Status.SAT, (0,) * len(script.wanted))

    solving_with(check)
    ran = workspace.prove(sums(["mix-adds"]))
    assert (ran.code, ran.verdicts) == (70, {"mix-adds": "error"})
    assert "does not satisfy" in ran.out


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda stop: stop.name)
def test_stopping_the_command_stops_its_workers(tmp_path, stop):
    write_suite(tmp_path, FACTORS, {"easy": EASY, "hard": HARD})
    # It says when the first result is in. The workers hold the same pipe open until they end.
    script = """
import signal, sys
from verify.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(main.main(["prove", "--jobs=1", "--no-cache", "--json=report.json"]))
"""
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline().split()[:2] == ["proved", "small/easy"]
        process.send_signal(stop)
        process.communicate(timeout=60)
    if stop is signal.SIGINT:
        results = json.loads((tmp_path / "report.json").read_text())["results"]
        assert (process.returncode, [r["verdict"] for r in results]) == (130, ["proved", "unknown"])
