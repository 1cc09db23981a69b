"""The ASL1 front end: text in, a checked program in the core language out."""

from verify.asl.files import read_source, read_sources
from verify.asl.program import CheckedProgram, load_program

__all__ = ["CheckedProgram", "load_program", "read_source", "read_sources"]
