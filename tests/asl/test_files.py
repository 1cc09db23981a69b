import pytest

from verify.asl import load_program, read_source, read_sources
from verify.errors import InputError


def test_a_file_from_a_windows_editor(tmp_path):
    path = tmp_path / "my model.asl"
    path.write_bytes("\ufeff// größe\r\nfunc F()\r\nbegin\r\n\tG();\r\nend;\r\n".encode())
    with pytest.raises(InputError) as caught:
        load_program([read_source(path)]).check_all()
    assert caught.value.span.position == (str(path), 4, 2, "\tG();")


def test_lines_that_end_in_a_carriage_return(tmp_path):
    path = tmp_path / "model.asl"
    path.write_bytes(b"// note\rvar x = 1;\r")
    assert list(load_program([read_source(path)]).globals) == ["x"]


def test_folders_are_searched_in_order_and_each_file_is_read_once(tmp_path):
    for name in ["b.asl", "a/z.asl", "a-b.asl", "notes.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"// {name}")
    sources = read_sources([tmp_path, tmp_path / "a/../b.asl"])
    assert [source.text for source in sources] == ["// a/z.asl", "// a-b.asl", "// b.asl"]


def test_a_missing_file_gets_a_suggestion(tmp_path):
    (tmp_path / "model.asl").touch()
    with pytest.raises(InputError, match=r"cannot read .*modle") as caught:
        read_sources([tmp_path / "modle.asl"])
    assert caught.value.hint == "did you mean `model.asl`?"


def test_a_folder_without_asl_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"no \.asl file"):
        read_sources([tmp_path])


def test_bad_utf8_is_refused_at_its_place(tmp_path):
    path = tmp_path / "latin.asl"
    path.write_bytes("// é\n// ".encode() + b"\xe9")
    with pytest.raises(InputError, match="not valid UTF-8") as caught:
        read_source(path)
    assert caught.value.span.position[1:3] == (2, 4)
