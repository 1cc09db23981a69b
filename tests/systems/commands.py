"""Running the command on the bundled suite, with edits planted in copies of its files."""

import json
from pathlib import Path

from verify.cli.main import main

ROOT = Path(__file__).resolve().parents[2]
TILE = ROOT / "models/pto/tile"
DISPATCH = ROOT / "models/pto/dispatch"


def verdicts(folder, *words):
    """The exit code, and each result by its id."""
    report = folder / "report.json"
    code = main([*map(str, words), "--out", str(folder / "out"), "--json", str(report)])
    return code, {result["id"]: result for result in json.loads(report.read_text())["results"]}


def prove(folder, only, *words):
    return verdicts(folder, "prove", ROOT, "--verbose", "--only", only, *words)


def edited_copy(folder, file, old, new):
    text = (ROOT / file).read_text()
    assert text.count(old) == 1
    copy = folder / Path(file).name
    copy.write_text(text.replace(old, new))
    return copy


def run_asl(*words):
    return main(["run", *map(str, words)])
