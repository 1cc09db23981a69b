"""The ASL text, the native floats, the solvers' theory and ASLRef must give the same bits."""

import random
import struct
import subprocess
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.asl import load_program, read_sources
from verify.concrete import DynamicError, Machine
from verify.concrete.binary64 import NATIVES
from verify.library import BINARY64
from verify.smt import bitwuzla_solver, logic
from verify.smt.bitvectors import bits
from verify.smt.integers import signed
from verify.smt.model import Model
from verify.smt.printer import to_script
from verify.smt.reals import real
from verify.smt.solvers import Z3, Status
from verify.smt.tactics.narrowing import Narrowing
from verify.smt.terms import INT, TRUE, bits_sort, make, symbol
from verify.source import Source
from verify.symbolic.execution import Settings
from verify.symbolic.executor import Executor, State

SIGN, INFINITY, NAN = 1 << 63, 0x7FF0 << 48, 0x7FF8 << 48
ARITHMETIC = ["Binary64Add", "Binary64Subtract", "Binary64Multiply", "Binary64Divide"]
BINARY = [*ARITHMETIC, "Binary64Equal", "Binary64Less", "Binary64LessOrEqual"]


def pattern(number):
    return int.from_bytes(struct.pack(">d", number))


CLASSES = {
    "Zero": [0],
    "Subnormal": [1, 3, (1 << 52) - 1],
    "Normal": [1 << 52, INFINITY - 1, *map(pattern, [0.5, 1.0, 1 + 2**-52, 2**-53, 3.0, 2.0**970])],
    "Infinite": [INFINITY],
    "NaN": [NAN, INFINITY + 1],
}
EDGES = [sign | edge for edges in CLASSES.values() for edge in edges for sign in (0, SIGN)]
EDGE_PAIRS = list(product(EDGES, repeat=2))
FEW_EDGES = [
    0,
    SIGN,
    3,
    SIGN | 3,
    pattern(0.5),
    INFINITY - 1,
    INFINITY,
    SIGN | INFINITY,
    SIGN | NAN,
]
# Around the first tie, the first carry into the exponent, and overflow.
WHOLE = [0, 1, 2**53 + 1, 2**53 + 3, 2**64 - 1, 2**1024 - 2**970 - 1, 2**1024 - 2**970, 2**1100]
WHOLE += [-n for n in WHOLE]
REALS = [Fraction(n, 2**1076) for n in (0, 1, 2, 3, 6, -1, -3)] + [
    Fraction(-1, 10),
    Fraction(9**400),
]

patterns = st.sampled_from(EDGES) | st.floats().map(pattern) | st.integers(0, 2**64 - 1)


def library(*patches):
    return load_program(read_sources([BINARY64]), patches=[Source("p.asl", p) for p in patches])


@pytest.fixture(scope="module")
def program():
    return library()


@pytest.fixture(scope="module")
def native(program):
    machine = Machine(program)
    return lambda name, *arguments: machine.call(name, arguments)


@pytest.fixture(scope="module")
def text(program):
    machine = Machine(program, natives={})
    return lambda name, *arguments: machine.call(name, arguments)


@cache
def executor(program):
    return Executor(program, {}.get, Settings())


def encode(program, name, *arguments):
    return executor(program).call(name, arguments, State({}.get)).value


def operands():
    return symbol("a", bits_sort(64)), symbol("b", bits_sort(64))


@pytest.mark.parametrize("name", BINARY)
def test_every_pair_of_edge_cases(program, native, text, name):
    a, b = operands()
    term = encode(program, name, a, b)
    for x, y in EDGE_PAIRS:
        expected = text(name, x, y)
        assert native(name, x, y) == expected, (hex(x), hex(y))
        assert Model({a: x, b: y}).value(term) == expected, (hex(x), hex(y))
        # A constant operand takes short cuts of its own.
        assert Model({a: x}).value(encode(program, name, a, bits(64, y))) == expected


@settings(max_examples=300)
@given(patterns, patterns, st.integers(-3, 3))
def test_random_and_adjacent_operands(native, text, x, y, step):
    for name, other in product(BINARY, (y, (x + step) % 2**64)):
        assert native(name, x, other) == text(name, x, other)


def test_every_nan_result_is_the_same(native):
    results = {native(name, x, y) for name in ARITHMETIC for x, y in EDGE_PAIRS}
    assert {result for result in results if result & ~SIGN > INFINITY} == {NAN}


@pytest.fixture(params=["z3", "bitwuzla"])
def solver(request):
    if request.param == "bitwuzla" and not bitwuzla_solver.is_installed():
        pytest.skip("bitwuzla is not installed")
    return Z3() if request.param == "z3" else bitwuzla_solver.Bitwuzla()


def admits_only(solver, cases):
    """Whether each case's premise lets the solver find the expected value, and no other."""
    given = logic.all_of(pinned for pinned, _ in cases)
    right = logic.all_of(agrees for _, agrees in cases)
    scripts = (to_script(logic.and_(given, goal)) for goal in (right, logic.not_(right)))
    answers = [solver.check(script, 100, 100).status for script in scripts]
    return answers == [Status.SAT, Status.UNSAT]


