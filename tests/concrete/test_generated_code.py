"""Whatever the names in a program and however it nests, its Python means the same."""

import random

import pytest

from verify.concrete import DynamicError, Hooks

NAMES = ["lambda", "None", "def", "v1", "f1", "k1", "g1", "run", "fuel", "int", "range", "_class__"]


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_data(printed, name):
    record = f"type R of record {{{name}: integer}};"
    assert printed(f"var r: R; r.{name} = 3; print r.{name};", record) == "3"
    assert printed(f"{name} = 4; print {name};", f"var {name}: integer;") == "4"
    assert printed(f"for {name} = 1 to 2 do print {name}; end;") == "12"
    assert printed(f"{name}();", f"func {name}() begin print 5; end;", hooks=Hooks()) == "5"
    assert printed("var e: E; print e;", f"type E of enumeration {{{name}}};") == name


@pytest.mark.parametrize(
    "text",
    ['"); (assert false', "__class__", "'''", "{0} {} %s", "\\", "a\nb", "v1", "@ ? #"],
)
def test_strings_stay_data(printed, text):
    literal = '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
    body = f"var s = {literal}; print s ++ {literal}, s == {literal};"
    assert printed(body) == f"{text}{text}TRUE"
    assert printed("if TRUE then " * 60 + body + " end;" * 60) == f"{text}{text}TRUE"


def function(body):
    return f"func F(n: integer) => integer begin var r: integer = 0; {body} return r; end;"


@pytest.mark.parametrize("hooks", [None, Hooks()], ids=["plain", "hooked"])
@pytest.mark.parametrize("test", ["==", "<="])
def test_a_chain_of_thousands(load, test, hooks):
    arms = " els".join(f"if n {test} {i} then r = r + {i + 1};" for i in range(2500))
    machine = load(function(f"{arms} else r = -1; end;"), hooks=hooks)
    assert [machine.call("F", [n]) for n in (0, 24, 2499, 2500)] == [1, 25, 2500, -1]


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("if n > 0 then", "end;"),
        ("if n < 0 then pass; else pass;", "end;"),
        ("for i# = 1 to 1 do", "end;"),
        ("repeat", "until TRUE;"),
        ("try", "catch when E => pass; end;"),
        ("try throw E {-}; catch when E =>", "end;"),
    ],
)
def test_deeply_nested_statements(load, opening, closing):
    body = " ".join(opening.replace("#", str(i)) + " r = r + 1;" for i in range(150))
    body += " assert n != 3; if n == 2 then return -r; end; " + f"{closing} " * 150
    machine = load("type E of exception {-};" + function(body))
    assert (machine.call("F", [1]), machine.call("F", [2])) == (150, -150)
    with pytest.raises(DynamicError) as raised:
        machine.call("F", [3])
    assert [(frame.function, frame.span.text[:6]) for frame in raised.value.stack] == [
        ("F", "assert")
    ]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (" + ".join(["n"] * 3000), 3000),
        ("(n + " * 300 + "n" + ")" * 300, 301),
        ("if " + " || ".join(f"n == {-i}" for i in range(3000)) + " then 1 else 2", 2),
        ("".join(f"if n == {i} then {i} else " for i in range(300, 0, -1)) + "1 DIV (n - 1)", 1),
        ("UInt(" * 100 + "n" + "[n - 1 +: 8] as bits(8))" * 100, 1),
    ],
    ids=["sum", "parentheses", "disjunction", "conditionals", "checks"],
)
def test_deeply_nested_expressions(load, expression, expected):
    assert load(function(f"r = {expression};")).call("F", [1]) == expected


@pytest.mark.parametrize("seed", range(12))
def test_a_table_look_up_takes_the_arm_that_testing_in_turn_would(load, seed):
    """With hooks, every condition is tested in turn."""
    pick = random.Random(seed)
    arms = []
    for number in range(60):
        test = f"a == {pick.randrange(4)}" if pick.random() < 0.95 else f"b < {pick.randrange(2)}"
        test += pick.choice(["", *[f" && b == {pick.randrange(9)}"] * 20, " && Noted(b)"])
        body = pick.choice([f"return {number};", f"r = r + {number}; a = b;"][: 1 + seed % 2])
        arms.append(f"if {test} then {body}" + pick.choice([" els"] * 9 + [" end; "]))
    text = f"""
        var notes: integer;
        func Noted(b: integer) => boolean begin notes = notes + 1; return b == 3; end;
        func F(start: integer, b: integer) => integer
        begin var a = start; var r: integer = 100;
        {"".join(arms)}if a == 4 then r = 0; else r = -r; end; return r; end;"""
    fast, plain = load(text), load(text, hooks=Hooks())
    for arguments in [(a, b) for a in range(6) for b in range(10)]:
        assert fast.call("F", arguments) == plain.call("F", arguments)
        assert fast.read("notes") == plain.read("notes")
