"""`pto-verify mutate`: show which changes to the model no property notices."""

from __future__ import annotations

import argparse
import random
import time
from collections.abc import Mapping
from dataclasses import replace
from math import inf
from pathlib import Path

from verify.asl import read_sources
from verify.cli import reporting, values
from verify.cli.exits import Exit
from verify.cli.outputs import named_files, writes_reports
from verify.cli.progress import progress
from verify.commands.mutant_trial import Baseline
from verify.commands.mutate import Suspects, judge_mutants
from verify.commands.prove import decide_suite
from verify.driver.options import Options
from verify.driver.plan import Plan, bind_plan, read_inputs, select
from verify.errors import InputError
from verify.mutation.judgement import Fate, Judgement
from verify.mutation.mutants import Mutant
from verify.mutation.reach import Site, depended_on, find_mutants
from verify.report.mutation_text import mutation_report, score, show_fate, show_mutants
from verify.report.terminal import Terminal
from verify.results import Standing
from verify.suite.declarations import Property
from verify.suite.loading import load_suite


def _percentage(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) <= 100):
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number from 0 to 100")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reporting.add_suite_arguments(parser)
    reporting.add_selection_arguments(parser, "encoding/id")
    add = parser.add_argument
    change = "what to change; default: all that the properties' calls run; may repeat"
    add("--function", action="append", default=[], metavar="GLOB", help=change)
    under = "change only the files in this folder; may repeat"
    add("--under", action="append", default=[], type=Path, metavar="DIR", help=under)
    reached = "change only statements that the encoding of some property's one call has"
    add("--reached", action="store_true", help=reached)
    add("--sample", type=values.count, metavar="N", help="try only so many, drawn at random")
    add("--seed", type=int, default=0, help="for --sample; default 0")
    enough = "the share of mutants to notice for exit 0; default 100"
    add("--at-least", type=_percentage, default=100, metavar="PERCENT", help=enough)
    patience = "of CPU time, after which a mutant is undecided"
    add("--mutant-time", type=values.seconds, default=inf, metavar="SECONDS", help=patience)
    reporting.add_proofs_argument(parser)
    add("--json", type=values.report_file, metavar="FILE", help="every mutant, with its diff")
    reporting.add_solving_arguments(parser)


def _chosen(arguments: argparse.Namespace, mutants: list[Mutant]) -> list[Mutant]:
    if arguments.sample is not None and arguments.sample < len(mutants):
        drawn = random.Random(arguments.seed).sample(range(len(mutants)), arguments.sample)
        mutants = [mutants[position] for position in sorted(drawn)]
    if not mutants[arguments.shard]:
        raise InputError("there is nothing to change in the selected functions")
    return list(mutants[arguments.shard])


def _with_suspects(
    arguments: argparse.Namespace, plan: Plan, options: Options
) -> dict[Mutant, dict[Property, float]]:
    mutants = find_mutants(plan, arguments.function, arguments.under)
    if not arguments.reached:
        mutants = _chosen(arguments, mutants)
    sites = set(map(Site.of, mutants))
    if mutants and not any(sites & depended_on(plan.units[s.encoding], s) for s in plan.selected):
        raise InputError("no selected property depends on the selected functions")
    suspects = Suspects(plan, sites, options)
    if arguments.reached:
        mutants = _chosen(arguments, list(filter(suspects.is_run, mutants)))
    return {mutant: suspects.of(mutant) for mutant in mutants}


def _exit_code(judgements: Mapping[Mutant, Judgement], least: int) -> Exit:
    fates = [judgement.fate for judgement in judgements.values()]
    noticed, total = score(judgements)
    if Fate.ERROR in fates:
        return Exit.FAULT
    if all(fate is Fate.INVALID for fate in fates):  # Nothing was tried, so nothing is known.
        return Exit.UNDECIDED
    if 100 * noticed >= least * total:
        return Exit.OK
    could_do = 100 * (noticed + fates.count(Fate.UNDECIDED)) >= least * total
    return Exit.UNDECIDED if could_do else Exit.DIFFERS


@writes_reports
def execute(arguments: argparse.Namespace) -> int:
    started, terminal = time.monotonic(), Terminal(verbose=arguments.verbose)
    suite = load_suite(reporting.suite_folder(arguments))
    arguments.outputs.protect(named_files(suite))
    selected = select(suite, arguments.only)
    inputs = read_inputs(suite, selected, read_sources(arguments.patch))
    plan, options = (
        bind_plan(suite, selected, inputs),
        reporting.solving_options(arguments, started),
    )
    first = reporting.with_proofs(options, arguments.proofs)  # A mutant's are never stored.
    mutants = _with_suspects(arguments, plan, options)
    suspected = set().union(*mutants.values())
    selected = [stated for stated in selected if stated in suspected]
    with progress("proving", len(selected)) as done:
        run = decide_suite(
            suite, selected, inputs, first, lambda each: done(each.name), seeks_programs=False
        )
    if (code := reporting.exit_code(run.results)) is not Exit.OK:
        terminal.results([r for r in run.results if r.standing is not Standing.AS_EXPECTED])
        terminal.summary(run.results, time.monotonic() - started)
        terminal.line("no mutant was tried: mend those first, or leave them out with --only")
        return Exit.INTERRUPTED if run.was_interrupted else code
    if arguments.verbose:
        terminal.results(run.results)
    plan = replace(plan, selected=tuple(selected))
    baseline = Baseline(suite, inputs, plan, options, arguments.mutant_time)
    seconds = {result.name: result.seconds for result in run.results}
    with progress("mutating", len(mutants)) as done:

        def arrived(mutant: Mutant, judgement: Judgement) -> None:
            show_fate(terminal, mutant, judgement)
            done(mutant.function)

        judgements, was_interrupted = judge_mutants(baseline, mutants, seconds, arrived)
    show_mutants(terminal, judgements, time.monotonic() - started)
    if arguments.json:
        arguments.outputs.write("json", mutation_report(judgements))
    if was_interrupted:
        return Exit.INTERRUPTED
    return _exit_code(judgements, arguments.at_least)
