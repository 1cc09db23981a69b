"""What a reviewer gets: git revisions, types that have grown, and few lines."""

import subprocess
from tempfile import TemporaryDirectory

import pytest

from tests.equivalence.test_equiv import equiv, function
from tests.systems.commands import verdicts
from verify import tuning
from verify.cli.main import main

MACHINE = """
type Form of enumeration {Op_ADD, Op_SUB, Op_AND, Op_XOR, Op_NOP};
var R: bits(8);
func Decode(word: bits(16)) => Form begin
  case word[15:12] of
    when '0000' => return Op_ADD; when '0001' => return Op_SUB; when '0010' => return Op_AND;
    when '0011' => return Op_XOR; otherwise => return Op_NOP;
  end;
end;
func Sum(a: bits(8), b: bits(8)) => bits(8) begin return a + b; end;
func Add(b: bits(8)) begin R = Sum(R, b); end;
func Sub(b: bits(8)) begin R = Sum(R, NOT b + 1); end;
func And(b: bits(8)) begin R = R AND b; end;
func Xor(b: bits(8)) begin R = R XOR b; end;
func Step(word: bits(16)) begin
  case Decode(word) of
    when Op_ADD => Add(word[7:0]); when Op_SUB => Sub(word[7:0]);
    when Op_AND => And(word[7:0]); when Op_XOR => Xor(word[7:0]); when Op_NOP => pass;
  end;
end;
func SelfTest() begin Step(Ones{16}); assert TRUE; end;
"""


def git(folder, *words):
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.invalid"]
    command = ["git", "-C", folder, *identity, *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def checkout(tmp_path):
    """Only the generator's input differs between its two commits."""
    (top := tmp_path / "spec").mkdir()
    (top / "asl").mkdir()
    (top / "asl/f.asl").write_text(function("return n + K;"))
    (top / "other.asl").write_text("not ASL")
    (top / "make").write_text('touch made; echo "constant K = $(cat k);"')
    git(top, "init", "-q")
    for value in "12":
        (top / "k").write_text(value)
        git(top, "add", ".")
        git(top, "commit", "-qm", value)
    return top


LAYOUT = "--source", "asl", "--generate", "sh make", "--jobs", 1


@pytest.mark.parametrize("is_bare", [False, True])
def test_each_git_revision_has_its_own_generated_files(checkout, tmp_path, is_bare):
    git(tmp_path, "clone", "-q", "--bare", checkout, "bare")
    repository = tmp_path / "bare" if is_bare else checkout
    code, results = verdicts(tmp_path, "equiv", "HEAD~1", "HEAD", "--repo", repository, *LAYOUT)
    assert (code, results["F"]["verdict"]) == (1, "refuted")
    assert not git(checkout, "status", "--porcelain")


def test_a_revision_is_compared_with_the_files_as_they_are(checkout, tmp_path, monkeypatch):
    monkeypatch.chdir(checkout)
    (checkout / "asl/f.asl").write_text(function("return K + n;"))
    code, results = verdicts(tmp_path, "equiv", "HEAD", ".", *LAYOUT)
    assert (code, results["F"]["verdict"]) == (0, "proved")
    assert not (checkout / "made").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["HEAD~2", "HEAD"], "`HEAD~2` is no file, folder or revision"),
        (["HEAD~1", "HEAD", "--source", "src"], "HEAD~1 has no src"),
        (["HEAD~1", "HEAD", "--generate", "echo no >&2; exit 4"], "exits with 4 in HEAD~1\n  no"),
        (["HEAD~1", "HEAD"], "other.asl:1:1"),
        (["HEAD~1", "HEAD", "--source", "{top}/asl"], "asl is not inside HEAD~1"),
        (["HEAD~1:{top}/asl", "HEAD:{top}/asl"], "asl is not inside HEAD~1"),
        ([".", "../spec", "--source", "../spec/asl"], "asl is not inside ."),
        (["HEAD:asl", "HEAD:asl", "--config", "K"], "--config takes NAME=VALUE"),
    ],
)
def test_bad_input_names_its_cause(checkout, monkeypatch, capsys, words, message):
    monkeypatch.chdir(checkout)
    assert main(["equiv", *(word.format(top=checkout) for word in words)]) == 2
    assert message in capsys.readouterr().err


