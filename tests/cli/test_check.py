from pathlib import Path

import pytest

from verify.cli.main import main

GOOD = "func Twice(x: integer) => integer\nbegin\n    return x * 2;\nend;\n"
BAD = "func Use() => integer\nbegin\n    return Twise(1);\nend;\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PTO_VERIFY_CACHE", str(tmp_path / "cache"))
    Path("spec").mkdir()
    Path("spec/good.asl").write_text(GOOD)


def test_good_sources_pass_in_silence(capsys):
    assert main(["check", "spec", "--type-check-strict"]) == 0
    assert capsys.readouterr() == ("", "")
    assert any(Path("cache").iterdir())


def test_no_cache_stores_nothing():
    assert main(["check", "spec", "--no-cache"]) == 0
    assert not Path("cache").exists()


def test_an_error_shows_its_place_its_line_and_a_suggestion(capsys):
    Path("spec/bad.asl").write_text(BAD)
    assert main(["check", "spec"]) == 2
    assert capsys.readouterr().err.splitlines() == [
        "spec/bad.asl:3:12: error: unknown function `Twise`",
        "      return Twise(1);",
        "             ^^^^^",
        "  hint: did you mean `Twice`?",
    ]


def test_a_patch_can_mend_a_source():
    Path("spec/bad.asl").write_text(BAD)
    Path("mend.asl").write_text(BAD.replace("Twise", "Twice"))
    assert main(["check", "spec", "--patch", "mend.asl"]) == 0


def test_a_missing_source(capsys):
    assert main(["check", "sepc"]) == 2
    assert "did you mean `spec`?" in capsys.readouterr().err
