"""The concrete engine: it runs a checked program, compiling each function to Python on demand."""

from verify.concrete.entry import main_key
from verify.concrete.errors import DynamicError, Frame, OutOfFuel, TooLarge
from verify.concrete.hooks import Hooks, Observer
from verify.concrete.machine import Machine, Snapshot

__all__ = [
    "DynamicError",
    "Frame",
    "Hooks",
    "Machine",
    "Observer",
    "OutOfFuel",
    "Snapshot",
    "TooLarge",
    "main_key",
]
