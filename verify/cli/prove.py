"""`pto-verify prove`: decide every property of a suite."""

from __future__ import annotations

import argparse
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from verify.asl import read_sources
from verify.cli import reporting, values
from verify.cli.exits import Exit
from verify.cli.outputs import named_files, writes_reports
from verify.cli.progress import announcing
from verify.cli.watching import watch
from verify.commands.prove import decide_suite
from verify.driver.options import Options
from verify.driver.plan import Inputs, read_inputs, select
from verify.errors import InputError
from verify.gate.deciding import with_old_statements_decided
from verify.gate.recording import with_statements
from verify.report.terminal import Terminal
from verify.suite.declarations import Suite, is_selected
from verify.suite.loading import load_suite
from verify.suite.programs import expanded_path, reference_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reporting.add_suite_arguments(parser)
    reporting.add_selection_arguments(parser, "encoding/id")
    add = parser.add_argument
    reporting.add_proofs_argument(parser)
    add("--no-search", action="store_true", help="with --proofs: only check what is there")
    depth = "the most steps of a run that is searched for; proofs still cover every run"
    add("--depth", type=values.natural, metavar="N", help=depth)
    spare = "with --shard: succeed even if there are fewer properties than shards"
    add("--allow-empty-shard", action="store_true", help=spare)
    add("--watch", action="store_true", help="run again whenever an input is saved")
    reporting.add_solving_arguments(parser)
    reporting.add_output_arguments(parser)


def execute(arguments: argparse.Namespace) -> int:
    if arguments.watch:
        return watch(partial(_prove, arguments), partial(_watched, arguments), arguments.out)
    return _prove(arguments)


def _watched(arguments: argparse.Namespace) -> list[Path]:
    folder = reporting.suite_folder(arguments)
    paths = [folder / "encodings", folder / "properties", *map(Path, arguments.patch)]
    with suppress(InputError):  # The run shows it.
        for encoding in load_suite(folder).encodings.values():
            with suppress(InputError):
                paths += [expanded_path(encoding, text) for text in encoding.sources]
                paths += reference_files(encoding)
    return paths


def _texts(suite: Suite, inputs: Mapping[str, Inputs]) -> Iterator[str]:
    """Of every file that the verdicts depend on."""
    spans = [encoding.sources[0].span for encoding in suite.encodings.values()]
    spans += [stated.span for stated in suite.properties]
    yield from (source.text for source in dict.fromkeys(span.source for span in spans))
    for each in inputs.values():
        yield from (source.text for source in (*each.sources, *each.patches))


def _with_proofs(arguments: argparse.Namespace, options: Options) -> Options:
    if arguments.no_search and arguments.proofs is None:
        raise InputError("--no-search needs --proofs", hint="it checks the certificates there")
    if arguments.no_search:
        return replace(options, proofs=arguments.proofs, searches=False)
    return reporting.with_proofs(options, arguments.proofs)


@writes_reports
def _prove(arguments: argparse.Namespace) -> int:
    started = time.monotonic()
    suite = load_suite(reporting.suite_folder(arguments))
    arguments.outputs.protect(named_files(suite))
    arguments.outputs.know((stated.encoding, stated.id) for stated in suite.properties)
    wanted = select(suite, arguments.only)
    selected = wanted[arguments.shard]
    if not (selected or arguments.allow_empty_shard):
        hint = "use fewer shards, or --allow-empty-shard"
        raise InputError("this shard has no property", hint=hint)
    # Which encodings a patch applies to must not depend on the shard.
    patches = read_sources(arguments.patch)
    inputs = read_inputs(suite, wanted, patches)
    read = (source.path for each in inputs.values() for source in (*each.sources, *each.patches))
    arguments.outputs.protect(read, [(stated.encoding, stated.id) for stated in selected])
    baseline = reporting.read_baseline(arguments)
    options = _with_proofs(arguments, reporting.solving_options(arguments, started))
    options, terminal = replace(options, depth=arguments.depth), Terminal(verbose=arguments.verbose)
    with announcing("proving", len(selected), terminal.arrived) as arrived:
        run = decide_suite(suite, selected, inputs, options, arrived)
    run = reporting.with_cross_check(arguments, run, options)
    if arguments.json or baseline:
        run = replace(run, results=with_statements(run.results, suite, inputs))
        run = with_old_statements_decided(run, baseline, suite, inputs, options)
    reporting.note_lost_clauses([each.sources for each in inputs.values()], patches)
    reporting.note_old_baseline(arguments, baseline)
    names = {stated.name for stated in suite.properties}
    results = run.results
    try:
        results = reporting.write_outputs(
            arguments,
            results,
            baseline,
            lambda name: name in names or not is_selected(name, arguments.only),
            reporting.shard_of(arguments, (each.name for each in wanted), _texts(suite, inputs)),
        )
    finally:
        # Even if a file cannot be written, the verdicts are not lost.
        terminal.results(results)
        terminal.summary(results, time.monotonic() - started)
    return Exit.INTERRUPTED if run.was_interrupted else reporting.exit_code(results)
