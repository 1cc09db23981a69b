"""Files that others may have made: writing them whole, under safe names, and reading JSON."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from verify.errors import InputError

_JSON_RECURSION_LIMIT = 1000


def is_stream(path: Path) -> bool:
    """A device, a pipe, or a file that the shell has opened for us. None can be replaced."""
    if os.path.abspath(path).startswith(("/dev/fd/", "/proc/")):
        return True
    for descriptor in (1, 2):
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return True
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def require_writable(path: Path, *, is_folder: bool = False) -> None:
    """Without making or opening anything."""
    whole = path if os.path.exists(path) else Path(os.path.realpath(path))
    for nearest in (whole, *whole.parents):
        try:
            nearest.stat()
            break
        except FileNotFoundError:
            continue
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
    if nearest.is_dir() != (is_folder or nearest != whole):
        raise InputError(f"cannot write {path}: it is {'not ' if is_folder else ''}a folder")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"cannot write {path}: Permission denied")


def write_text(path: Path, text: str, mode: str = "w") -> None:
    """A file is replaced in one step, so that no reader and no crash leaves half of one."""
    data = text.encode(errors="backslashreplace")
    try:
        if mode != "w" or is_stream(path) or not _replace(Path(os.path.realpath(path)), data):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open(f"{mode}b") as file:
                file.write(data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _replace(path: Path, data: bytes) -> bool:
    """False where a file can only be written in place, as in a folder that is closed to us."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        return False
    temporary = path.with_name(f".pto-verify-{os.urandom(8).hex()}")
    try:
        temporary.write_bytes(data)
        with suppress(FileNotFoundError):
            shutil.copymode(path, temporary)
        with suppress(OSError):  # A file that is mounted by itself cannot be renamed over.
            temporary.replace(path)
            return True
        return False
    finally:
        temporary.unlink(missing_ok=True)


def case_twins(names: Iterable[str]) -> frozenset[str]:
    """Those that have capitals, and that macOS and Windows would take for another of them."""
    distinct = set(names)
    counts = Counter(name.lower() for name in distinct)
    return frozenset(x for x in distinct if x != x.lower() and counts[x.lower()] > 1)


def safe_name(name: str, *, is_twin: bool = False) -> str:
    """The name itself if it is plain. Otherwise a hash keeps it apart from similar ones."""
    plain = re.sub(r"[^A-Za-z0-9_-]+", "_", name)[:100]
    if plain == name and not is_twin:
        return name
    return f"{plain}-{sha256(name.encode(errors='replace')).hexdigest()[:8]}"


def parse_json(text: str) -> Any:
    """Raises ValueError, or RecursionError where our own high limit would let the parser crash."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(min(limit, _JSON_RECURSION_LIMIT))
    try:
        return json.loads(text)
    finally:
        sys.setrecursionlimit(limit)
