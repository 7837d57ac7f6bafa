import functools
import shutil

import pytest

from dxp_engine.engine.tablebase.build import Build


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Return a function that gives a folder with a variant's tables. Do not change its files."""

    @functools.cache
    def build(variant, pieces=3):
        directory = tmp_path_factory.mktemp("tables")
        Build(variant, pieces, directory, threads=2).run()
        return directory

    return build


@pytest.fixture
def english(built, tmp_path):
    """A copy of the english tables of three pieces, in a folder with a space in its name."""
    return shutil.copytree(built("english"), tmp_path / "my tables")
