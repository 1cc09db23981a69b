import json
import subprocess

import pytest

from verify.asl import load_program
from verify.errors import InputError
from verify.source import Source


@pytest.fixture(scope="session")
def checked():
    """ASL text to a program whose functions have all been checked."""

    def checked(text, **options):
        program = load_program([Source("model.asl", text)], **options)
        program.check_all()
        return program

    return checked


@pytest.fixture(scope="session")
def refusal(checked):
    """The error that ASL text is refused with."""

    def refusal(text, **options):
        with pytest.raises(InputError) as caught:
            checked(text, **options)
        return caught.value

    return refusal


@pytest.fixture(scope="session")
def conformance(shared):
    """The folder of public test files, and what ASLRef does with each."""
    folder = shared / "asl-conformance"
    return folder, json.loads((folder / "expected.json").read_text())


@pytest.fixture
def under_aslref(aslref, tmp_path):
    def under_aslref(text, *options):
        path = tmp_path / "model.asl"
        path.write_text(text)
        command = [*aslref, *options, path]
        return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=60)

    return under_aslref
