"""Standard output and error that outlive a closed pipe, a full disk and a narrow encoding."""

from __future__ import annotations

import io
import os
import select
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from verify.errors import InputError


class _Descriptor(io.FileIO):
    """After a write fails it drops the rest, so that the run goes on and writes its reports."""

    error: OSError | None = None

    def write(self, data: Any) -> int:
        while self.error is None:
            try:
                return os.write(self.fileno(), data)
            except BlockingIOError:  # Another process that shares it has made it non-blocking.
                select.select([], [self], [])
            except OSError as error:
                self.error = error
        return len(data)


def _reopened(stream: io.TextIOWrapper) -> io.TextIOWrapper:
    stream.flush()
    return io.TextIOWrapper(
        io.BufferedWriter(_Descriptor(stream.fileno(), "w", closefd=False)),
        stream.encoding,
        "backslashreplace",
        line_buffering=stream.line_buffering or stream.write_through,
    )


def output_error() -> OSError | None:
    """Why standard output takes no more, if it does not."""
    raw = getattr(getattr(sys.stdout, "buffer", None), "raw", None)
    return raw.error if isinstance(raw, _Descriptor) else None


def require_output_written() -> None:
    """A reader such as `head` may leave when it has seen enough, but a full disk loses text."""
    sys.stdout.flush()
    if (error := output_error()) and not isinstance(error, BrokenPipeError):
        raise InputError(f"cannot write to standard output: {error.strerror}")


@contextmanager
def standard_streams() -> Iterator[None]:
    """Streams that a calling program has put in their place are left as they are."""
    with ExitStack() as stack:
        for stream, original, redirect in (
            (sys.stdout, sys.__stdout__, redirect_stdout),
            (sys.stderr, sys.__stderr__, redirect_stderr),
        ):
            if stream is original:
                own = _reopened(original) if original else open(os.devnull, "w")  # noqa: SIM115
                stack.enter_context(redirect(own))
                stack.callback(own.flush)
        yield
