"""The ASL1 front end: text in, a checked program in the core language out."""

from verify.asl.cache import cache_folder
from verify.asl.files import read_source, read_sources
from verify.asl.program import CheckedProgram, load_program

__all__ = ["CheckedProgram", "cache_folder", "load_program", "read_source", "read_sources"]
