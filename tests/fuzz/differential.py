"""One generated program on both engines, and on the concrete engine and ASLRef."""

import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from tests.fuzz.programs import Generated
from tests.symbolic.agreement import (
    Comparison,
    Disagreement,
    Ending,
    cutting_every_loop,
    program_of,
)
from verify.concrete import DynamicError, Machine, main_key
from verify.core.effects import EffectAnalysis
from verify.smt.terms import forget_all
from verify.symbolic.execution import Settings

RUNS = 4
# A solver costs more than all the rest, so each use of it gets one program in this many.
SOLVER_TURN = 8
_MOST_PASSES = 4  # of any generated loop


def _rougher_settings(program, generated, seed):
    """An encoding that has more behaviours than the program, if it is this seed's turn."""
    if seed % SOLVER_TURN in (1, 2) and (" do\n" in generated.text or "until" in generated.text):
        return "cut", cutting_every_loop(program)
    if seed % SOLVER_TURN == 3 and "func F" in generated.text:
        callees = EffectAnalysis(program).of_function("Entry").calls
        own = frozenset(key for key in callees if not program.function(key).is_library)
        return "hidden", Settings(_MOST_PASSES, hidden=own)
    return None, None


def compare_engines(seed):
    """How the runs ended. Raises Disagreement."""
    forget_all()
    generated, tally = Generated(seed), Counter()
    program = program_of(generated.text)
    machine = Machine(program)
    unrolled = Comparison(program, "Entry", Settings(_MOST_PASSES), machine)
    runs = [generated.inputs() for _ in range(RUNS)]
    for arguments, state in runs:
        ending = unrolled.check(*arguments, state=state)
        if not isinstance(ending, Ending):
            raise Disagreement(f"the encoding has a gap: {ending.reason}, at {ending.span}")
        tally[ending.error.name if ending.error else "completed"] += 1
    name, settings = _rougher_settings(program, generated, seed)
    if settings is not None or seed % SOLVER_TURN == 0:
        encoded = unrolled if settings is None else Comparison(program, "Entry", settings, machine)
        for arguments, state in runs[: 1 if settings is None else 2]:
            is_decided = encoded.check_with_solver(*arguments, state=state, effort=0.25)
            tally[f"solver, {name or 'unrolled'}" if is_decided else "solver, undecided"] += 1
    return tally


def compare_with_aslref(seed, command):
    text, pieces = Generated(seed).with_main(RUNS), []
    program = program_of(text)
    try:
        code = Machine(program, output=pieces.append).call(main_key(program), [])
    except DynamicError:
        code = 1
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "generated.asl")
        path.write_text(text)
        theirs = subprocess.run([*command, path], capture_output=True, text=True, timeout=300)
    is_refused = any(f"ASL {kind} error" in theirs.stderr for kind in ("Type", "Grammar", "Static"))
    # ASLRef crashes on an index that fits no machine word, which is an error all the same.
    their_code = 1 if "exception Z.Overflow" in theirs.stderr else theirs.returncode
    if is_refused or (their_code, theirs.stdout) != (code, "".join(pieces)):
        raise Disagreement(f"we give {code} and {''.join(pieces)!r}; ASLRef gives {theirs}")
    return Counter(["failed" if code else "completed"])
