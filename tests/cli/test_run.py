import pytest

from verify.cli.main import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PTO_VERIFY_CACHE", str(tmp_path / "cache"))

    def run(*words, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.asl").write_text(text, encoding="utf-8")
        return main(["run", *words]), *capsys.readouterr()

    return run


def program(body):
    return f"func main() => integer\nbegin\n{body}\nend;\n"


@pytest.mark.parametrize(("result", "code"), [(0, 0), (7, 7), (257, 1), (-1, 255)])
def test_the_result_is_the_exit_code(run, result, code):
    text = program(f'println "e", 1; return {result};')
    assert run("--type-check-strict", "a.asl", a=text) == (code, "e1\n", "")


def test_a_dynamic_error_exits_1_and_keeps_what_was_printed(run):
    code, out, err = run("a.asl", a=program("print 1;\nassert 1 == 2; return 0;"))
    assert (code, out) == (1, "1")
    assert err.startswith("a.asl:4:8: error: assertion failed\n")
    assert err.endswith("  in main at a.asl:4:1\n")


def test_endless_recursion_is_no_traceback(run):
    code, _, err = run("a.asl", a=program("return main();"))
    assert (code, err) == (1, "error: the calls nest too deeply to run\n")


def test_no_exec_checks_and_needs_no_main(run):
    assert run("--no-exec", "a.asl", a=program("print 1; return 5;")) == (0, "", "")
    assert run("--no-exec", "a.asl", a="constant A = 1;") == (0, "", "")
    assert run("--no-exec", "a.asl", a="func F() begin return 1; end;")[0] == 2


def test_an_ill_typed_function_is_refused_even_if_never_called(run):
    text = program("print 1; return 0;") + "func F() => integer begin return TRUE; end;"
    code, out, err = run("a.asl", a=text)
    assert (code, out) == (2, "")
    assert err.startswith("a.asl:5:")


def test_a_patch_replaces_a_declaration(run):
    base = program("return F();") + "func F() => integer begin return 1; end;"
    patch = "constant NINE = 9; func F() => integer begin return NINE; end;"
    assert run("a.asl", "--patch", "b.asl", a=base, b=patch)[0] == 9
    assert run("a.asl")[0] == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("constant A = 1;", "error: there is no `main` to run"),
        ("func main() begin pass; end;", "error: `main` has the wrong signature"),
    ],
)
def test_main_must_be_there(run, text, message):
    code, _, err = run("a.asl", a=text)
    assert code == 2
    assert message in err
