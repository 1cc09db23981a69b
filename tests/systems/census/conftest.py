import shutil
import subprocess
from pathlib import Path

import pytest

FLAGS = ["-std=c11", "-Wall", "-Wextra", "-Werror", "-pedantic", "-ffp-contract=off"]


@pytest.fixture
def run_c(shared, tmp_path):
    """Links a program with census.c, after one optional edit to that, and gives its exit code."""
    compiler = shutil.which("cc") or pytest.skip("there is no C compiler")

    def run(program, old="", new=""):
        implementation = (Path(__file__).parent / "census.c").read_text()
        assert old in implementation
        sources = [tmp_path / "program.c", tmp_path / "census.c"]
        sources[0].write_text(program)
        sources[1].write_text(implementation.replace(old, new, 1))
        binary = tmp_path / "program"
        include = f"-I{shared / 'reference'}"
        subprocess.run([compiler, *FLAGS, include, *sources, "-lm", "-o", binary], check=True)
        return subprocess.run([binary], capture_output=True, check=False).returncode

    return run
