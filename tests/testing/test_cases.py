import pytest

from verify.testing.cases import discover, select

HEADER = b'// PTO-TEST: {"id": "ADD-001", "kind": "execution"}'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HEADER + b"\n", "ADD-001"),
        (b"\xef\xbb\xbf" + HEADER + b"\r\n", "ADD-001"),
        (b"// Adds.\n" + HEADER, "ADD-001"),
        (b"", "alu/add.asl"),
        (HEADER[:-1], "alu/add.asl"),
        (b"// PTO-TEST: [1]", "alu/add.asl"),
        (b'// PTO-TEST: {"id": "\xff"}', "alu/add.asl"),
    ],
)
def test_the_id_is_the_declared_one_or_else_the_path(tmp_path, text, expected):
    (tmp_path / "alu").mkdir()
    (tmp_path / "alu/add.asl").write_bytes(text)
    assert [case.id for case in discover([tmp_path, tmp_path / "alu/add.asl"])] == [expected]


@pytest.mark.parametrize("pattern", ["ADD-*", "alu/*", "add", "add.asl", "*/alu/a??.asl"])
def test_a_test_is_selected_by_any_of_its_names(tmp_path, pattern):
    (tmp_path / "alu").mkdir()
    (tmp_path / "alu/add.asl").write_bytes(HEADER)
    (tmp_path / "other.asl").touch()
    assert [case.id for case in select(discover([tmp_path]), [pattern])] == ["ADD-001"]
