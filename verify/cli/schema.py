"""`pto-verify schema`: print a JSON Schema, for an editor or for a report's reader."""

from __future__ import annotations

import argparse
from pathlib import Path

from verify.cli.exits import Exit

FOLDER = Path(__file__).parent.parent / "schemas"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=sorted(path.stem for path in FOLDER.glob("*.json")))


def execute(arguments: argparse.Namespace) -> Exit:
    print((FOLDER / f"{arguments.name}.json").read_text(encoding="utf-8"), end="")
    return Exit.OK
