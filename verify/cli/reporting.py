"""The options and the ending that commands which give verdicts share."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from math import inf
from pathlib import Path

from verify.asl import cache_folder
from verify.cli import values
from verify.cli.exits import Exit
from verify.cli.outputs import DEFAULT_OUT, REPORTS, Outputs, formatted
from verify.cli.progress import progress
from verify.core.fingerprint import digest
from verify.driver.options import DEFAULT_MEMORY, DEFAULT_TIMEOUT, Options
from verify.errors import InputError
from verify.files import require_writable, write_text
from verify.gate.baseline import against_baseline, held_results
from verify.pto.clauses import malformed_clauses, repeated_clauses
from verify.report import github, workflow_commands
from verify.report.files import outdated_tests, write_counterexample, write_itf, write_queries
from verify.report.json_reading import read_report
from verify.report.json_report import Shard, report_text
from verify.report.places import repository_root
from verify.report.wording import printable
from verify.results import Result, Run, Standing
from verify.smt.selection import require_second_solver, require_solver
from verify.smt.tactics import Tactic
from verify.source import Source
from verify.suite.loading import bundled_folder


def add_suite_arguments(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("suite", nargs="?", type=Path, metavar="SUITE", help="default: this folder")
    which.add_argument("--bundled", action="store_true", help="the suite that ships with this")


def suite_folder(arguments: argparse.Namespace) -> Path:
    return bundled_folder() if arguments.bundled else arguments.suite or Path()


def add_selection_arguments(
    parser: argparse.ArgumentParser, only: str, *, shards: bool = True
) -> None:
    """`only` says what `--only` is matched against."""
    add = partial(parser.add_argument, action="append", default=[])
    add("--only", metavar="GLOB", help=f"on {only}; may repeat")
    add("--patch", metavar="SOURCE", help="replace or add declarations; may repeat")
    if shards:
        add(
            "--shard",
            action="store",
            type=values.shard,
            default=slice(None),
            metavar="I/N",
            help="every Nth, from I",
        )


def add_solving_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    limit = f"of CPU time, for each property, lemma or function; default {DEFAULT_TIMEOUT:g}"
    add("--timeout", type=values.seconds, default=DEFAULT_TIMEOUT, metavar="SECONDS", help=limit)
    whole = "of wall time, for the whole run; what is left is unknown"
    add("--max-time", type=values.seconds, default=inf, metavar="SECONDS", help=whole)
    add("--jobs", type=values.count, default=values.cores(), metavar="N", help="default: all cores")
    memory = f"for each worker; default {DEFAULT_MEMORY}"
    add("--memory", type=values.count, default=DEFAULT_MEMORY, metavar="MEGABYTES", help=memory)
    add("--solver", metavar="NAME", help="z3, cvc5, bitwuzla, or any other that pySMT finds")
    names, tactic = [each.value for each in Tactic], "switch a tactic off; may repeat"
    add("--without", action="append", default=[], choices=names, metavar="TACTIC", help=tactic)
    add("--no-cache", action="store_true", help="check and decide afresh, and store nothing")
    add("--explain", action="store_true", help="say where each result's time went")
    add_verbose_argument(parser)


def add_proofs_argument(parser: argparse.ArgumentParser) -> None:
    stored = "try the suite's certificates and traces here first, and write back new ones"
    parser.add_argument("--proofs", type=values.folder, metavar="DIR", help=stored)


def add_verbose_argument(parser: argparse.ArgumentParser) -> None:
    more = "print the traces and the other details of expected results too"
    parser.add_argument("--verbose", action="store_true", help=more)


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    add_trace_arguments(parser)
    smt = "write the queries that the proofs rest on"
    parser.add_argument("--emit-smt", type=values.folder, metavar="DIR", help=smt)
    second = "have a second solver decide every query that a proof rests on"
    parser.add_argument("--cross-check", action="store_true", help=second)
    add_report_arguments(parser)


def add_trace_arguments(parser: argparse.ArgumentParser) -> None:
    add = partial(parser.add_argument, type=values.folder, metavar="DIR")
    add("--out", default=DEFAULT_OUT, help="for counterexamples; default out")
    add("--itf", help="write each trace in the Informal Trace Format")


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reports", "A FILE of `-` is standard output.").add_argument
    for name, purpose in REPORTS.items():
        add(f"--{name}", type=values.report_file, metavar="FILE", help=purpose)
    lost = "fail if what held in this JSON report does not now"
    add("--baseline", type=Path, metavar="REPORT", help=lost)


def solving_options(arguments: argparse.Namespace, started: float) -> Options:
    """`started` is when the run began, on the monotonic clock."""
    is_checked = getattr(arguments, "cross_check", False)
    if arguments.solver is not None:
        require_solver(arguments.solver)
    if is_checked:
        require_second_solver()
    keeps_queries = is_checked or bool(getattr(arguments, "emit_smt", None))
    return Options(
        timeout=arguments.timeout,
        jobs=arguments.jobs,
        solver_name=arguments.solver,
        keeps_queries=keeps_queries,
        memory=arguments.memory,
        without=tuple(each for each in Tactic if each.value in arguments.without),
        deadline=started + arguments.max_time,
        cache=None if arguments.no_cache else cache_folder(),
        explains=arguments.explain,
    )


def with_proofs(options: Options, folder: Path | None) -> Options:
    """What search finds is written back, so a folder that cannot take it is refused at once."""
    if folder:
        require_writable(folder, is_folder=True)
    return replace(options, proofs=folder)


def with_cross_check(arguments: argparse.Namespace, run: Run, options: Options) -> Run:
    if not arguments.cross_check or run.was_interrupted:
        return run
    # `test` and `merge` come through this module too, and need none of the proof engines.
    from verify.driver.cross_check import cross_checked, distinct_queries

    with progress("cross-checking", len(distinct_queries(run.results))) as done:
        return cross_checked(run.results, options, lambda: done(""))


def read_baseline(arguments: argparse.Namespace) -> tuple[Result, ...]:
    if arguments.baseline is None:
        return ()
    if not (results := read_report(arguments.baseline).results):
        raise InputError(f"the baseline {arguments.baseline} holds no result")
    return results


def note(text: str) -> None:
    print(printable(f"note: {text}"), file=sys.stderr)


def note_lost_clauses(specs: Sequence[Sequence[Source]], patches: Iterable[Source] = ()) -> None:
    """Those that are malformed or replaced. No verdict depends on one, so the run has gone on."""
    files = {each.path: each for each in chain(*specs, patches)}
    errors = [error for _, error in malformed_clauses(files.values())]
    errors += chain.from_iterable(map(repeated_clauses, specs))
    for text in dict.fromkeys(f"{each.span}: {each.message}; {each.hint}" for each in errors):
        note(text)


def note_old_baseline(arguments: argparse.Namespace, baseline: Sequence[Result]) -> None:
    """Tests, sweeps and comparisons have no statements, so this is for properties."""
    own = [each for each in baseline if each.encoding not in ("", "equiv")]
    lacking = any(each.statement is None for each in held_results(own).values())
    if lacking or (own and not any(each.statement or each.baseline for each in own)):
        note(
            f"{arguments.baseline} is an old baseline that records no statements, so a weakened "
            "property goes unnoticed; write it again with --json"
        )


def shard_of(
    arguments: argparse.Namespace, among: Iterable[str], texts: Iterable[str]
) -> Shard | None:
    """`among` names all that the shards share out, and `texts` are the files that they read."""
    if (part := arguments.shard).step is None:
        return None
    names = list(among)
    digests = digest(names)[:16], digest(list(texts))[:32]
    return Shard(part.start + 1, part.step, *digests, len(names))


def write_outputs(
    arguments: argparse.Namespace,
    results: Sequence[Result],
    baseline: Sequence[Result] = (),
    was_left_out: Callable[[str], bool] = lambda name: False,
    shard: Shard | None = None,
) -> list[Result]:
    """The results, held against the baseline and with the paths of their counterexamples.

    `was_left_out` tells whether a name with no result was passed over by the options, rather
    than being gone.
    """
    outputs: Outputs = arguments.outputs
    stems, write = outputs.stems, outputs.write_file
    written = against_baseline(results, baseline, was_left_out)
    if folder := getattr(arguments, "out", None):
        written = [write_counterexample(each, folder, stems, write) for each in written]
        for name, tests in outdated_tests(written, folder, stems).items():
            are = "is a test" if len(tests) == 1 else "are tests"
            note(f"{', '.join(tests)} {are} of {name}, which now holds")
    if folder := getattr(arguments, "itf", None):
        write_itf(written, folder, stems, write)
    if folder := getattr(arguments, "emit_smt", None):
        write_queries(written, folder, stems, write)
    if workflow_commands.is_on_github():
        _tell_github(written)
    # The JSON comes last, so that it is as it was if anything else cannot be written.
    for name in reversed(outputs.reports):
        text = report_text(written, shard) if name == "json" else formatted(name, written)
        outputs.write(name, text)
    return written


def _tell_github(results: Sequence[Result]) -> None:
    for command in github.annotation_commands(results, repository_root()):
        workflow_commands.send(command)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        write_text(Path(summary), github.summary_text(results), "a")


def exit_code(results: Sequence[Result]) -> Exit:
    standings = {result.standing for result in results}
    if Standing.FAULT in standings:
        return Exit.FAULT
    if Standing.DIFFERS in standings:
        return Exit.DIFFERS
    return Exit.UNDECIDED if Standing.UNDECIDED in standings else Exit.OK
