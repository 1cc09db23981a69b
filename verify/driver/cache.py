"""The one cache: JSON on disk, by key. An entry is whole and its own, or it is not there.

An entry is written under another name and then renamed, so neither a second run nor a kill can
leave half of one. It carries a checksum of its key and its content. Nothing in it is ever run.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec

from verify import tuning
from verify.core.fingerprint import digest
from verify.driver.keys import setting_key
from verify.driver.options import Options
from verify.errors import InputError
from verify.files import write_text

T = TypeVar("T")

_BLOCK_BYTES = 4096


def _checksum(path: Path, payload: str) -> str:
    return sha256(f"{path.name}{payload}".encode()).hexdigest()


class Cache:
    """Our own code, the solvers and the options are part of every key."""

    def __init__(self, folder: Path, options: Options) -> None:
        self._folder, self._setting = folder / "proofs", setting_key(options)

    def _path(self, key: object) -> Path:
        return self._folder / digest(self._setting, key)

    def get(self, key: object, kind: type[T]) -> T | None:
        path = self._path(key)
        with suppress(OSError, ValueError):
            checksum, _, payload = path.read_text(encoding="ascii").partition("\n")
            if checksum == _checksum(path, payload):
                with suppress(OSError):
                    path.touch()
                return msgspec.convert(json.loads(payload), kind, str_keys=True)
        return None

    def put(self, key: object, value: object) -> None:
        """A cache that cannot be written only costs time."""
        path, payload = self._path(key), json.dumps(msgspec.to_builtins(value))
        with suppress(InputError):
            write_text(path, f"{_checksum(path, payload)}\n{payload}")

    def trim(self) -> None:
        """Drop the entries that have gone unused for longest."""
        with suppress(OSError), os.scandir(self._folder) as listing:
            entries = [(entry.stat(), entry.path) for entry in listing]
            total = 0
            for status, path in sorted(entries, key=lambda pair: -pair[0].st_mtime):
                total += max(status.st_size, _BLOCK_BYTES)
                if total > tuning.MAX_CACHE_BYTES:
                    os.unlink(path)
