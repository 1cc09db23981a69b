"""Keeping users' text from being obeyed by the GitHub Actions runner, which reads every log.

The runner takes a line that starts with `::`, or that has `##[` anywhere, for a command.
`::stop-commands::` would not be safe, since it reads standard output and error in no fixed order.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

# All of a command's opening but its last character.
_OPENING = re.compile(r"(?:\A|[\r\n])[^\S\r\n]*:(?=:)|##(?=\[)")


def is_on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def inert(text: str) -> str:
    """With a space in each opening, where a runner may be reading."""
    return _OPENING.sub(r"\g<0> ", text) if is_on_github() else text


def inert_json(text: str) -> str:
    """The same data. No line of JSON starts with a colon."""
    return text.replace("##[", "##\\u005b")


class _InertStream:
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self._line = ""  # enough of the unfinished line to see an opening that spans two writes

    def write(self, text: str) -> int:
        whole = inert(self._line + text)
        self.stream.write(whole[len(self._line) :])
        line = whole[max(whole.rfind("\r"), whole.rfind("\n")) + 1 :].lstrip()
        self._line = line if len(line) <= 2 else f"_{line[-2:]}"
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


@contextmanager
def inert_streams() -> Iterator[None]:
    """For all that is printed, by workers and reference models too."""
    if not is_on_github():
        yield
        return
    out, err = (cast(TextIO, _InertStream(stream)) for stream in (sys.stdout, sys.stderr))
    with redirect_stdout(out), redirect_stderr(err):
        yield


def send(command: str) -> None:
    """A command of our own."""
    print(command, file=sys.stdout.stream if isinstance(sys.stdout, _InertStream) else sys.stdout)
