import pytest

from verify.asl import load_program
from verify.core import nodes
from verify.errors import InputError
from verify.source import Source

SPEC = """
    config SIZE: integer{1..8} = 4;
    config FAST: boolean = FALSE;
    type Colour of enumeration {Red, Green};
    var cells: array [[SIZE]] of bit;
    impdef func Hook() => integer begin return 1; end;
    func Use() => integer begin return Hook(); end;
    func Twice(x: integer) => integer begin return 2 * x; end;
    func Twice(c: Colour) => Colour begin return c; end;
    accessor Cell(i: integer) <=> v: bit begin
        readonly getter return cells[[i]]; end;
        setter cells[[i]] = v; end;
    end;
"""


def source(text):
    return Source("other.asl", text)


def returned(program, key):
    return program.function(key).body[0].value.value


def test_keys(checked):
    names = checked(SPEC).function_names()
    assert names["Use"] == ["Use"]
    assert names["Twice"] == ["Twice(integer)", "Twice(Colour)"]
    assert names["Cell"] == ["Cell.getter", "Cell.setter"]
    assert names["Abs"] == ["Abs(integer)", "Abs(real)"]
    assert "Absent" not in names


def test_a_body_is_not_read_until_it_is_needed():
    program = load_program([source("func Good() begin pass; end; func Bad() begin 1 +; end;")])
    assert program.function("Good") is program.function("Good")
    for action in (program.check_all, lambda: program.function("Bad")):
        with pytest.raises(InputError, match="expected a statement"):
            action()


def test_a_patch_replaces_every_declaration_of_a_name_and_adds_the_rest(checked):
    patch = source("func Twice() => integer begin return NEW; end; constant NEW = 7; var FAST = 1;")
    program = checked(SPEC, patches=[patch])
    assert program.function_names()["Twice"] == ["Twice"]
    assert returned(program, "Twice") == 7
    assert program.globals["FAST"].mutable
    assert program.sources[-1] is patch


def test_a_config_is_overridden_and_never_folded(checked):
    program = checked(SPEC, config={"SIZE": source("Max(2, 3) * 2"), "FAST": source("TRUE")})
    assert program.globals["SIZE"].initial.value == 6
    assert program.globals["FAST"].initial.value is True
    assert isinstance(program.globals["cells"].type.length, nodes.GlobalRef)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("SIZE", "9", "outside `integer{1..8}`"),
        ("SIZE", "TRUE", "found `boolean`"),
        ("SIZE", "1 1", "expected nothing more"),
        ("SIZE", "ARBITRARY: integer{1..2}", "may use only constants"),
        ("SIZES", "1", "did you mean `SIZE`?"),
        ("cells", "1", "there is no `config` named `cells`"),
    ],
)
def test_a_bad_override_is_refused_at_its_source(refusal, name, text, message):
    error = refusal(SPEC, config={name: source(text)})
    assert message in str(error)
    assert error.span.source.path == "other.asl"


def test_an_extension_shares_functions_and_leaves_its_base_alone(checked):
    base = checked(SPEC)
    more = base.extended([source("var seen = 0; func Twice(b: bit) begin - = Use(); end;")])
    more.check_new()
    assert more.function("Use") is base.function("Use")
    assert more.function_names()["Twice"] == [*base.function_names()["Twice"], "Twice(bits)"]
    assert list(more.globals) == [*base.globals, "seen"]
    assert len(base.function_names()["Twice"]) == 2


def test_check_new_checks_only_the_extension():
    base = load_program([source("func Bad() begin Missing(); end;")])
    base.extended([source("func Good() begin Bad(); end;")]).check_new()
    with pytest.raises(InputError, match="unknown function `Other`"):
        base.extended([source("func Worse() begin Other(); end;")]).check_new()


@pytest.mark.parametrize("text", ["var cells = 0;", "func Use() begin pass; end;"])
def test_an_extension_cannot_declare_a_name_again(checked, text):
    with pytest.raises(InputError, match=r"already declared, at model\.asl"):
        checked(SPEC).extended([source(text)]).check_new()


def test_an_extension_can_implement_an_impdef(checked):
    base = checked(SPEC, config={"SIZE": source("2")})
    more = base.extended([source("implementation func Hook() => integer begin return 2; end;")])
    assert (returned(base, "Hook"), returned(more, "Hook")) == (1, 2)
    assert more.globals["SIZE"].initial.value == 2


def test_globals_come_after_what_they_read(checked):
    program = checked("""
        var a = Read(); var b: bits(c); let c = d + 1; config d: integer{1..2} = 1;
        readonly func Read() => integer begin return UInt(b); end;
    """)
    assert list(program.globals) == ["d", "c", "b", "a"]


def test_initial_values_with_side_effects_run_in_aslrefs_order(checked):
    program = checked("""
        var count = 0 as integer;
        func Next() => integer begin count = count + 1; return count; end;
        let x = Next(); let y = Next(); let a = Next(); let z = Next();
        func main() => integer begin return z + a; end;
    """)
    assert list(program.globals) == ["count", "a", "z", "y", "x"]


def test_a_users_global_may_share_a_name_with_a_local_of_the_library(checked):
    assert checked("var amount = 0; var x = 0; let v = LSL('01', 1);").function("LSL").is_library
