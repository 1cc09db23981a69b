"""The PTO specification's own tests, under pto-verify and under ASLRef."""

from __future__ import annotations

import json
import os
import random
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

PTO_VERIFY = [sys.executable, "-m", "verify"]


class Usage(NamedTuple):
    """Of a process and its children. `megabytes` is the peak of the largest."""

    exit_code: int
    cpu_seconds: float
    wall_seconds: float
    megabytes: float
    lines: int = 0  # that it printed


def measure(command: Sequence[str | Path], cache: Path | None = None) -> Usage:
    environment = os.environ | ({"PTO_VERIFY_CACHE": str(cache)} if cache else {})
    started = time.monotonic()
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, stdout=pipe, stderr=quiet, env=environment) as process:
        lines = sum(1 for _ in process.stdout or ())
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    cpu_seconds, wall_seconds = usage.ru_utime + usage.ru_stime, time.monotonic() - started
    return Usage(process.returncode, cpu_seconds, wall_seconds, usage.ru_maxrss / 1024, lines)


def required(variable: str) -> str:
    return os.environ.get(variable) or sys.exit(f"this benchmark needs {variable} to be set")


@dataclass
class Checkout:
    """A built checkout of the specification, which is only read. Files are made in `scratch`."""

    root: Path
    scratch: Path

    @cached_property
    def tests(self) -> list[Path]:
        return sorted((self.root / "tests/asl").rglob("*.asl"))

    def sample(self, size: int, seed: int) -> list[Path]:
        return sorted(random.Random(seed).sample(self.tests, size))

    def _generate(self, *options: str) -> str:
        command = [sys.executable, "-B", str(self.root / "scripts/generate-asl-decoders"), *options]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    @cached_property
    def sources(self) -> list[Path]:
        """The specification, with its decoders and every generated test helper."""
        generated = self.scratch / "generated.asl"
        generated.write_text(self._generate("--kind", "monolithic"))
        return [self.root / "asl", generated]

    @cached_property
    def specification(self) -> str:
        return (self.root / "build/pto-spec.asl").read_text()

    def assemble(self, test: Path, specification: str | None = None) -> Path:
        """The one file that the specification's own runner hands to ASLRef for this test."""
        text = test.read_text()
        called = set(re.findall(r"^\s*(Validate\w+)\(\);", text, re.MULTILINE))
        helpers = [
            self._generate("--kind", "validation-shard", "--entrypoint", name)
            for name in called - set(re.findall(r"func (\w+)", text))
        ]
        path = self.scratch / "assembled.asl"
        path.write_text("\n".join([specification or self.specification, *helpers, text]))
        return path

    def under_aslref(self, test: Path, specification: str | None = None) -> Usage:
        command = [*shlex.split(required("ASLREF")), "--type-check-strict"]
        return measure([*command, self.assemble(test, specification)])

    def under_pto_verify(
        self, tests: Sequence[Path], *options: str | Path, cache: Path | None = None
    ) -> tuple[Usage, dict[Path, bool]]:
        """What one `pto-verify test` uses, and whether each test passed."""
        report = self.scratch / "report.json"
        report.unlink(missing_ok=True)
        named = [f"--tests={test}" for test in tests]
        command = [*PTO_VERIFY, "test", *self.sources, *named, "--json", report, *options]
        usage = measure(command, cache)
        results = json.loads(report.read_text())["results"]
        return usage, {Path(each["path"]): each["verdict"] == "passed" for each in results}
