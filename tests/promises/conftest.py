import shutil

import pytest

from tests.promises.record import INPUTS, RECORDED


@pytest.fixture
def project(workspace, monkeypatch):
    """The workspace, holding instead what a user of the release has."""
    monkeypatch.setattr("verify.cli.reporting.DEFAULT_TIMEOUT", 8.0)  # One claim uses all it gets.
    shutil.rmtree("encodings")
    shutil.rmtree("properties")
    shutil.copytree(INPUTS, ".", dirs_exist_ok=True)
    shutil.copytree(RECORDED, "recorded")
    return workspace
