"""Which files in `encodings/` and `properties/` belong to the suite."""

from __future__ import annotations

import re
from difflib import get_close_matches
from pathlib import Path

from verify.asl.folders import visible_files
from verify.errors import InputError

_SUFFIXES = (".yaml", ".yml")
_BACKUP = re.compile(r"#(.+)#|(.+?)(?:~|\.~\d+~|\.bak|\.orig|\.rej)")
# Comments and the marks that open a document, then the first key. Where a map follows
# `properties`, the file is a JSON schema; a suite has a list there.
_FIRST_KEY = re.compile(r"""(?:[\s{]|---|[#%].*\n)*+["']?(?!properties"\s*:\s*\{)(\w+)["']?\s*:""")
_OPENING_CHARACTERS = 1 << 16


def suite_files(folder: Path, keys: tuple[str, ...]) -> list[Path]:
    """The YAML files. Another that seems meant as one is refused, or its claims would be lost.

    `keys` are those that a suite file can start with.
    """
    found = []
    for path in map(Path, visible_files(folder)):
        if is_suite_file(path):
            found.append(path)
        elif _seems_misnamed(path, keys):
            message = f"{path} looks like a suite file, but its name does not end in .yaml or .yml"
            raise InputError(message, hint="rename it, or start its name with `.` to leave it out")
    return sorted(found, key=lambda path: (path.parent, path.stem))


def is_suite_file(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES


def _seems_misnamed(path: Path, keys: tuple[str, ...]) -> bool:
    backup = _BACKUP.fullmatch(path.name)
    if backup and (path.parent / (backup[1] or backup[2])).is_file():
        return False
    if get_close_matches(path.suffix.lower(), _SUFFIXES, cutoff=0.8):
        return True
    if path.name.lower().startswith("readme") or not path.is_file():
        return False
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            first = _FIRST_KEY.match(file.read(_OPENING_CHARACTERS))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return first is not None and first[1] in keys
