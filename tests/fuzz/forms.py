"""Small instruction sets with claims about every word, against trying every state and word.

The thresholds are lowered, so that splits, hidden callees and lemmas about callees all take part.
The false claims are those that the fewest runs break.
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
from verify.concrete import DynamicError, Machine
from verify.driver.options import Options
from verify.results import Basis
from verify.smt.tactics import Tactic
from verify.source import Source

OPTIONS = Options(timeout=1, jobs=0, without=(Tactic.CONCRETE_RUNS, Tactic.EXHAUSTION))
FORMS = ("A", "B", "C", "D", "Illegal")
_STATE = """
type Form of enumeration {F_A, F_B, F_C, F_D, F_Illegal};
type Unit of enumeration {U_X, U_Y, U_Z};
type Index of integer {0..1};
var r: array [[2]] of bits(2); var pc: bits(2); var fault: boolean;
func Load(n: integer) begin r[[0]] = n[1:0]; r[[1]] = n[3:2]; pc = n[5:4]; fault = n[6] == '1'; end;
func Number() => integer begin return UInt(pc :: r[[1]] :: r[[0]]) + (if fault then 64 else 0); end;
readonly func UnitOf() => Unit
begin return if r[[1]] == '00' then U_X else if r[[1]][0] == '1' then U_Y else U_Z; end;
"""
# Each as a contract, and as plain ASL over the saved state.
_AFTER = (
    *((f"unchanged({x})", f"{x} == was_{x}") for x in ("pc", "fault")),
    *((f"unchanged(r[[{i}]])", f"r[[{i}]] == was_r[[{i}]]") for i in "01i"),
    ("unchanged(pc[0])", "pc[0] == was_pc[0]"),
    ("pc == old(pc) + 1", "pc == was_pc + 1"),
    ("unchanged_except(pc, fault, r[[1]])", "r[[0]] == was_r[[0]]"),
    ("unchanged_except(r, pc[1])", "fault == was_fault && pc[0] == was_pc[0]"),
    (
        "unchanged_except(pc, fault, r[[UInt(pc[0])]])",
        "r[[1 - UInt(was_pc[0])]] == was_r[[1 - UInt(was_pc[0])]]",
    ),
    *((each, each) for each in ("result", "!result", "fault", "!fault", "IsZero(r[[0]])")),
)
_STATES = (
    "IsZero(r[[0]])",
    "r[[i]] != '11'",
    "pc[0] == '0'",
    "!fault",
    "r[[1]] != pc",
    "pc != '11'",
)


def _block(rng, callees):
    def statement():
        plain = (
            *(
                "pc = pc + 2;",
                "pc = pc + 1;",
                "fault = TRUE;",
                "r[[1]] = value;",
                "r[[at]] = value;",
            ),
            *("if at != 0 then r[[at]] = value; end;", "r[[0]] = r[[0]] AND value;"),
            *("assert value != pc;", "if fault then return FALSE; end;"),
            "if TRUE then let was = r[[0]]; r[[0]] = value; pc[1] = r[[0]][1]; r[[0]] = was; end;",
        )
        arguments = rng.choice(("at, value", "1, value", "at, r[[0]]", "1, '01'"))
        calls = [
            f"if !{each}({arguments}) then fault = TRUE; return FALSE; end;" for each in callees
        ]
        calls += [f"- = {each}({arguments});" for each in callees]
        text = rng.choice(calls if calls and rng.random() < 0.6 else plain)
        test = rng.choice(("value == '11'", "r[[at]] == pc", "!fault", None, None))
        return f"if {test} then {text} end;" if test else text

    return f"begin {' '.join(statement() for _ in range(rng.randint(1, 2)))} return TRUE; end;"


def _specification(rng):
    """The markers record each decoder's result in the oracle's copy."""
    names, lines = [], []
    for number in range(7):
        body = _block(rng, rng.sample(names, min(len(names), 2)) if number > 1 else [])
        lines.append(f"func H{number}(at: Index, value: bits(2)) => boolean {body}")
        names.append(f"H{number}")
    patterns = ["".join(rng.choice("01x") for _ in range(2)) + rng.choice("01") for _ in range(5)]
    arms = (f"when '{p}' => return F_{rng.choice(FORMS[:4])};" for p in patterns)
    lines.append(
        f"pure func Decode(word: bits(5)) => Form begin case word[4:2] of {' '.join(arms)}"
        " otherwise => return F_Illegal; end; end;"
    )
    call = [f"return {rng.choice(names[2:])}(UInt(word[2]), word[1:0]);" for _ in range(6)]
    lines.append(
        "func Commit(word: bits(5)) => boolean begin let unit = UnitOf(); /*unit*/ case unit of"
        f" when U_X => {call[0]} when U_Y => {call[1]} when U_Z => {call[2]} end; end;"
    )
    early = rng.choice(("", "if word == '11111' then return FALSE; end;", "fault = FALSE;"))
    lines.append(
        f"func Step(word: bits(5)) => boolean begin {early} let form = Decode(word); /*form*/"
        f" case form of when F_A => {call[3]} when F_B => {call[4]} when F_C => {call[5]}"
        " when F_D => return Commit(word); otherwise => fault = TRUE; return FALSE; end; end;"
    )
    return _STATE + "\n".join(lines)


def _claim(rng):
    """Its keys, and a test in plain ASL of each step that it is about."""
    excepted = rng.sample([*FORMS, "X", "Y"], rng.choice((0, 0, 1, 2, 3)))
    keys = {"forall": {"i": "Index"}, **({"except": excepted} if excepted else {})}
    if rng.random() < 0.3:
        holds = " || ".join(rng.sample(_STATES, rng.randint(1, 2)))
        return keys | {"invariant": holds}, "TRUE", holds
    (a, plain_a), (b, plain_b) = rng.sample(_AFTER, 2)
    joint = rng.choice(("==>", "==>", "||", "&&", None))
    ensures, plain = (
        (f"({a}) {joint} ({b})", f"({plain_a}) {joint} ({plain_b})") if joint else (a, plain_a)
    )
    requires = rng.choice(("TRUE", "TRUE", "word[4] == '0'", "Decode(word) != F_A", *_STATES))
    keys |= {
        "call": "Step",
        "from": rng.choice(("any", "any", "reachable", "init")),
        "ensures": ensures,
    }
    return keys | ({} if requires == "TRUE" else {"requires": requires}), requires, plain


class Oracle:
    def __init__(self, text, claims):
        marked = text.replace("/*form*/", "seen = form;").replace(
            "/*unit*/", "unit_seen = unit; has_unit = TRUE;"
        )
        tests = [
            "var seen: Form; var unit_seen: Unit; var has_unit: boolean; var has_form: boolean;",
            "var was_r: array [[2]] of bits(2); var was_pc: bits(2); var was_fault: boolean;",
            "func Save() begin was_r = r; was_pc = pc; was_fault = fault;",
            "has_unit = FALSE; has_form = FALSE; end;",
        ]
        for name, position, inputs in (
            ("Before", 1, "word: bits(5)"),
            ("After", 2, "result: boolean"),
        ):
            rows = (f"Bit({n}, {claim[position]})" for n, claim in enumerate(claims))
            tests.append(
                f"func {name}({inputs}, i: Index) => integer begin return {' + '.join(rows)}; end;"
            )
        tests.append(
            "func Bit(n: integer, holds: boolean) => integer"
            " begin return if holds then 2 ^ n else 0; end;"
        )
        marked = marked.replace("seen = form;", "seen = form; has_form = TRUE;", 1)
        machine = self._machine = Machine(
            load_program([Source("m.asl", "\n".join([marked, *tests]))])
        )
        self._steps = {}  # by state: the forms, the next state, and for each i the two tests' bits
        for state, word in product(range(128), range(32)):
            machine.call("Load", (state,)), machine.call("Save", ())
            before = [machine.call("Before", (word, i)) for i in (0, 1)]
            try:
                result = machine.call("Step", (word,))
            except DynamicError:
                continue
            forms = {
                machine.read(x)[2:]
                for x, y in (("seen", "has_form"), ("unit_seen", "has_unit"))
                if machine.read(y)
            }
            after = [machine.call("After", (result, i)) for i in (0, 1)]
            step = forms, machine.call("Number", ()), list(zip(before, after, strict=True))
            self._steps.setdefault(state, []).append(step)

    def _reachable(self, excepted):
        states = [0]
        for state in states:
            for forms, following, _ in self._steps.get(state, ()):
                states += [following] if following not in states and not forms & excepted else []
        return states

    def failures(self, number, keys):
        """How many runs break it."""
        excepted, bit = set(keys.get("except", ())), 1 << number
        if "invariant" in keys:
            self._machine.call("Load", (0,))
            first = sum(not self._machine.call("After", (True, i)) & bit for i in (0, 1))
            starts = self._reachable(excepted)
        else:
            first, starts = (
                0,
                {"any": range(128), "init": [0]}.get(keys["from"]) or self._reachable(set()),
            )
        steps = (step for state in starts for step in self._steps.get(state, ()))
        tests = (pair for forms, _, pairs in steps if not forms & excepted for pair in pairs)
        return first + sum(bool(before & bit and not after & bit) for before, after in tests)


def try_forms(seed):
    rng, tally = random.Random(seed), Counter()
    text, claims = _specification(rng), [_claim(rng) for _ in range(40)]
    oracle = Oracle(text, claims)
    counted = sorted(((oracle.failures(n, each[0]), n) for n, each in enumerate(claims)))
    chosen = [
        *[pair for pair in counted if not pair[0]][:4],
        *[pair for pair in counted if pair[0]][:5],
    ]
    stated = {f"p{n}": claims[n][0] for _, n in chosen}
    encoding = {"actions": ["Step"], "split": ["Decode", "UnitOf"][: rng.choice((0, 0, 2))]}
    if rng.random() < 0.2:
        summary = {
            "requires": rng.choice(("at == 1", "!fault")),
            "ensures": rng.choice(_AFTER[:4])[0],
        }
        encoding["abstract"] = {f"H{rng.randrange(4)}": summary}
    limits = {
        "MIN_HIDDEN_WEIGHT": rng.choice((0, 20)),
        "MIN_SUMMARISED_WEIGHT": 0,
        "MIN_INNER_HANDLERS": 1,
        "MIN_SKELETON_SIZE": rng.choice((1, 4000)),
        "MIN_OPCODE_BITS": rng.choice((1, 4)),
        "PATIENCE": rng.choice((0, 4, 12)),
        "MAX_SLICE_WORK": rng.choice((0, 0.8)),
        "WHOLE_WORK": rng.choice((0, 0, 1)),
        "CASE_WORK": rng.choice((0.03, 2)),
        "MAX_DEPTH": 3,
    }
    with TemporaryDirectory() as folder, patch.multiple(tuning, **limits):
        results = decide_all(write_suite(Path(folder), text, stated, encoding), OPTIONS)
    for failures, number in chosen:
        result = results[f"p{number}"]
        verdict, bases = result.verdict.value, {each.basis for each in result.assumptions}
        is_loose = "abstract" in encoding  # A summary admits more runs, and may be assumed.
        # A name that the encoding finds no decoder for excepts nothing, and says so.
        is_stricter = any("no case" in each for each in result.warnings)
        wrong = {"error", "ill-defined"}
        if failures and Basis.SUMMARY_ASSUMED not in bases:
            wrong |= {"proved", "vacuous"} if "invariant" not in stated[result.id] else {"proved"}
        elif not (failures or is_loose or is_stricter):
            wrong.add("refuted")
        assert verdict not in wrong or (verdict == "vacuous" and "action" in result.reason), (
            text,
            encoding,
            stated[result.id],
            verdict,
            result.reason,
        )
        tally[f"{'false' if failures else 'true'} and {verdict}"] += 1
        tally["proved by cases"] += verdict == "proved" and bool(result.cases)
    return tally
