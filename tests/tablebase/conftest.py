import shutil

import pytest

from dxp_engine.engine.tablebase.build import TableBuild


@pytest.fixture(scope="session")
def both_readings(built, tmp_path_factory):
    """Russian tables of four pieces, with the counts of lidraughts too."""
    directory = shutil.copytree(built("russian", 4), tmp_path_factory.mktemp("site") / "tables")
    TableBuild("russian", 4, directory, draw_rules="lidraughts").run()
    return directory


@pytest.fixture
def english(built, tmp_path):
    """A copy of the english tables of three pieces, in a folder with a space in its name."""
    return shutil.copytree(built("english"), tmp_path / "my tables")
