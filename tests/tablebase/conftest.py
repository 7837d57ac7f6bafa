import shutil

import pytest


@pytest.fixture
def english(built, tmp_path):
    """A copy of the english tables of three pieces, in a folder with a space in its name."""
    return shutil.copytree(built("english"), tmp_path / "my tables")
