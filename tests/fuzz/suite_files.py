"""Damaged suite files are loaded or refused with a message: no traceback, and no hang."""

import random
import re
import signal
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

from verify.driver.plan import bind_plan, read_inputs, select
from verify.errors import InputError
from verify.suite.loading import load_suite

_MOST_SECONDS = 5
MODEL = """
config SIZE: integer{1..8} = 4;
var r: integer;
func Reset() begin r = 0; end;
func Add(n: integer) => boolean begin for i = 1 to n do r = r + SIZE; end; return TRUE; end;
"""
FILES = {
    "encodings/e.yaml": """sources: [model.asl]
config: {SIZE: 2}
init: Reset
actions:
  - &step {call: Add, requires: n > 0}
  - <<: *step
abstract:
  Add: {modifies: [r], ensures: result}
assumes: |
  Text.
""",
    "properties/p.yaml": """encoding: e
properties:
  - id: a # first
    forall: {k: "integer{0..3}"}
    invariant: >-
      r >= k
    expect: refuted
  - {id: b, call: Add, from: any, ensures: 'old(r) <= r',
     loops: [{function: Add, invariant: i > 0}]}
  - {id: c, same: [Add, Add]}
""",
}
PIECES = (
    *":-[]{},&*!|>'\"#%@`?~\\\t\n\r\x00\x85\u2028\ufeff\u00e9",
    *("\n  ", "\n- ", ": ", "---\n", "...\n", "<<: ", "*step", "&a [*a]", "!!str ", "%YAML 9.9\n"),
    *(
        '"\\UFFFFFFFF"',
        '"\\ud800"',
        '"\\0"',
        "[" * 40,
        "9" * 5000,
        "null",
        "${X}",
        "[]",
        "{}",
        "''",
    ),
    *("safe", "reachable", "exists", "clause", "says", "number", "index", "result", "calls(Add)"),
)


@cache
def _folder():
    folder = tempfile.TemporaryDirectory()
    for part in ("encodings", "properties"):
        Path(folder.name, part).mkdir()
    Path(folder.name, "encodings", "model.asl").write_text(MODEL)
    return folder


def damaged(rng, text):
    tokens = re.findall(r"\w+|\s+|.", text)
    for _ in range(rng.choice((1, 1, 1, 2, 4))):
        at, other = rng.randrange(len(tokens)), rng.randrange(len(tokens))
        piece = rng.choice((rng.choice(PIECES), tokens[other], "".join(tokens[other : other + 9])))
        tokens[at : at + rng.choice((0, 1, 1, 4))] = rng.choice(([piece], [piece], [""]))
    return "".join(tokens)


def _hung(*_):
    raise TimeoutError(f"loading took over {_MOST_SECONDS} s of CPU")


def load_damaged_suite(seed):
    rng, folder = random.Random(seed), Path(_folder().name)
    victim = rng.choice(list(FILES))
    for name, text in FILES.items():
        (folder / name).write_text(damaged(rng, text) if name == victim else text, "utf-8")
    handler = signal.signal(signal.SIGVTALRM, _hung)
    signal.setitimer(signal.ITIMER_VIRTUAL, _MOST_SECONDS)
    try:
        suite = load_suite(folder)
        # No piece has a slash, so a damaged path stays in the folder unless it is one of these.
        if not any(path.text.startswith(("~", "..")) for path in suite.encodings["e"].sources):
            bind_plan(suite, chosen := select(suite, []), read_inputs(suite, chosen))
    except InputError as error:
        assert "error: " in str(error)
        return Counter(["refused"])
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
    return Counter(["loaded"])
