"""`pto-verify equiv`: prove that two revisions behave alike."""

from __future__ import annotations

import argparse
import os
import time
from collections.abc import Sequence

from verify.asl import load_program, read_sources
from verify.asl.program import collector_paused
from verify.cli import reporting
from verify.cli.exits import Exit
from verify.cli.outputs import writes_reports
from verify.cli.progress import announcing
from verify.commands.equiv import comparable, compare
from verify.core.program import Program
from verify.equivalence.revisions import Revisions
from verify.errors import InputError, did_you_mean
from verify.report.terminal import Terminal
from verify.source import Source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("old", metavar="OLD", help="a file, or a folder of them")
    add("new", metavar="NEW", help="likewise")
    common = "source that both revisions have; may repeat"
    add("--with", dest="common", action="append", default=[], metavar="SOURCE", help=common)
    add("--function", action="append", default=[], metavar="F", help="only this one; may repeat")
    reporting.add_solving_arguments(parser)
    reporting.add_output_arguments(parser)


def _revisions(arguments: argparse.Namespace) -> Revisions:
    sides = [read_sources([path]) for path in (arguments.old, arguments.new)]
    # A common folder may hold the very file that is being compared.
    compared = {os.path.realpath(source.path) for side in sides for source in side}
    common = [s for s in read_sources(arguments.common) if os.path.realpath(s.path) not in compared]

    def load(own: Sequence[Source]) -> Program:
        return load_program([*common, *own])

    return Revisions(*map(load, sides))


def _named_keys(revisions: Revisions, name: str) -> list[str]:
    keys = [key for key in revisions.common if name in (key, revisions.new.function(key).name)]
    if not keys:
        hint = did_you_mean(name, revisions.common)
        raise InputError(f"there is no function `{name}` in both revisions", hint=hint)
    if any(map(revisions.has_new_signature, keys)):
        raise InputError(f"the signature of `{name}` changed, so it cannot be compared")
    return keys


def _listings(revisions: Revisions) -> dict[str, list[str]]:
    return {
        "added": revisions.added,
        "removed": revisions.removed,
        "signature changed": list(filter(revisions.has_new_signature, revisions.common)),
        "variables whose type changed": revisions.reshaped_variables,
        "variables whose initial value changed": revisions.new_initial_values(),
    }


@writes_reports
def execute(arguments: argparse.Namespace) -> int:
    started = time.monotonic()
    with collector_paused():
        revisions = _revisions(arguments)
    named = list(
        dict.fromkeys(k for name in arguments.function for k in _named_keys(revisions, name))
    )
    read = (source.path for side in (revisions.old, revisions.new) for source in side.sources)
    arguments.outputs.protect(read, (("equiv", key) for key in named or comparable(revisions)))
    baseline = reporting.read_baseline(arguments)
    options, terminal = (
        reporting.solving_options(arguments, started),
        Terminal(verbose=arguments.verbose),
    )
    with announcing("comparing", len(named or comparable(revisions)), terminal.arrived) as arrived:
        run = compare(revisions, options, named, arrived)
    run = reporting.with_cross_check(arguments, run, options)
    results = run.results
    try:
        results = reporting.write_outputs(arguments, results, baseline, lambda _: bool(named))
    finally:
        terminal.results(results)
        for heading, names in _listings(revisions).items():
            if names:
                terminal.line((f"{heading}: ", "bold"), ", ".join(names))
        if results:
            terminal.summary(results, time.monotonic() - started)
        else:
            terminal.line("no function that can be compared has changed")
    return Exit.INTERRUPTED if run.was_interrupted else reporting.exit_code(results)
