"""`pto-verify test`: load a specification once, and run each test file against it."""

from __future__ import annotations

import argparse
import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from verify.asl import read_sources
from verify.cli import values
from verify.cli.exits import Exit
from verify.cli.progress import progress
from verify.errors import InputError
from verify.report.files import write_text
from verify.source import Source
from verify.testing import render
from verify.testing.cases import Case, discover, select
from verify.testing.pool import run_tests
from verify.testing.results import Cause, Result
from verify.testing.runner import Runner

_ERASE_LINE = "\r\x1b[2K"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", nargs="+", type=Path, metavar="SOURCE")
    add("--tests", action="append", required=True, type=Path, metavar="PATH", help="file or folder")
    add("--only", action="append", default=[], metavar="GLOB", help="by id, path or file name")
    add("--patch", action="append", default=[], type=Path, metavar="SOURCE", help="as for run")
    add(
        "--timeout",
        type=values.seconds,
        default=600.0,
        metavar="SECONDS",
        help="for each; default 600",
    )
    add("--jobs", type=values.count, default=values.cores(), metavar="N", help="default: all cores")
    add("--shard", type=values.shard, default=slice(None), metavar="I/N", help="every Nth, from I")
    add("--json", type=Path, metavar="FILE", help="write the results here")


def _without_tests(sources: Sequence[Source], cases: Sequence[Case]) -> list[Source]:
    """A folder of sources may hold the tests as well."""
    tests = {case.path.resolve() for case in cases}
    return [source for source in sources if Path(source.path).resolve() not in tests]


def execute(arguments: argparse.Namespace) -> int:
    started = time.monotonic()
    found = discover(arguments.tests)
    cases = select(found, arguments.only)[arguments.shard]
    if not cases:
        raise InputError("this shard has no test", hint="use fewer shards")
    sources = _without_tests(read_sources(arguments.sources), found)
    runner = Runner(sources, read_sources(arguments.patch))
    if arguments.json:
        write_text(arguments.json, "")  # Better to fail now than after the run.

    by_case: dict[Case, Result] = {}
    with progress("testing", len(cases)) as done:
        for result in run_tests(runner, cases, jobs=arguments.jobs, timeout=arguments.timeout):
            by_case[result.case] = result
            done(result.case.id)
            if result.failure:
                # On a terminal, the line holds the progress bar, which is drawn again below.
                print(_ERASE_LINE if sys.stdout.isatty() else "", end="")
                print(render.failure_text(result), end="\n\n", flush=True)
    results = [by_case[case] for case in cases]

    if arguments.json:
        write_text(arguments.json, json.dumps(render.as_json(results), indent=2) + "\n")
    print(render.summary_text(results, time.monotonic() - started))
    causes = {result.failure.cause for result in results if result.failure}
    if Cause.FAULT in causes:
        return Exit.FAULT
    return Exit.DIFFERS if causes else Exit.OK
