"""A bad peer costs its own connection and nothing else."""

import asyncio
import gc
import re
import socket

import pytest

from dxp_engine import _core
from dxp_engine.engine import EngineOptions
from dxp_engine.errors import ProtocolError
from dxp_engine.players.builtin import EnginePlayer
from dxp_engine.protocols.dxp.messages import Chat
from dxp_engine.protocols.dxp.session import Timeouts
from dxp_engine.transport.dxp_link import MAX_UNANSWERED_BYTES, Link
from dxp_engine.transport.trace import Tap
from tests.dxp.mocks import ACCEPT, ACCEPTED, PATIENCE, FirstMove, request, small_engine, until
from tests.effort import DROPS, Holdings
from tests.transport.fake_time import FakeTime


@pytest.fixture
def clock(monkeypatch):
    return FakeTime(monkeypatch)


async def two_plies_in(rig, address, **terms):
    peer = await rig.call(address)
    assert await peer.ask(request(**terms)) == ACCEPTED
    assert (await peer.ask("M0000322800")).startswith("M")
    return peer


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        pytest.param(b"\xff\xfe junk", "not a DXP message", id="junk"),
        pytest.param(b"M00\0", "malformed message", id="short"),
        pytest.param(b"C" + b"x" * 5000, "oversized message", id="endless"),
        pytest.param(b"M0000312200\0", "illegal move 31-22", id="illegal"),
        pytest.param(b"M0000990000\0", "no square 99", id="off the board"),
        pytest.param(request().encode() + b"\0", "unexpected GAMEREQ", id="out of turn"),
        pytest.param(b"\0" * (MAX_UNANSWERED_BYTES + 1), "flood", id="flood"),
        pytest.param(b"B002W\0" * 100, "does not read", id="never reads"),
    ],
)
async def test_bad_input_closes_that_connection_alone(rig, caplog, data, cause):
    async with rig.listening() as address:
        bystander = await two_plies_in(rig, address)
        culprit = await two_plies_in(rig, address)
        culprit.writer.write(data)
        await culprit.rest()
        await until(lambda: cause in caplog.text)
        assert rig.saved_moves[:2] == ["32-28", "16-21"]
        assert cause in rig.saved
        assert (await bystander.ask("M0000353000")).startswith("M")
        await two_plies_in(rig, address)


async def test_dripping_bytes_do_not_keep_a_message_open(rig, caplog, clock):
    async with rig.listening(timeouts={"frame": 1000}) as address:
        peer = await two_plies_in(rig, address)
        await clock.drip(peer.writer, b"C", 1000)
        await until(lambda: "message too slow" in caplog.text)
        assert rig.games_saved == 1
        await two_plies_in(rig, address)


async def test_a_silent_peer_is_dropped_once_its_clock_and_the_idle_time_are_gone(rig, clock):
    async with rig.peer(idle_timeout=1000) as peer:
        assert await peer.ask(request("W", clock="010")) == ACCEPTED
        await peer.read()
        await clock.skip(1300)
        assert not rig.games_saved
        await clock.skip(301)
        assert (await peer.rest())[-1].startswith("Cerror: timed out")
    assert "fell silent in mid-game, after 1 plies" in rig.saved


async def test_a_write_to_a_peer_that_never_reads_times_out(rig):
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        streams = await asyncio.open_connection(*deaf.getsockname())
        ours = streams[1].get_extra_info("socket")
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1024)
        assert ours.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
        timeouts = Timeouts(pause=0, write=0.05)
        link = Link(streams, Tap(""), timeouts)
        with pytest.raises(ProtocolError, match="does not read"):
            for _ in range(100_000):
                await link.send(Chat("x" * 126))
        await asyncio.wait_for(link.close(), PATIENCE)


def live_hash_tables():
    gc.collect()
    return sum(
        isinstance(referent, _core.Searcher)
        for holder in gc.get_objects()
        if type(holder).__name__ in ("Engine", "Search")
        for referent in vars(holder).values()
    )


