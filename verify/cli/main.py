"""Pick the command, run it, and turn whatever it raises into a message and an exit code."""

from __future__ import annotations

import argparse
import atexit
import errno
import gc
import sys
import traceback
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, NoReturn

from verify.cli.exits import Exit
from verify.cli.streams import require_output_written, standard_streams
from verify.errors import InputError
from verify.recursion import RECURSION_LIMIT, on_one_chunk
from verify.report.workflow_commands import inert_streams
from verify.version import VERSION

_Parse = Callable[[Sequence[str]], argparse.Namespace]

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
    "--config",
    "--depth",
    "--entry-point",
    "--explain",
    "--generate",
    "--init",
    "--max-time",
    "--no-search",
    "--proofs",
    "--pto",
    "--repo",
    "--source",
    "--without",
)
_SHORTAGES = (
    *(errno.ENOSPC, errno.EDQUOT, errno.EFBIG),  # of disk
    *(errno.ENOMEM, errno.EAGAIN, errno.EMFILE, errno.ENFILE),  # of memory, processes and files
)


# Searching all that was loaded for cycles, just before the process ends, only takes time.
atexit.register(gc.freeze)


def add_version_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--version", action="version", version=f"pto-verify {VERSION}")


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
    add_version_argument(parser)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        sentence = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=sentence)
        if name == chosen:
            module = import_module(f"verify.cli.{name}")
            module.add_arguments(command)
            add_version_argument(command)
            command.set_defaults(execute=module.execute)
    return parser


def _arguments(words: Sequence[str]) -> argparse.Namespace:
    return _parser(words).parse_args(words)


def main(argv: Sequence[str] | None = None, parse: _Parse = _arguments) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    sys.set_int_max_str_digits(0)
    with standard_streams(), inert_streams():
        return on_one_chunk(lambda: _run(words, parse))


def _run(words: Sequence[str], parse: _Parse) -> int:
    try:
        arguments = parse(words)
        code = int(arguments.execute(arguments))
        require_output_written()
        return code
    except InputError as error:
        print(error, file=sys.stderr)
        return Exit.BAD_INPUT
    except (KeyboardInterrupt, BrokenPipeError):
        return Exit.INTERRUPTED
    except Exception as error:
        if shortage := _shortage(error):
            print(f"error: {shortage}", file=sys.stderr)
            return Exit.BAD_INPUT
        traceback.print_exc()
        print("error: this is a fault in pto-verify, not in your input", file=sys.stderr)
        return Exit.FAULT


def _shortage(error: Exception) -> str | None:
    """What the machine has run out of, which is no fault of ours."""
    if isinstance(error, MemoryError):
        return "the machine, or this process's limit, has no more memory"
    if isinstance(error, OSError) and error.errno in _SHORTAGES:
        return ": ".join(map(str, filter(None, [error.filename, error.strerror])))
    return None
