import os
import time

from verify.commands.test import run_tests
from verify.driver.options import Options
from verify.results import Cause
from verify.source import Source
from verify.testing.cases import discover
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


def test_a_worker_that_dies_or_hangs_costs_one_test(tmp_path, monkeypatch):
    monkeypatch.setattr("verify.tuning.TEST_GRACE_SECONDS", 0.5)
    cases = cases_in(tmp_path, "dies", "hangs", "raises", "works")
    results = []
    run_tests(Unlucky(SOURCES), cases, Options(timeout=1), results.append)
    assert {result.case.id: result.failure and result.failure.cause for result in results} == {
        "dies.asl": Cause.RESOURCES,
        "hangs.asl": Cause.TIMEOUT,
        "raises.asl": Cause.FAULT,
        "works.asl": None,
    }
