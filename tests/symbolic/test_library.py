"""Each function of the standard library, on symbolic operands, against the concrete engine."""

import re
from importlib.resources import files

import pytest

from tests.symbolic.agreement import Comparison, Ending, program_of
from tests.symbolic.operands import EDGE_WIDTHS, SMALL_WIDTHS, rows_for

_LIBRARY = files("verify.asl").joinpath("library.asl").read_text(encoding="utf-8")
_HEADER = re.compile(r"func (\w+)(?:\{(.*?)\})?\((.*?)\)\s+=> (.*?)\s+begin", re.DOTALL)
HEADERS = _HEADER.findall(_LIBRARY)
SCALAR = [header for header in HEADERS if not header[1]]
SIZED = [header for header in HEADERS if header[1]]


def name_of(header):
    return f"{header[0]}({header[2]})"


def caller(header, sizes, amounts):
    name, _, arguments, result = header
    names = re.findall(r"(\w+): ", arguments)
    parameters = f"{{{', '.join(map(str, sizes.values()))}}}" if sizes else ""
    # A result's constraint may be empty at these sizes.
    signature = f"({arguments}) => {'integer' if result.startswith('integer') else result}"
    signature = re.sub(r"\b[NM]\b", lambda match: str(sizes[match[0]]), signature)
    signature = re.sub(r"(amount|power|precision): integer(?!\{)", rf"\1: {amounts}", signature)
    text = f"func F{signature} begin return {name}{parameters}({', '.join(names)}); end;"
    return Comparison(program_of(text), "F")


def endings(comparison):
    return [comparison.check(*row) for row in rows_for(comparison)]


def test_every_function_is_found():
    assert len(HEADERS) == _LIBRARY.count("pure func ")


@pytest.mark.parametrize("header", SCALAR, ids=name_of)
def test_on_numbers(header):
    found = endings(caller(header, {}, "integer{-1..4}"))
    assert all(isinstance(ending, Ending) for ending in found)
    assert any(ending.error is None for ending in found)


@pytest.mark.parametrize("header", SIZED, ids=name_of)
def test_on_bitvectors(header):
    found = []
    for width in (*SMALL_WIDTHS, *EDGE_WIDTHS):
        if width == 0 and "{1..N}" in header[2]:
            continue  # no argument has this type
        others = sorted({0, 1, 2, width // 2, width, width + 1}) if "M" in header[1] else [None]
        for other in others:
            sizes = {"N": width} if other is None else {"N": width, "M": other}
            found += endings(caller(header, sizes, f"integer{{-1..{width + 2}}}"))
    assert all(isinstance(ending, Ending) for ending in found)
    assert any(ending.error is None for ending in found)
