"""The manual's examples run, and it keeps up with the commands. The tutorial has its own test."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.manual import ROOT, check, follow
from verify.cli.main import COMMANDS
from verify.suite.loading import ENCODING_KEYS, PROPERTY_KEYS

PROGRAMS = Path(sys.executable).parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize(
    "page", ["suites", "stuck-proofs", "ci", "certificates", "machines", "programs"]
)
def test_the_examples_run(page, tmp_path):
    assert follow(f"docs/{page}.md", tmp_path / "reader", PROGRAMS)


def test_the_readme_shows_a_real_counterexample(tmp_path):
    for part in ("encodings", "properties", "models"):
        shutil.copytree(ROOT / part, tmp_path / "checkout" / part)
    # Which masks the solver picks is its own affair.
    assert follow("README.md", tmp_path / "checkout", PROGRAMS, exact_digits=False)


def test_an_example_that_prints_something_else_is_noticed():
    check("fine", "a  0.1 s\n...\nz\n", "a  2.5 s\nb\nc\nz\n")
    with pytest.raises(AssertionError):
        check("wrong", "proved\n...\n", "refuted\n")


def test_every_command_flag_and_key_is_documented(workspace):
    manual = "".join(page.read_text() for page in PAGES)
    commands, suites = ((ROOT / f"docs/{name}.md").read_text() for name in ("commands", "suites"))
    for command in COMMANDS:
        assert f"`{command}" in commands
        flags = set(re.findall(r"(?m)^  (--[a-z-]+)", workspace.command(command, "--help").out))
        assert flags <= set(re.findall(r"--[a-z-]+", manual))
    assert [key for key in (*ENCODING_KEYS, *PROPERTY_KEYS) if f"`{key}" not in suites] == []


def test_every_link_leads_somewhere_and_every_page_is_linked():
    linked = {
        (page.parent / target).resolve()
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:)([\w./-]+)(?:#[\w-]*)?\)", page.read_text())
    }
    assert [path for path in linked if not path.exists()] == []
    assert [page for page in PAGES[1:] if page.resolve() not in linked] == []
