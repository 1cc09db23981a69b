"""Each case is two small revisions, and what `equiv` must say of their function F."""

import pytest

from tests.systems.commands import run_asl, verdicts

GLOBALS = """
var Total: integer;
var Memory: array [[100000]] of bits(8);
type Oops of exception {code: integer};
type Other of exception {code: integer};
"""


def function(body, signature="(n: integer {0..100000}) => integer", name="F"):
    return f"func {name}{signature} begin {body} end;\n"


def summing(step, bound="n", before="", name="sum"):
    loop = f"for i = 0 to {bound} do {before} {name} = {step}; end;"
    return function(f"var {name}: integer = 0; {loop} return {name};")


def filling(statement):
    return function(f"for i = 0 to n - 1 do {statement} end; return 0;")


def searching(test):
    return function(f"for i = 0 to n - 1 do if {test} then return i; end; end; return -1;")


def halving(test, step):
    loop = f"while {test} looplimit 1000 do left = {step}; Total = Total + left; end;"
    return function(f"var left: integer = n; {loop} return left;")


CALLER = function("return G(n) + 1;")
CATCHER = function("try return G(n); catch when Oops => return 1; when Other => return 2; end;")
CHOICE = "let x = ARBITRARY: integer {0..9};"

ALIKE = {
    "arithmetic": (function("return n * 2;"), function("return n + n;")),
    "both fail": (
        function("assert n < 5; return 0;"),
        function("return 0 * (n as integer{0..4});"),
    ),
    "matching loops": (summing("sum + i * i"), summing("i * i + sum")),
    "renamed accumulator": (summing("sum + i * i"), summing("i * i + total", name="total")),
    "closed form": (summing("sum + 3"), function("return 3 * (n + 1);")),
    "array loop": (
        filling("Memory[[i]] = Memory[[i]] + 1;"),
        filling("let next = Memory[[i]] - 255; Memory[[i]] = next;"),
    ),
    "early return": (searching("Memory[[i]] == Zeros{8}"), searching("UInt(Memory[[i]]) < 1")),
    "while": (halving("left > 1", "left DIVRM 2"), halving("left >= 2", "left >> 1")),
    "matching choices": (function(f"{CHOICE} return x * 2;"), function(f"{CHOICE} return x + x;")),
    "choices whose range is from an argument": tuple(
        function(f"let x = ARBITRARY: integer {{0..n}}; return {result};")
        for result in ("x * 2", "x + x")
    ),
    "choices whose width is a parameter": tuple(
        function(
            f"let y = ARBITRARY: bits({n}); return {result};", f"{{{n}}}(x: bits({n})) => bits({n})"
        )
        + function("return F{8}(x);", "(x: bits(8)) => bits(8)", "G")
        for n, result in (("N", "x AND y"), ("M", "y AND x"))
    ),
    "edited callee": (
        CALLER + function("return n * 2;", name="G"),
        CALLER + function("return n + n;", name="G"),
    ),
}

DIFFERENT = {
    "result": (function("return n;"), function("return if n == 77777 then 0 else n;")),
    "state": (function("return 0;"), function("if n == 3 then Total = 1; end; return 0;")),
    "error": (function("return 0;"), function("assert n != 9; return 0;")),
    "mended error": (function("assert n != 9; return 0;"), function("return 0;")),
    "loop body": (summing("sum + i * i"), summing("sum + i * i + i DIVRM 5")),
    "loop bound": (summing("sum + i * i"), summing("sum + i * i", bound="n - 1")),
    "failure in one pass": (summing("sum + i"), summing("sum + i", before="assert i != 7;")),
    "array loop": (filling("Memory[[i]] = Ones{8};"), filling("Memory[[0]] = Ones{8};")),
    "later return": (searching("i == 3"), searching("i == 5")),
    "while test": (halving("left > 1", "left DIVRM 2"), halving("left > 2", "left DIVRM 2")),
    "constant": (
        "constant K = 1;" + function("return K;"),
        "constant K = 2;" + function("return K;"),
    ),
    "config": (
        "config K: integer = 1;" + function("return K;"),
        "config K: integer = 2;" + function("return K;"),
    ),
    "variable with another initial value": (
        "var V: integer = 1;" + function("return V;"),
        "var V: integer = 2;" + function("return V + 1;"),
    ),
    "record with another initial value, from a constant": tuple(
        f"type R of record {{a: integer, b: integer}}; let K: integer = {value};"
        "var V: R = R {a = K, b = 7};" + function(f"return V.a + V.b + {value};")
        for value in (1, 2)
    ),
    "callee": (CALLER + function("return n;", name="G"), CALLER + function("return 0;", name="G")),
    "callee that is given a value outside its range": tuple(
        function(
            "var x: integer{n DIV 2..10} = 10; x = 1; return G{n}(x * 2);",
            "(n: integer{1..3}) => boolean",
        )
        + function(f"return {result};", "{N}(y: integer{N..20}) => boolean", name="G")
        for result in ("TRUE", "y >= N")
    ),
    "exception of a callee": (
        CATCHER + function("throw Oops {code = 1};", name="G"),
        CATCHER + function("throw Other {code = 1};", name="G"),
    ),
}

