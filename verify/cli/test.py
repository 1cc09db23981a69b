"""`pto-verify test`: load a specification once, and run each test file against it."""

from __future__ import annotations

import argparse
import json
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from verify.asl import read_sources
from verify.cli.exits import Exit
from verify.errors import InputError
from verify.source import Source
from verify.testing import render
from verify.testing.cases import Case, discover, select
from verify.testing.pool import run_tests
from verify.testing.results import Cause, Result
from verify.testing.runner import Runner

_LONGEST_TIMEOUT = 1e8


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) <= _LONGEST_TIMEOUT:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"`{text}` is not a positive number of seconds")


def _count(text: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]*", text):
        raise argparse.ArgumentTypeError(f"`{text}` is not a positive whole number")
    return int(text)


def _shard(text: str) -> slice:
    parts = re.fullmatch(r"([0-9]+)/([0-9]+)", text)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise argparse.ArgumentTypeError(f"`{text}` is not I/N, with I from 1 to N")
    return slice(int(parts[1]) - 1, None, int(parts[2]))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", nargs="+", type=Path, metavar="SOURCE")
    add("--tests", action="append", required=True, type=Path, metavar="PATH", help="file or folder")
    add("--only", action="append", default=[], metavar="GLOB", help="by id, path or file name")
    add("--patch", action="append", default=[], type=Path, metavar="SOURCE", help="as for run")
    add("--timeout", type=_seconds, default=600.0, metavar="SECONDS", help="per test; default 600")
    add("--jobs", type=_count, default=_cores(), metavar="N", help="default: one for each core")
    add("--shard", type=_shard, default=slice(None), metavar="I/N", help="every Nth, from the Ith")
    add("--json", type=Path, metavar="FILE", help="write the results here")


def _without_tests(sources: Sequence[Source], cases: Sequence[Case]) -> list[Source]:
    """A folder of sources may hold the tests as well."""
    tests = {case.path.resolve() for case in cases}
    return [source for source in sources if Path(source.path).resolve() not in tests]


def _with_progress(results: Iterable[Result], total: int) -> Iterator[Result]:
    if not (sys.stdout.isatty() and sys.stderr.isatty()):
        yield from results
        return
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        yield from progress.track(results, total, description="testing")


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def execute(arguments: argparse.Namespace) -> int:
    started = time.monotonic()
    found = discover(arguments.tests)
    cases = select(found, arguments.only)[arguments.shard]
    if not cases:
        raise InputError("this shard has no test", hint="use fewer shards")
    sources = _without_tests(read_sources(arguments.sources), found)
    runner = Runner(sources, read_sources(arguments.patch))
    if arguments.json:
        _write(arguments.json, "")  # Better to fail now than after the run.

    by_case: dict[Case, Result] = {}
    running = run_tests(runner, cases, jobs=arguments.jobs, timeout=arguments.timeout)
    for result in _with_progress(running, len(cases)):
        by_case[result.case] = result
        if result.failure:
            print(render.failure_text(result), end="\n\n", flush=True)
    results = [by_case[case] for case in cases]

    if arguments.json:
        _write(arguments.json, json.dumps(render.as_json(results), indent=2) + "\n")
    print(render.summary_text(results, time.monotonic() - started))
    causes = {result.failure.cause for result in results if result.failure}
    if Cause.FAULT in causes:
        return Exit.FAULT
    return Exit.DIFFERS if causes else Exit.OK
