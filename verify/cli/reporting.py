"""The options and the ending that commands which give verdicts share."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from verify.cli import values
from verify.cli.exits import Exit
from verify.proving.options import DEFAULT_TIMEOUT, Options
from verify.report.files import write_counterexample, write_queries, write_text
from verify.report.json_report import report_text
from verify.results import Result, Standing


def add_solving_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    limit = f"for each property; default {DEFAULT_TIMEOUT:g}"
    add("--timeout", type=values.seconds, default=DEFAULT_TIMEOUT, metavar="SECONDS", help=limit)
    add("--jobs", type=values.count, default=values.cores(), metavar="N", help="default: all cores")


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--out",
        type=Path,
        default=Path("out"),
        metavar="DIR",
        help="for counterexamples; default out",
    )
    add("--emit-smt", type=Path, metavar="DIR", help="write the queries that the proofs rest on")
    add("--json", type=Path, metavar="FILE", help="write the results here")


def solving_options(arguments: argparse.Namespace) -> Options:
    return Options(arguments.timeout, arguments.jobs, keeps_queries=bool(arguments.emit_smt))


def claim_outputs(arguments: argparse.Namespace) -> None:
    """Fail now, not after the run, and leave no older report that could pass for this one's."""
    if arguments.json:
        write_text(arguments.json, "")


def write_outputs(arguments: argparse.Namespace, results: Sequence[Result]) -> list[Result]:
    """The results, with the paths of their counterexamples."""
    written = [write_counterexample(result, arguments.out) for result in results]
    if arguments.emit_smt:
        write_queries(written, arguments.emit_smt)
    if arguments.json:
        write_text(arguments.json, report_text(written))
    return written


def exit_code(results: Sequence[Result]) -> Exit:
    standings = {result.standing for result in results}
    if Standing.FAULT in standings:
        return Exit.FAULT
    if Standing.DIFFERS in standings:
        return Exit.DIFFERS
    return Exit.UNDECIDED if Standing.UNDECIDED in standings else Exit.OK
