"""Running again whenever an input is saved."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

import watchfiles

from verify.asl.folders import is_asl_file, is_inside, visible_files
from verify.cli.exits import Exit
from verify.errors import InputError
from verify.suite.files import is_suite_file


def _inputs(roots: Iterable[Path], out: Path) -> set[Path]:
    """Each file, and the sources and folders under each folder."""
    found: list[str | Path] = []
    for root in roots:

        def enters(folder: str | Path, root: Path = root) -> bool:
            # What the run itself writes must not start another.
            is_input = is_inside(root, out) or not is_inside(folder, out)
            found.extend([folder] if is_input else [])
            return is_input

        files = visible_files(root, enters=enters, on_error=lambda _: None) if root.is_dir() else []
        is_suite = root.name in ("encodings", "properties")  # Even a misnamed file there counts.
        found.append(root)
        found.extend(f for f in files if is_suite or is_asl_file(f) or is_suite_file(Path(f)))
    return {Path(form(path)) for path in found for form in (os.path.abspath, os.path.realpath)}


def watch(run: Callable[[], int], roots: Callable[[], list[Path]], out: Path) -> int:
    """Until it is interrupted. Bad input is shown, and then waited out like any other result."""
    while True:
        inputs = _inputs(watched := roots(), out)
        # An editor may replace a file, so it is its folder that is watched.
        folders = {next(filter(Path.is_dir, (path, *path.parents))) for path in inputs}
        changes = watchfiles.watch(
            *folders,
            watch_filter=None,
            recursive=False,
            rust_timeout=200,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        with closing(changes):
            next(changes)  # It starts before the run, so that a save during that is not missed.
            try:
                if run() == Exit.INTERRUPTED:
                    return Exit.INTERRUPTED
            except InputError as error:
                print(error, file=sys.stderr)
            print("watching for changes; Ctrl-C stops\n", flush=True)
            for batch in filter(None, changes):
                saved = {Path(path) for _, path in batch} - folders
                if not saved.isdisjoint(inputs | _inputs(watched, out)) or not all(
                    map(Path.exists, folders)
                ):
                    break
