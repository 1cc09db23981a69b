"""`pto-verify run`: run `main`, with ASLRef's output and exit code."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from verify.asl import CheckedProgram, cache_folder, load_program, read_sources
from verify.cli.exits import Exit
from verify.cli.streams import output_error, require_output_written
from verify.concrete import DynamicError, Machine, TooLarge, main_key


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", type=Path, metavar="SOURCE")
    parser.add_argument(
        "--patch",
        action="append",
        default=[],
        type=Path,
        metavar="SOURCE",
        help="its declarations replace those of the same name, and the rest are added",
    )
    parser.add_argument("--no-cache", action="store_true", help="check every function afresh")
    parser.add_argument("--no-exec", action="store_true", help="only parse and type-check")
    parser.add_argument(
        "--type-check-strict", action="store_true", help="as in ASLRef; checking is always strict"
    )


def _print(text: str) -> None:
    sys.stdout.write(text)
    if output_error():  # A program may print without end.
        require_output_written()
        raise BrokenPipeError


def execute(arguments: argparse.Namespace) -> int:
    patches = read_sources(arguments.patch)
    program = load_program(read_sources(arguments.sources), patches=patches)
    if "main" not in program.function_names():  # Then a counterexample among them is what is meant.
        program = load_program(read_sources(arguments.sources, with_tests=True), patches=patches)
    program.check_all(None if arguments.no_cache else cache_folder())
    if arguments.no_exec:
        return Exit.OK
    try:
        return run_main(program, main_key(program))
    except (DynamicError, TooLarge) as error:
        print(error if isinstance(error, DynamicError) else f"error: {error}", file=sys.stderr)
        return Exit.DIFFERS


def run_main(program: CheckedProgram, main: str) -> int:
    """Gives the exit code. All that the program printed is out before any error is."""
    try:
        result = Machine(program, output=_print).call(main, ())
    finally:
        sys.stdout.flush()
    assert isinstance(result, int)
    return result % 256
