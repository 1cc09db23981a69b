"""A small suite in the current folder, and the command run on it as a user would."""

import json
from pathlib import Path
from typing import NamedTuple

from verify.cli.main import main

LOCK = """\
// NDF-BEGIN: LOCK-001
// At most one core MUST hold the lock.
// NDF-END: LOCK-001
type Core of integer{0..3};
var holders: bits(4);

readonly func IsFree() => boolean
begin
    return holders[2:0] == '000';
end;

func Acquire(core: Core) => boolean
begin
    if IsFree() then
        holders[core] = '1';
        return TRUE;
    end;
    return FALSE;
end;

func Release(core: Core)
begin
    assert holders[core] == '1';
    holders[core] = '0';
end;
"""
ENCODING = "sources: [../lock.asl]\nactions: [Acquire, Release]\n"
PROPERTIES = """\
encoding: lock
properties:
  - id: exclusive
    clause: LOCK-001
    invariant: BitCount(holders) <= 1
    expect: refuted
  - id: refusal
    call: Acquire
    from: any
    ensures: result || unchanged()
  - id: acquire-is-safe
    safe: Acquire
    from: any
"""
MEND = "holders[2:0] == '000'", "holders == '0000'"


class Ran(NamedTuple):
    code: int
    out: str
    err: str
    results: dict  # by id

    @property
    def verdicts(self):
        return {name: result["verdict"] for name, result in self.results.items()}

    @property
    def proved_afresh(self):
        return {name for name, result in self.results.items() if not result.get("cached")}


class Workspace:
    def __init__(self, capsys):
        self._capsys = capsys
        self.write("lock.asl", LOCK)
        self.write("encodings/lock.yaml", ENCODING)
        self.write("properties/lock.yaml", PROPERTIES)

    def write(self, path, text):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(text if isinstance(text, bytes) else text.encode())

    def edit(self, path, old, new):
        text = Path(path).read_text()
        assert old in text
        self.write(path, text.replace(old, new))

    def state(self, *properties):
        """In place of the suite's properties; each is the inside of a flow mapping."""
        items = "".join(f"  - {{{each}}}\n" for each in properties)
        self.write("properties/lock.yaml", f"encoding: lock\nproperties:\n{items}")

    def command(self, *words):
        try:
            code = main([str(word) for word in words])
        except SystemExit as stop:
            code = stop.code
        return Ran(code, *self._capsys.readouterr(), {})

    def reporting(self, *words, report="report.json"):
        ran = self.command(*words, "--json", report)
        results = json.loads(Path(report).read_text())["results"] if ran.code != 2 else []
        return ran._replace(results={result["id"]: result for result in results})

    def prove(self, *words, report="report.json"):
        return self.reporting("prove", "--jobs=1", *words, report=report)
