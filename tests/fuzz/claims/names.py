"""Identifiers taken from the strings in verify's own source, which might clash with a user's."""

import ast
import re
from functools import cache
from pathlib import Path

import verify
from verify.asl import load_program
from verify.asl.lexer import is_name

_WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# The generators' own names end in a digit, or are capitalised.
_USABLE = re.compile(r"[a-z_]*[a-z]")


def _words(node):
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return _WORD.findall(node.value) if is_text else []


def _suffixes(node):
    """The words in a string such as f"{name}.passes", which builds one name from another."""
    parts = node.values if isinstance(node, ast.JoinedStr) else []
    texts = [part for part in parts if isinstance(part, ast.Constant)]
    if any(" " in part.value for part in texts):
        return []
    return [word for part in parts[1:] for word in _words(part)]


@cache
def _harvest():
    """Every word once; then, as often as each occurs, the suffixes, by package."""
    library, root = load_program([]).function_names(), Path(verify.__file__).parent
    every, suffixes = set(), {}

    def usable(words):
        return [w for w in words if _USABLE.fullmatch(w) and is_name(w) and w not in library]

    for path in sorted(root.rglob("*.py")):
        package = path.relative_to(root).parts[0]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            every.update(usable(_words(node)))
            suffixes.setdefault(package, []).extend(usable(_suffixes(node)))
    return sorted(every), suffixes


def engine_name(rng):
    """Most often a word from which the symbolic engine builds its symbols."""
    every, suffixes = _harvest()
    anywhere = [word for words in suffixes.values() for word in words]
    return rng.choice(rng.choice([every, anywhere, *[suffixes["symbolic"] or anywhere] * 4]))
