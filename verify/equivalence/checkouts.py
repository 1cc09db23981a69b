"""The sources of one revision: from a file, a folder or git, with what its generators make.

Git is only read, and a generator runs in a copy, so the user's files stay as they are.
"""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from verify.asl import read_source, read_sources
from verify.asl.folders import is_asl_file, is_inside
from verify.errors import InputError
from verify.source import Source

_SHOWN_LINES = 12
_SUBMODULE = "160000"
_CHOOSING_A_REPOSITORY = "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR"


@dataclass(frozen=True)
class Layout:
    """Where a revision has its ASL. Paths are from its top folder."""

    sources: Sequence[str] = ()  # with none, every .asl file
    generators: Sequence[str] = ()  # shell commands, which may print ASL or write it


PTO = Layout(["asl"], ["./scripts/generate-asl-decoders"])


def _environment(repository: Path | None) -> dict[str, str]:
    """A hook has variables that would lead git away from a repository that the user names."""
    unwanted = () if repository is None else _CHOOSING_A_REPOSITORY
    return {key: value for key, value in os.environ.items() if key not in unwanted}


def _git(
    folder: Path, *words: str, environment: Mapping[str, str]
) -> subprocess.CompletedProcess[str]:
    command = ["git", "-C", str(folder), "-c", "core.splitIndex=false", *words]
    try:
        return subprocess.run(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="surrogateescape",
        )
    except OSError as error:
        raise InputError(f"cannot run git: {error.strerror}") from None


def _tail(text: str) -> str:
    return "".join(f"\n  {line}" for line in text.strip().splitlines()[-_SHOWN_LINES:])


def _tree(repository: Path, name: str, environment: Mapping[str, str]) -> tuple[Path, str]:
    """The checkout's top folder, and the tree that the name stands for."""
    rev_parse = partial(_git, repository, "rev-parse", environment=environment)
    top = rev_parse("--show-toplevel")
    if top.returncode:  # It may be bare.
        top = rev_parse("--absolute-git-dir")
    if top.returncode:
        raise InputError(f"cannot find a git checkout at {repository}:{_tail(top.stderr)}")
    tree = rev_parse("--verify", "--end-of-options", f"{name}^{{tree}}")
    if tree.returncode:
        hint = "a shallow clone may need `git fetch --deepen 1`"
        raise InputError(f"`{name}` is no file, folder or revision of {repository}", hint=hint)
    return Path(top.stdout.removesuffix("\n")), tree.stdout.strip()


def _from_top(path: str, repository: Path, environment: Mapping[str, str]) -> str:
    """As in git, one that starts with `./` or `../` is from the current folder."""
    if path.partition("/")[0] not in (os.curdir, os.pardir):
        return path
    prefix = _git(repository, "rev-parse", "--show-prefix", environment=environment).stdout
    return os.path.normpath(prefix.removesuffix("\n") + path)


def _export(
    top: Path, tree: str, copy: Path, environment: Mapping[str, str]
) -> tuple[list[str], list[str]]:
    """Gives the files that git could not write, and the submodules, which stay empty."""
    index = {
        **environment,
        "GIT_INDEX_FILE": str(copy.with_name("index")),
        "GIT_WORK_TREE": str(copy),
    }
    copy.mkdir()
    read = _git(top, "read-tree", tree, environment=index)
    if read.returncode:
        raise InputError(f"git cannot read {tree}:{_tail(read.stderr)}")
    _git(top, "checkout-index", "--all", environment=index)
    listing = _git(top, "ls-files", "--stage", "-z", environment=index).stdout.split("\0")[:-1]
    entries = [entry.split("\t", 1) for entry in listing]
    submodules = [path for status, path in entries if status.startswith(_SUBMODULE)]
    return [path for _, path in entries if not os.path.lexists(copy / path)], submodules


def _copy(folder: Path, copy: Path) -> None:
    """Links are followed, since a generator could otherwise write through one."""
    try:
        ignore = shutil.ignore_patterns(".git", ".venv", "node_modules")
        shutil.copytree(folder, copy, ignore=ignore)
    except OSError as error:
        raise InputError(f"cannot copy {folder} to run a generator in it: {error}") from None


