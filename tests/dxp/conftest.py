import logging

import pytest

from tests.dxp.mocks import Rig


@pytest.fixture
async def rig(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    rig = Rig(tmp_path / "games.pdn")
    yield rig
    for peer in rig.peers:
        peer.writer.transport.abort()
    assert not [record for record in caplog.get_records("call") if record.exc_info]
