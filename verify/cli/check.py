"""`pto-verify check`: parse and type-check ASL."""

from __future__ import annotations

import argparse

from verify.asl import cache_folder, load_program, read_sources
from verify.asl.program import collector_paused
from verify.cli.exits import Exit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources", nargs="+", metavar="SOURCE", help="an .asl file, or a folder searched for them"
    )
    parser.add_argument(
        "--patch",
        action="append",
        default=[],
        metavar="SOURCE",
        help="declarations that replace those of the same name",
    )
    parser.add_argument(
        "--type-check-strict",
        action="store_true",
        help="accepted for ASLRef's sake; checking is always strict",
    )
    parser.add_argument(
        "--no-cache", action="store_true", help="check every function afresh, and store nothing"
    )


def execute(arguments: argparse.Namespace) -> Exit:
    sources, patches = map(read_sources, (arguments.sources, arguments.patch))
    with collector_paused():
        program = load_program(sources, patches=patches)
        program.check_all(None if arguments.no_cache else cache_folder())
    return Exit.OK
