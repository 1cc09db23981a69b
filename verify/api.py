"""Proving from Python. `verify` exports what is here."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from verify.asl import cache_folder, read_sources
from verify.commands.prove import decide_suite
from verify.driver.options import DEFAULT_TIMEOUT, Options
from verify.driver.plan import read_inputs, select
from verify.recursion import RECURSION_LIMIT
from verify.results import Result
from verify.suite import loading
from verify.suite.declarations import Suite


@contextmanager
def _limits_lifted() -> Iterator[None]:
    recursion, digits = sys.getrecursionlimit(), sys.get_int_max_str_digits()
    sys.setrecursionlimit(max(recursion, RECURSION_LIMIT))
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.setrecursionlimit(recursion)
        sys.set_int_max_str_digits(digits)


def load_suite(folder: str | Path) -> Suite:
    """Its paths are absolute, so it can be proved from any folder. May raise InputError."""
    return loading.load_suite(Path(folder).absolute())


def prove(
    suite: Suite | str | Path,
    *,
    only: str | Iterable[str] = (),
    patches: str | Path | Iterable[str | Path] = (),
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int = 1,
    cache: bool = True,
) -> list[Result]:
    """The results in the suite's order, as `pto-verify prove` finds them. Writes no report.

    Raises InputError for a bad suite or bad ASL.
    """
    if not timeout > 0 or jobs < 1:
        raise ValueError("`timeout` and `jobs` must be positive")
    with _limits_lifted():
        loaded = suite if isinstance(suite, Suite) else loading.load_suite(suite)
        selected = select(loaded, [only] if isinstance(only, str) else list(only))
        files = [patches] if isinstance(patches, str | os.PathLike) else patches
        inputs = read_inputs(loaded, selected, read_sources(files))
        options = Options(timeout=timeout, jobs=jobs, cache=cache_folder() if cache else None)
        run = decide_suite(loaded, selected, inputs, options)
    if run.was_interrupted:
        raise KeyboardInterrupt
    return run.results
