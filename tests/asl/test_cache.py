import pytest

from verify.asl import cache_folder, load_program
from verify.asl.declarations import Declarations
from verify.errors import InputError
from verify.source import Source

SPEC = """
    constant WIDTH = Size();
    type Word of bits(WIDTH);
    type Holder of record {word: Word};
    pure func Size() => integer{1..64} begin return 8; end;
    pure func Place() => integer{0..9} begin return 1; end;
    pure func Make() => Holder begin var made: Holder; return made; end;
    accessor Port() <=> v: bit begin readonly getter return '0'; end; setter pass; end; end;
    readonly func User() => bits(8) begin let spare = Port(); return Make().word; end;
    func Alone() => integer begin return 1; end;
"""
PLACED = "func Placed() begin var v: bits(4) {[Place()] flag}; end;"


@pytest.fixture
def rechecked(tmp_path, monkeypatch):
    """The functions that a cached check of this text looks at."""
    names = []
    check = Declarations.check

    def noting(self, subprogram):
        names.append(subprogram.name)
        check(self, subprogram)

    def rechecked(text):
        names.clear()
        load_program([Source("model.asl", text)]).check_all(tmp_path / "cache")
        return set(names)

    monkeypatch.setattr(Declarations, "check", noting)
    return rechecked


def test_an_edit_pays_only_for_what_it_can_affect(rechecked):
    assert rechecked(SPEC) == {"Size", "Place", "Make", "Port", "User", "Alone"}
    assert rechecked(f"// moved\n{SPEC}") == set()
    assert rechecked(SPEC.replace("return made;", "pass; return made;")) == {"Make"}
    assert rechecked(SPEC.replace("{word: Word}", "{word: Word, more: bit}")) == {"Make", "User"}
    assert rechecked(SPEC) == set()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("return 8;", "return 9;", "expected `bits.8.`"),
        ("bits(WIDTH)", "bits(WIDTH + 1)", "expected `bits.8.`"),
        ("pure func Make", "func Make", "declared `readonly`"),
        ("readonly getter", "getter", "declared `readonly`"),
        ("func Alone", "var spare = 0; func Alone", "`spare` is already declared"),
        ("func Alone", "func Alone() begin pass; end; func Alone", "`Alone` is already declared"),
        ("begin return 1; end;", "begin return 5; end;", "`flag` lies outside"),
    ],
)
def test_an_edit_elsewhere_that_breaks_a_function_is_noticed(rechecked, old, new, message):
    rechecked(SPEC + PLACED)
    for _ in range(2):
        with pytest.raises(InputError, match=message):
            rechecked((SPEC + PLACED).replace(old, new, 1))


def test_damaged_entries_are_ignored(rechecked, tmp_path):
    everything = rechecked(SPEC)
    (entries,) = (tmp_path / "cache").iterdir()
    entries.write_bytes(b"\xff\x00" + entries.read_bytes()[:-3])
    assert rechecked(SPEC) == {"Size", "Alone"}
    entries.write_bytes(bytes(range(256)))
    assert rechecked(SPEC) == everything
    assert rechecked(SPEC) == set()


def test_a_cache_that_cannot_be_written_only_costs_time(rechecked, tmp_path):
    (tmp_path / "cache").write_text("a file, not a folder")
    assert rechecked(SPEC) == rechecked(SPEC) != set()


def test_the_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("PTO_VERIFY_CACHE", str(tmp_path / "chosen"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert cache_folder() == tmp_path / "chosen"
    monkeypatch.delenv("PTO_VERIFY_CACHE")
    assert cache_folder() == tmp_path / "pto-verify"
    monkeypatch.setenv("XDG_CACHE_HOME", "relative")
    assert cache_folder().is_absolute()
