"""The files that a command writes: checked before its work, and never one of its inputs."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from functools import wraps
from itertools import permutations
from pathlib import Path

from verify.asl.folders import is_inside
from verify.cli import values
from verify.cli.values import STANDARD_OUTPUT
from verify.concrete.entry import TEST_MAIN
from verify.errors import InputError
from verify.files import is_stream, require_writable, write_text
from verify.report.files import Stems
from verify.report.json_report import stopped_shard_text
from verify.report.junit import junit_text
from verify.report.places import repository_root
from verify.report.sarif import sarif_text
from verify.report.workflow_commands import inert
from verify.results import Cause, Failure, Kind, Result, Verdict
from verify.suite.declarations import Suite
from verify.suite.programs import expanded_path

REPORTS = {
    "json": "all the results, for other programs and for merge",
    "junit": "JUnit XML",
    "sarif": "SARIF 2.1.0, for code scanning",
    "html": "one page, with each trace step by step",
}
DEFAULT_OUT = Path("out")

# Options that name what a command reads.
_SOURCE_OPTIONS = ("sources", "patch", "tests", "old", "new", "common")
_REPORT_OPTIONS = ("baseline", "reports")
_SOURCE_SUFFIXES = (".asl", ".yaml", ".yml", ".py")
_OPENING_CHARACTERS = 1 << 16
_OPENS_REPORT = re.compile(r'\s*(<[?!\w]|\{\s*"(format|\$schema|results|version|#meta)")')
_DECLARES = re.compile(
    r"(?m)^\s*(//|/\*|(\w+ +)*(func|accessor|type|var|let|constant|config) +\w+\s*(of|[({:=;])"
    r"|(encoding|properties|sources) *:|class \w+\()"
)
_HAS_MAIN = re.compile(rf"\bfunc\s+(main|{TEST_MAIN})\b")

_Command = Callable[[argparse.Namespace], int]


def formatted(name: str, results: list[Result]) -> str:
    """In any of the formats but JSON."""
    if name == "html":
        from verify.report.html_report import html_text  # Jinja is slow to import.

        return html_text(results)
    return junit_text(results) if name == "junit" else sarif_text(results, repository_root())


def _opening(path: Path) -> str:
    if os.path.isfile(path) and not is_stream(path):
        with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(_OPENING_CHARACTERS)
    return ""


def _identity(path: str | Path) -> object:
    """The same through symbolic and hard links."""
    try:
        status = os.stat(path)
        return status.st_dev, status.st_ino
    except (OSError, ValueError):
        return os.path.abspath(path) if "\0" in str(path) else os.path.realpath(path)


def _named(arguments: argparse.Namespace, options: Iterable[str]) -> list[str | Path]:
    given = (getattr(arguments, option, None) or [] for option in options)
    return [path for each in given for path in (each if isinstance(each, list) else [each])]


class Outputs:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self._arguments = arguments
        self.reports: dict[str, Path] = {
            name: path for name in REPORTS if (path := getattr(arguments, name, None))
        }
        self._inputs = set(map(_identity, _named(arguments, _SOURCE_OPTIONS)))
        self._read_reports = set(map(_identity, _named(arguments, _REPORT_OPTIONS)))
        self._written: set[str] = set()
        self._piped = [name for name, path in self.reports.items() if path == STANDARD_OUTPUT]
        self._stdout = sys.stdout
        self._names: set[tuple[str, str]] = set()
        self.stems = Stems()

    def check(self) -> None:
        """Fail now, and not after the run."""
        if len(self._piped) > 1:
            raise InputError(f"--{self._piped[0]} and --{self._piped[1]} both name standard output")
        files = {f"--{n}": path for n, path in self.reports.items() if n not in self._piped}
        folders = {}
        for name in ("out", "itf", "emit_smt"):
            # The default is made only if there is a counterexample, so it may well be unusable.
            if (folder := getattr(self._arguments, name, None)) and folder is not DEFAULT_OUT:
                require_writable(folder, is_folder=True)
                folders[f"the folder {folder}"] = folder
        if folder := getattr(self._arguments, "emit_smt", None):
            files["--emit-smt"] = folder / "index.json"
        for option, path in files.items():
            require_writable(path)
            self._require_no_input(path, may_be_read=option == "--json")
        for (option, path), (other, second) in permutations((files | folders).items(), 2):
            if option in files and is_inside(second, path) and not is_stream(path):
                raise InputError(f"{option} and {other} both name {path}")

    def know(self, names: Iterable[tuple[str, str]]) -> None:
        """Encodings and ids, selected or not, so that no file's name depends on the selection."""
        self._names.update(names)
        self.stems = Stems(self._names)

    def protect(self, inputs: Iterable[str | Path], names: Iterable[tuple[str, str]] = ()) -> None:
        """Adds inputs that have come to light. `names` are the encodings and ids of the results."""
        self._inputs.update(map(_identity, inputs))
        self.check()
        self.know(names := list(names))
        stems = [self.stems.of(*name) for name in names]
        for option, suffix in (("out", ".asl"), ("itf", ".itf.json"), ("emit_smt", ".1.smt2")):
            if folder := getattr(self._arguments, option, None):
                for stem in stems:
                    self._require_generated(folder / f"{stem}{suffix}", suffix == ".asl")

    def _require_no_input(self, path: Path, *, may_be_read: bool) -> None:
        """A run may stop before it knows its sources, so what looks like one counts too."""
        opening, names = _opening(path), (path.name.lower(), os.path.realpath(path).lower())
        has_suffix = any(name.endswith(_SOURCE_SUFFIXES) for name in names)
        seems_source = (has_suffix and os.path.isfile(path)) or _DECLARES.search(opening)
        # The next run would take it for one.
        is_among = has_suffix and not self._inputs.isdisjoint(map(_identity, path.parents))
        is_read = _identity(path) in self._inputs or (
            not may_be_read and _identity(path) in self._read_reports
        )
        if is_stream(path) or not (is_read or is_among or seems_source):
            return
        if is_read or is_among or not _OPENS_REPORT.match(opening):
            raise _refusal(path)

    def _require_generated(self, path: Path, is_test: bool) -> None:
        """A test may replace a test, but no other ASL."""
        opening = _opening(path) if is_test else ""
        is_other_asl = _DECLARES.search(opening) and len(opening) < _OPENING_CHARACTERS
        is_read = _identity(path) in self._inputs or _identity(path) in self._read_reports
        if is_read or (is_other_asl and not _HAS_MAIN.search(opening)):
            raise _refusal(path)

    def write_file(self, path: Path, text: str) -> None:
        """One of those under --out, --itf or --emit-smt."""
        self._require_generated(path, path.suffix == ".asl" and bool(_HAS_MAIN.search(text)))
        write_text(path, text)

    def write(self, name: str, text: str) -> None:
        if name not in self._piped:
            write_text(self.reports[name], text)
        elif len(self._piped) == 1:
            self._stdout.buffer.write(inert(text).encode(errors="backslashreplace"))
            self._stdout.flush()
        self._written.add(name)

    def show_stop(self, error: InputError, *, only_stale: bool = False) -> None:
        """In place of the results, so that no earlier run's can pass for this one's."""
        position = error.span and error.span.position
        failure = Failure(Cause.BAD_INPUT, error.message, str(error), position)
        result = Result("", "pto-verify", Kind.TEST, Verdict.ERROR, Verdict.PASSED, failure=failure)
        shard = getattr(self._arguments, "shard", slice(None))
        # Only the commands that write every format have shards that are merged.
        is_shard = shard.step is not None and hasattr(self._arguments, "junit")
        for name, path in self.reports.items():
            if only_stale and not _OPENS_REPORT.match(_opening(path)):
                continue
            # The run may not have got far enough to know that it would be read as an input.
            if path.name.lower().endswith(_SOURCE_SUFFIXES) and not os.path.exists(path):
                continue
            with suppress(InputError):
                self._require_no_input(path, may_be_read=False)
                if name == "json" and is_shard:
                    self.write(name, stopped_shard_text(shard.start + 1, shard.step, str(error)))
                elif name != "json" and (is_stream(path) or not self._is_json(path)):
                    self.write(name, formatted(name, [result]))

    def _is_json(self, path: Path) -> bool:
        return "json" in self.reports and _identity(path) == _identity(self.reports["json"])

    def stopped(self, error: InputError) -> InputError:
        """Writes the error into the reports, and gives it back with a note on the JSON."""
        self.show_stop(error)
        path = self.reports.get("json")
        if path and "json" in self._written:
            error.add_note(f"note: {path} now says that this shard stopped")
        elif path and os.path.isfile(path) and not is_stream(path):
            error.add_note(f"note: {path} was left as it was")
        return error

    @contextmanager
    def claimed(self) -> Iterator[None]:
        try:
            self.check()
            self.show_stop(InputError("the run did not finish"), only_stale=True)
            # A report on standard output must be all that is there.
            with redirect_stdout(sys.stderr if self._piped else sys.stdout):
                yield
        except InputError as error:
            raise self.stopped(error) from None


