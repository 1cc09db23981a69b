import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.workspace import Workspace
from verify.recursion import RECURSION_LIMIT

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"

sys.setrecursionlimit(RECURSION_LIMIT)
sys.set_int_max_str_digits(0)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Where .ci/run finds ../shared, a test that needs it fails if it is skipped for any reason."""
    report = yield
    is_required = os.environ.get("REQUIRE_SHARED") and "shared" in getattr(item, "fixturenames", ())
    if is_required and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"a test that needs ../shared may not be skipped: {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True, scope="session")
def _own_surroundings(tmp_path_factory):
    """No test touches the user's cache, or writes to the CI job that runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PTO_VERIFY_CACHE", str(tmp_path_factory.mktemp("cache")))
        for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture
def workspace(tmp_path, monkeypatch, capsys):
    """The current folder, with a small suite in it and an empty cache beside it."""
    (tmp_path / "a suite").mkdir()
    monkeypatch.chdir(tmp_path / "a suite")
    monkeypatch.setenv("PTO_VERIFY_CACHE", str(tmp_path / "cache"))
    return Workspace(capsys)


@pytest.fixture(scope="session")
def shared():
    """The folder of other authors' files."""
    return SHARED if SHARED.is_dir() else pytest.skip("../shared is missing")


@pytest.fixture(scope="session")
def installed():
    """Finds a program or a schema that .ci/install-tools provides."""

    def find(name):
        schema = Path(sys.prefix, "share", "published-schemas", name)
        found = shutil.which(name, path=Path(sys.prefix, "bin")) or shutil.which(name)
        if not (found or schema.is_file()):
            give_up = pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip
            give_up(f"{name} is missing; .ci/install-tools installs it")
        return Path(found or schema)

    return find


@pytest.fixture(scope="session")
def aslref():
    """The reference interpreter's command, as a list of words."""
    return shlex.split(os.environ.get("ASLREF", "")) or pytest.skip("ASLREF is not set")


@pytest.fixture(scope="session")
def pto_spec():
    return Path(os.environ.get("PTO_SPEC") or pytest.skip("PTO_SPEC is not set"))