def test_a_copy_that_cannot_be_removed_is_told(checkout, tmp_path, monkeypatch, capsys):
    class Stubborn(TemporaryDirectory):
        def cleanup(self):
            super().cleanup()
            raise OSError("it is busy")

    monkeypatch.setattr("verify.equivalence.checkouts.TemporaryDirectory", Stubborn)
    assert verdicts(tmp_path, "equiv", "HEAD~1", "HEAD", "--repo", checkout, *LAYOUT)[0] == 1
    assert "could not be removed: it is busy" in capsys.readouterr().err


def commit_twice(top, path):
    """The function in that file differs between the two commits."""
    (top / path).parent.mkdir(parents=True, exist_ok=True)
    for value in "12":
        (top / path).write_text(function(f"return {value};", name="G"))
        git(top, "add", ".")
        git(top, "commit", "-qm", value)


def test_a_path_with_a_dot_is_from_the_current_folder(checkout, tmp_path, monkeypatch):
    commit_twice(checkout, "inner/asl/g.asl")
    monkeypatch.chdir(checkout / "inner")
    code, results = verdicts(tmp_path, "equiv", "HEAD~1:./asl", "HEAD:./asl", "--jobs", 1)
    assert (code, results["G"]["verdict"]) == (1, "refuted")


def test_a_hook_of_another_repository_does_not_replace_the_named_one(
    checkout, tmp_path, monkeypatch
):
    git(tmp_path, "clone", "-q", checkout, "other")
    git(tmp_path / "other", "commit", "-qm", "nothing", "--allow-empty")
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "other/.git"))
    code, results = verdicts(tmp_path, "equiv", "HEAD~1", "HEAD", "--repo", checkout, *LAYOUT)
    assert (code, results["F"]["verdict"]) == (1, "refuted")


@pytest.mark.parametrize(
    ("target", "code", "message"),
    [
        ("real", 1, ""),
        ("{top}/real", 2, "HEAD~1:link/g.asl is a link to the files as they are now"),
        ("{top}/../shared", 0, "HEAD~1:link/s.asl is a link out of the repository"),
    ],
)
def test_a_link_out_of_a_revision_is_told(checkout, monkeypatch, capsys, target, code, message):
    (checkout.parent / "shared").mkdir()
    (checkout.parent / "shared/s.asl").write_text(function("return 0;"))
    (checkout / "link").symlink_to(target.format(top=checkout))
    commit_twice(checkout, "real/g.asl")
    monkeypatch.chdir(checkout)
    assert main(["equiv", "HEAD~1:link", "HEAD:link", "--jobs", "1"]) == code
    assert message in capsys.readouterr().err


def test_a_difference_names_its_entry_points_forms_and_callers(tmp_path, capsys):
    _, results = equiv(tmp_path, MACHINE, MACHINE.replace("a + b", "a OR b"))
    assert next(iter(results)) == "Sum"
    assert [name for name, each in results.items() if each["is_edited"]] == ["Sum"]
    impact = results["Sum"]["impact"]
    assert (impact["entries"], impact["forms"]) == (["Step"], {"Decode": ["ADD", "SUB"]})
    assert set(impact["callers"]) == {"Add", "Sub", "Step"}
    lines = capsys.readouterr().out.splitlines()
    assert [x.split()[1] for x in lines if x.startswith(("refuted", "unknown"))] == ["equiv/Sum"]
    assert "      2 of the 5 forms of Decode: ADD, SUB" in lines
    assert sum(x.startswith("3 callers can differ through Sum") for x in lines) == 1


def test_an_undecided_caller_is_no_result_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr(tuning, "CALLERS_SHARE", 0)
    code, results = equiv(tmp_path, MACHINE, MACHINE.replace("a + b", "a OR b"))
    assert (code, list(results)) == (1, ["Sum"])
    assert set(results["Sum"]["impact"]["callers"]) == {"Add", "Sub", "Step", "SelfTest"}


