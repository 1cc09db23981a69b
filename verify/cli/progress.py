"""A progress bar, where there is a terminal to show it on."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from verify.results import Result


@contextmanager
def progress(activity: str, total: int) -> Iterator[Callable[[str], None]]:
    """Gives a function to call with the name of each thing that is done."""
    if not sys.stderr.isatty():
        yield lambda name: None
        return
    latest = TextColumn("{task.description}", markup=False)
    columns = TextColumn(activity), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), latest
    # Workers are forked meanwhile, and must not inherit redirected streams.
    with Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda name: bar.update(task, advance=1, description=ascii(name)[1:-1])


@contextmanager
def announcing(
    activity: str, total: int, show: Callable[[Result], object]
) -> Iterator[Callable[[Result], None]]:
    """Gives a function to call with each result. A single one is left to the run's ending."""
    with progress(activity, total) as done:

        def arrived(result: Result) -> None:
            if total > 1:
                show(result)
            done(result.name)

        yield arrived
