"""Remember which functions have passed the checker, so that an edit pays only for what it touches.

A function's digest covers its own text, every declaration that it mentions, all that those
mention in turn, and the checker's own code. Of other functions only the headers count, since
nothing about a body shows at a call, unless the body was run to work out a constant.

The cache is a list of digests and nothing else. A damaged line matches no function.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from string import punctuation

from platformdirs import user_cache_path

from verify.asl import syntax
from verify.asl.declarations import Declarations
from verify.asl.outline import Subprogram
from verify.errors import InputError
from verify.files import write_text

_FILE_NAME = "checked-functions"
_MOST_ENTRIES = 100_000
_DIGEST_BYTES = 16
# Splitting finds the words twice as fast as a regular expression does.
_ONLY_WORDS = str.maketrans(dict.fromkeys(punctuation.replace("_", ""), " "))

# A type or a global, or the name that some functions share.
Unit = syntax.Node | str


def cache_folder() -> Path | None:
    """PTO_VERIFY_CACHE, or our folder in the user's cache; None for a user with no home."""
    if chosen := os.environ.get("PTO_VERIFY_CACHE"):
        return Path(chosen)
    folder = user_cache_path("pto-verify", appauthor=False)
    return folder if folder.is_absolute() else None


def check_unless_cached(top: Declarations, folder: Path) -> dict[Subprogram, bytes]:
    """Gives the digest of each function whose checked form it wholly determines."""
    found: dict[Subprogram, bytes] = {}
    path, layers = folder / _FILE_NAME, top.layers()[1:]
    known = _read(path)
    passed: dict[bytes, None] = {}
    try:
        for layer in layers:
            digests, evaluations = _Digests(layer), _evaluations(layers)
            for subprogram in layer.outline.subprograms:
                digest = digests.of(subprogram)
                if digest not in known:
                    layer.check(subprogram)
                # A bitfield may be placed by running a function, whose body no digest covers.
                if digest in known or _evaluations(layers) == evaluations:
                    passed[digest] = None
                    found[subprogram] = digest
    finally:
        if passed.keys() - known.keys():
            with suppress(InputError):  # A cache that cannot be written only costs time.
                write_text(
                    path, b"\n".join(islice(passed | known, _MOST_ENTRIES)).decode("latin-1")
                )
    return found


def digests_of(top: Declarations, subprograms: Iterable[Subprogram]) -> dict[str, bytes]:
    """By name, without checking them."""
    digests = _Digests(top)
    return {each.name: digests.of(each) for each in subprograms}


def _evaluations(layers: Iterable[Declarations]) -> int:
    return sum(len(layer.evaluated) for layer in layers)


def _read(path: Path) -> dict[bytes, None]:
    try:
        with path.open("rb") as file:
            return dict.fromkeys(file.read(_MOST_ENTRIES * (2 * _DIGEST_BYTES + 1)).split())
    except OSError:
        return {}


def _digest(text: str, parts: Iterable[bytes] = ()) -> bytes:
    data = b"".join(sorted(parts)) + b"\0" + text.encode(errors="surrogatepass")
    return blake2b(data, digest_size=_DIGEST_BYTES).hexdigest().encode()


@cache
def _checker_digest() -> bytes:
    here = Path(__file__).parent
    code = [*here.glob("*.py"), *here.glob("*.asl"), *here.parent.glob("core/*.py")]
    return _digest("", [_digest(file.read_text(encoding="utf-8")) for file in code])


class _Digests:
    def __init__(self, top: Declarations) -> None:
        self._nodes: dict[str, syntax.Node] = {}
        self._subprograms: dict[str, list[Subprogram]] = {}
        self._evaluated: set[Subprogram] = set()
        for layer in top.layers()[1:]:
            self._nodes |= layer.nodes
            self._evaluated.update(layer.evaluated)
            for name, namesakes in layer.subprograms.items():
                self._subprograms.setdefault(name, []).extend(namesakes)
        self._own: dict[Unit, tuple[bytes, set[Unit]]] = {}
        self._deep: dict[Unit, bytes] = {}
        self._closures: dict[frozenset[Unit], bytes] = {}

    def of(self, subprogram: Subprogram) -> bytes:
        text = subprogram.span.text
        return _digest(text, [_checker_digest(), *map(self._with_all_it_mentions, self._in(text))])

    def _in(self, text: str) -> set[Unit]:
        words = set(text.translate(_ONLY_WORDS).split())
        nodes = map(self._nodes.__getitem__, self._nodes.keys() & words)
        return {*nodes, *(self._subprograms.keys() & words)}

    def _alone(self, unit: Unit) -> tuple[bytes, set[Unit]]:
        if unit not in self._own:
            if isinstance(unit, str):
                text = "\0".join(map(self._interface, self._subprograms[unit]))
            else:
                text = unit.span.text
            self._own[unit] = _digest(text), self._in(text)
        return self._own[unit]

    def _interface(self, subprogram: Subprogram) -> str:
        # A getter's `readonly` stands inside the accessor's body.
        whole = subprogram.is_accessor or subprogram in self._evaluated
        source, start, end = subprogram.span
        return source.text[start : end if whole else subprogram.begin]

    def _with_all_it_mentions(self, unit: Unit) -> bytes:
        if unit not in self._deep:
            own, mentioned = self._alone(unit)
            self._deep[unit] = own + self._closure(frozenset(mentioned - {unit}))
        return self._deep[unit]

    def _closure(self, units: frozenset[Unit]) -> bytes:
        """Most headers mention the same few types, so it is remembered."""
        if units not in self._closures:
            reached, pending = set(units), list(units)
            while pending:
                fresh = self._alone(pending.pop())[1] - reached
                reached |= fresh
                pending += fresh
            self._closures[units] = _digest("", [self._own[each][0] for each in reached])
        return self._closures[units]
