"""What certificates and the cache save, and the CPU time against another checkout.

python -m benchmarks.pipeline proofs
PTO_SPEC=... python -m benchmarks.pipeline resweep [LEAVES]
PTO_SPEC=... python -m benchmarks.pipeline against CHECKOUT [bundled | clauses | sweep ...]
"""

from __future__ import annotations

import json
import random
import shutil
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from glob import escape
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.pto_tests import PTO_VERIFY, Usage, measure, required
from verify import Verdict, load_suite
from verify.asl import load_program, read_sources
from verify.asl.outline import outline
from verify.core.effects import EffectAnalysis
from verify.core.nodes import Function
from verify.recursion import RECURSION_LIMIT
from verify.sweeping.call_graph import CallGraph

ROOT = Path(__file__).resolve().parent.parent
ENTRY = "--entry=ExecutePTOInstruction"


def _verdicts(report: Path) -> dict[tuple[str, str], str]:
    results = json.loads(report.read_text())["results"]
    return {(each.get("encoding", ""), each["id"]): each["verdict"] for each in results}


def _pto(root: Path) -> list[Path]:
    return [root / "asl", root / "build/decoders.asl"]


def proofs(scratch: Path) -> None:
    """Finding the proofs is timed without writing them, which takes more."""
    proved = [s for s in load_suite(ROOT).properties if s.expected is Verdict.PROVED]
    prove: list[str | Path] = [*PTO_VERIFY, "prove", ROOT, "--no-cache", f"--out={scratch}/out"]
    only, folder = [f"--only={escape(each.name)}" for each in proved], f"--proofs={scratch}/proofs"
    written = measure([*prove, folder])
    runs = [measure([*prove, *more]) for more in (only, [*only, folder, "--no-search"])]
    whole = measure([*prove, folder, "--no-search"])
    assert not any(run.exit_code for run in (written, *runs, whole))
    found, checked = (run.cpu_seconds for run in runs)
    print(f"{len(proved)} proofs: found in {found:.1f} s, checked in {checked:.1f} s", end="")
    print(
        f" ({checked / found:.2f}); the whole suite: {whole.cpu_seconds / written.cpu_seconds:.2f}"
    )
    sizes = [path.stat().st_size for path in scratch.glob("proofs/**/*.json")]
    print(f"{len(sizes)} files, of {median(sizes):.0f} bytes at the median and {sum(sizes)} in all")


def _leaves(sources: Sequence[Path], count: int) -> list[Function]:
    """Handwritten functions that are called, and that call none but the library's."""
    program = load_program(read_sources(sources))
    graph = CallGraph(program, EffectAnalysis(program))
    callees = {key: graph.calls(key) for key in graph.functions}
    called = {call.callee for calls in callees.values() for call in calls}
    leaves = [graph.functions[key] for key in sorted(called) if not callees[key]]
    own = [leaf for leaf in leaves if Path(leaf.span.source.path).is_relative_to(sources[0])]
    return random.Random(0).sample(own, count)


def resweep(scratch: Path, count: str = "9") -> None:
    sources = _pto(scratch)
    shutil.copytree(Path(required("PTO_SPEC"), "asl"), sources[0])
    sources[1].parent.mkdir()
    shutil.copy(Path(required("PTO_SPEC"), "build/decoders.asl"), sources[1])
    sweep: list[str | Path] = [*PTO_VERIFY, "sweep", *sources, ENTRY, f"--out={scratch}/out"]
    first = measure(sweep, scratch / "cache").cpu_seconds
    print(f"the first sweep: {first:.0f} s of CPU", flush=True)
    print(f"with no edit: {measure(sweep, scratch / 'cache').cpu_seconds / first:.3f}", flush=True)
    ratios = []
    for leaf in _leaves(sources, int(count)):
        source = leaf.span.source
        declared = next(each for each in outline(source).subprograms if each.name == leaf.name)
        at = source.text.index("begin", declared.begin) + len("begin")
        Path(source.path).write_text(f"{source.text[:at]}\n    let edited = 0;{source.text[at:]}")
        usage = measure(sweep, scratch / "cache")
        assert usage.exit_code == 1
        ratios.append(usage.cpu_seconds / first)
        print(f"after an edit to {leaf.name}: {ratios[-1]:.3f}", flush=True)
    print(f"median: {median(ratios):.3f}")


def running(checkout: Path) -> list[str]:
    """That checkout's command, with this environment's libraries."""
    return ["env", f"PYTHONPATH={checkout}", sys.executable, "-P", "-m", "verify"]


def side_by_side(
    scratch: Path, checkout: Path, words: Sequence[str | Path]
) -> tuple[Usage, Usage, dict[str, tuple[str, str]]]:
    """That checkout's use and this one's, and the verdicts that differ.

    Both run at once, a worker each, so that they share the noise.
    """
    commands: list[list[str | Path]] = [
        [*running(code), *words, "--jobs=1", f"--json={scratch}/{side}.json"]
        + ([] if words[0] == "test" else [f"--out={scratch}/{side}"])
        for side, code in (("old", checkout), ("new", ROOT))
    ]
    with ThreadPoolExecutor() as pool:
        old, new = pool.map(measure, commands, (scratch / "old-cache", scratch / "new-cache"))
    before, after = (_verdicts(scratch / f"{side}.json") for side in ("old", "new"))
    return (
        old,
        new,
        {key[1]: (before[key], after[key]) for key in before if before[key] != after[key]},
    )


def against(scratch: Path, checkout: str, *parts: str) -> None:
    """On that checkout's suites."""
    for part in parts or ("bundled", "clauses", "sweep"):
        words: Sequence[str | Path] = ["prove", "--no-cache", checkout]
        if part == "clauses":
            words = ["prove", "--no-cache", Path(checkout, "examples/pto-spec")]
        elif part == "sweep":
            words = ["sweep", *_pto(Path(required("PTO_SPEC"))), ENTRY]
        *usages, changed = side_by_side(scratch, Path(checkout), words)
        old, new = (usage.cpu_seconds for usage in usages)
        print(
            f"{part}: {new:.1f} s against {old:.1f} s ({new / old:.2f}); changed: {changed}",
            flush=True,
        )


if __name__ == "__main__":
    sys.setrecursionlimit(RECURSION_LIMIT)
    with TemporaryDirectory() as folder:
        match sys.argv[1:]:
            case ["proofs"]:
                proofs(Path(folder))
            case ["resweep", *rest]:
                resweep(Path(folder), *rest)
            case ["against", other, *rest]:
                against(Path(folder), other, *rest)
            case _:
                sys.exit(__doc__)
