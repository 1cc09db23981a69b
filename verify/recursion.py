"""Room for deep recursion: syntax trees and terms nest as deeply as an `elsif` chain is long."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

RECURSION_LIMIT = 200_000


def on_one_chunk(run: Callable[[], T]) -> T:
    """Calls `run` with a megabyte of Python's frame stack at hand.

    CPython keeps frames in chunks of 16 KB, and maps and unmaps one each time that a recursion
    crosses into it. This function claims a frame so large that its chunk has as much to spare.
    """
    return run()


on_one_chunk.__code__ = on_one_chunk.__code__.replace(co_stacksize=1 << 17)
