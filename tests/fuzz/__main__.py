"""Long runs: `python -m tests.fuzz TARGET COUNT [--first SEED]`."""

import argparse
import os
import shlex
import sys
import time
import traceback
from collections import Counter

from tests.fuzz.differential import compare_engines, compare_with_aslref
from tests.fuzz.programs import Generated
from tests.fuzz.revisions import compare_revisions
from tests.fuzz.suite_files import load_damaged_suite
from tests.fuzz.systems import compare_verdicts
from verify.cli.main import RECURSION_LIMIT

TARGETS = {
    "engines": compare_engines,
    "aslref": lambda seed: compare_with_aslref(seed, shlex.split(os.environ["ASLREF"])),
    "verdicts": compare_verdicts,
    "revisions": compare_revisions,
    "suites": load_damaged_suite,
}
_REPORT_EVERY = 500


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz")
    parser.add_argument("target", choices=[*TARGETS, "show"])
    parser.add_argument("count", type=int, help="how many seeds; for `show`, the seed")
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    arguments = parser.parse_args()
    if arguments.target == "show":
        print(Generated(arguments.count).text)
        return 0
    if arguments.target == "aslref" and not os.environ.get("ASLREF"):
        parser.error("ASLREF is not set")
    sys.setrecursionlimit(RECURSION_LIMIT)
    sys.set_int_max_str_digits(0)
    tally, failed = Counter(), []
    for done, seed in enumerate(range(arguments.first, arguments.first + arguments.count), 1):
        try:
            tally += TARGETS[arguments.target](seed)
        except Exception:
            failed.append(seed)
            print(f"seed {seed}: {traceback.format_exc(limit=-3)}", flush=True)
        if done % _REPORT_EVERY == 0 or done == arguments.count:
            counts = ", ".join(f"{number} {name}" for name, number in tally.most_common())
            spent = f"{time.process_time():.0f} s of CPU"
            print(f"{done} seeds, {len(failed)} failed, {spent}: {counts}", flush=True)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
