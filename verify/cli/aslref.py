"""`pto-verify-aslref`: `run`, with ASLRef's command line, exit codes and kinds of error."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Sequence

from verify.asl import cache_folder, load_program, read_sources
from verify.asl.outline import outline
from verify.cli import main as command
from verify.cli.run import run_main
from verify.concrete import DynamicError, TooLarge, main_key
from verify.concrete.errors import stack_lines
from verify.errors import InputError, excerpt
from verify.source import Source, Span

_ERROR = 1  # ASLRef's code for everything but an unknown option.
# Of ASLRef's options, those that ask for what we do in any case.
_WITHOUT_EFFECT = (
    "--type-check-strict",
    "--type-check-no-warn",
    "--overriding-permissive",
    "--no-stdlib0",
)
# ASLRef has these kinds too, for some of what our parser and our checker refuse.
_LEXICAL = re.compile(
    r"this \w+ is never closed|malformed |unknown escape|a string may hold|the file is not valid"
    r"|.*found (the character|`__|`[#$%&?@\\`|~']`)"
)
_STATIC = re.compile(
    r"unknown |cannot evaluate this constant|these slices overlap|.* in a signature may use only"
    r"|`\w+` (takes \d+ parameter|returns (a|no) value|lies outside its)|a collection's fields"
)


def main(argv: Sequence[str] | None = None) -> int:
    return command.main(argv, _arguments)


def _arguments(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="pto-verify-aslref",
        description="Check and run ASL1 in place of ASLRef. Checking is always strict.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE")
    add("-1", dest="named", action="append", default=[], metavar="FILE", help="the same as FILE")
    add("--patch", action="append", default=[], metavar="FILE", help="replace or add declarations")
    add("--exec", action="store_true", default=True, help="run `main`; the default")
    add("--no-exec", dest="exec", action="store_false", help="only parse and type-check")
    add(*_WITHOUT_EFFECT, action="store_true", help="accepted, and always in force")
    add("-help", action="help", help=argparse.SUPPRESS)
    command.add_version_argument(parser)
    parser.set_defaults(execute=_execute)
    arguments, others = parser.parse_known_intermixed_args(words)
    if others:
        parser.error(f"the option {others[0]} is not supported")
    return arguments


def _execute(arguments: argparse.Namespace) -> int:
    files = [*arguments.files, *arguments.named]
    for name in (*files, *arguments.patch):
        if not os.path.exists(name):
            return _failure(f'pto-verify-aslref cannot find file "{name}"')
    if not files:
        return _failure("No files supplied! Run `pto-verify-aslref --help` for the options.")
    try:
        sources, patches = read_sources(files), read_sources(arguments.patch)
    except InputError as error:
        return _refusal("Lexical", error) if error.span else _failure(str(error))
    try:
        program = load_program(sources, patches=patches)
        program.check_all(cache_folder())
    except InputError as error:
        # ASLRef parses everything first, where we parse a function only as we check it.
        if unparsed := _syntax_error([*sources, *patches]):
            return _refusal("Lexical" if _LEXICAL.match(unparsed.message) else "Grammar", unparsed)
        return _refusal("Static" if _STATIC.match(error.message) else "Type", error)
    if not arguments.exec:
        return 0
    try:
        entry = main_key(program)
    except InputError as error:
        return _refusal("Dynamic", error)
    try:
        return run_main(program, entry)
    except DynamicError as error:
        return _diagnosis("Dynamic", error.span, error.message, *stack_lines(error.stack))
    except TooLarge as error:
        return _diagnosis("Internal", None, str(error))


def _syntax_error(sources: Sequence[Source]) -> InputError | None:
    try:
        for source in sources:
            for subprogram in outline(source).subprograms:
                subprogram.bodies()
    except InputError as error:
        return error
    return None


def _refusal(kind: str, error: InputError) -> int:
    hint = [f"  hint: {error.hint}"] if error.hint else []
    return _diagnosis(kind, error.span, error.message, *hint)


def _diagnosis(kind: str, span: Span | None, message: str, *more: str) -> int:
    lines = []
    if span is not None:
        at = span.position
        end = min(at.column - 1 + span.end - span.start, len(at.line_text))
        lines = [f"File {at.path}, line {at.line}, characters {at.column - 1} to {end}:"]
        lines += excerpt(span)
    return _failure("\n".join([*lines, f"ASL {kind} error: {message}", *more]))


def _failure(text: str) -> int:
    print(text, file=sys.stderr)
    return _ERROR