# No short run shows these, so all that matters is that they are not proved.
DEEP = {
    "choices whose ranges are from other arguments": tuple(
        function(
            f"return ARBITRARY: integer {{0..{bound}}};",
            "(a: integer {0..3}, b: integer {0..3}) => integer",
        )
        for bound in "ab"
    ),
    "the same, where no concrete run gets": tuple(
        function(
            f"return if x + x + x == 0x5eed12[31:0] then ARBITRARY: integer {{0..{n}}} else 0;",
            "(a: integer {0..3}, b: integer {0..3}, x: bits(32)) => integer",
        )
        for n in "ab"
    ),
    "one choice from two ranges": tuple(
        function("return ARBITRARY: integer {0..n};", name="G")
        + function(f"return G({most});", "() => integer")
        for most in (5, 3)
    ),
    "late pass": (summing("sum + i * i"), summing("sum + i * i + i DIVRM 90000")),
    "late failure against a later return": (
        searching("i == 90005"),
        function(
            "for i = 0 to n - 1 do assert i != 90002; if i == 90005 then return i; end; end;"
            "return -1;"
        ),
    ),
    "constant in a bound, from a constant from a variable": (
        *(
            f"var V: integer{{0..9}} = {value}; let K = V; let L = K + 1;"
            + function("return n as integer{0..L};")
            for value in (1, 2)
        ),
    ),
    "constant from a variable": (
        "var V: integer = 1; let K: integer = V;" + function("return K;"),
        "var V: integer = 2; let K: integer = V;" + function("return K;"),
    ),
}


def equiv(folder, old, new, *words):
    for name, text in (("old", old), ("new", new), ("common", GLOBALS)):
        (folder / f"{name}.asl").write_text(text)
    sides = folder / "old.asl", folder / "new.asl"
    return verdicts(folder, "equiv", *sides, "--with", folder / "common.asl", "--jobs", 1, *words)


@pytest.mark.parametrize("case", ALIKE)
def test_revisions_that_behave_alike_are_proved(case, tmp_path):
    code, results = equiv(tmp_path, *ALIKE[case])
    assert (code, results["F"]["verdict"]) == (0, "proved")


@pytest.mark.parametrize("case", DIFFERENT)
def test_a_difference_comes_with_a_test_that_tells_the_revisions_apart(case, tmp_path):
    code, results = equiv(tmp_path, *DIFFERENT[case])
    assert (code, results["F"]["verdict"]) == (1, "refuted")
    files = tmp_path / "common.asl", results["F"]["counterexample"]["asl_test"]
    codes = [run_asl(tmp_path / side, *files) for side in ("old.asl", "new.asl")]
    assert codes == ([1, 0] if case == "mended error" else [0, 1])


@pytest.mark.parametrize("case", DEEP)
def test_a_difference_that_is_hard_to_show_is_not_proved_away(case, tmp_path):
    code, results = equiv(tmp_path, *DEEP[case], "--timeout", 3)
    assert code in (1, 3)
    assert results["F"]["verdict"] in ("refuted", "unknown")


