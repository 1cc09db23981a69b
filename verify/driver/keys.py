"""Digests of our own code, the options and a suite's text. What is left out could go stale."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import fields
from functools import cache
from hashlib import sha256
from importlib import metadata
from pathlib import Path
from typing import Any

from verify.core.fingerprint import digest
from verify.driver.options import Options
from verify.driver.plan import Inputs
from verify.suite.declarations import Encoding, Suite
from verify.suite.programs import reference_files

_SOLVERS = ("z3-solver", "bitwuzla", "cvc5", "pysmt")
_NO_MATTER = ("jobs", "deadline", "cache", "proofs", "searches", "explains")


def _files_digest(paths: Iterable[Path]) -> str:
    return digest([(path.name, sha256(path.read_bytes()).hexdigest()) for path in paths])


def _version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


@cache
def _tool_digest() -> str:
    package = Path(__file__).parent.parent
    code = sorted(path for path in package.rglob("*") if path.suffix in (".py", ".asl"))
    own = (path for path in code if path.relative_to(package).parts[0] != "bundled")
    return digest(_files_digest(own), sys.version, [_version(name) for name in _SOLVERS])


def fields_of(value: Any, *but: str) -> list[Any]:
    """By exclusion, so that a field that is added later counts."""
    return [getattr(value, field.name) for field in fields(value) if field.name not in but]


def setting_key(options: Options) -> str:
    """Our own code, the solvers and the options."""
    return digest(_tool_digest(), fields_of(options, *_NO_MATTER), options.proofs is None)


def _reference_digest(encoding: Encoding) -> str:
    return _files_digest(reference_files(encoding))


def text_key(suite: Suite, encoding: Encoding, inputs: Inputs) -> str:
    """Every file behind an encoding's properties, with its name. It takes no parsing."""
    stated = (each.span.source for each in suite.properties if each.encoding == encoding.name)
    yaml = dict.fromkeys([encoding.sources[0].span.source, *stated])
    groups = [[(s.path, s.text) for s in files] for files in (yaml, inputs.sources, inputs.patches)]
    return digest(groups, _reference_digest(encoding))
