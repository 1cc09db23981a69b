"""Running again whenever an input is saved."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path

import watchfiles

from verify.asl.folders import is_asl_file, is_inside, visible_files
from verify.cli.exits import Exit
from verify.errors import InputError
from verify.suite.files import is_suite_file


class _Inputs:
    """The files that a run would read or refuse, and the folders in which more could appear."""

    def __init__(self, roots: Sequence[Path], out: Path) -> None:
        self._roots, self._out = roots, out
        self.problems: set[str] = set()
        self._folders: list[str | Path] = []
        files = [path for root in roots for path in self._under(root)]
        self.files = {form(path) for path in files for form in (os.path.abspath, os.path.realpath)}
        # An editor may replace a file, so it is its folder that is watched.
        near = (Path(os.path.abspath(path)) for path in (*self.files, *self._folders))
        self.folders = {next(filter(Path.is_dir, (path, *path.parents))) for path in near}

    def _under(self, root: Path) -> list[str]:
        def enters(folder: str | Path) -> bool:
            # What the run itself writes must not start another.
            if is_input := is_inside(root, self._out) or not is_inside(folder, self._out):
                self._folders.append(folder)
            return is_input

        if not root.is_dir():
            return [str(root)]
        self._folders.append(root)
        files = visible_files(root, enters=enters, on_error=lambda e: self.problems.add(e.message))
        is_suite = root.name in ("encodings", "properties")  # Even a misnamed file there counts.
        return [f for f in files if is_suite or is_asl_file(f) or is_suite_file(Path(f))]

    def are_changed_by(self, paths: Iterable[str]) -> bool:
        now = _Inputs(self._roots, self._out)
        is_same = (now.files, now.folders, now.problems) == (
            self.files,
            self.folders,
            self.problems,
        )
        return not (is_same and self.files.isdisjoint(paths))


def watch(run: Callable[[], int], roots: Callable[[], list[Path]], out: Path) -> int:
    """Until it is interrupted. Bad input is shown, and then waited out like any other result."""
    while True:
        inputs = _Inputs(roots(), out)
        changes = watchfiles.watch(
            *inputs.folders,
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
                if inputs.are_changed_by(path for _, path in batch):
                    break
