"""`pto-verify clauses`: the NDF clauses of a suite's sources, and what is known of each."""

from __future__ import annotations

import argparse
import json
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from verify.asl import read_sources
from verify.cli import reporting, values
from verify.cli.exits import Exit
from verify.cli.outputs import named_files, writes_reports
from verify.cli.progress import announcing
from verify.commands.prove import decide_suite
from verify.driver.plan import read_inputs
from verify.errors import InputError, did_you_mean
from verify.pto.clauses import (
    Clause,
    ClauseStatus,
    Coverage,
    FolderCount,
    count_by_folder,
    coverage,
    find_clauses,
    is_stated_in_full,
    malformed_clauses,
)
from verify.report.terminal import Terminal
from verify.results import Result, Standing
from verify.suite.loading import load_suite
from verify.suite.programs import encoding_sources

_STYLES = {
    ClauseStatus.REFUTED: "bold red",
    ClauseStatus.UNDECIDED: "bold yellow",
    ClauseStatus.PROVED: "green",
    ClauseStatus.WITNESSED: "cyan",
    ClauseStatus.UNCOVERED: "dim",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reporting.add_suite_arguments(parser)
    reporting.add_selection_arguments(parser, "a clause's id", shards=False)
    add = parser.add_argument
    required = "fail unless this clause has a proved property; may repeat"
    add("--require", action="append", default=[], metavar="ID", help=required)
    reporting.add_proofs_argument(parser)
    add("--json", type=values.report_file, metavar="FILE", help="write the list here")
    reporting.add_solving_arguments(parser)


def _chosen(
    clauses: Mapping[str, Clause], patterns: Sequence[str], required: Sequence[str]
) -> dict[str, Clause]:
    if not clauses:
        hint = "a clause is a block of comments from `// NDF-BEGIN: ID` to `// NDF-END: ID`"
        raise InputError("the sources have no clause", hint=hint)
    for name in required:
        if name not in clauses:
            raise InputError(
                f"the sources have no clause `{name}`", hint=did_you_mean(name, clauses)
            )
    names = set(required if patterns else clauses)
    for pattern in patterns:
        if not (found := {name for name in clauses if fnmatchcase(name, pattern)}):
            message = f"--only `{pattern}` selects no clause"
            raise InputError(message, hint=did_you_mean(pattern, clauses))
        names |= found
    return {name: clauses[name] for name in names}


@writes_reports
def execute(arguments: argparse.Namespace) -> int:
    started = time.monotonic()
    suite = load_suite(reporting.suite_folder(arguments))
    arguments.outputs.protect(named_files(suite))
    patches = read_sources(arguments.patch)
    specs = list(map(encoding_sources, suite.encodings.values()))
    sources = [source for spec in specs for source in spec]
    for _, error in malformed_clauses([*sources, *patches]):
        raise error  # The counts would be wrong.
    reporting.note_lost_clauses(specs)
    known = find_clauses([*sources, *patches])
    clauses = _chosen(known, arguments.only, arguments.require)
    # A property that names no known clause is selected too, so that binding it reports the slip.
    selected = [
        stated
        for stated in suite.properties
        if stated.clause and (stated.clause.text in clauses or stated.clause.text not in known)
    ]
    inputs = read_inputs(suite, selected, patches)
    options = reporting.with_proofs(reporting.solving_options(arguments, started), arguments.proofs)
    terminal = Terminal(verbose=arguments.verbose)
    with announcing("proving", len(selected), terminal.arrived) as arrived:
        run = decide_suite(suite, selected, inputs, options, arrived, seeks_programs=False)
    terminal.results(run.results)
    covered = coverage(clauses, run.results)
    unmet = [c for c in covered if c.clause.id in arguments.require and not c.has_proof]
    _show(covered, unmet)
    if arguments.json:
        arguments.outputs.write("json", _json_text(covered))
    if run.was_interrupted:
        return Exit.INTERRUPTED
    if any(result.standing is Standing.FAULT for result in run.results):
        return Exit.FAULT
    return Exit.DIFFERS if unmet else Exit.OK


def _remark(result: Result) -> str:
    if result.standing is Standing.AS_EXPECTED:
        return ""
    reason = f": {result.reason}" if result.reason else ""
    return f" (expected {result.expected.value}){reason}"


def _folders(covered: Sequence[Coverage]) -> list[FolderCount]:
    return count_by_folder((each.clause.span.source.path, each.results) for each in covered)


def _show(covered: Sequence[Coverage], unmet: Sequence[Coverage]) -> None:
    terminal = Terminal()
    for each in sorted(covered, key=lambda each: bool(each.results)):
        terminal.line((f"{each.status.value:11}", _STYLES[each.status]), each.clause.id)
        for result in each.results:
            terminal.line(f"{'':13}{result.verdict.value:12}{result.name}{_remark(result)}")
        for omitted in dict.fromkeys(result.omits for result in each.results if result.omits):
            terminal.line(f"{'':13}left out: {omitted}")
    folders = _folders(covered)
    _, *columns = zip(*folders, strict=True)
    whole = FolderCount("all", *map(sum, columns))
    width = max(len(each.folder) for each in (*folders, whole))
    terminal.line()
    terminal.line((f"{'':{width}}  in full  in part  clauses", "bold"))
    for name, full, part, total in (*folders, whole) if len(folders) > 1 else folders:
        terminal.line(f"{name:{width}}  {full:7}  {part:7}  {total:7}")
    counts = Counter(each.status for each in covered)
    stated = len(covered) - counts.pop(ClauseStatus.UNCOVERED, 0)
    parts = ", ".join(f"{counts[s]} {s.value}" for s in ClauseStatus if counts[s])
    share = f"{stated} of {len(covered)} clauses covered ({stated / len(covered):.1%})"
    terminal.line()
    terminal.line((f"{share}: {parts}" if parts else share, "bold"))
    for each in unmet:
        terminal.line((f"{each.clause.id} is required, but has no proved property", "bold red"))


def _json_text(covered: Sequence[Coverage]) -> str:
    entries = [
        {
            "id": each.clause.id,
            "status": each.status.value,
            "is_in_full": is_stated_in_full(each.results),
            "path": each.clause.span.position.path,
            "line": each.clause.span.position.line,
            "text": each.clause.text,
            "attributes": each.clause.attributes,
            "properties": [
                {
                    "encoding": result.encoding,
                    "id": result.id,
                    "verdict": result.verdict.value,
                    "expected": result.expected.value,
                    "says": result.says,
                    "omits": result.omits,
                }
                for result in each.results
            ],
        }
        for each in covered
    ]
    stated = sum(bool(each.results) for each in covered)
    report = {"format": 1, "total": len(covered), "covered": stated, "clauses": entries}
    report["folders"] = [each._asdict() for each in _folders(covered)]
    return json.dumps(report, indent=2) + "\n"
