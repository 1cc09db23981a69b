"""The package as users get it, run far from the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from tests.manual import ROOT, follow
from verify.version import VERSION

PACKAGED = "verify", "encodings", "properties", "models", "pyproject.toml", "README.md", "LICENSE"
QUICK_PROPERTY = "shared-tile/zero-mask-is-a-nop"


def run(*command, cwd=None):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    ran = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    folder.mkdir()
    for name in (*PACKAGED, ".gitignore"):
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(ROOT / name, folder)
    return folder


def install(requirement, source):
    """Into a new environment that borrows our dependencies, so that no network is needed."""
    folder = source.with_name("environment")
    venv.create(folder)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    offline = "--no-index", "--no-build-isolation", "--no-deps", "--ignore-installed"
    run(folder / "bin/python", "-m", "pip", "install", *offline, requirement, cwd=folder)
    shutil.rmtree(source)
    home = run(folder / "bin/python", "-c", "import verify; print(verify.__file__)", cwd=folder)
    assert home.startswith(str(packages))
    return folder / "bin"


def check_the_bundled_suite(programs, folder):
    out = run(programs / "pto-verify", "prove", "--bundled", "--only", QUICK_PROPERTY, cwd=folder)
    assert "1 proved" in out
    for program in ("pto-verify", "pto-verify-aslref"):
        assert run(programs / program, "--version", cwd=folder) == f"pto-verify {VERSION}\n"
    (bundled,) = programs.parent.glob("lib/*/site-packages/verify/bundled")
    for part in ("encodings", "properties", "models"):
        ours = (path for path in (ROOT / part).rglob("*.*") if "__pycache__" not in path.parts)
        assert all((bundled / path.relative_to(ROOT)).exists() for path in ours)


def test_the_tutorial_and_the_bundled_suite_from_a_wheel(source, tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source)
    (wheel,) = tmp_path.glob("*.whl")
    programs = install(wheel, source)
    printed = follow("docs/tutorial.md", tmp_path / "empty folder", programs)
    assert printed.index("proved ") < printed.index("refuted ") < printed.rindex("proved ")
    assert list((tmp_path / "empty folder").glob("report.html"))
    check_the_bundled_suite(programs, tmp_path)


def test_the_bundled_suite_from_a_git_url(source, tmp_path):
    git = "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Add everything"]):
        run(*git, *words, cwd=source)
    check_the_bundled_suite(install(f"git+{source.as_uri()}", source), tmp_path)
