"""Tests in the form that the PTO specification's own runner asks for.

It applies when a test is about a source that starts with a `PTO-UNIT` or `PTO-INSTRUCTION` record.
The test gets a `PTO-TEST` record, a place under `tests/asl/`, and a copy of every declaration that
it needs from outside the checkout, since that runner gives it the specification alone.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path, PurePosixPath

from verify.asl.lexer import blanked
from verify.counterexample.standalone import with_declarations
from verify.results import Counterexample
from verify.source import Source

_MOST_LINES = 300
_LONGEST_NAME = 68
_GROUPS = ("arch", "block", "scalar", "tile")
_BANNED_WORDS = ("test", "execution", "validate", "validation")
_RECORD = re.compile(r"^// PTO-(?:UNIT|INSTRUCTION): (\{.*\})[ \t\r]*$", re.MULTILINE)
_KINDS = {False: ("execution", "exec"), True: ("fault", "fault")}  # by whether it ends in an error


@dataclass(frozen=True)
class Subject:
    """What a test is about. It belongs to the first of `sources` that is a unit."""

    name: str
    sources: Sequence[Source]
    clause: str | None = None
    says: str | None = None
    is_witness: bool = False


@dataclass(frozen=True)
class _Unit:
    checkout: Path
    path: PurePosixPath  # from the checkout
    mnemonic: str | None


def _unit(source: Source) -> _Unit | None:
    if (record := _RECORD.search(source.text)) is None:
        return None
    try:
        mnemonic = json.loads(record[1]).get("mnemonic")
    except ValueError:
        return None
    parts = Path(os.path.abspath(source.path)).parts
    for at in reversed(range(len(parts) - 2)):
        if parts[at] == "asl" and parts[at + 1] in _GROUPS:
            named = mnemonic if isinstance(mnemonic, str) else None
            return _Unit(Path(*parts[:at]), PurePosixPath(*parts[at:]), named)
    return None


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower())


def _fingerprint(subject: Subject) -> str:
    return sha256(subject.name.encode(errors="replace")).hexdigest()


def _file_name(unit: _Unit, subject: Subject, type_: str) -> str:
    owner, purpose = _words(unit.mnemonic or ""), _words(subject.name.rpartition("/")[2])
    if purpose[: len(owner)] == owner:
        purpose = purpose[len(owner) :]
    start = "-".join([unit.path.parts[1], type_, *owner])
    wanted = "-".join(word for word in purpose if word not in _BANNED_WORDS)
    # Names that differ only in what is dropped here must not share a file.
    end = f"{_fingerprint(subject)[:6]}-001.asl"
    room = _LONGEST_NAME - len(start) - len(end) - 2
    kept = wanted if len(wanted) <= room else wanted[: max(0, room + 1)].rpartition("-")[0]
    return "-".join(filter(None, [start, kept, end]))


def _record(units: Sequence[_Unit], subject: Subject, kind: str) -> str:
    what = "A witness of" if subject.is_witness else "A counterexample to"
    paths = list(dict.fromkeys(str(unit.path) for unit in units))
    fields = {
        "id": "-".join(["PTO-AVS", *_words(subject.name), _fingerprint(subject)[:6]]).upper(),
        "source": paths[0],
        "requirements": [subject.clause] if subject.clause else [],
        "kind": kind,
        "summary": f"{what} {subject.name}",
        "pass_condition": " ".join((subject.says or "").split()) or "main completes",
        "related_sources": paths[1:],
    }
    return f"// PTO-TEST: {json.dumps(fields, separators=(',', ':'))}"


def _within_limit(text: str) -> str:
    """As it is if it fits. Otherwise without comments, and with lines joined."""
    if len(text.splitlines()) < _MOST_LINES:
        return text
    code = blanked(Source("", text), keep_strings=True)
    before, main, body = code.rpartition("func main() => integer\n")
    lines = [
        [line.strip() for line in part.splitlines() if line.strip()] for part in (before, body)
    ]
    each = sum(map(len, lines)) // (_MOST_LINES - 5) + 1

    def joined(part: list[str]) -> str:
        return "".join(" ".join(part[at : at + each]) + "\n" for at in range(0, len(part), each))

    return joined(lines[0]) + main + joined(lines[1])


def in_pto_form(
    shown: Counterexample, subject: Subject, sources: Iterable[Source]
) -> Counterexample:
    """Unchanged unless the subject lies in a PTO checkout. `sources` is the whole program."""
    units = [unit for unit in map(_unit, subject.sources) if unit is not None]
    if not units or ".asl" not in shown.files:
        return shown
    unit = units[0]
    inside: list[Source] = []
    outside: list[Source] = []
    folders = tuple(f"{unit.checkout / name}{os.sep}" for name in ("asl", "build"))
    for source in sources:
        (inside if os.path.abspath(source.path).startswith(folders) else outside).append(source)
    kind, type_ = _KINDS[any(step.error for step in shown.steps)]
    body = with_declarations(shown.files[".asl"], outside, inside)
    text = f"{_record(units, subject, kind)}\n{_within_limit(body)}"
    folder = PurePosixPath("tests", unit.path.with_suffix(""))
    place = str(folder / _file_name(unit, subject, type_))
    places = {end: place.removesuffix(".asl") + end for end in shown.files if end.endswith(".asl")}
    return replace(shown, files={**shown.files, ".asl": text}, places=places)
