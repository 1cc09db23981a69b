"""Exit codes, on which users' CI depends."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    DIFFERS = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    FAULT = 70
    INTERRUPTED = 130
