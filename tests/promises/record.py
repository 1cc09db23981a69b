"""Write release/recorded/ again: `python tests/promises/record.py CHECKOUT_OF_51aa4b9`.

It runs the release on release/inputs/. Never record from a later commit to make a test pass.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
INPUTS, RECORDED = HERE / "release" / "inputs", HERE / "release" / "recorded"

# By the name of the report that each writes.
REPORTING = {
    "prove": "prove --jobs 1",
    "undecided": "prove open --jobs 1",
    "sweep": "sweep queue.asl --entry Pop --jobs 1",
    "equiv": "equiv old.asl new.asl --jobs 1",
    "test": "test queue.asl --tests cases --jobs 1",
}
SHARDED = ("prove", "sweep", "test")
# What the generated tests of each command run against.
TRACED = {"prove": ["queue.asl"], "sweep": ["queue.asl"], "equiv": ["old.asl", "new.asl"]}
OTHERS = [
    "check queue.asl",
    "check absent.asl",
    "check old.asl new.asl",
    "run queue.asl cases/push.asl",
    "run queue.asl cases/pop.asl",
    "run --no-exec --type-check-strict queue.asl cases/pop.asl",
    "clauses",
    "mutate --only tally/never-negative --jobs 1",
    "schema report",
    "library binary64",
    "prove --only queue/* --jobs 1",
    "prove --only absent",
    "prove --shard 3/2",
    "prove --absent",
    "equiv old.asl new.asl --function Twice --jobs 1",
    "merge recorded/prove-1.json",
    "merge recorded/prove-1.json recorded/sweep-2.json",
]


def record(checkout, folder, cache):
    environment = {"PYTHONPATH": str(checkout), "PTO_VERIFY_CACHE": str(cache)}
    environment |= {"PATH": os.environ["PATH"], "PYTHONDONTWRITEBYTECODE": "1"}

    def python(*words):
        command = [sys.executable, *words]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

    def run(line):
        return python("-m", "verify", *line.split()).returncode

    def store(name, text):
        (folder / "recorded" / name).write_text(f"{text}\n")

    origin = python("-c", "import verify; print(verify.__file__)").stdout.strip()
    if not Path(origin).is_relative_to(checkout):
        sys.exit(f"{checkout} holds no `verify` package")
    codes = {}
    for name, line in REPORTING.items():
        out = f"--out recorded/{name} --itf recorded/{name}" if name in TRACED else ""
        codes[line] = run(f"{line} {out} --json recorded/{name}.json")
        for index in (1, 2) if name in SHARDED else ():
            shutil.rmtree(cache, ignore_errors=True)
            run(f"{line} {out} --shard {index}/2 --json recorded/{name}-{index}.json")
    codes |= {line: run(line) for line in OTHERS}
    store("exit_codes.json", json.dumps(codes, indent=1))
    store("traces.json", json.dumps({line: run(line) for line in trace_commands(folder)}, indent=1))
    printed = python(HERE / "interface.py")
    if printed.returncode:
        sys.exit(printed.stderr)
    described = json.dumps(json.loads(printed.stdout), indent=1)
    # One line for each argument.
    store("interface.json", re.sub(r"\{[^{}]*\}", lambda m: " ".join(m[0].split()), described))


def trace_commands(folder):
    for name, sources in TRACED.items():
        for path in sorted(folder.glob(f"recorded/{name}/**/*.asl")):
            if not path.name.endswith(".config.asl"):
                test = path.relative_to(folder)
                config = test.with_suffix(".config.asl")
                patch = f" --patch {config}" if (folder / config).exists() else ""
                yield from (f"run {source} {test}{patch}" for source in sources)


def main(checkout):
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(INPUTS, Path(scratch, "suite")).resolve()
        record(checkout, folder, Path(scratch, "cache"))
        for path in filter(Path.is_file, folder.glob("recorded/**/*")):
            text = path.read_text().replace(f"{folder}/", "")
            assert str(folder.parent) not in text and str(checkout) not in text, path
            path.write_text(text)
        shutil.rmtree(RECORDED, ignore_errors=True)
        shutil.copytree(folder / "recorded", RECORDED)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
