"""The one search of a folder, for every command that takes one."""

from __future__ import annotations

import os
import stat
from collections import deque
from collections.abc import Callable
from pathlib import Path

from verify.errors import InputError


def _refuse(error: InputError) -> None:
    raise error from None


def visible_files(
    folder: str | os.PathLike[str],
    *,
    enters: Callable[[str], bool] = lambda _: True,
    on_error: Callable[[InputError], object] = _refuse,
) -> list[str]:
    """The files under `folder` in order of their paths, without hidden files and folders.

    Symbolic links are followed, and a folder is searched once however many lead to it. A folder or
    link that cannot be read might hold anything, so it is an error. `enters` chooses subfolders.
    """
    files: list[str] = []
    searched: set[tuple[int, int]] = set()
    pending = deque([os.fspath(folder)])
    while pending:
        path = pending.popleft()
        try:
            status = os.stat(path)
            if not stat.S_ISDIR(status.st_mode):
                files.append(path)
            elif (status.st_dev, status.st_ino) not in searched:
                searched.add((status.st_dev, status.st_ino))
                with os.scandir(path) as listing:
                    entries = [entry for entry in listing if not entry.name.startswith(".")]
                for entry in sorted(entries, key=lambda entry: entry.name):
                    if os.path.isdir(entry) and not enters(entry.path):
                        continue
                    # Links wait until last, so that a folder goes by its own name if it has one.
                    (pending.append if entry.is_symlink() else pending.appendleft)(entry.path)
        except OSError as error:
            hint = f"it is a link to {os.readlink(path)}" if os.path.islink(path) else None
            on_error(InputError(f"cannot read {path}: {error.strerror}", hint=hint))
    return sorted(files, key=lambda file: file.split(os.sep))


def is_inside(path: str | Path, folder: Path) -> bool:
    """Whichever links lead to either."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def is_asl_file(path: str) -> bool:
    return path.lower().endswith(".asl")


def asl_files(folder: str | Path) -> list[str]:
    """There must be at least one."""
    found = list(filter(is_asl_file, visible_files(folder)))
    if not found:
        raise InputError(f"there is no .asl file under {folder}")
    return found