def test_the_input_shown_has_no_failure_and_no_flag_set_if_it_can(tmp_path, capsys):
    old = function("assert n > 10; return if Faulted then 1 else 0;")
    new = function("return if n == 77777 then 5 else 0;")
    equiv(tmp_path, *(f"var Faulted: boolean; {each}" for each in (old, new)))
    printed = capsys.readouterr().out
    assert "old: F(n = 77777) returns 0" in printed
    assert "new: F(...) returns 5" in printed


def grown(fields, labels, body):
    types = f"type Mode of enumeration {{{labels}}}; type Cell of record {{{fields}}};"
    return f"{types} var C: Cell;" + function(body, "(m: Mode) => boolean")


OLD = "mode: Mode", "A, B"
NEW = "flag: boolean, mode: Mode", "A, Between, B"


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("C.mode = m; return m == B;", "C.mode = m; return m == B;", None),
        ("return m == B;", "return m != A;", "proved"),
        ("return m == B;", "return m == B && !C.flag;", "refuted"),
        ("return TRUE;", "C.flag = TRUE; return TRUE;", "refuted"),
        ("C.mode = B; return TRUE;", "C.mode = Between; return TRUE;", "refuted"),
        (*["let x = ARBITRARY: Mode; return x IN {A, B};"] * 2, "refuted"),
    ],
)
def test_a_type_that_has_grown_leaves_its_users_decided(tmp_path, old, new, verdict):
    _, results = equiv(tmp_path, grown(*OLD, old), grown(*NEW, new))
    assert results.get("F", {}).get("verdict") == verdict
    if verdict == "proved":
        assert [each["text"] for each in results["F"]["assumptions"]] == [
            "for the values that both revisions have: Mode gains Between"
        ]


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("var V: R = R {e = $, k = 0};", "A", "C"),
        ("var V: R = R {e = A, k = 0}; var D: integer = Set();", "A", "C"),
    ],
)
def test_a_variable_never_starts_with_a_label_of_one_revision(tmp_path, text, old, new):
    def revision(labels, first, test):
        types = (
            f"type E of enumeration {{{labels}}}; type R of record {{e: E, k: integer{{0..N}}}};"
        )
        setter = function(f"V.e = {first}; return 0;", "() => integer", "Set")
        declared = f"config N: integer{{1..9}} = 3; {types} {text.replace('$', first)}"
        return declared + setter + function(f"return {test};", "() => boolean")

    sides = revision("A, B", old, "V.e != A"), revision("A, B, C", new, "V.e == B")
    assert equiv(tmp_path, *sides)[1]["F"]["verdict"] == "proved"


def test_old_code_is_never_shown_to_choose_a_new_label(tmp_path):
    def revision(labels):
        chooser = function("return ARBITRARY: E;", "() => E", "G")
        body = f"case G() of when {labels} => return 0; end;"
        return f"type E of enumeration {{{labels}}};" + chooser + function(body)

    _, results = equiv(tmp_path, revision("A, B"), revision("A, C"))
    assert results["F"]["verdict"] == "unknown"
    assert results["F"]["reason"].endswith("replaced: E gains C and loses B")


def test_a_new_constant_is_not_made_from_another_initial_value(tmp_path):
    old = "type E of enumeration {A, B}; var V: E = A;" + function("return 0;")
    new = "type E of enumeration {A, B, C}; var V: E = C; let K: E = V;"
    _, results = equiv(tmp_path, old, new + function("return if K == A then 0 else 1;"))
    assert results["F"]["verdict"] == "unknown"
    assert results["F"]["reason"].startswith("it uses K, whose value comes from variables")


@pytest.mark.parametrize("constant", ["config N: integer {0..10} = 2;", ""])
@pytest.mark.parametrize(("most", "verdict"), [(9, "refuted"), (10, "proved")])
def test_a_widened_argument_has_all_of_its_old_range(tmp_path, constant, most, verdict):
    signature = "(r: R) => boolean"
    old = "config N: integer {0..10} = 10; type R of record {f: integer {0..N}};"
    new = constant + "type R of record {f: integer};"
    old += function("return TRUE;", signature)
    new += function(f"return r.f <= {most};", signature)
    assert equiv(tmp_path, old, new)[1]["F"]["verdict"] == verdict


