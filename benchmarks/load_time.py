"""CPU time to check the PTO specification, beside ASLRef's; and our parser beside Lark.

PTO_SPEC=... ASLREF=... python -m benchmarks.load_time
"""

from __future__ import annotations

import gc
import os
import shlex
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from lark import Lark

from benchmarks.pto_tests import PTO_VERIFY, Checkout, measure, required
from verify.asl import load_program, read_sources
from verify.asl.outline import outline

REPEATS = 3
MOST_COLD, MOST_AFTER_AN_EDIT = 3.0, 0.5


def seconds_of(command: Sequence[str | Path]) -> float:
    usage = measure(command)
    if usage.exit_code:
        sys.exit(f"failed: {shlex.join(map(str, command))}")
    return usage.cpu_seconds


def seconds_in(work: Callable[[], object]) -> float:
    gc.collect()
    gc.disable()
    started = time.process_time()
    work()
    seconds = time.process_time() - started
    gc.enable()
    return seconds


def edit_every_body(path: Path) -> None:
    text = path.read_text()
    path.write_text(text.replace("\nbegin\n", "\nbegin\n    pass;\n"))


def edit_one_body(path: Path) -> None:
    path.write_text(path.read_text().replace("\nbegin\n", "\nbegin\n    pass;\n", 1))


def edit_the_word_type(units: Path) -> None:
    """Much of the specification depends on this declaration."""
    (path,) = [path for path in units.rglob("*.asl") if "\ntype Word of" in path.read_text()]
    path.write_text(path.read_text().replace("\ntype Word of", "\ntype Word of "))


def main() -> int:
    with TemporaryDirectory() as name:
        root, scratch = Path(required("PTO_SPEC")), Path(name)
        units = Path(shutil.copytree(root / "asl", scratch / "asl"))
        decoders = Path(shutil.copy(root / "build/decoders.asl", scratch))
        busiest = max(units.rglob("*.asl"), key=lambda path: path.read_text().count("\nbegin\n"))
        os.environ["PTO_VERIFY_CACHE"] = str(scratch / "cache")

        def check_after(change: Callable[[], object]) -> float:
            def once() -> float:
                change()
                return seconds_of([*PTO_VERIFY, "check", units, decoders])

            return median(once() for _ in range(REPEATS))

        reference = [*shlex.split(required("ASLREF")), "--type-check-strict", "--no-exec"]
        theirs = median(
            seconds_of([*reference, root / "build/pto-spec.asl"]) for _ in range(REPEATS)
        )
        cold = check_after(lambda: shutil.rmtree(scratch / "cache", ignore_errors=True))
        unit = check_after(lambda: edit_every_body(busiest))
        generated = check_after(lambda: edit_one_body(decoders))
        shared_type = check_after(lambda: edit_the_word_type(units))

        sources = read_sources([root / "asl", root / "build/decoders.asl"])
        monolithic = Checkout(root, scratch).sources
        lark = Lark(
            Path(__file__).with_name("asl.lark").read_text(),
            parser="lalr",
            propagate_positions=True,
        )
        rows = {
            "ASLRef, checking only": theirs,
            "check, empty cache": cold,
            "check, every body of the largest unit edited": unit,
            "check, one body of the decoders edited": generated,
            "check, the type `Word` edited": shared_type,
            "loading for prove or run, no body read": seconds_in(lambda: load_program(sources)),
            "the same, with the 38 MB of generated helpers": seconds_in(
                lambda: load_program(read_sources(monolithic))
            ),
            "parsing alone, hand-written": seconds_in(
                lambda: [
                    each.bodies() for source in sources for each in outline(source).subprograms
                ]
            ),
            "parsing alone, Lark": seconds_in(
                lambda: [lark.parse(source.text) for source in sources]
            ),
        }
    print(f"{'':52}{'CPU s':>8}{'/ ASLRef':>10}")
    for label, seconds in rows.items():
        print(f"{label:52}{seconds:8.2f}{seconds / theirs:10.2f}")
    slowest_edit = max(unit, generated, shared_type)
    return int(cold > MOST_COLD * theirs or slowest_edit > MOST_AFTER_AN_EDIT * theirs)


if __name__ == "__main__":
    sys.exit(main())
