"""What an install brings on each platform, and what .ci/run does with and without ../shared."""

import os
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.manual import ROOT
from verify.cli.main import COMMANDS
from verify.version import VERSION

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def needed(lines, platform):
    keys = "sys_platform", "platform_machine", "platform_release", "python_version"
    environment = dict(zip(keys, platform.split(), strict=True), implementation_name="cpython")
    listed = (Requirement(line) for line in lines if not line.startswith("#"))
    return [each for each in listed if not each.marker or each.marker.evaluate(environment)]


@pytest.mark.parametrize(
    ("platform", "has_bitwuzla", "z3"),
    [
        ("linux x86_64 6.8.0-1021-azure 3.11", True, "5.5.0.0"),
        ("linux x86_64 6.6.87.2-microsoft-standard-WSL2 3.15", False, "5.5.0.0"),
        ("linux aarch64 6.1.0-28-arm64 3.12", True, "4.15.4.0"),
        ("linux riscv64 6.8.0 3.12", False, "5.5.0.0"),
        ("darwin arm64 23.6.0 3.13", False, "5.5.0.0"),
        ("darwin x86_64 22.1.0 3.13", False, "5.5.0.0"),
        ("darwin arm64 25.0.0 3.14", True, "5.5.0.0"),
    ],
)
def test_a_plain_install_has_every_solver_that_has_a_wheel(platform, has_bitwuzla, z3):
    required = needed(PROJECT["dependencies"], platform)
    names = {each.name for each in required}
    assert {"cvc5", "pysmt", "z3-solver"} <= names
    assert ("bitwuzla" in names) == has_bitwuzla
    pins = needed((ROOT / "constraints.txt").read_text().splitlines(), platform)
    pinned = {each.name.lower(): str(each.specifier).removeprefix("==") for each in pins}
    assert (len(pinned), pinned["z3-solver"]) == (len(pins), z3)
    assert all(pinned[each.name.lower()] in each.specifier for each in required)
    allows_latest = all("5.5" in each.specifier for each in required if each.name == "z3-solver")
    assert allows_latest == (z3 == "5.5.0.0")


def test_a_plain_install_has_a_cvc5_that_pysmt_can_drive():
    required = needed(PROJECT["dependencies"], "linux x86_64 6.8.0 3.11")
    (cvc5,) = (each for each in required if each.name == "cvc5")
    assert "1.4.2" in cvc5.specifier and "1.5.0" not in cvc5.specifier


def test_the_extras_keep_their_names():
    assert PROJECT["optional-dependencies"].keys() >= {"bitwuzla", "cross-check", "dev"}


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_every_command_gives_the_version(workspace, command):
    assert workspace.command(*command.split(), "--version")[:2] == (0, f"pto-verify {VERSION}\n")


SKIPPING_TESTS = """
import pytest
def test_reads_it(shared): pass
def test_lacks_a_compiler(shared): pytest.skip("no compiler")
def test_needs_something_else(): pytest.skip("no ASLRef")
"""


@pytest.mark.parametrize("has_shared", [False, True])
def test_ci_names_what_it_skips_and_skips_nothing_that_shared_is_there_for(tmp_path, has_shared):
    """The real script and the real conftest, with stand-ins for the long steps."""
    clone = tmp_path / "clone"
    shutil.copytree(ROOT / ".ci", clone / ".ci")
    (clone / ".ci/install-tools").write_text(f"#!/bin/sh\nexit {int(not has_shared)}\n")
    (clone / ".ci/confirmed.py").write_text("")
    (clone / ".venv").symlink_to(sys.prefix)
    (clone / "checks").mkdir()
    shutil.copy(ROOT / "tests/conftest.py", clone / "checks")
    (clone / "checks/test_it.py").write_text(SKIPPING_TESTS)
    testing = ".venv/bin/python -m pytest -q --disable-plugin-autoload checks $(ARGS)"
    (clone / "Makefile").write_text(f"lint prove:\n\t@true\ntest:\n\t@{testing}\n")
    if has_shared:
        (tmp_path / "shared").mkdir()
    environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(ROOT)}
    ran = subprocess.run([clone / ".ci/run"], env=environment, capture_output=True, text=True)
    assert bool(ran.returncode) == has_shared, ran.stdout + ran.stderr
    assert "SKIPPED checks/test_it.py::test_needs_something_else" in ran.stdout
    assert ("FAILED checks/test_it.py::test_lacks_a_compiler" in ran.stdout) == has_shared
    assert ("SKIPPED checks/test_it.py::test_reads_it" in ran.stdout) != has_shared
