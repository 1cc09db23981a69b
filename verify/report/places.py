"""Files as a code host names them: from the top of the repository."""

from __future__ import annotations

import os
from pathlib import Path, PurePosixPath

from verify.results import Result
from verify.source import Position


def repository_root() -> Path:
    """The nearest folder at or above this one that has a `.git`; failing that, this one."""
    here = Path.cwd().resolve()
    for folder in (here, *here.parents):
        if (folder / ".git").exists():
            return folder
    workspace = Path(os.environ.get("GITHUB_WORKSPACE") or here).resolve()
    return workspace if here.is_relative_to(workspace) else here


def is_file_name(path: str) -> bool:
    """The standard library and other built-in texts have names in angle brackets."""
    return bool(path) and "\0" not in path and not (path.startswith("<") and path.endswith(">"))


def in_repository(path: str, root: Path) -> PurePosixPath | None:
    if not is_file_name(path):
        return None
    whole = Path(os.path.realpath(path))
    return PurePosixPath(whole.relative_to(root)) if whole.is_relative_to(root) else None


def blamed(result: Result, root: Path) -> Position | None:
    """The one place to which a report should point: the innermost that the host can show."""
    failure = result.failure
    inner = [failure.position, *(call.position for call in failure.stack)] if failure else []
    places = [at for at in (*inner, result.position) if at and is_file_name(at.path)]
    return min(places, key=lambda at: in_repository(at.path, root) is None, default=None)
