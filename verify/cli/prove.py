"""`pto-verify prove`: decide every property of a suite."""

from __future__ import annotations

import argparse
import time
from pathlib import Path

from verify.asl import read_sources
from verify.cli import reporting, values
from verify.cli.exits import Exit
from verify.cli.progress import progress
from verify.errors import InputError
from verify.proving.plan import make_plan, select
from verify.proving.running import run_plan
from verify.report.terminal import Terminal
from verify.suite.loading import bundled_folder, load_suite


def add_arguments(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("suite", nargs="?", type=Path, metavar="SUITE", help="default: this folder")
    which.add_argument("--bundled", action="store_true", help="the suite that ships with this")
    add = parser.add_argument
    add("--only", action="append", default=[], metavar="GLOB", help="on encoding/id; may repeat")
    add(
        "--patch", action="append", default=[], metavar="SOURCE", help="replace or add declarations"
    )
    add("--shard", type=values.shard, default=slice(None), metavar="I/N", help="every Nth, from I")
    reporting.add_solving_arguments(parser)
    reporting.add_output_arguments(parser)


def execute(arguments: argparse.Namespace) -> int:
    started = time.monotonic()
    suite = load_suite(bundled_folder() if arguments.bundled else arguments.suite or ".")
    selected = select(suite, arguments.only)[arguments.shard]
    if not selected:
        raise InputError("this shard has no property", hint="use fewer shards")
    plan = make_plan(suite, selected, read_sources(arguments.patch))
    reporting.claim_outputs(arguments)
    with progress("proving", len(selected)) as done:
        run = run_plan(plan, reporting.solving_options(arguments), lambda result: done(result.name))
    terminal = Terminal()
    results = run.results
    try:
        results = reporting.write_outputs(arguments, results)
    finally:
        # Even if a file cannot be written, the verdicts are not lost.
        terminal.results(results, witnesses=bool(arguments.only))
        terminal.summary(results, time.monotonic() - started)
    return Exit.INTERRUPTED if run.was_interrupted else reporting.exit_code(results)