def named_files(suite: Suite) -> list[Path]:
    """The suite's two folders, and the sources and reference models that its encodings name."""
    paths = [suite.folder / "encodings", suite.folder / "properties"]
    for encoding in suite.encodings.values():
        for text in filter(None, (*encoding.sources, encoding.reference)):
            with suppress(InputError):  # A run that needs it will say so.
                paths.append(expanded_path(encoding, text))
    return paths


def _refusal(path: Path) -> InputError:
    message = f"will not write {path}: it is a source, a test, a suite file or another input"
    return InputError(message, hint="give the output another name")


def after_bad_usage(words: Sequence[str], message: str) -> list[str]:
    """Puts the error in whatever reports the command line seems to name, and gives the notes."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    for name in ("json",) if words[0] in ("clauses", "mutate") else (*REPORTS, "baseline"):
        parser.add_argument(f"--{name}", type=values.report_file, nargs="?")
    parser.add_argument("--shard", nargs="?")
    arguments, others = parser.parse_known_args(words[1:])
    arguments.sources = [word.rpartition("=")[2] for word in others]
    try:
        arguments.shard = values.shard(arguments.shard) if arguments.shard else slice(None)
    except argparse.ArgumentTypeError:
        arguments.shard = values.shard("1/1")
    return getattr(Outputs(arguments).stopped(InputError(message)), "__notes__", [])


def writes_reports(command: _Command) -> _Command:
    """The command finds its `Outputs` in `arguments.outputs`."""

    @wraps(command)
    def guarded(arguments: argparse.Namespace) -> int:
        arguments.outputs = Outputs(arguments)
        with arguments.outputs.claimed():
            return command(arguments)

    return guarded
