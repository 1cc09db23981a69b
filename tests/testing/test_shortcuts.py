"""The machine that runs tests takes shortcuts. It must end just as the plain one does."""

from random import Random

import pytest

from tests.fuzz.programs import Generated
from verify import tuning
from verify.asl import load_program
from verify.concrete import DynamicError, Machine
from verify.errors import InputError
from verify.source import Source
from verify.testing.machine import SuiteMachine

GLOBALS = """
type Oops of exception {code: integer};
var A: integer; var B: integer; var Row: array [[70]] of integer;
func Check(n: integer) begin assert n != 3; end;
func Peek() => integer begin return A; end;
func Say() => integer begin println "said"; return 1; end;
pure func Half(n: integer) => integer begin return n DIV 2; end;
"""
STATEMENTS = [
    "A = A + 1;",
    "A = /* ; */ 0;",
    "B = B + n;",
    "Check(A);",
    "assert A < 4;",
    "Row[[A * 20]] = B;",
    'println "a;b", A;',
    "let x = A;",
    "B = x;",
    "if A == 2 then return; end;",
    "if A > 1 then if B > 0 then A = if B > 2 then 1 else 2; end; else B = 1; end;",
    "case A of when 0 => if B == 0 then B = 2; end; otherwise => pass; end;",
    "repeat B = B + 1; until B > 2;",
    "try if A == 1 then throw Oops {code = 1}; end; catch when Oops => B = 7; end;",
    "if B == 7 then throw Oops {code = 2}; end;",
    "for x = 0 to 69 do Row[[x]] = 0; end;",
    "for i = 0 to 68 do Row[[i]] = 1; end;",
    "for i = 0 to 70 do Row[[i]] = 2; end;",
    "for i = 0 to 69 do Row[[i]] = n; end;",
    "for i = 0 to 69 do Row[[i]] = Peek(); end;",
    "for i = 0 to 69 do Row[[i]] = Say(); end;",
    "for i = 0 to 69 do Row[[i]] = Half(A); end;",
    "for i = 0 to 69 do let old = Row[[i]]; Row[[i]] = old + B; end;",
]


@pytest.fixture(autouse=True)
def every_shortcut(monkeypatch):
    monkeypatch.setattr(tuning, "MIN_REPETITIVE_LENGTH", 0)
    monkeypatch.setattr(tuning, "MIN_REMEMBERED_WORK", 0)


def endings(kind, text, calls):
    printed, program = [], load_program([Source("spec.asl", text)])
    machine = kind(program, output=printed.append)
    for key, arguments, state in calls:
        for name, value in state.items():
            machine.write(name, value)
        try:
            yield machine.call(key, arguments)
        except (DynamicError, InputError) as error:
            yield str(error)
        yield [machine.read(name) for name in program.globals], "".join(printed)


def assert_alike(text, calls):
    assert list(endings(SuiteMachine, text, calls)) == list(endings(Machine, text, calls)), text


@pytest.mark.parametrize("seed", range(8))
def test_repeated_statements_and_loops_end_alike_and_fail_at_the_same_place(seed):
    random = Random(seed)
    for _ in range(12):
        some = random.sample(STATEMENTS, 5)
        bodies = ("\n  ".join(random.choices(some, k=random.randint(1, 7))) for _ in range(3))
        text = "".join(f"func P{k}(n: integer) begin\n  {x}\nend;\n" for k, x in enumerate(bodies))
        states = ({}, {"A": 0}, {"A": 0, "B": 0}, {"A": 2})
        calls = [
            (f"P{random.randrange(3)}", [random.randrange(2)], random.choice(states))
            for _ in range(12)
        ]
        assert_alike(GLOBALS + text, calls)


@pytest.mark.parametrize("seed", range(12))
def test_generated_programs_end_alike(seed):
    generated = Generated(seed)
    assert_alike(generated.text, [("Entry", *generated.inputs()) for _ in range(4)] * 2)


def test_a_test_that_replaces_a_function_does_not_get_the_code_of_another():
    text = "impdef func Value() => integer begin return 1; end; var A: integer;"
    text += "func Run() begin A = Value(); A = Value(); A = Value(); end;"
    specification = load_program([Source("spec.asl", text)])
    replacing = "implementation func Value() => integer begin return 2; end;"
    machine, seen = SuiteMachine(specification), []
    for test in ("", replacing, "", replacing):
        machine.switch_to(specification.extended([Source("test.asl", test)]))
        machine.call("Run", ())
        seen.append(machine.read("A"))
    assert seen == [1, 2, 1, 2]
