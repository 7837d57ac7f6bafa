import json
import shutil

import pytest

from tests.training.tiny import train


@pytest.fixture(scope="package")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    assert train(folder) == 0
    return folder


@pytest.fixture
def played(trained, tmp_path):
    """Make tmp_path a run that stopped before its first fit, and return the files of its games."""
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True)
    state = json.loads((tmp_path / "training.json").read_text())
    (tmp_path / "training.json").write_text(json.dumps(state | {"rounds": []}))
    (tmp_path / "round-001.weights").unlink()
    shutil.copy(tmp_path / "round-000.weights", tmp_path / "best.weights")
    return sorted((tmp_path / "games").iterdir())
