"""A bug planted in the PTO specification fails the same sampled tests here as under ASLRef.

    PTO_SPEC=... ASLREF=... python -m benchmarks.planted_bugs

pto-verify runs the whole sample for each bug. ASLRef runs the tests that call the edited function,
and with --every-test all of them, which takes about two hours.
"""

from __future__ import annotations

import argparse
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.pto_tests import Checkout, required
from verify.asl import load_program, read_source, read_sources
from verify.concrete import Hooks, Machine, main_key


class Bug(NamedTuple):
    function: str
    right: str
    wrong: str


BUGS = (
    Bug("AtomicValue", "old_value XOR operand", "old_value OR operand"),
    Bug("FrameSlotAddress", "(ordinal + 1) * 8", "ordinal * 8"),
    Bug("MultiplyWord", "LSL(left, bit_index)", "LSR(left, bit_index)"),
    Bug("SetCompressedCommitTarget", "TargetSet = TRUE", "TargetSet = FALSE"),
    Bug("TileIntegerBinaryValue", "left_value - right_value", "right_value - left_value"),
)


class Callees(Hooks):
    def __init__(self) -> None:
        self.keys: set[str] = set()

    def enter(self, key: str) -> None:
        self.keys.add(key)


def functions_called(checkout: Checkout, tests: list[Path]) -> dict[Path, set[str]]:
    specification = load_program(read_sources(checkout.sources))
    called = {}
    for test in tests:
        program, callees = specification.extended([read_source(test)]), Callees()
        Machine(program, hooks=callees).call(main_key(program), ())
        called[test] = callees.keys
    return called


def agree_on(bug: Bug, checkout: Checkout, sample: list[Path], for_aslref: list[Path]) -> bool:
    declaration = re.search(
        rf"^[a-z ]*func {bug.function}\(.*?^end;", checkout.specification, re.MULTILINE | re.DOTALL
    )
    if declaration is None or declaration[0].count(bug.right) != 1:
        sys.exit(f"{bug.function} is not as in v0.58.3")
    edited = declaration[0].replace(bug.right, bug.wrong)
    patch = checkout.scratch / "patch.asl"
    patch.write_text(edited)
    _, passed = checkout.under_pto_verify(sample, "--jobs=1", "--patch", patch)
    ours = [test.name for test in sample if not passed[test]]
    broken = checkout.specification.replace(declaration[0], edited)
    theirs = [test.name for test in for_aslref if checkout.under_aslref(test, broken).exit_code]
    print(f"{bug.function}: `{bug.right}` becomes `{bug.wrong}`")
    print(f"  pto-verify fails {len(ours)} of {len(sample)}:", *ours)
    print(f"  ASLRef fails {len(theirs)} of {len(for_aslref)}:", *theirs, flush=True)
    return bool(ours) and ours == theirs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every-test", action="store_true")
    every_test = parser.parse_args().every_test
    with TemporaryDirectory() as scratch:
        checkout = Checkout(Path(required("PTO_SPEC")).resolve(), Path(scratch))
        sample = checkout.sample(30, seed=1)
        called = functions_called(checkout, sample)
        agreed = 0
        for bug in BUGS:
            reaching = [test for test in sample if every_test or bug.function in called[test]]
            agreed += agree_on(bug, checkout, sample, reaching)
    print(f"{agreed} of {len(BUGS)} bugs fail the same tests under both")
    return 0 if agreed == len(BUGS) else 1


if __name__ == "__main__":
    sys.exit(main())
