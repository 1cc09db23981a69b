"""Programs from reset on PTO: for the known findings, and in a sweep.

PTO_SPEC=... ASLREF=... python -m benchmarks.programs [--part findings|page|sweep] [--report FILE]

With the JSON report of such a sweep, it judges that in place of making one.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.pto_clauses import SUITE, cost, prove
from benchmarks.pto_tests import PTO_VERIFY, Checkout, measure, required
from verify import tuning
from verify.asl import load_program, read_sources
from verify.concrete import DynamicError
from verify.concrete.coverage import CoveredMachine
from verify.suite.loading import load_suite

INIT, ENTRY = "ResetProfileState", "ExecutePTOInstruction"
# A bundle whose PE mask is zero, or that faults, does not come back from this with that result.
RUNS_A_TILE_OPERATION = "ExecuteTileInstructionWithoutTimeWithAcceptedApplicabilityRules"
HARDEST = "tmax-reports-signalling-nan"  # It needs two bundles, and a constant of two words.
LEAST_OPERATIONS, MOST_SECONDS, MOST_WORDS = 70, 20 * 60, 12


def _fails_under_aslref(checkout: Checkout, test: str) -> bool:
    code = checkout.under_aslref(Path(test)).exit_code
    print(f"    ASLRef exits with {code}", flush=True)
    return code == 1


def findings(checkout: Checkout, report: Path | None) -> bool:
    known = (each for each in load_suite(SUITE).properties if each.expected.value == "refuted")
    usage, results = prove(checkout.scratch, "cold", *(f"--only={each.name}" for each in known))
    print(f"{len(results)} findings: {cost(usage)}")
    met = []
    for result in results:
        answer = result.get("from_init", {"status": "reached"})
        program = answer.get("program", result["counterexample"])
        print(f"  {result['id']}: {answer['status']}, {result['seconds']:.0f} s")
        if answer["status"] == "reached":
            words = [step["word"] for step in program["steps"] if not step.get("is_inner")]
            print(*(f"    {word}" for word in words), sep="\n")
            met += [len(words) <= MOST_WORDS, _fails_under_aslref(checkout, program["asl_test"])]
    hardest = next(result for result in results if result["id"] == HARDEST)
    return hardest["from_init"]["status"] == "reached" and all(met)


def page(checkout: Checkout, report: Path | None) -> bool:
    """The programs that the findings page gives."""
    met = []
    for program in sorted(SUITE.glob("programs/*.asl")):
        print(f"  {program.name}")
        met.append(_fails_under_aslref(checkout, str(program)))
    return all(met)


def _word(text: str) -> int:
    """From ASL's notation."""
    if text.startswith("0x"):
        return int(text.partition("[")[0], 16)
    return {"Zeros{64}": 0, "Ones{64}": 2**64 - 1}[text]


def _operations_run(checkout: Checkout, programs: Iterable[Any]) -> set[int]:
    program = load_program(read_sources(_sources(checkout)))
    machine, called = CoveredMachine(program, lambda each: each), set[tuple[Any, Any]]()

    def noting(run: Callable[..., Any]) -> Callable[..., Any]:
        def noted(rules: Any, family: Any, code: Any, operands: Any) -> Any:
            result = run(rules, family, code, operands)
            if result[0] == "TileExecution_Executed":
                called.add((family, code))
            return result

        return noted

    machine.wrap(RUNS_A_TILE_OPERATION, noting)
    machine.call(INIT, ())
    reset = machine.snapshot()
    for calls in programs:
        machine.restore(reset)
        try:
            for function, arguments in calls:
                word = _word(arguments["instruction"])
                machine.call(function, [word, arguments["length_bits"]], tuning.STEP_FUEL)
        except DynamicError:
            continue
    return {int(str(machine.call("DecodeTileOperation", each))) for each in called}


def _sources(checkout: Checkout) -> list[Path]:
    return [checkout.root / "asl", checkout.root / "build/decoders.asl"]


def sweep(checkout: Checkout, report: Path | None) -> bool:
    is_in_time = True
    if report is None:
        report = checkout.scratch / "sweep.json"
        options = ["--init", INIT, "--entry", ENTRY, "--jobs=2", "--no-cache", f"--json={report}"]
        out = f"--out={checkout.scratch / 'out'}"
        usage = measure([*PTO_VERIFY, "sweep", *_sources(checkout), *options, out])
        print(f"the sweep: {cost(usage)}")
        is_in_time = usage.wall_seconds < MOST_SECONDS
    whole = json.loads(report.read_text())
    coverage = next(each["coverage"] for each in whole["results"] if "coverage" in each)
    forms = (each for each in coverage["forms"] if each["decoder"] == "DecodeTileOperation")
    operations = _operations_run(checkout, (each["program"] for each in forms))
    functions = [each["blocks_run"] > 0 for each in coverage["functions"]]
    print(f"{coverage['steps']} steps ran {sum(functions)} of {len(functions)} functions")
    print(f"{len(operations)} tile operations ran with a PE mask and no fault")
    met = []
    for place in (each for each in whole["errors"] if each["reach"] == "init"):
        print(f"  {place['function']}: {place['text']}")
        met.append(_fails_under_aslref(checkout, place["reached_from"][0]["asl_test"]))
    return is_in_time and len(operations) >= LEAST_OPERATIONS and bool(met) and all(met)


def main() -> int:
    parts = {"findings": findings, "page": page, "sweep": sweep}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=parts)
    parser.add_argument("--report", type=Path)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        checkout = Checkout(Path(required("PTO_SPEC")).resolve(), Path(scratch))
        met = [parts[name](checkout, arguments.report) for name in arguments.part or parts]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
