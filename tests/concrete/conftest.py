import pytest

from verify.asl import load_program
from verify.concrete import Machine
from verify.source import Source


@pytest.fixture(scope="session")
def load():
    """ASL text to a machine."""

    def load(text, **options):
        return Machine(load_program([Source("model.asl", text)]), **options)

    return load


@pytest.fixture(scope="session")
def printed(load):
    """What these statements print, as the body of a procedure."""

    def printed(body, declarations="", **options):
        pieces = []
        text = f"{declarations}\nfunc Go() begin\n{body}\nend;"
        load(text, output=pieces.append, **options).call("Go", [])
        return "".join(pieces)

    return printed
