"""Every file in ``traces/`` is replayed. To make a test of a report, put its trace there."""

from pathlib import Path

import pytest

from dxp_engine.errors import IllegalMoveError
from dxp_engine.transport.trace import Tap, Trace, TraceKind
from tests.dxp.mocks import request
from tests.dxp.replay import replay
from tests.traces import read_trace

TRACES = sorted(Path(__file__).with_name("traces").glob("*.jsonl"))


@pytest.mark.parametrize("path", TRACES, ids=lambda path: path.stem)
def test_real_traffic_replays(path):
    accepted = sum(
        text.startswith("A") and text.endswith("0")
        for event in read_trace(path, "dxp")
        for text in event.data.split("\0")
    )
    games = replay(path)
    assert len(games) == accepted
    assert any(game.moves for game in games)


async def record(rig, path, *messages):
    with Trace(path, "dxp") as trace:
        async with rig.peer(trace=trace) as peer:
            for message in messages:
                await peer.ask(message)


async def test_a_fresh_trace_holds_both_directions_and_replays(rig, tmp_path):
    path = tmp_path / "trace.jsonl"
    await record(rig, path, request(), "M0000322800", "B001W", "M0000332900", "E10")
    events = list(read_trace(path, "dxp"))
    assert [event.kind for event in events] == [
        TraceKind.OPEN,
        *[TraceKind.IN, TraceKind.OUT] * 5,
        TraceKind.CLOSE,
    ]
    assert events[3].data == "M0000322800\0"
    assert sorted(events, key=lambda event: event.seconds) == events
    [game] = replay(path)
    assert [str(move) for move in game.moves] == ["33-29", "16-21"]


async def test_a_replay_reproduces_the_fault(rig, tmp_path):
    path = tmp_path / "trace.jsonl"
    await record(rig, path, request(), "M0000322300")
    with pytest.raises(IllegalMoveError, match="32-23"):
        replay(path)


def test_every_byte_survives_a_trace(tmp_path):
    path, data = tmp_path / "trace.jsonl", "".join(map(chr, range(256)))
    with Trace(path, "dxp") as trace:
        Tap("peer", trace).received(data)
    assert [event.data for event in read_trace(path, "dxp")] == ["peer", data]
