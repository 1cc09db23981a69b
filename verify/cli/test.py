"""`pto-verify test`: load a specification once, and run each test file against it."""

from __future__ import annotations

import argparse
import time
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from verify.asl import read_source, read_sources
from verify.cli import reporting, values
from verify.cli.outputs import writes_reports
from verify.cli.progress import progress
from verify.commands.test import run_tests
from verify.driver.options import Options
from verify.errors import InputError
from verify.report.terminal import Terminal
from verify.report.wording import printable, reasons, remark
from verify.results import Result, Verdict
from verify.source import Source
from verify.suite.declarations import is_selected
from verify.testing.cases import Case, discover, select
from verify.testing.results import Outcome
from verify.testing.runner import Runner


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
    reporting.add_verbose_argument(parser)
    reporting.add_report_arguments(parser)


def _without_tests(sources: Sequence[Source], cases: Sequence[Case]) -> list[Source]:
    """A folder of sources may hold the tests as well."""
    tests = {case.path.resolve() for case in cases}
    return [source for source in sources if Path(source.path).resolve() not in tests]


def _text(case: Case) -> str:
    try:
        return read_source(case.path).text
    except InputError:  # The test fails for it.
        return ""


@writes_reports
def execute(arguments: argparse.Namespace) -> int:
    started = time.monotonic()
    found = discover(arguments.tests)
    wanted = select(found, arguments.only)
    cases = wanted[arguments.shard]
    if not cases:
        raise InputError("this shard has no test", hint="use fewer shards")
    sources = _without_tests(read_sources(arguments.sources), found)
    patches = read_sources(arguments.patch)
    arguments.outputs.protect(
        [*(each.path for each in (*sources, *patches)), *(case.path for case in found)]
    )
    runner, baseline = Runner(sources, patches), reporting.read_baseline(arguments)
    texts = chain((source.text for source in (*sources, *patches)), map(_text, wanted))
    shard = reporting.shard_of(arguments, (case.id for case in wanted), texts)

    by_case: dict[Case, Result] = {}
    with progress("testing", len(cases)) as done:

        def record(outcome: Outcome) -> None:
            by_case[outcome.case] = outcome.as_result()
            done(outcome.case.id)
            if outcome.failure:
                _print_failure(outcome.case, by_case[outcome.case])
            elif arguments.verbose:
                Terminal().clear_bar()
                print(printable(f"PASSED {outcome.case.id}"), flush=True)

        run_tests(runner, cases, Options(arguments.timeout, arguments.jobs), record)

    ids = {case.id for case in found}
    results = reporting.write_outputs(
        arguments,
        [by_case[case] for case in cases],
        baseline,
        lambda name: name in ids or not is_selected(name, arguments.only),
        shard,
    )
    for result in results[len(cases) :]:
        print(printable(f"MISSING {result.id} ({remark(result)})"))
    passed = sum(result.verdict is Verdict.PASSED for result in results)
    print(f"{passed} passed, {len(results) - passed} failed in {time.monotonic() - started:.1f} s")
    return reporting.exit_code(results)


def _print_failure(case: Case, result: Result) -> None:
    place = "" if case.id == case.name else f" ({case.name})"
    lines = [f"FAILED {case.id}{place}", *(f"  {line}" for line in reasons(result))]
    Terminal().clear_bar()
    print(printable("\n".join(lines)), end="\n\n", flush=True)
