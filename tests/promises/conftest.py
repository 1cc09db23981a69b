import shutil

import pytest

from tests.promises.record import INPUTS, RECORDED


@pytest.fixture
def project(workspace):
    """The workspace, holding instead what a user of the release has."""
    shutil.rmtree("encodings")
    shutil.rmtree("properties")
    shutil.copytree(INPUTS, ".", dirs_exist_ok=True)
    shutil.copytree(RECORDED, "recorded")
    return workspace
