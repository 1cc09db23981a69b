"""`pto-verify merge`: put the JSON reports of shards together, and write any report from them."""

from __future__ import annotations

import argparse
from pathlib import Path

from verify.cli import reporting
from verify.errors import InputError
from verify.report.json_reading import read_report
from verify.report.merging import merge
from verify.report.terminal import Terminal
from verify.results import Verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("reports", nargs="+", type=Path, metavar="REPORT", help="one a shard")
    reporting.add_trace_arguments(parser)
    reporting.add_report_arguments(parser)


def execute(arguments: argparse.Namespace) -> int:
    merged = merge([read_report(path) for path in arguments.reports])
    if not merged:
        raise InputError("these reports hold no result")
    reporting.claim_outputs(arguments)
    results = reporting.write_outputs(arguments, merged)
    terminal = Terminal()
    terminal.results([result for result in results if result.verdict is not Verdict.PASSED])
    terminal.summary(results, sum(result.seconds for result in results))
    return reporting.exit_code(results)
