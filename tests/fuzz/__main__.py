"""Long runs: `python -m tests.fuzz TARGET COUNT [--first SEED] [--jobs N]`."""

import argparse
import multiprocessing
import os
import shlex
import sys
import time
import traceback
from collections import Counter
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from tests.fuzz.claims import campaign
from tests.fuzz.differential import compare_engines, compare_with_aslref
from tests.fuzz.forms import try_forms
from tests.fuzz.inference import try_inference
from tests.fuzz.passes import try_passes
from tests.fuzz.programs import Generated
from tests.fuzz.revisions import compare_revisions
from tests.fuzz.suite_files import load_damaged_suite
from tests.fuzz.systems import compare_verdicts
from verify.recursion import RECURSION_LIMIT

TARGETS = {
    "engines": compare_engines,
    "aslref": lambda seed: compare_with_aslref(seed, shlex.split(os.environ["ASLREF"])),
    "verdicts": compare_verdicts,
    "revisions": compare_revisions,
    "suites": load_damaged_suite,
    "claims": campaign.try_claims,
    "certificates": campaign.try_certificates,
    "inference": try_inference,
    "forms": try_forms,
    "passes": try_passes,
}
_REPORT_EVERY = 500


def _arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz")
    add = parser.add_argument
    add("target", choices=[*TARGETS, "show", "show-claims"])
    add("count", type=int, help="how many seeds; for `show` and `show-claims`, the seed")
    add("--first", type=int, default=0, metavar="SEED")
    add("--jobs", type=int, default=1, metavar="N", help="how many processes")
    add("--stop", action="store_true", help="at the first seed that fails")
    add("--out", type=Path, metavar="FOLDER", help="where `show-claims` writes its files")
    arguments = parser.parse_args()
    if arguments.target == "aslref" and not os.environ.get("ASLREF"):
        parser.error("ASLREF is not set")
    return arguments


def _try_seed(target, seed):
    """The seed, its counts, what went wrong, and the CPU time."""
    started, tally, failure = time.process_time(), Counter(), None
    try:
        tally = TARGETS[target](seed)
    except campaign.WrongVerdict as wrong:
        failure = str(wrong)
    except Exception:
        failure = traceback.format_exc(limit=-3)
    return seed, tally, failure, time.process_time() - started


def _counts(target, tally):
    if target == "claims":
        return campaign.summary(tally)
    return ", ".join(f"{number} {name}" for name, number in tally.most_common())


def main():
    arguments = _arguments()
    sys.setrecursionlimit(RECURSION_LIMIT)
    sys.set_int_max_str_digits(0)
    if arguments.target == "show":
        print(Generated(arguments.count).text)
        return 0
    if arguments.target == "show-claims":
        return int(campaign.show(arguments.count, arguments.out))
    seeds = range(arguments.first, arguments.first + arguments.count)
    tally, failed, seconds, each = Counter(), 0, 0.0, map
    with ExitStack() as stack:
        if arguments.jobs > 1:
            each = stack.enter_context(
                multiprocessing.get_context("fork").Pool(arguments.jobs)
            ).imap
        outcomes = each(partial(_try_seed, arguments.target), seeds)
        for done, (seed, counts, failure, spent) in enumerate(outcomes, 1):
            tally, seconds = tally + counts, seconds + spent
            if failure:
                failed += 1
                print(f"seed {seed}: {failure}", flush=True)
            is_last = done == arguments.count or (failure and arguments.stop)
            if done % _REPORT_EVERY == 0 or is_last:
                counts = _counts(arguments.target, tally)
                print(
                    f"{done} seeds, {failed} failed, {seconds:.0f} s of CPU: {counts}", flush=True
                )
            if is_last:
                break
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
