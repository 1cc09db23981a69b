"""Finding test files and choosing among them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from verify.asl import read_source
from verify.asl.folders import asl_files
from verify.asl.generated import is_config_patch
from verify.errors import InputError, did_you_mean

_HEADER = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*// *PTO-TEST:(.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Case:
    """`name` is the path within the folder that was searched. It is the default `id`."""

    id: str
    name: str
    path: Path

    def matches(self, pattern: str) -> bool:
        names = self.id, self.name, self.path.as_posix(), self.path.name, self.path.stem
        return any(name == pattern or fnmatchcase(name, pattern) for name in names)


def discover(paths: Iterable[Path]) -> list[Case]:
    """Each file, and each `.asl` file under each folder, once and in a fixed order."""
    found: dict[Path, Case] = {}
    for root in paths:
        if root.is_dir():
            files = (path for path in map(Path, asl_files(root)) if not _is_patch_of_a_test(path))
            names = {path.relative_to(root).as_posix(): path for path in files}
        elif root.exists():
            names = {root.name: root}
        else:
            raise InputError(f"{root}: no such file or folder")
        for name, path in sorted(names.items()):
            found.setdefault(path.resolve(), Case(_declared_id(path) or name, name, path))
    return list(found.values())


def _is_patch_of_a_test(path: Path) -> bool:
    return path.name.endswith(".config.asl") and is_config_patch(read_source(path).text)


def _declared_id(path: Path) -> str | None:
    """The header only names the test, so a file without a sound one is still run."""
    try:
        header = _HEADER.search(path.read_bytes())
        fields = json.loads(header[1]) if header else None
    except (OSError, ValueError):
        return None
    declared = fields.get("id") if isinstance(fields, dict) else None
    return declared if isinstance(declared, str) and declared.isprintable() else None


def select(cases: Sequence[Case], patterns: Sequence[str]) -> list[Case]:
    """The cases that match any pattern; with no pattern, all of them."""
    chosen: set[Case] = set()
    for pattern in patterns:
        matching = [case for case in cases if case.matches(pattern)]
        if not matching:
            known = [name for case in cases for name in (case.id, case.path.stem)]
            raise InputError(f"no test matches `{pattern}`", hint=did_you_mean(pattern, known))
        chosen.update(matching)
    return [case for case in cases if case in chosen or not patterns]
