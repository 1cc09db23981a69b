"""`pto-verify library`: where a shipped ASL library is, for the command line of any tool."""

from __future__ import annotations

import argparse

from verify.cli.exits import Exit
from verify.library import FOLDER


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=sorted(path.stem for path in FOLDER.glob("*.asl")))


def execute(arguments: argparse.Namespace) -> Exit:
    print(FOLDER / f"{arguments.name}.asl")
    return Exit.OK
