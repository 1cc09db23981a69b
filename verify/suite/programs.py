"""Loading the ASL that an encoding names."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path

from verify import library
from verify.asl import load_program, read_sources
from verify.asl.folders import is_inside, visible_files
from verify.core.program import Program
from verify.errors import InputError
from verify.source import Source
from verify.suite.declarations import Encoding
from verify.suite.yaml_tree import Scalar, list_hint


def expanded_path(encoding: Encoding, text: Scalar) -> Path:
    """Relative to the encoding's file, with variables expanded."""
    variables = {"PTO_VERIFY_LIBRARY": str(library.FOLDER), **os.environ}

    def expand(match: re.Match[str]) -> str:
        name = match[1] or match[2]
        if not variables.get(name):
            raise InputError(f"the environment variable {name} is not set", text.span)
        # A shell's relative path means the current folder, not the encoding's.
        return os.path.abspath(variables[name]) if match.start() == 0 else variables[name]

    expanded = os.path.expanduser(re.sub(r"\$\{(\w+)\}|\$([A-Za-z_]\w*)", expand, text.text))
    return encoding.path.parent / expanded


def resolve_path(encoding: Encoding, text: Scalar) -> Path:
    """The expanded path, which must exist."""
    path = expanded_path(encoding, text)
    if not os.path.exists(path):
        hint = list_hint(text.text) or "a relative path starts from the folder of this file"
        if "\\" in text.text:
            hint = "separate folders with `/`"
        raise InputError(f"{os.path.normpath(path)} does not exist", text.span, hint)
    tidy = Path(os.path.normpath(path))
    return tidy if tidy.exists() and tidy.samefile(path) else path


def encoding_sources(encoding: Encoding) -> list[Source]:
    paths = [resolve_path(encoding, text) for text in encoding.sources]
    try:
        return _without_counterexamples(encoding, paths, read_sources(paths))
    except InputError as error:
        raise InputError(
            error.message, error.span or encoding.sources[0].span, error.hint
        ) from None


def _without_counterexamples(
    encoding: Encoding, named: Sequence[Path], found: list[Source]
) -> list[Source]:
    """A source folder may hold the suite, and with it the tests that were written to `out`."""
    whole = Path(os.path.abspath(encoding.path))
    out = next((up.with_name("out") for up in whole.parents if up.name == "encodings"), None)
    if out is None or any(is_inside(path, out) for path in named):
        return found
    return [each for each in found if not is_inside(each.path, out)]


def reference_files(encoding: Encoding) -> list[Path]:
    """The reference model, and the Python files beside and below it, which it may import."""
    if encoding.reference is None:
        return []
    model = resolve_path(encoding, encoding.reference)
    # What cannot be read cannot be imported either.
    files = visible_files(model.parent, enters=_is_importable, on_error=lambda _: None)
    found = {model, *(Path(file) for file in files if file.endswith(".py"))}
    return sorted(path for path in found if os.path.isfile(path) and os.access(path, os.R_OK))


def _is_importable(folder: str) -> bool:
    is_virtual_environment = os.path.exists(os.path.join(folder, "pyvenv.cfg"))
    return os.path.basename(folder).isidentifier() and not is_virtual_environment


def load_encoding(
    encoding: Encoding,
    sources: Sequence[Source],
    patches: Sequence[Source] = (),
    cache_folder: Path | None = None,
) -> Program:
    config = {name.text: value.source for name, value in encoding.config}
    try:
        program = load_program(sources, patches=patches, config=config)
    except InputError as error:
        for name, value in encoding.config:
            if error.span and error.span.source is value.source:
                raise _about_config(error, name, value) from None
        raise
    program.check_all(cache_folder)
    return program


def _about_config(error: InputError, name: Scalar, value: Scalar) -> InputError:
    """The front end sees neither where the name stands nor how the value was quoted."""
    if f"`{name.text}`" in error.message and name.text not in value.text:
        return InputError(error.message, name.span, error.hint)
    if re.fullmatch(r"'[01 ]+'", value.span.text):
        hint = f'YAML drops these quotes; for bits write  {name.text}: "{value.span.text}"'
        return InputError(error.message, error.span, hint)
    return error
