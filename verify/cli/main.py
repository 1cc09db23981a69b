"""Pick the command, run it, and turn whatever it raises into a message and an exit code."""

from __future__ import annotations

import argparse
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from verify.cli.exits import Exit
from verify.errors import InputError

# Each is a module of this package with `add_arguments(parser)` and `execute(arguments)`.
# Only the chosen one is imported, which keeps start-up short.
COMMANDS = {
    "prove": "decide every property of a suite",
    "equiv": "prove that two revisions of a spec behave alike",
    "sweep": "with no suite, look for dynamic errors in every function",
    "mutate": "show which changes to the model no property notices",
    "clauses": "list the NDF clauses of the sources, with the properties that cover each",
    "check": "parse and type-check ASL",
    "run": "run an ASL program's main",
    "init": "write a starter suite",
    "schema": "print the JSON Schema of a suite's files, or of the report",
    "merge": "put the JSON reports of shards together",
    "test": "load a spec once and run each test file against it",
    "library": "print the path of an ASL library that ships with pto-verify",
}
_WRITE_REPORTS = ("prove", "equiv", "sweep", "test", "merge", "clauses", "mutate")
# An abbreviation that meant a flag of the first release still does, though one of these fits too.
_LATER_FLAGS = (
    "--depth",
    "--explain",
    "--init",
    "--max-time",
    "--no-search",
    "--proofs",
    "--without",
)

# Syntax trees and terms nest as deeply as the longest `elsif` chain or unrolled loop.
RECURSION_LIMIT = 200_000


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    chosen = words[0] if words else None

    class Parser(argparse.ArgumentParser):
        def error(self, message: str) -> NoReturn:
            if chosen in _WRITE_REPORTS:
                from verify.cli.outputs import after_bad_usage

                message = "\n".join([message, *after_bad_usage(words, message)])
            super().error(message)

        def _get_option_tuples(self, option_string: str) -> list[Any]:
            found = super()._get_option_tuples(option_string)
            return [match for match in found if match[1] not in _LATER_FLAGS] or found

    parser = Parser(prog="pto-verify", description="Prove contracts of ASL1 specifications.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        sentence = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=sentence)
        if name == chosen:
            module = import_module(f"verify.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(execute=module.execute)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    sys.set_int_max_str_digits(0)
    try:
        arguments = _parser(words).parse_args(words)
        return int(arguments.execute(arguments))
    except InputError as error:
        print(error, file=sys.stderr)
        return Exit.BAD_INPUT
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output again on exit, which would fail the same way.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.INTERRUPTED
    except Exception:
        traceback.print_exc()
        print("error: this is a fault in pto-verify, not in your input", file=sys.stderr)
        return Exit.FAULT
