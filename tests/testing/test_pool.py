import os
import pickle
import sys
import time

import pytest

from verify.source import Source
from verify.testing import pool
from verify.testing.cases import discover
from verify.testing.results import Cause
from verify.testing.runner import Runner

SOURCES = [Source("spec.asl", "constant RESULT = 0;")]


class Unlucky(Runner):
    def _run_main(self, case):
        if case.id == "dies.asl":
            os._exit(9)
        if case.id == "hangs.asl":
            time.sleep(60)
        if case.id == "raises.asl":
            raise KeyError("oops")
        return super()._run_main(case)


def cases_in(folder, *names):
    for name in names:
        (folder / f"{name}.asl").write_text("func main() => integer begin return RESULT; end;")
    return discover([folder])


@pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker inherits the subclass")
def test_a_worker_that_dies_or_hangs_costs_one_test(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "_GRACE_SECONDS", 0.5)
    cases = cases_in(tmp_path, "dies", "hangs", "raises", "works")
    results = pool.run_tests(Unlucky(SOURCES), cases, jobs=1, timeout=1)
    assert {result.case.id: result.failure and result.failure.cause for result in results} == {
        "dies.asl": Cause.RESOURCES,
        "hangs.asl": Cause.TIMEOUT,
        "raises.asl": Cause.FAULT,
        "works.asl": None,
    }


def test_a_runner_can_be_sent_to_a_spawned_worker(tmp_path):
    (case,) = cases_in(tmp_path, "works")
    runner = Runner(SOURCES)
    runner.run(case)
    assert pickle.loads(pickle.dumps(runner)).run(case).failure is None
