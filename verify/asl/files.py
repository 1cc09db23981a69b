"""Read ASL files."""

from __future__ import annotations

import codecs
import os
from collections.abc import Hashable, Iterable
from pathlib import Path

from verify.asl.folders import asl_files
from verify.asl.generated import is_generated
from verify.asl.limits import FILE_SIZE
from verify.errors import InputError, did_you_mean
from verify.source import Source, Span


def read_source(path: str | os.PathLike[str]) -> Source:
    """The file's text, without a byte order mark and with `\\n` for each CRLF."""
    name = os.fspath(path)
    try:
        with open(name, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            # A pipe or a device has no size, and may have no end.
            data = b"" if size > FILE_SIZE.most else file.read(-1 if size else FILE_SIZE.most + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {name}: {reason}", hint=_similar_file(name)) from None
    if max(size, len(data)) > FILE_SIZE.most:
        raise FILE_SIZE.exceeded(None, name)
    data = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    if b"\n" not in data:  # lines that end in CR alone would all be part of the first comment
        data = data.replace(b"\r", b"\n")
    try:
        return Source(name, data.decode())
    except UnicodeDecodeError as error:
        offset = len(data[: error.start].decode())
        span = Span(Source(name, data.decode(errors="replace")), offset, offset + 1)
        raise InputError("the file is not valid UTF-8", span, "save it as UTF-8") from None


def read_sources(
    paths: Iterable[str | os.PathLike[str]], *, with_tests: bool = False
) -> list[Source]:
    """Each file, and the `.asl` files under each folder. One named twice is read once.

    The tests that we have written into a folder are no sources, unless it holds nothing else.
    """
    read: dict[Hashable, Source] = {}
    chosen: dict[Source, None] = {}
    for path in (os.fspath(path) for path in paths):
        found = []
        for file in asl_files(path) if os.path.isdir(path) else [path]:
            if (real := _identity(file)) not in read:
                read[real] = read_source(file)
            found.append(read[real])
        own = [source for source in found if with_tests or not is_generated(source)]
        chosen |= dict.fromkeys(own or found)
    return list(chosen)


def _identity(file: str) -> Hashable:
    """The same by whichever link it is named."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):  # Reading it will say why.
        return file
    return status.st_dev, status.st_ino


def _similar_file(name: str) -> str | None:
    path = Path(name)
    try:
        return did_you_mean(path.name, set(os.listdir(path.parent)) - {path.name})
    except (OSError, ValueError):
        return None