async def test_drops_in_mid_game_are_saved_and_leave_nothing_behind(rig, caplog):
    before = live_hash_tables()
    async with rig.listening(lambda: small_engine(ponder=True), move_time=0.001) as address:
        tasks = len(asyncio.all_tasks())
        holdings = Holdings()
        for number in range(DROPS):
            peer = await two_plies_in(rig, address)
            peer.writer.transport.abort() if number % 2 else peer.writer.close()
        await until(lambda: len(asyncio.all_tasks()) == tasks)
        assert rig.games_saved == caplog.text.count("closed the connection in mid-game") == DROPS
        await until(holdings.are_back)
        assert live_hash_tables() == before
        await two_plies_in(rig, address)


async def test_the_hash_table_is_freed_between_games_on_one_connection(rig):
    before = live_hash_tables()
    async with rig.peer(small_engine) as peer:
        await peer.ask(request())
        assert live_hash_tables() == before + 1
        await peer.ask("E00")
        assert live_hash_tables() == before


async def test_the_hash_table_is_made_before_we_ask_for_a_game(rig):
    before = live_hash_tables()
    player = EnginePlayer(EngineOptions(tt_size=16), variant="international")
    async with rig.peer(player, initiate=True) as peer:
        assert (await peer.read()).startswith("R")
        assert live_hash_tables() == before + 1


async def test_past_the_limit_a_game_is_refused_until_a_place_is_free(rig, caplog):
    async with rig.listening(max_connections=2) as address:
        first, _ = [await two_plies_in(rig, address) for _ in range(2)]
        extra = await rig.call(address)
        assert await extra.ask(request()) == ACCEPTED[:-1] + "3"
        assert await extra.rest() == ["Cbusy: the limit of 2 connections is reached"]
        assert "max-connections" in caplog.text
        await first.ask("E01")
        await until(lambda: rig.lines[-1].endswith("disconnected"))
        await two_plies_in(rig, address)


async def test_stopping_the_server_ends_and_saves_its_games(rig):
    async with rig.listening() as address:
        peer = await two_plies_in(rig, address)
    assert await peer.rest() == ["E01"]
    assert '[TerminationDetails "interrupted"]' in rig.saved


async def test_a_player_that_fails_costs_one_connection(rig):
    class Broken(FirstMove):
        async def play(self, game, limit):
            raise ProtocolError("the engine process has exited")

    player = Broken()
    async with rig.peer(player) as peer:
        await peer.ask(request("W"))
        assert await peer.rest() == ["Cerror: the engine process has exited"]
    assert player.calls == ["begin", "end", "close"]
    assert rig.games_saved == 1


async def test_a_game_that_cannot_be_saved_is_logged_whole(rig, caplog, tmp_path):
    async with rig.listening(pdn=tmp_path) as address:
        peer = await two_plies_in(rig, address)
        assert await peer.ask("E00") == "E00"
    assert "cannot save" in caplog.text
    assert re.search(r"1\. 32-28 \{.*\} 16-21", caplog.text)


async def test_a_peers_name_stays_text_in_the_pdn(rig):
    name = 'x"]\x07[Result "2-0'.ljust(32)
    async with rig.peer() as peer:
        await peer.ask(f"R01{name}Z005000A")
        await peer.ask("E00")
    assert [line for line in rig.saved.splitlines() if line.startswith("[Result")] == [
        '[Result "*"]'
    ]


async def test_a_game_that_cannot_be_added_to_the_file_is_logged_and_play_goes_on(rig, caplog):
    rig.pdn.write_text("32-28 *", encoding="utf-16")
    async with rig.listening() as address:
        peer = await two_plies_in(rig, address)
        assert await peer.ask("E10") == "E00"
        assert await peer.ask(request()) == ACCEPTED
    assert "UTF-16" in caplog.text
    assert re.search(r"1\. 32-28 \{.*\} 16-21", caplog.text)


async def test_a_match_that_the_peer_cuts_short_is_reported(rig, caplog):
    async with rig.listening_peer(initiate=True, games=3) as (peer, task):
        await peer.read()
        await peer.ask(ACCEPT)
        assert await peer.ask("E11") == "E01"
        await asyncio.wait_for(task, PATIENCE)
    assert "the peer stops after game 1 of 3" in caplog.text
