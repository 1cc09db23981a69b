"""The folder of `--proofs`: one certificate for each obligation. All of it is untrusted input."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

import msgspec

from verify.files import parse_json, safe_name, write_text
from verify.kernel.certificate import Certificate
from verify.kernel.theorem import Name, Role

_MAX_BYTES = 64 << 20


class Unusable(NamedTuple):
    reason: str


class ProofFolder:
    def __init__(self, folder: Path, twins: frozenset[str] = frozenset()) -> None:
        """`twins` are the `encoding/subject`s that differ from another only in their capitals."""
        self._folder, self._twins = folder, twins

    def _path(self, encoding: str, name: Name) -> Path:
        role = "" if name.role is Role.PROPERTY else name.role.value
        folder = self._folder / safe_name(encoding) / role
        if name.fact is not None:
            folder = folder / safe_name(name.fact[0]) / str(name.fact[1])
        is_twin = f"{encoding}/{name.subject}" in self._twins
        return folder / f"{safe_name(name.subject, is_twin=is_twin)}.json"

    def read(self, encoding: str, name: Name) -> Certificate | Unusable:
        path = self._path(encoding, name)
        try:
            if not path.is_file():
                return Unusable(f"there is no certificate {path}")
            if path.stat().st_size > _MAX_BYTES:
                return Unusable(f"{path} is too large for a certificate")
            data = parse_json(path.read_text(encoding="utf-8-sig"))
            return msgspec.convert(data, Certificate, str_keys=True)
        except (OSError, ValueError, RecursionError) as error:
            return Unusable(f"{path} is not a certificate: {error}")

    def write(self, encoding: str, name: Name, certificate: Certificate) -> None:
        if self.read(encoding, name) != certificate:
            path = self._path(encoding, name)
            if path.is_symlink():  # It could lead anywhere.
                path.unlink()
            data = msgspec.to_builtins(certificate, order="deterministic")
            write_text(path, json.dumps(data, indent=1) + "\n")
