"""The memory-threading suite from cold, at its bound and the next; and the Python pass at scale.

python -m benchmarks.memory_threading [suite] [next-bound] [python]
"""

from __future__ import annotations

import argparse
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from benchmarks.pto_tests import PTO_VERIFY, Usage, measure
from models.memory_threading import ir
from models.memory_threading.add_memory import add_memory
from models.memory_threading.checker import check
from models.memory_threading.evaluator import evaluate
from models.memory_threading.irtypes import INTEGER, MEMORY, cn, tuple_type
from models.memory_threading.printer import show

ROOT = Path(__file__).resolve().parent.parent
NAME = "memory-threading.yaml"
LIMIT_SECONDS = 45
NEXT_BOUND = {"MAX_OPERATIONS_ACROSS_LAMBDAS": 4}
SIZES = (10_000, 100_000)
OPERATIONS_A_BLOCK = 10


def from_cold(overrides: dict[str, int]) -> Usage:
    encoding = yaml.safe_load((ROOT / "encodings" / NAME).read_text())
    encoding["config"] |= overrides
    with TemporaryDirectory() as scratch:
        suite = Path(scratch)
        (suite / "models").symlink_to(ROOT / "models")
        for folder in ("encodings", "properties"):
            (suite / folder).mkdir()
        (suite / "encodings" / NAME).write_text(yaml.safe_dump(encoding))
        (suite / "properties" / NAME).write_text((ROOT / "properties" / NAME).read_text())
        options = ["--timeout", "1800", "--out", str(suite / "out")]
        usage = measure([*PTO_VERIFY, "prove", scratch, *options], cache=suite / "cache")
    outcome = f"exit code {usage.exit_code}" if usage.exit_code else "every verdict as expected"
    print(", ".join(f"{name} = {value}" for name, value in encoding["config"].items()))
    print(
        f"  {usage.wall_seconds:.1f} s, {usage.cpu_seconds:.1f} s of CPU,"
        f" {usage.megabytes:.0f} MB; {outcome}",
        flush=True,
    )
    return usage


def chain_of_blocks(operations: int) -> ir.Program:
    """Blocks with no token, each of which stores through loaded pointers from placeholders."""
    root = block = ir.Lambda("f", cn(tuple_type(MEMORY, INTEGER, cn(INTEGER))))
    value = root.var[1]
    for number in range(operations // OPERATIONS_A_BLOCK):
        for _ in range(OPERATIONS_A_BLOCK // 2):
            value = ir.load(ir.store(ir.BOT, value, ir.literal(number)), value)[1]
        following = ir.Lambda(f"k{number}", cn(INTEGER))
        block.body = ir.call(following, value)
        block, value = following, following.var
    block.body = ir.call(root.var[2], value)
    return ir.Program((root,))


def python_model(operations: int) -> float:
    program = chain_of_blocks(operations)
    marks = [time.process_time()]
    output = add_memory(program)
    marks.append(time.process_time())
    faults = check(output)
    marks.append(time.process_time())
    show(output)
    marks.append(time.process_time())
    outcome = evaluate(output, [0])
    marks.append(time.process_time())
    if faults or len(outcome.loads) + len(outcome.stores) != operations:
        sys.exit("the output is wrong")
    phases = zip(("pass", "check", "print", "evaluate"), marks, marks[1:], strict=False)
    times = ", ".join(f"{name} {end - start:.2f} s" for name, start, end in phases)
    print(f"{operations:,} operations, CPU: {times}", flush=True)
    return marks[1] - marks[0]


def main() -> int:
    parts = ["suite", "next-bound", "python"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; the default is all")
    chosen = parser.parse_args().parts or parts
    if unknown := set(chosen) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    passed = True
    if "suite" in chosen:
        usage = from_cold({})
        print(f"  the limit is {LIMIT_SECONDS} s")
        passed = not usage.exit_code and usage.wall_seconds < LIMIT_SECONDS
    if "next-bound" in chosen:
        passed &= not from_cold(NEXT_BOUND).exit_code
    if "python" in chosen:
        small, large = map(python_model, SIZES)
        print(f"ten times the operations take the pass {large / small:.1f} times as long")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