def test_what_cannot_be_compared_is_listed(tmp_path, capsys):
    old = function("return 0;", name="Gone") + function("return 0;") + "var V: bits(4);"
    new = function("return 0;", name="Come") + function("return 0;", "() => integer")
    assert equiv(tmp_path, old, new + "var V: bits(5);") == (0, {})
    assert capsys.readouterr().out.splitlines()[:4] == [
        "added: Come",
        "removed: Gone",
        "signature changed: F",
        "variables whose type changed: V",
    ]


SETTER = function("V = 5; return 0;", "() => integer", "Set")


@pytest.mark.parametrize(
    ("text", "old", "new", "listed"),
    [
        ("let K: integer = $; var V: integer = K;", "1", "2", "V"),
        ("config K: integer = $; var V: integer = K; var W: integer = V;", "1", "2", "V, W"),
        ("var W: integer = V; var V: integer = $;", "1", "2", "W"),
        ("var V: integer = F(0);" + function("return $;"), "1", "2", "V"),
        ("var V: integer; $" + SETTER, "", "var D: integer = Set();", "V"),
    ],
)
def test_an_initial_value_that_changes_through_other_code_is_listed(
    text, old, new, listed, tmp_path, capsys
):
    equiv(tmp_path, text.replace("$", old), text.replace("$", new))
    assert f"may have changed through other code: {listed}\n" in capsys.readouterr().out


def test_an_input_names_a_variable_that_the_revisions_declare_differently(tmp_path, capsys):
    equiv(tmp_path, *DIFFERENT["variable with another initial value"])
    printed = capsys.readouterr().out
    assert printed.count("V = 2\n") == 1
    assert "old: F(...) returns 2" in printed


def test_a_variable_of_another_type_leaves_its_users_unknown(tmp_path):
    body = function("return UInt(V);")
    code, results = equiv(tmp_path, "var V: bits(4);" + body, "var V: bits(5);" + body)
    assert (code, results["F"]["reason"]) == (
        3,
        "it uses V, whose type differs between the revisions",
    )


def test_calls_that_form_a_circle_only_across_revisions_are_compared(tmp_path):
    def revision(**callees):
        results = {name: f"{callees[name]}(n)" if name in callees else "n" for name in "ABCD"}
        return "".join(function(f"return {each};", name=name) for name, each in results.items())

    code, results = equiv(tmp_path, revision(A="B", C="D"), revision(B="C", D="A"))
    assert (code, [results[name]["verdict"] for name in "ABCD"]) == (0, ["proved"] * 4)


def test_only_the_named_function_is_reported(tmp_path):
    code, results = equiv(tmp_path, *ALIKE["edited callee"], "--function", "F")
    assert (code, list(results)) == (0, ["F"])


def test_an_unknown_function_is_bad_input(tmp_path, capsys):
    (tmp_path / "report.json").write_text('{"results": []}')
    code, _ = equiv(tmp_path, *ALIKE["arithmetic"], "--function", "f")
    assert code == 2
    assert "did you mean `F`?" in capsys.readouterr().err


OVERLOAD = function("return TRUE;", "(b: boolean) => boolean", name="G")


@pytest.mark.parametrize(("old_extra", "new_extra"), [("", OVERLOAD), (OVERLOAD, "")])
@pytest.mark.parametrize(("edited", "verdict"), [("n + n", "proved"), ("n + 1", "refuted")])
def test_an_overload_that_comes_or_goes_hides_no_edit(
    old_extra, new_extra, edited, verdict, tmp_path
):
    old = CALLER + function("return n * 2;", name="G") + old_extra
    new = CALLER + function(f"return {edited};", name="G") + new_extra
    _, results = equiv(tmp_path, old, new)
    key = "G(integer)" if new_extra else "G"
    assert {name: result["verdict"] for name, result in results.items()} == {
        key: verdict,
        "F": verdict,
    }


def test_each_config_that_either_revision_uses_is_listed(tmp_path):
    def revision(size, scale):
        constants = f"config SIZE: integer = {size}; let DOUBLE = SIZE * {scale};"
        return f"{constants} config UNUSED: integer = 0;" + function("return DOUBLE;")

    _, results = equiv(tmp_path, revision(2, 3), revision(3, 2))
    assert results["F"]["verdict"] == "proved"
    assert [each["text"] for each in results["F"]["assumptions"]] == [
        "config SIZE = 2 in the old revision, and 3 in the new"
    ]
