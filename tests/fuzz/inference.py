"""Small systems whose claims need a lemma or a loop invariant, against trying every state.

Only inference may decide them. The false claims are those that few states break, since a wrong
lemma is likeliest to cover one of those.
"""

import random
from collections import Counter
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.engines.suites import decide_all, write_suite
from verify import tuning
from verify.asl import load_program
from verify.concrete import Machine
from verify.core.values import frozen
from verify.driver.options import Options
from verify.smt.tactics import Tactic
from verify.source import Source

OPTIONS = Options(timeout=1, jobs=0, without=(Tactic.CONCRETE_RUNS, Tactic.EXHAUSTION))
_GLOBALS = "var x: integer; var y: integer; var w: bits(3); var on: array [[3]] of boolean;"
_NAMES = ("x", "y", "w", "on")


def _test(rng, numbers, flags=()):
    if flags and rng.random() < 0.35:
        return rng.choice(("", "!")) + rng.choice(flags)
    left, right = rng.sample(numbers, 2)
    right = rng.choice((right, f"{right} + 1", str(rng.randrange(7))))
    return f"{left} {rng.choice(('==', '!=', '<=', '<', '>='))} {right}"


def _clause(rng, numbers, flags=()):
    return " || ".join(_test(rng, numbers, flags) for _ in range(rng.randint(1, 3)))


def _action(rng, number):
    effects = (
        *(f"if {v} < 6 then {v} = {v} + {rng.choice('112')}; w = w + 1; end;" for v in "xy"),
        *(f"if {v} > 0 then {v} = {v} - 1; end;" for v in "xy"),
        "if x < 6 && y < 6 then x = x + 1; y = y + 1; end;",
        *("x = 0;", "y = x;", "w = w + 2;", "on[[p]] = TRUE;", "on[[p]] = FALSE;"),
        "if !on[[p]] && x < 6 then on[[p]] = TRUE; x = x + 1; end;",
    )
    guard = _test(rng, ("x", "y", "UInt(w)"), ("on[[p]]", "on[[0]]"))
    body = " ".join(rng.sample(effects, rng.randint(1, 2)))
    return f"func A{number}(p: integer {{0..2}}) begin if {guard} then {body} end; end;"


def _system(rng):
    """Its text, its encoding, and claims with whether each holds in each reachable state."""
    actions = [_action(rng, number) for number in range(rng.randint(2, 3))]
    claims = [
        _clause(rng, ("x", "y", "UInt(w)"), ("on[[i]]", "on[[j]]", "(i == j)")) for _ in range(30)
    ]
    checks = [
        f"func C{n}(i: integer {{0..2}}, j: integer {{0..2}}) => boolean begin return {claim}; end;"
        for n, claim in enumerate(claims)
    ]
    text = "\n".join([_GLOBALS, *actions])
    machine = Machine(load_program([Source("model.asl", "\n".join([text, *checks]))]))
    states, seen, truths = [machine.snapshot()], set(), [[] for _ in claims]
    for state in states:
        machine.restore(state)
        for n, own in enumerate(truths):
            own.append(all(machine.call(f"C{n}", row) for row in product(range(3), repeat=2)))
        for number, p in product(range(len(actions)), range(3)):
            machine.restore(state)
            machine.call(f"A{number}", (p,))
            if (key := frozen(tuple(map(machine.read, _NAMES)))) not in seen:
                seen.add(key)
                states.append(machine.snapshot())
    forall = {"i": "integer {0..2}", "j": "integer {0..2}"}
    stated = [{"forall": forall, "invariant": claim} for claim in claims]
    return (
        text,
        {"actions": [f"A{n}" for n in range(len(actions))]},
        zip(stated, truths, strict=True),
    )


def _function(rng):
    """Likewise, with a loop or a recursion, and each claim's truth for each input."""
    a, b = (rng.randint(0, 3) for _ in range(2))
    rare = f"n == {rng.randrange(20, 90)}"
    step = f"(if {rng.choice((rare, 'n > 40', 'FALSE'))} then {a} else {b})"
    body = rng.choice(
        (
            "var sum: integer = m; var n: integer = 0;"
            f" while n < top do sum = sum + {step}; n = n + 1; end;",
            f"var sum: integer = m; for n = 1 to top do sum = sum + {step}; end;",
            f"let n = top; let sum = if n == 0 then m else {step} + F((n - 1) as Count, m);",
        )
    )
    text = "type Count of integer {0..99};\nfunc F(top: Count, m: integer {0..2}) => integer"
    text += f"\nbegin {body} return sum; end;"
    numbers = ("result", "top", "m", f"{a} * top + m", f"{b} * top + m", "result MOD 2")
    claims = [_clause(rng, numbers) for _ in range(30)]
    checks = [
        f"func C{n}(top: Count, m: integer, result: integer) => boolean begin return {claim}; end;"
        for n, claim in enumerate(claims)
    ]
    machine = Machine(load_program([Source("model.asl", "\n".join([text, *checks]))]))
    rows = [(*row, machine.call("F", row)) for row in product(range(100), range(3))]
    truths = ([machine.call(f"C{n}", row) for row in rows] for n in range(len(claims)))
    return text, {}, zip(({"call": "F", "ensures": claim} for claim in claims), truths, strict=True)


def try_inference(seed):
    rng, tally = random.Random(seed), Counter()
    text, encoding, claims = (_system, _function)[seed % 2](rng)
    claims = list(claims)
    true = [stated for stated, truths in claims if all(truths)][:2]
    # The later its first failure, the better.
    false = sorted((pair for pair in claims if not all(pair[1])), key=lambda p: -p[1].index(False))
    limits = {"MAX_DEPTH": 2, "UNROLLINGS": (2,), "FIRST_ROWS_WORK": rng.choice((0, 0.001, 0.016))}
    for stated, holds in (
        *((each, True) for each in true),
        *((each, False) for each, _ in false[:2]),
    ):
        with TemporaryDirectory() as folder, patch.multiple(tuning, **limits):
            result = decide_all(write_suite(Path(folder), text, {"it": stated}, encoding), OPTIONS)[
                "it"
            ]
        verdict = result.verdict.value
        assert verdict != ("refuted" if holds else "proved") and verdict != "error", (text, stated)
        tally[f"{'true' if holds else 'false'} and {verdict}"] += 1
        tally["proved by inference"] += bool(result.inferred)
    return tally
