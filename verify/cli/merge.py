"""`pto-verify merge`: put the JSON reports of shards together, and write any report from them."""

from __future__ import annotations

import argparse
from pathlib import Path

from verify.cli import reporting
from verify.cli.outputs import writes_reports
from verify.report.json_reading import read_report
from verify.report.merging import merge
from verify.report.terminal import Terminal
from verify.results import Verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("reports", nargs="+", type=Path, metavar="REPORT", help="one a shard")
    reporting.add_verbose_argument(parser)
    reporting.add_trace_arguments(parser)
    reporting.add_report_arguments(parser)


@writes_reports
def execute(arguments: argparse.Namespace) -> int:
    reports = [read_report(path) for path in arguments.reports]
    merged, baseline = merge(reports), reporting.read_baseline(arguments)
    if old := [str(each.path) for each in reports if each.shard and not each.shard.sources]:
        reporting.note(f"old shards record no sources, so those may differ: {', '.join(old)}")
    reporting.note_old_baseline(arguments, baseline)
    traced = [(each.encoding, each.id) for each in merged if each.counterexample]
    arguments.outputs.protect((each.position.path for each in merged if each.position), traced)
    results = reporting.write_outputs(arguments, merged, baseline)
    terminal = Terminal(verbose=arguments.verbose)
    terminal.results([result for result in results if result.verdict is not Verdict.PASSED])
    terminal.summary(results, sum(result.seconds for result in results))
    return reporting.exit_code(results)
