"""Running again whenever an input is saved."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from verify.cli.exits import Exit
from verify.errors import InputError

_POLL_SECONDS = 0.25
_SUFFIXES = (".asl", ".yaml", ".yml")

_Stamps = dict[str, tuple[int, int, int]]


def _stamps(roots: Iterable[Path], out: Path) -> _Stamps:
    """Of each file, and of the sources under each folder. Editors' hidden files do not count."""
    stamps, written = {}, f"{os.path.abspath(out)}{os.sep}"
    for root in roots:
        under = (
            os.path.join(parent, name)
            for parent, _, names in os.walk(root)
            for name in names
            if name.lower().endswith(_SUFFIXES) and not name.startswith(".")
        )
        # What the run itself writes must not start another.
        if not f"{os.path.abspath(root)}{os.sep}".startswith(written):
            under = (path for path in under if not os.path.abspath(path).startswith(written))
        for path in under if root.is_dir() else [str(root)]:
            with suppress(OSError):
                status = os.stat(path)
                stamps[path] = status.st_mtime_ns, status.st_size, status.st_ino
    return stamps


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
