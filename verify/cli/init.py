"""`pto-verify init`: write a starter suite that runs as it is written."""

from __future__ import annotations

import argparse
import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from verify.api import prove
from verify.asl import cache_folder, load_program, read_sources
from verify.cli.exits import Exit
from verify.cli.reporting import note_lost_clauses
from verify.commands import init as starter
from verify.concrete import DynamicError, Machine
from verify.core.nodes import Function
from verify.core.program import Program
from verify.errors import InputError
from verify.files import write_text
from verify.pto.clauses import find_clauses
from verify.results import Result, Standing
from verify.source import Source
from verify.suite.declarations import Suite
from verify.suite.loading import read_encoding, read_properties

_TRIAL_SECONDS = 10.0
_MOST_STARTERS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", nargs="+", type=Path, metavar="SOURCE", help="an .asl file, or a folder of them")
    add("--into", type=Path, default=Path(), metavar="DIR", help="the suite; default this folder")
    add("--name", type=_name, help="of the encoding; default: after the first source")


def _name(text: str) -> str:
    if not re.fullmatch(r"\w[\w-]*", text):
        raise argparse.ArgumentTypeError(f"`{text}` is not a name of letters, digits, `-` and `_`")
    return text


def _files(folder: Path, name: str) -> tuple[Path, Path]:
    return folder / "encodings" / f"{name}.yaml", folder / "properties" / f"{name}.yaml"


def execute(arguments: argparse.Namespace) -> Exit:
    stem = arguments.sources[0].resolve().stem
    name = arguments.name or re.sub(r"\W+", "-", stem).strip("-") or "spec"
    encoding, properties = _files(arguments.into, name)
    for path in (encoding, properties):
        for taken in filter(os.path.lexists, (path, path.with_suffix(".yml"))):
            raise InputError(f"{taken} exists", hint="choose another --name or --into")
    sources = read_sources(arguments.sources)
    program = load_program(sources)
    program.check_all(cache_folder())
    functions = starter.own_functions(program)
    holding, failing = _tried(arguments.sources, program, functions)

    relative = [os.path.relpath(s.resolve(), encoding.parent.resolve()) for s in arguments.sources]
    actions = starter.state_changers(program, functions)
    clauses = list(find_clauses(sources).values())
    note_lost_clauses([sources])
    write_text(encoding, starter.encoding_text(relative, actions), "x")
    write_text(properties, starter.properties_text(name, holding, failing, clauses), "x")
    print(f"wrote {encoding}\nwrote {properties}")
    suite = "" if arguments.into == Path() else f" {shlex.quote(str(arguments.into))}"
    print(f"next: pto-verify prove{suite}")
    return Exit.OK


def _trial(sources: Sequence[Path], stubs: Sequence[starter.Stub]) -> list[Result]:
    def source(text: str) -> Source:
        return Source("<trial>", text)

    named = starter.encoding_text([str(path.resolve()) for path in sources], ())
    encodings = {"trial": read_encoding(Path("trial.yaml"), source(named))}
    stated = read_properties(source(starter.properties_text("trial", stubs, (), ())), encodings)
    return prove(Suite(Path(), encodings, tuple(stated)), timeout=_TRIAL_SECONDS, cache=False)


def _tried(
    sources: Sequence[Path], program: Program, functions: Sequence[Function]
) -> tuple[list[starter.Stub], list[starter.Stub]]:
    """Properties that were just seen to hold, and some that have a counterexample."""
    failing: list[starter.Stub] = []
    results: list[Result] = []
    for stubs in starter.candidates(functions):
        results = _trial(sources, stubs)
        tried = list(zip(stubs, results, strict=True))
        failing += [s for s, r in tried if r.standing is Standing.DIFFERS and r.counterexample]
        if holding := [stub for stub, r in tried if r.standing is Standing.AS_EXPECTED]:
            return holding[:_MOST_STARTERS], failing[:_MOST_STARTERS]
    raise _why_nothing_holds(program, results)


def _why_nothing_holds(program: Program, results: Sequence[Result]) -> InputError:
    try:
        Machine(program)
    except DynamicError as error:
        return InputError(f"a global's initial value fails: {error.message}", error.span)
    hint = "a property is about a function; docs/suites.md shows how to write one"
    if not results:
        return InputError("found no function here from which to start a suite", hint=hint)
    reason = f": {results[0].reason}" if results[0].reason else ""
    example = f"{results[0].id} is {results[0].verdict.value}{reason}"
    return InputError(f"no function that was tried was seen to complete; {example}", hint=hint)
