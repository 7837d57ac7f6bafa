import pytest

from dxp_engine.collection import Collection


@pytest.fixture
def collection(tmp_path):
    with Collection(tmp_path / "games.db") as opened:
        yield opened
