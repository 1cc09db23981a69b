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
ON_PTO = "The PTO specification"


@pytest.mark.parametrize("page", ["suites", "stuck-proofs", "ci", "equiv"])
def test_the_examples_run(page, tmp_path):
    assert follow(f"docs/{page}.md", tmp_path / "reader", PROGRAMS)


def test_the_laws_of_the_small_machine_are_decided(tmp_path):
    assert follow("docs/instruction-laws.md", tmp_path / "reader", PROGRAMS, stop=ON_PTO)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "start"), [("instruction-laws", ON_PTO), ("tile-operations", None)]
)
def test_the_guides_work_on_the_pto_specification(page, start, pto_spec, tmp_path):
    assert follow(f"docs/{page}.md", tmp_path / "reader", PROGRAMS, start=start)


def test_the_readme_shows_a_real_defect(pto_spec, tmp_path):
    (tmp_path / "reader").mkdir()
    (tmp_path / "reader/pto-spec").symlink_to(pto_spec.resolve())
    assert follow("README.md", tmp_path / "reader", PROGRAMS)


def test_the_bundled_systems_are_as_shown(tmp_path):
    for part in ("encodings", "properties", "models"):
        shutil.copytree(ROOT / part, tmp_path / "checkout" / part)
    # Which masks the solver picks is its own affair.
    assert follow("docs/examples.md", tmp_path / "checkout", PROGRAMS, exact_digits=False)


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


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?ms)^```.*?^```", "", page.read_text()))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_leads_somewhere_and_every_page_is_linked():
    links = {
        ((page.parent / target if target else page).resolve(), anchor)
        for page in PAGES
        for target, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", page.read_text())
    }
    assert [path for path, _ in links if not path.exists()] == []
    assert [
        (path, anchor) for path, anchor in links if anchor and anchor not in anchors(path)
    ] == []
    assert {page.resolve() for page in PAGES[1:]} <= {path for path, _ in links}


def test_every_page_that_the_source_names_exists():
    patterns = "Makefile", "verify/**/*.py", "models/**/*.py", "models/**/*.asl"
    texts = (path.read_text() for pattern in patterns for path in ROOT.glob(pattern))
    named = {name for text in texts for name in re.findall(r"docs/[\w/-]+\.md", text)}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_each_benchmark_stands_on_the_figures_page_alone():
    scripts = (each for each in ROOT.glob("benchmarks/*.py") if "__main__" in each.read_text())
    for script in scripts:
        command = re.compile(rf"-m benchmarks\.{script.stem}\b")
        pages = [page.name for page in PAGES if command.search(page.read_text())]
        assert pages == ["figures.md"], script.name