def _generated(command: str, copy: Path, name: str) -> Source:
    printed, label = copy.with_name("printed"), f"<{command} in {name}>"
    with printed.open("wb") as output:
        ran = subprocess.run(
            command,
            shell=True,
            cwd=copy,
            # Inside a hook these lead to the user's own checkout.
            env={key: value for key, value in os.environ.items() if not key.startswith("GIT_")},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        )
    if ran.returncode:
        raise InputError(f"`{command}` exits with {ran.returncode} in {name}{_tail(ran.stderr)}")
    return Source(label, read_source(printed).text)


def _read(layout: Layout, top: Path, name: str) -> list[Source]:
    for path in layout.sources:
        # Both revisions would read the same files, and so seem alike.
        if os.path.isabs(path) or Path(os.path.normpath(path)).parts[:1] == (os.pardir,):
            hint = "give its path from the top folder, or use --with for what both revisions share"
            raise InputError(f"{path} is not inside {name}", hint=hint)
        if not os.path.lexists(top / path):
            raise InputError(f"{name} has no {path}")
    return read_sources([top / path for path in layout.sources] or [top])


def _own_path(source: Source, path: Path, otherwise: str) -> str:
    """The user's file if it has just this text, so that an editor or a CI log can point to it."""
    with suppress(InputError):
        if path.is_file() and read_source(path).text == source.text:
            return str(path)
    return otherwise


def revision_sources(
    name: str,
    layout: Layout,
    repository: Path | None,
    note: Callable[[str], object],
    later: ExitStack,
) -> list[Source]:
    """`name` is a path, or else `REVISION` or `REVISION:PATH` in the repository.

    Removing a copy can take longer than a comparison, so that is left for `later`.
    """
    is_path = os.path.lexists(name) or (repository is None and not _is_revision(name))
    if is_path and not (layout.sources or layout.generators):
        return read_sources([name])
    if is_path and not os.path.isdir(name):
        raise InputError(f"{name} is no folder or revision, so it has no sources or generators")
    if is_path and not layout.generators:
        return _read(layout, Path(name), name)
    copy = Path(later.enter_context(TemporaryDirectory(prefix="pto-verify-")), "copy")
    if is_path:
        _copy(top := Path(name), copy)
    else:
        name, _, inner = name.partition(":")
        folder, environment = repository or Path(), _environment(repository)
        top, tree = _tree(folder, name, environment)
        own = [_from_top(inner, folder, environment)] if inner else []
        layout = Layout([*layout.sources, *own], layout.generators)
        _account_for(*_export(top, tree, copy, environment), layout, copy, name, note)
    printed = [_generated(command, copy, name) for command in layout.generators]
    sources = _read(layout, copy, name)
    _account_for_links(sources, copy, top, name, note)
    for source in sources:
        if source.path.startswith(f"{copy}{os.sep}"):
            inner = os.path.relpath(source.path, copy)
            source.path = _own_path(source, top / inner, f"{name}:{inner}")
    return [*sources, *printed]


def _is_revision(name: str) -> bool:
    """A mistyped path is told as one, with the nearest file's name."""
    if "\0" in name or (is_asl_file(name) and ":" not in name):
        return False
    try:
        _tree(Path(), name.partition(":")[0], os.environ)
    except InputError:
        return not {"~", "^"}.isdisjoint(name[1:])
    return True


def _account_for(
    lacking: Sequence[str],
    submodules: Sequence[str],
    layout: Layout,
    copy: Path,
    name: str,
    note: Callable[[str], object],
) -> None:
    def is_source(path: str) -> bool:
        return any(is_inside(copy / path, copy / each) for each in layout.sources or ["."])

    for path in lacking:
        if is_source(path) and is_asl_file(path):
            raise InputError(f"git cannot read {name}:{path}", hint="the clone may be partial")
        if layout.generators:
            note(f"git cannot read {name}:{path}, so the generators run without it")
    for path in filter(is_source, submodules):
        note(f"{name}:{path} is a submodule, which is not read; give its files with --with")


def _account_for_links(
    sources: Sequence[Source], copy: Path, top: Path, name: str, note: Callable[[str], object]
) -> None:
    """A link that leads out of the copy gives today's text, whatever the revision."""
    outside = [each.path for each in sources if not is_inside(each.path, copy)]
    for path in outside:
        if is_inside(path, top):
            linked = f"{name}:{os.path.relpath(path, copy)}"
            message = f"{linked} is a link to the files as they are now, and not to the revision's"
            raise InputError(message, hint="name the link's target with --source")
    for path in outside[:1]:
        linked = f"{name}:{os.path.relpath(path, copy)}"
        note(f"{linked} is a link out of the repository, so it is read as it is now")
