"""Identifiers taken from the strings in verify's own source, which might clash with a user's."""

import ast
import re
from functools import cache
from pathlib import Path

import verify
from tests.fuzz.claims.product import SYMBOL_WORDS
from verify.asl import load_program
from verify.asl.lexer import is_name

# The generators' own names end in a digit, or are capitalised.
_WORD = re.compile(r"\b[a-z_]*[a-z]\b")


@cache
def _words():
    """Those of every string, and those from which symbols are built."""
    library, every = load_program([]).function_names(), set()
    for path in Path(verify.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                every.update(_WORD.findall(node.value))
    return [
        sorted(word for word in words if is_name(word) and word not in library)
        for words in (every, SYMBOL_WORDS)
    ]


def engine_name(rng):
    every, in_symbols = _words()
    return rng.choice(every if rng.random() < 0.2 else in_symbols)
