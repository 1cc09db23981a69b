"""Running again whenever an input is saved."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from verify.asl.folders import is_asl_file, is_inside, visible_files
from verify.cli.exits import Exit
from verify.errors import InputError
from verify.suite.files import is_suite_file

_POLL_SECONDS = 0.25

# What is stamped None counts only by being there.
_Stamps = dict[str, tuple[int, int, int] | None]


def _stamps(roots: Iterable[Path], out: Path) -> _Stamps:
    """Of each file, and of the sources under each folder."""
    stamps: _Stamps = {}
    for root in roots:
        for path in _inputs_under(root, out, stamps) if os.path.isdir(root) else [str(root)]:
            with suppress(OSError):
                status = os.stat(path)
                stamps[path] = status.st_mtime_ns, status.st_size, status.st_ino
    return stamps


def _inputs_under(root: Path, out: Path, stamps: _Stamps) -> list[str]:
    files = visible_files(
        root,
        # What the run itself writes must not start another.
        enters=lambda folder: is_inside(root, out) or not is_inside(folder, out),
        on_error=lambda error: stamps.setdefault(error.message),
    )
    if root.name in ("encodings", "properties"):  # Removing a misnamed file mends the suite.
        stamps.update(dict.fromkeys(files))
    return [file for file in files if is_asl_file(file) or is_suite_file(Path(file))]


def watch(run: Callable[[], int], inputs: Callable[[], list[Path]], out: Path) -> int:
    """Until it is interrupted. Bad input is shown, and then waited out like any other result."""
    while True:
        roots = inputs()
        seen = _stamps(roots, out)  # Before the run, so that a save during it is not missed.
        try:
            if run() == Exit.INTERRUPTED:
                return Exit.INTERRUPTED
        except InputError as error:
            print(error, file=sys.stderr)
        print("watching for changes; Ctrl-C stops\n", flush=True)
        while (now := _stamps(roots, out)) == seen:
            time.sleep(_POLL_SECONDS)
        while now != seen:  # An editor may save in several steps.
            time.sleep(_POLL_SECONDS)
            seen, now = now, _stamps(roots, out)
