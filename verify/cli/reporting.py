"""The options and the ending that commands which give verdicts share."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from verify.cli import values
from verify.cli.exits import Exit
from verify.cli.progress import progress
from verify.core.fingerprint import digest
from verify.errors import InputError
from verify.proving.options import DEFAULT_TIMEOUT, Options
from verify.report import github
from verify.report.baseline import against_baseline
from verify.report.files import write_counterexample, write_itf, write_queries, write_text
from verify.report.json_reading import read_report
from verify.report.json_report import Shard, report_text
from verify.report.junit import junit_text
from verify.report.places import repository_root
from verify.report.sarif import sarif_text
from verify.results import Result, Standing
from verify.smt.selection import require_second_solver, require_solver
from verify.workers import DEFAULT_MEMORY

if TYPE_CHECKING:
    from verify.proving.running import Run

_REPORTS = {
    "json": "all the results, for other programs and for merge",
    "junit": "JUnit XML",
    "sarif": "SARIF 2.1.0, for code scanning",
    "html": "one page, with each trace step by step",
}


def add_solving_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    limit = f"for each property; default {DEFAULT_TIMEOUT:g}"
    add("--timeout", type=values.seconds, default=DEFAULT_TIMEOUT, metavar="SECONDS", help=limit)
    add("--jobs", type=values.count, default=values.cores(), metavar="N", help="default: all cores")
    memory = f"for each worker; default {DEFAULT_MEMORY}"
    add("--memory", type=values.count, default=DEFAULT_MEMORY, metavar="MEGABYTES", help=memory)
    add("--solver", metavar="NAME", help="z3, cvc5, bitwuzla, or any other that pySMT finds")


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    add_trace_arguments(parser)
    smt = "write the queries that the proofs rest on"
    parser.add_argument("--emit-smt", type=Path, metavar="DIR", help=smt)
    second = "have a second solver decide every query that a proof rests on"
    parser.add_argument("--cross-check", action="store_true", help=second)
    add_report_arguments(parser)


def add_trace_arguments(parser: argparse.ArgumentParser) -> None:
    add = partial(parser.add_argument, type=Path, metavar="DIR")
    add("--out", default=Path("out"), help="for counterexamples; default out")
    add("--itf", help="write each trace in the Informal Trace Format")


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    add = partial(parser.add_argument_group("reports").add_argument, type=Path, metavar="FILE")
    for name, purpose in _REPORTS.items():
        add(f"--{name}", help=purpose)
    add("--baseline", metavar="REPORT", help="fail if what held in this JSON report does not now")


def solving_options(arguments: argparse.Namespace) -> Options:
    is_checked = getattr(arguments, "cross_check", False)
    if arguments.solver is not None:
        require_solver(arguments.solver)
    if is_checked:
        require_second_solver()
    keeps_queries = is_checked or bool(getattr(arguments, "emit_smt", None))
    return Options(
        arguments.timeout, arguments.jobs, arguments.solver, keeps_queries, arguments.memory
    )


def with_cross_check(arguments: argparse.Namespace, run: Run) -> Run:
    if not arguments.cross_check or run.was_interrupted:
        return run
    # `test` and `merge` come through this module too, and need none of the proof engines.
    from verify.proving.cross_check import cross_checked, distinct_queries

    with progress("cross-checking", len(distinct_queries(run.results))) as done:
        return cross_checked(run.results, solving_options(arguments), lambda: done(""))


def claim_outputs(arguments: argparse.Namespace) -> None:
    """Fail now, not after the run, and leave no older report that could pass for this one's."""
    baseline = arguments.baseline
    arguments.baseline_results = read_report(baseline).results if baseline else ()
    claimed: dict[str, str] = {}
    for name in _REPORTS:
        if path := getattr(arguments, name):
            if (other := claimed.setdefault(os.path.realpath(path), name)) != name:
                raise InputError(f"--{other} and --{name} both name {path}")
            is_baseline = baseline and os.path.realpath(path) == os.path.realpath(baseline)
            write_text(path, "", "a" if is_baseline else "w")


def write_outputs(
    arguments: argparse.Namespace,
    results: Sequence[Result],
    among: Sequence[str] = (),
    was_left_out: Callable[[str], bool] | None = None,
) -> list[Result]:
    """The results, held against the baseline and with the paths of their counterexamples.

    `among` names all that the shards share out. `was_left_out` tells whether a name with no
    result was passed over by the options, rather than being gone.
    """
    shard = _shard(arguments, among)
    is_partial = bool(getattr(arguments, "only", None) or getattr(arguments, "function", None))
    elsewhere = set(among)
    written = against_baseline(
        results,
        getattr(arguments, "baseline_results", ()),
        was_left_out or (lambda name: is_partial or name in elsewhere),
    )
    if folder := getattr(arguments, "out", None):
        written = [write_counterexample(result, folder) for result in written]
    if folder := getattr(arguments, "itf", None):
        write_itf(written, folder)
    if folder := getattr(arguments, "emit_smt", None):
        write_queries(written, folder)
    _write_reports(arguments, written, shard)
    if os.environ.get("GITHUB_ACTIONS") == "true":
        _tell_github(written)
    return written


def _shard(arguments: argparse.Namespace, among: Sequence[str]) -> Shard | None:
    part = getattr(arguments, "shard", slice(None))
    return part.step and Shard(part.start + 1, part.step, digest(list(among))[:16])


def _write_reports(
    arguments: argparse.Namespace, results: Sequence[Result], shard: Shard | None
) -> None:
    if arguments.json:
        write_text(arguments.json, report_text(results, shard))
    if arguments.junit:
        write_text(arguments.junit, junit_text(results))
    if arguments.sarif:
        write_text(arguments.sarif, sarif_text(results, repository_root()))
    if arguments.html:
        from verify.report.html_report import html_text  # Jinja is slow to import.

        write_text(arguments.html, html_text(results))


def _tell_github(results: Sequence[Result]) -> None:
    for command in github.annotation_commands(results, repository_root()):
        print(command)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        write_text(Path(summary), github.summary_text(results), "a")


def exit_code(results: Sequence[Result]) -> Exit:
    standings = {result.standing for result in results}
    if Standing.FAULT in standings:
        return Exit.FAULT
    if Standing.DIFFERS in standings:
        return Exit.DIFFERS
    return Exit.UNDECIDED if Standing.UNDECIDED in standings else Exit.OK
