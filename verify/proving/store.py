"""JSON on disk, by key. An entry is whole and its own, or it is not there.

An entry is written under another name and then renamed, so neither a second run nor a kill can
leave half of one. It carries a checksum of its key and its content. Nothing in it is ever run.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import mkstemp
from typing import TypeVar

from verify.plain_data import from_plain, to_plain

T = TypeVar("T")

MOST_BYTES = 512 << 20
_BLOCK_BYTES = 4096


def _checksum(key: str, payload: bytes) -> bytes:
    return sha256(key.encode() + payload).hexdigest().encode()


class Store:
    def __init__(self, cache_folder: Path) -> None:
        self._folder = cache_folder / "proofs"

    def get(self, key: str, kind: type[T]) -> T | None:
        path = self._folder / key
        try:
            checksum, _, payload = path.read_bytes().partition(b"\n")
            if checksum != _checksum(key, payload):
                return None
            value = from_plain(kind, json.loads(payload))
        except (OSError, ValueError):
            return None
        with suppress(OSError):
            path.touch()
        return value

    def put(self, key: str, value: object) -> None:
        """A cache that cannot be written only costs time."""
        with suppress(OSError, TypeError):
            payload = json.dumps(to_plain(value)).encode()
            self._folder.mkdir(parents=True, exist_ok=True)
            handle, temporary = mkstemp(dir=self._folder, prefix="partial-")
            try:
                with os.fdopen(handle, "wb") as file:
                    file.write(_checksum(key, payload) + b"\n" + payload)
                os.replace(temporary, self._folder / key)
            finally:
                Path(temporary).unlink(missing_ok=True)

    def trim(self, most_bytes: int = MOST_BYTES) -> None:
        """Drop the entries that have gone unused for longest."""
        with suppress(OSError), os.scandir(self._folder) as listing:
            entries = [(entry.stat(), entry.path) for entry in listing]
            total = 0
            for status, path in sorted(entries, key=lambda pair: -pair[0].st_mtime):
                total += max(status.st_size, _BLOCK_BYTES)
                if total > most_bytes:
                    os.unlink(path)
