"""Damaged programs get an error with a place, never a traceback or a hang.

FUZZ_CASES sets how many are tried, and FUZZ_SEED picks other ones.
"""

import os
import random
import re
import signal
from collections import Counter
from contextlib import contextmanager

import pytest

from verify.asl import load_program
from verify.asl.lexer import KEYWORDS
from verify.core.nodes import Local
from verify.errors import InputError
from verify.source import Source

CASES = int(os.environ.get("FUZZ_CASES", "3000"))
SEED = int(os.environ.get("FUZZ_SEED", "0"))
CPU_SECONDS_A_CASE = 10

TOKEN = re.compile(r"""'[^'\n]*'|"[^"\n]*"|\w+|\[\[|\]\]|[=<>!+:.&|]+|\S""")
OPERATORS = ["+", "-", "*", "DIV", "DIVRM", "MOD", "^", "<<", ">>", "::", "++", "==", "<", "AND"]
NUMBERS = ["0", "1", "2", "7", "64", "(-1)", "65536", "(2^64)", "(2^(2^40))", "0.5"]
ODDITIES = [*"(){}[],;:.-'\"\\\0\té", "[[", "]]", "/*", "//", "..", "'1x'", "''", "0x", "__x"]


def replacement(token, tokens, rng):
    """Mostly a token of the same kind, so that the program still parses and the checker sees it."""
    if rng.random() < 0.15:
        return rng.choice([*ODDITIES, *sorted(KEYWORDS)])
    if token in OPERATORS:
        return rng.choice(OPERATORS)
    names = [each for each in tokens if each.isidentifier() and each not in KEYWORDS] or ["x"]
    if token in ("var", "let", "constant", "config"):
        return rng.choice(["var", "let", "constant", "config"])
    if token[0].isdigit() or token in names:
        operand = rng.choice(NUMBERS if rng.random() < 0.4 else names)
        return operand if rng.random() < 0.7 else f"({token} {rng.choice(OPERATORS)} {operand})"
    return token


def mutated(text, donor, rng):
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        matches = list(TOKEN.finditer(text))
        lines = text.split("\n")
        choice = rng.random()
        if not matches or choice < 0.2:
            line = rng.choice(["", rng.choice(lines), rng.choice(donor.split("\n"))])
            position = rng.randrange(len(lines))
            lines[position : position + rng.randrange(2)] = [line]
            text = "\n".join(lines)
        elif choice < 0.25:
            text = text[: rng.choice(matches).start()] + text[rng.choice(matches).end() :]
        elif choice < 0.27:
            text = text[: rng.randrange(len(text))]
        else:
            tokens = [match[0] for match in matches]
            for match in rng.sample(matches, min(8, len(matches))):
                if (new := replacement(match[0], tokens, rng)) != match[0]:
                    text = text[: match.start()] + new + text[match.end() :]
                    break
    return text


def mutants(texts, count):
    for case in range(count):
        rng = random.Random(f"{SEED}/{case}")
        yield mutated(rng.choice(texts), rng.choice(texts), rng)


@pytest.fixture(scope="module")
def corpus(conformance):
    folder, expected = conformance
    texts = [(folder / name).read_text() for name in expected if "constraint-size" not in name]
    return [re.sub(r"//.*", "", text) for text in texts if len(text) < 4000]


@contextmanager
def watched(text):
    def hang(*_):
        raise TimeoutError

    previous = signal.signal(signal.SIGVTALRM, hang)
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS_A_CASE)
    try:
        yield
    except Exception as error:
        error.add_note(f"on this input:\n{text}")
        raise
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def is_accepted(action, text):
    source = Source("fuzz.asl", text)
    with watched(text):
        try:
            action(source)
        except InputError as error:
            assert error.span is not None and error.span.source is source, error
            assert re.match(r"fuzz\.asl:\d+:\d+: error: ", str(error))
            return False
    return True


def check(source):
    load_program([source]).check_all()


def test_damaged_programs(corpus):
    outcomes = Counter(is_accepted(check, text) for text in mutants(corpus, CASES))
    assert min(outcomes[True], outcomes[False]) > CASES // 20


def test_damaged_contracts_and_types(checked):
    program = checked("""
        type Entry of record {live: boolean, tag: bits(4) {[0] low}, size: integer{0..9}};
        var table: array [[4]] of Entry;
        func Drop(i: integer) begin table[[i]].live = FALSE; end;
        readonly func Size(i: integer) => integer begin return table[[i]].size; end;
    """)
    scope = [Local("i", program.parse_type(Source("type", "integer{0..3}")))]
    contracts = [
        "old(table[[i]].live) ==> (Size(i) + 1 <= 9 && table[[i]].tag.low == '1')",
        "unchanged(table[[i]], table) || (calls(Drop) == 2 && before(Drop, Size))",
        "(if called(Drop) then UInt(table[[0]].tag[i +: 1]) else i * 2) IN {0..3, 7}",
    ]
    types = ["array [[2 + 2]] of (Entry, integer{1, 3..5})", "bits(8) {[7:4] a {[0] b}}"]

    def contract(source):
        program.parse_contract(source, scope, after_call=True)

    outcomes = {is_accepted(contract, text) for text in mutants(contracts, CASES // 4)}
    assert outcomes == {True, False}
    outcomes = {is_accepted(program.parse_type, text) for text in mutants(types, CASES // 10)}
    assert outcomes == {True, False}
