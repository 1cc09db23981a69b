"""`pto-verify sweep`: with no suite, look for dynamic errors in every function."""

from __future__ import annotations

import argparse
import time
from dataclasses import replace

from verify.asl import load_program, read_sources
from verify.asl.program import collector_paused
from verify.cli import reporting, values
from verify.cli.exits import Exit
from verify.cli.outputs import writes_reports
from verify.cli.progress import announcing
from verify.commands.sweep import run_sweep
from verify.concrete import DynamicError
from verify.errors import InputError
from verify.report.sweep_text import show_sweep
from verify.report.terminal import Terminal
from verify.results import Result, Verdict
from verify.sweeping.baseline import Baseline
from verify.sweeping.examination import SweepTopic
from verify.sweeping.selection import select


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", nargs="+", metavar="SOURCE", help="an .asl file, or a folder searched for them")
    entry = "a function that may really be called in any state; may be a glob, and may repeat"
    add("--entry", action="append", default=[], metavar="F", help=entry)
    init = "also look for errors in programs: calls of the entry points after a call of this"
    add("--init", metavar="F", help=init)
    effort = "multiplies the work that each function may take; default 1"
    add("--effort", type=values.count, default=1, metavar="N", help=effort)
    reporting.add_selection_arguments(parser, "the name")
    reporting.add_solving_arguments(parser)
    reporting.add_output_arguments(parser)
    parser.epilog = "With --baseline, an earlier sweep's JSON report, only new errors fail."


def _baseline(arguments: argparse.Namespace) -> Baseline:
    """What counts here is a new error, not a lost proof."""
    earlier = reporting.read_baseline(arguments)
    if any(result.has_checks is None for result in earlier):
        raise InputError(f"{arguments.baseline} is not the report of a sweep")
    return Baseline(earlier)


@writes_reports
def execute(arguments: argparse.Namespace) -> int:
    started = time.monotonic()
    options, terminal = (
        reporting.solving_options(arguments, started),
        Terminal(verbose=arguments.verbose),
    )
    if arguments.init is not None and not arguments.entry:
        raise InputError("--init needs --entry", hint="a program is a sequence of calls of those")
    if arguments.init is not None and not options.runs_programs:
        raise InputError("--init needs the search for programs, which --without switches off")
    with collector_paused():
        sources, patches = read_sources(arguments.sources), read_sources(arguments.patch)
        program = load_program(sources, patches=patches)
        program.check_all(options.cache)
        try:
            topic = SweepTopic(program, arguments.entry, arguments.effort, options, arguments.init)
        except DynamicError as error:
            message = f"a global's initial value fails: {error.message}"
            raise InputError(message, error.span) from None
    among = select(topic.graph, arguments.only, topic.entries)
    if not (selected := among[arguments.shard]):
        raise InputError("this shard has no function", hint="use fewer shards")
    arguments.outputs.know(("", key) for key in topic.graph.functions)
    arguments.outputs.protect((s.path for s in program.sources), (("", key) for key in selected))
    shard = reporting.shard_of(arguments, among, (source.text for source in program.sources))
    baseline = _baseline(arguments)

    def show(result: Result) -> None:
        """Most functions are proved, and with a baseline most of the others are known."""
        is_routine = result.verdict.holds or baseline.has_failed(result.id)
        if result.timings or arguments.verbose or not is_routine:
            terminal.arrived(result)

    with announcing("sweeping", len(selected), show) as arrived:
        run = run_sweep(topic, selected, options, arrived)
    run = reporting.with_cross_check(
        arguments, replace(run, results=baseline.mark(run.results)), options
    )
    results = run.results
    try:
        results = reporting.write_outputs(arguments, results, shard=shard)
    finally:
        # Even if a file cannot be written, the verdicts are not lost.
        show_sweep(terminal, results, time.monotonic() - started)
    if run.was_interrupted:
        return Exit.INTERRUPTED
    return reporting.exit_code(
        [r for r in results if not (r.verdict is Verdict.UNKNOWN and baseline.was_undecided(r.id))]
    )