@pytest.mark.parametrize("name", ARITHMETIC)
def test_the_floating_point_theory(program, text, solver, name):
    term = encode(program, name, *operands())
    cases = []
    for x, y in product(FEW_EDGES, repeat=2):
        # Built directly, so that the solver works it out and not our own folding.
        unfolded = make(term.op, (bits(64, x), bits(64, y)), term.sort)
        cases.append((TRUE, logic.eq(unfolded, bits(64, text(name, x, y)))))
    assert admits_only(solver, cases)


def test_integers(program, native, text, solver):
    cases = []
    for position, n in enumerate(WHOLE):
        expected = text("Binary64FromInteger", n)
        assert native("Binary64FromInteger", n) == expected
        unbounded = symbol("n", INT)
        term = encode(program, "Binary64FromInteger", unbounded)
        assert Model({unbounded: n}).value(term) == expected
        given = symbol(f"n{position}", bits_sort(n.bit_length() + 2))
        term = encode(program, "Binary64FromInteger", signed(given))
        case = logic.eq(given, bits(given.width, n)), logic.eq(term, bits(64, expected))
        cases.append(tuple(Narrowing(part).formula for part in case))
    assert admits_only(solver, cases)


def test_reals(program, native, text):
    assert [text("Binary64FromReal", x) for x in REALS] == [
        *(0, 0, 0, 1, 2, SIGN, SIGN | 1),
        *(pattern(-0.1), INFINITY),
    ]
    for x in REALS:
        expected = text("Binary64FromReal", x)
        assert native("Binary64FromReal", x) == expected
        assert encode(program, "Binary64FromReal", real(x)).data == expected


@pytest.mark.parametrize("x", EDGES)
def test_exact_values(program, native, text, x):
    if x & INFINITY == INFINITY:
        for engine in (native, text):
            with pytest.raises(DynamicError):
                engine("Binary64ToReal", x)
        assert encode(program, "Binary64ToReal", bits(64, x)) is None
    else:
        expected = text("Binary64ToReal", x)
        assert native("Binary64ToReal", x) == expected
        assert encode(program, "Binary64ToReal", bits(64, x)).data == expected


def test_classes(program, text):
    a, _ = operands()
    members = {**CLASSES, "Finite": CLASSES["Zero"] + CLASSES["Subnormal"] + CLASSES["Normal"]}
    for (kind, edges), x in product(members.items(), EDGES):
        name = f"Binary64Is{kind}"
        assert (
            text(name, x) is Model({a: x}).value(encode(program, name, a)) is (x & ~SIGN in edges)
        )


def test_aslref_agrees(aslref, native, tmp_path):
    rng = random.Random(0)
    pairs = EDGE_PAIRS + [(rng.getrandbits(64), rng.getrandbits(64)) for _ in range(50)]
    calls = [(name, pair) for name in BINARY for pair in rng.sample(pairs, 200)]
    calls += [("Binary64FromInteger", (n,)) for n in WHOLE]

    def literal(value):
        return str(value).upper() if isinstance(value, bool) else f"'{value:064b}'"

    lines = [
        f"assert {name}({', '.join(map(literal if name in BINARY else str, arguments))})"
        f" == {literal(native(name, *arguments))};"
        for name, arguments in calls
    ]
    main = tmp_path / "main.asl"
    main.write_text("\n".join(["func main() => integer begin", *lines, "return 0; end;"]))
    run = subprocess.run([*aslref, BINARY64, main], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr


def test_both_engines_have_the_same_natives():
    from verify.symbolic.binary64 import _NATIVES

    assert set(_NATIVES) == set(NATIVES) >= set(BINARY)


ALL_NAN = "pure func Binary64IsNaN(x: bits(64)) => boolean begin return TRUE; end;"
FIRST = "pure func Binary64Add(a: bits(64), b: bits(64)) => bits(64) begin return a; end;"
ONE, TWO, THREE = map(pattern, (1.0, 2.0, 3.0))


def both_engines(program, name, x, y):
    a, b = operands()
    term = encode(program, name, a, b)
    return {Machine(program).call(name, [x, y]), Model({a: x, b: y}).value(term)}


@pytest.mark.parametrize(
    ("patch", "name", "expected"),
    [
        (FIRST, "Binary64Add", ONE),
        (FIRST, "Binary64Subtract", ONE),
        (FIRST, "Binary64Multiply", TWO),
        (ALL_NAN, "Binary64Divide", NAN),
        (ALL_NAN, "Binary64Less", False),
    ],
)
def test_a_patch_reaches_every_caller(patch, name, expected):
    assert both_engines(library(patch), name, ONE, TWO) == {expected}


def test_a_copy_is_native_only_while_it_is_unchanged():
    shipped = BINARY64.read_text()
    copy = load_program([Source("copy.asl", shipped)])
    assert both_engines(copy, "Binary64Add", ONE, TWO) == {THREE}
    edited = shipped.replace("!Binary64IsFinite(x) && !IsZero(x[51:0])", "TRUE")
    assert both_engines(load_program([Source(str(BINARY64), edited)]), "Binary64Add", ONE, TWO) == {
        NAN
    }
