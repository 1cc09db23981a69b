"""Reading the values of options that several commands have."""

from __future__ import annotations

import argparse
import re
from pathlib import Path

from verify.driver.options import cores as cores

STANDARD_OUTPUT = Path("/dev/stdout")
_LONGEST_TIMEOUT = 1e6


def seconds(text: str) -> float:
    try:
        if 0 < float(text) <= _LONGEST_TIMEOUT:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"`{text}` is not a positive number of seconds")


def count(text: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]*", text):
        raise argparse.ArgumentTypeError(f"`{text}` is not a positive whole number")
    return int(text)


def natural(text: str) -> int:
    if not re.fullmatch(r"[0-9]+", text):
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number")
    return int(text)


def shard(text: str) -> slice:
    parts = re.fullmatch(r"([0-9]+)/([0-9]+)", text)
    if not parts or not 1 <= int(parts[1]) <= int(parts[2]):
        raise argparse.ArgumentTypeError(f"`{text}` is not I/N, with I from 1 to N")
    return slice(int(parts[1]) - 1, None, int(parts[2]))


def report_file(text: str) -> Path:
    return STANDARD_OUTPUT if text == "-" else Path(text)


def folder(text: str) -> Path:
    if text == "-":
        raise argparse.ArgumentTypeError("this takes a folder, so it cannot be standard output")
    return Path(text)