def test_a_record_that_has_grown_is_told_from_a_new_one_with_its_old_fields(tmp_path):
    old = "type R of record {a: integer}; var V: R;" + function("return R {a = 1};", "() => R", "G")
    new = "type R of record {a: integer, b: boolean}; var V: R; type S of record {a: integer};"
    new += function("return S {a = 1};", "() => S", "G")
    old += function("V = G(); return 0;")
    new += function("V.a = G().a; V.b = n * 7 == 86415; return 0;")
    assert equiv(tmp_path, old, new)[1]["F"]["verdict"] == "refuted"


def test_a_caller_that_tells_two_exceptions_apart_has_its_own_result(tmp_path):
    def revision(exception, result):
        catch = "catch when Oops => return 1; when Other => return 2; end;"
        thrower = function(f"throw {exception} {{code = 0}};", name="H")
        caller = function(f"try return 0 * G(n) + H(n); {catch}")
        return thrower + function(f"return {result};", name="G") + caller

    _, results = equiv(tmp_path, revision("Oops", 1), revision("Other", 2))
    assert [results[name]["verdict"] for name in "FGH"] == ["refuted", "refuted", "proved"]
    assert not results["G"]["impact"].get("callers")


def test_a_caller_that_leaves_the_range_of_a_callee_has_its_own_result(tmp_path):
    def revision(fits, result):
        body = "var x: integer{n DIV 2..10} = 10; x = 1; return G(n) > 0 && H{n}(x * 2);"
        callee = function(f"return {fits};", "{N}(y: integer{N..20}) => boolean", name="H")
        caller = function(body, "(n: integer{1..3}) => boolean")
        return callee + function(f"return {result};", name="G") + caller

    _, results = equiv(tmp_path, revision("TRUE", 1), revision("y >= N", 2))
    assert [results[name]["verdict"] for name in "FGH"] == ["refuted", "refuted", "proved"]
    assert not results["G"]["impact"].get("callers")


def sized(size, result):
    config = f"config N: integer {{1..{size}}} = {size}; var Row: array [[N]] of bits(8);"
    return config + function(f"return {result};")


@pytest.mark.parametrize(("words", "code"), [((), 3), (("--config", "N=2"), 0)])
def test_a_config_that_sizes_the_state_is_given_one_value(tmp_path, words, code):
    old, new = sized(4, "UInt(Row[[1]]) * 2"), sized(8, "2 * UInt(Row[[1]])")
    ended, results = equiv(tmp_path, old, new, *words)
    assert (ended, results["F"]["verdict"]) == (code, "proved")
    assert results["F"]["assumptions"][0]["text"] == f"config N = {2 if words else 4}"
    assert words or "changed from 4 to 8" in results["N"]["reason"]


def test_only_a_long_function_that_is_unedited_and_unused_goes_unread(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(tuning, "MIN_UNREAD_LENGTH", 1)

    def revision(result):
        return function("return G(n);", name="Idle") + "".join(
            function(f"return {result};", name=name) for name in "FG"
        )

    _, results = equiv(tmp_path, revision(0), revision(1))
    assert results.keys() == {"F", "G"}
    assert "unedited and unused: Idle" in capsys.readouterr().out


def test_a_function_with_no_input_is_proved_by_running_it(tmp_path):
    def revision(step):
        loop = f"while n != 1 looplimit 999 do n = if n MOD 2 == 0 then {step} else 3 * n + 1; end;"
        return function(f"var n: integer = 27; {loop} return n;", "() => integer")

    _, results = equiv(tmp_path, revision("n DIV 2"), revision("n >> 1"))
    assert results["F"]["verdict"] == "proved"
    assert [each["basis"] for each in results["F"]["assumptions"]] == ["exhaustive"]
