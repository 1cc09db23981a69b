"""`pto-verify equiv`: prove that two revisions behave alike."""

from __future__ import annotations

import argparse
import os
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from verify.asl import load_program, read_sources
from verify.asl.program import collector_paused
from verify.cli import reporting
from verify.cli.exits import Exit
from verify.cli.outputs import writes_reports
from verify.cli.progress import announcing
from verify.commands.equiv import comparable, compare
from verify.core.program import Program
from verify.equivalence.checkouts import PTO, Layout, revision_sources
from verify.equivalence.configs import levelled
from verify.equivalence.revisions import Revisions
from verify.errors import InputError, did_you_mean
from verify.report.equiv_text import Review
from verify.report.terminal import Terminal
from verify.source import Source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, many = parser.add_argument, partial(parser.add_argument, action="append", default=[])
    add("old", metavar="OLD", help="a file, a folder, or a git revision such as HEAD~1 or main:asl")
    add("new", metavar="NEW", help="likewise")
    add("--repo", type=Path, metavar="DIR", help="the checkout of the revisions; default: this one")
    many("--source", metavar="PATH", help="where each revision has its ASL; may repeat")
    generate = "run this in a copy of each revision, and read the ASL that it prints; may repeat"
    many("--generate", metavar="COMMAND", help=generate)
    pto = f"short for --source {PTO.sources[0]} --generate {PTO.generators[0]}"
    add("--pto", action="store_true", help=pto)
    common = "source that both revisions have; may repeat"
    many("--with", dest="common", metavar="SOURCE", help=common)
    many("--config", metavar="NAME=VALUE", help="one value for both revisions; may repeat")
    many("--function", metavar="F", help="only this one; may repeat")
    entry = "say what is affected from here; default: from all that nothing calls"
    many("--entry-point", metavar="F", help=entry)
    reporting.add_solving_arguments(parser)
    reporting.add_output_arguments(parser)


def _config(settings: Sequence[str]) -> dict[str, Source]:
    found = {}
    for setting in settings:
        name, _, value = setting.partition("=")
        if not (name.strip() and value.strip()):
            raise InputError(f"--config takes NAME=VALUE, and `{setting}` is not that")
        found[name.strip()] = Source("--config", value)
    return found


def _await_removal(removal: Future[None]) -> None:
    """The results stand, so a failure is only a note."""
    try:
        removal.result()
    except OSError as error:
        reporting.note(f"the temporary copy of a revision could not be removed: {error}")


def _revisions(arguments: argparse.Namespace, later: ExitStack) -> Revisions:
    preset, config = PTO if arguments.pto else Layout(), _config(arguments.config)
    layout = Layout([*preset.sources, *arguments.source], [*preset.generators, *arguments.generate])
    copies = later.enter_context(ExitStack())
    read = partial(
        revision_sources,
        layout=layout,
        repository=arguments.repo,
        note=reporting.note,
        later=copies,
    )
    with ThreadPoolExecutor(arguments.jobs) as pool:  # They wait for git and the generators.
        sides = list(pool.map(read, (arguments.old, arguments.new)))
    removal = later.enter_context(ThreadPoolExecutor(1)).submit(copies.close)
    later.callback(_await_removal, removal)
    # A common folder may hold the very file that is being compared.
    compared = {os.path.realpath(source.path) for side in sides for source in side}
    common = [s for s in read_sources(arguments.common) if os.path.realpath(s.path) not in compared]

    def load(values: Mapping[str, Source]) -> tuple[Program, Program]:
        old, new = (load_program([*common, *own], config=values) for own in sides)
        return old, new

    old, new, reasons = levelled(load, config)
    with collector_paused():
        revisions = Revisions(old, new, [*arguments.function, *arguments.entry_point])
    revisions.levelled = reasons
    return revisions


def _entry_keys(revisions: Revisions, name: str) -> Sequence[str]:
    names = revisions.new.function_names()
    if name not in names:
        hint = did_you_mean(name, names)
        raise InputError(f"there is no function `{name}` in the new revision", hint=hint)
    return names[name]


def _named_keys(revisions: Revisions, name: str) -> list[str]:
    keys = [key for key in revisions.common if name in (key, revisions.new.function(key).name)]
    if not keys:
        hint = did_you_mean(name, revisions.common)
        raise InputError(f"there is no function `{name}` in both revisions", hint=hint)
    if any(map(revisions.has_new_signature, keys)):
        raise InputError(f"the signature of `{name}` changed, so it cannot be compared")
    return keys


def _listings(revisions: Revisions) -> dict[str, list[str]]:
    resigned = list(filter(revisions.has_new_signature, revisions.common))
    return {
        "added": revisions.added,
        "removed": revisions.removed,
        "signature changed": [key for key in resigned if revisions.is_rewritten(key)],
        "signature changed through a type or a constant": [
            key for key in resigned if not revisions.is_rewritten(key)
        ],
        "types changed": [each.text for each in revisions.widening.growths],
        "variables whose type changed": revisions.reshaped_variables,
        "variables whose initial value changed": revisions.new_initial_values(),
        "variables whose initial value may have changed through other code": (
            revisions.indirect_initial_values
        ),
        "not read, being very long, unedited and unused": revisions.unread,
    }


@writes_reports
def execute(arguments: argparse.Namespace) -> int:
    with ExitStack() as later:
        return _review(arguments, later)


def _review(arguments: argparse.Namespace, later: ExitStack) -> int:
    started = time.monotonic()
    with collector_paused():
        revisions = _revisions(arguments, later)
    named = list(
        dict.fromkeys(k for name in arguments.function for k in _named_keys(revisions, name))
    )
    entries = [key for name in arguments.entry_point for key in _entry_keys(revisions, name)]
    read = (source.path for side in (revisions.old, revisions.new) for source in side.sources)
    keys = named or comparable(revisions)
    arguments.outputs.protect(read, (("equiv", key) for key in keys))
    baseline = reporting.read_baseline(arguments)
    options = reporting.solving_options(arguments, started)
    terminal = Terminal(verbose=arguments.verbose)
    review = Review(terminal, lists_all=bool(named), verbose=arguments.verbose)
    with announcing("comparing", len(keys), review.arrived) as arrived:
        run = compare(revisions, options, named, arrived, entries, review.impact)
    run = reporting.with_cross_check(arguments, run, options)
    results = run.results
    try:
        results = reporting.write_outputs(arguments, results, baseline, lambda _: bool(named))
    finally:
        review.finish(results, _listings(revisions))
        if results:
            terminal.summary(results, time.monotonic() - started)
        else:
            terminal.line("no function that can be compared has changed")
    return Exit.INTERRUPTED if run.was_interrupted else reporting.exit_code(results)
