import pytest

from tests.engines.suites import check_test, decide_all, write_suite
from verify.driver.options import DEFAULT_TIMEOUT, Options


@pytest.fixture
def expect(tmp_path_factory):
    """Each keyword is a property, named after the verdict that it must get: `proved_at_once=...`.

    Gives the results. Every counterexample's ASL test is run too.
    """

    def expect(asl, encoding="", without=(), timeout=DEFAULT_TIMEOUT, **properties):
        folder = write_suite(tmp_path_factory.mktemp("suite"), asl, properties, encoding)
        results = decide_all(folder, Options(timeout, without=without))
        for name, result in results.items():
            verdict = result.verdict.value.replace("-", "_")
            assert name.startswith(verdict), f"{name} is {verdict}: {result.reason}"
            check_test(asl, result)
        return results

    return expect
