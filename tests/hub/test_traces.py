"""Each file in traces/ was recorded with ``--trace`` and a real client. Add one to add a test."""

from pathlib import Path

import pytest

from tests.hub.replay import replay

TRACES = sorted((Path(__file__).parent / "traces").glob("*.trace"))


@pytest.mark.parametrize("path", TRACES, ids=lambda path: path.stem)
def test_a_recorded_client_gets_the_same_replies(path):
    conversations = replay(path)
    assert conversations
    for recorded, replayed in conversations:
        assert replayed == recorded
