"""`pytest --pto-suite DIR` collects each property of that suite as a test.

Every pytest run loads this file, so the rest of the package is imported only when it is needed.
"""

from __future__ import annotations

import json
import os
from collections.abc import Generator, Iterator, Sequence
from glob import escape
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

import pytest

import verify

_SUITES = pytest.StashKey[dict[Path, "verify.Suite"]]()
# By suite and encoding: what to say of each property that fails, by its name.
_FAILURES = pytest.StashKey[dict[tuple[Path, str], dict[str, str]]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("pto-verify").addoption
    add("--pto-suite", action="append", default=[], metavar="DIR", help="prove this suite too")
    add("--pto-timeout", type=float, metavar="SECONDS", help="for each property")
    add("--pto-jobs", type=int, metavar="N", help="worker processes; default: all cores")


def pytest_configure(config: pytest.Config) -> None:
    for name in ("timeout", "jobs"):
        if (value := config.getoption(f"pto_{name}")) is not None and not value > 0:
            raise pytest.UsageError(f"--pto-{name} must be positive")


def _suite_of(path: Path) -> Path | None:
    """The folder of the suite, if this could be one of its files of properties."""
    if path.suffix.lower() not in (".yaml", ".yml"):
        return None
    folders = (up.parent for up in path.parents if up.name == "properties")
    return next((each for each in folders if (each / "encodings").is_dir()), None)


def _takes_whole_suites(config: pytest.Config) -> bool:
    """Not if the command line names single properties, or nothing but files and single tests."""
    if config.args_source is not pytest.Config.ArgsSource.ARGS:
        return True
    paths = [config.invocation_params.dir / word.partition("::")[0] for word in config.args]
    is_package = config.getoption("pyargs")
    return not any(map(_suite_of, paths)) and (is_package or any(map(Path.is_dir, paths)))


def pytest_report_collectionfinish(config: pytest.Config) -> list[str]:
    if config.getoption("pto_suite") and not _takes_whole_suites(config):
        return ["pto-verify: files or tests are named, so other properties are left out"]
    return []


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> PropertyFile | None:
    """Only a file that the command line names, as a node id does."""
    if parent.session.isinitpath(file_path) and (folder := _suite_of(file_path)):
        return PropertyFile.at(file_path, parent, folder=folder)
    return None


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    config = collector.config
    # pytest gives no other hook at which to add a collector that no argument's path leads to.
    if isinstance(collector, pytest.Session) and _takes_whole_suites(config):
        given = (config.invocation_params.dir / each for each in config.getoption("pto_suite"))
        for folder in dict.fromkeys(Path(os.path.abspath(each)) for each in given):
            report.result.append(SuiteTests.at(folder / "properties", collector, folder=folder))
    return report


class _SuitePart(pytest.Collector):
    def __init__(self, *, folder: Path, **rest: Any) -> None:
        super().__init__(**rest)
        self.folder = folder

    @classmethod
    def at(cls, path: Path, parent: pytest.Collector, *, folder: Path) -> Self:
        """pytest's own node id for a path outside its root folder would not lead back to it."""
        nodeid = Path(os.path.relpath(path, parent.config.rootpath)).as_posix()
        return cls.from_parent(parent, path=path, name=path.name, nodeid=nodeid, folder=folder)

    def suite(self) -> verify.Suite:
        from verify.report.workflow_commands import inert

        suites = self.config.stash.setdefault(_SUITES, {})
        if self.folder not in suites:
            try:
                suites[self.folder] = verify.load_suite(self.folder)
            except verify.InputError as error:
                raise self.CollectError(inert(str(error))) from None
        return suites[self.folder]


def _file_of(stated: verify.Property) -> Path:
    return Path(stated.span.source.path)


class SuiteTests(_SuitePart):
    def collect(self) -> Iterator[PropertyFile]:
        if not (properties := self.suite().properties):
            raise self.CollectError(f"the suite in {self.folder} has no property")
        for path in dict.fromkeys(map(_file_of, properties)):
            yield PropertyFile.at(path, self, folder=self.folder)


class PropertyFile(_SuitePart, pytest.File):
    def collect(self) -> Iterator[PropertyTest]:
        from verify.report.workflow_commands import inert

        suite = self.suite()
        for stated in suite.properties:
            if _file_of(stated) == self.path:
                name = inert(stated.name.replace("::", ": :"))  # pytest splits a node id there.
                nodeid = f"{self.nodeid}::{name}"  # Given, or --last-failed misses one with `[`.
                yield PropertyTest.from_parent(
                    self, name=name, nodeid=nodeid, suite=suite, stated=stated
                )


class PropertyTest(pytest.Item):
    def __init__(self, *, suite: verify.Suite, stated: verify.Property, **rest: Any) -> None:
        super().__init__(**rest)
        self.suite, self.stated = suite, stated
        self.batch = suite.folder, stated.encoding

    def runtest(self) -> None:
        """The first test of an encoding decides all that are selected, so that they share work."""
        failures = self.config.stash.setdefault(_FAILURES, {})
        if self.batch not in failures:
            tests = (each for each in self.session.items if isinstance(each, PropertyTest))
            names = [each.stated.name for each in tests if each.batch == self.batch]
            failures[self.batch] = _shared_failures(self.config, self.suite, names)
        if text := failures[self.batch].get(self.stated.name):
            pytest.fail(text, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.stated.span.position.line - 1, self.name


def _shared_failures(
    config: pytest.Config, suite: verify.Suite, names: Sequence[str]
) -> dict[str, str]:
    """Each worker of pytest-xdist has all the tests. One decides them, and the others wait."""
    if not (hasattr(config, "workerinput") and config.option.basetemp):
        return _failures(config, suite, names)
    import fcntl

    key = sha256(ascii([suite.folder, *sorted(names)]).encode()).hexdigest()
    path = Path(config.option.basetemp).parent / f"pto-verify-{key}.json"
    with path.with_suffix(".lock").open("w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX)
        if not path.exists():
            path.write_text(json.dumps(_failures(config, suite, names)))
        return dict(json.loads(path.read_text()))


def _failures(config: pytest.Config, suite: verify.Suite, names: Sequence[str]) -> dict[str, str]:
    """An undecided property fails; it is never skipped."""
    from verify.driver.options import DEFAULT_TIMEOUT, cores
    from verify.report.wording import explanation, outcome, printable
    from verify.report.workflow_commands import inert

    timeout = config.getoption("pto_timeout") or DEFAULT_TIMEOUT
    jobs = config.getoption("pto_jobs") or cores()
    try:
        results = verify.prove(suite, only=map(escape, names), timeout=timeout, jobs=jobs)
    except verify.InputError as error:
        return dict.fromkeys(names, inert(str(error)))
    return {
        result.name: inert(printable("\n".join([outcome(result), *explanation(result)])))
        for result in results
        if result.standing is not verify.Standing.AS_EXPECTED
    }
