"""`pytest --pto-suite DIR` collects each property of that suite as a test."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from glob import escape
from pathlib import Path
from typing import Any

import pytest

import verify


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("pto-verify").addoption
    add("--pto-suite", action="append", default=[], metavar="DIR", help="prove this suite too")
    add("--pto-timeout", type=float, metavar="SECONDS", help="for each property")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    # pytest gives no other hook at which to add a collector that no argument's path leads to.
    if isinstance(collector, pytest.Session):
        for folder in collector.config.getoption("pto_suite"):
            path = collector.config.invocation_params.dir / folder
            name = Path(folder, "properties").as_posix()
            report.result.append(
                SuiteTests.from_parent(collector, path=path, name=name, nodeid=name)
            )
    return report


class SuiteTests(pytest.Collector):
    def collect(self) -> Iterator[PropertyTest]:
        try:
            suite = verify.load_suite(self.path)
        except verify.InputError as error:
            raise self.CollectError(str(error)) from None
        if not suite.properties:
            raise self.CollectError(f"the suite in {self.path} has no property")
        for stated in suite.properties:
            yield PropertyTest.from_parent(self, name=stated.name, suite=suite, stated=stated)


class PropertyTest(pytest.Item):
    def __init__(self, *, suite: verify.Suite, stated: verify.Property, **rest: Any) -> None:
        super().__init__(**rest)
        self._suite, self._stated = suite, stated

    def runtest(self) -> None:
        """An undecided property fails; it is never skipped."""
        from verify.report.wording import explanation, outcome  # Every pytest run loads this file.

        timeout = self.config.getoption("pto_timeout")
        limit = {} if timeout is None else {"timeout": timeout}
        try:
            (result,) = verify.prove(self._suite, only=escape(self._stated.name), **limit)
        except verify.InputError as error:
            lines = [str(error)]
        else:
            if result.standing is verify.Standing.AS_EXPECTED:
                return
            lines = [outcome(result), *explanation(result)]
        pytest.fail("\n".join(lines), pytrace=False)

    def reportinfo(self) -> tuple[str, int, str]:
        position = self._stated.span.position
        return position.path, position.line - 1, self.name
