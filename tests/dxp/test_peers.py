"""What real peers need of the engine, each shown with a mock on a socket."""

import asyncio
import socket

import pytest

from dxp_engine.engine import Limit
from dxp_engine.errors import ProtocolError
from dxp_engine.game import Position
from dxp_engine.game.pdn import read_pdn
from dxp_engine.players.player import Choice
from dxp_engine.server.dxp_driver import NO_CLOCK_SECONDS
from tests.dxp.mocks import ACCEPT, ACCEPTED, PATIENCE, FirstMove, board, request, until

FOR_EVER = {"pause": 3600}


async def test_acceptance_and_first_move_may_share_a_read(rig):
    async with rig.listening_peer(initiate=True, color="black", moves=75) as (peer, _):
        assert await peer.read() == f"R01{'Ours':32}W005075A"
        assert await peer.ask(ACCEPT, "Chello", "M0000322800") == "M0000162100"
    assert any(line.endswith("says: hello") for line in rig.lines)


async def test_the_initiator_waits_for_acceptance_but_not_for_ever(rig):
    async with rig.listening_peer(initiate=True, timeouts={"answer": 0.05}) as (peer, engine):
        assert [text[0] for text in await peer.rest()] == ["R", "C"]
        with pytest.raises(ProtocolError, match="silent before the answer to GAMEREQ"):
            await engine


async def test_a_match_has_one_gameend_a_game_and_ends_with_stop_code_1(rig):
    async with rig.listening_peer(initiate=True, games=2, moves=1) as (peer, engine):
        assert (await peer.read()).endswith("Z005001A")
        assert await peer.ask(ACCEPT) == "M0000312600"
        assert await peer.ask("M0000202500") == "E00"
        assert (await peer.ask("E00", "Cthanks")).endswith("W005001A")
        assert await peer.ask(ACCEPT, "M0000322800") == "M0000162100"
        assert await peer.ask("E20", "Cmove limit") == "E01"
        assert await peer.rest() == []
        await engine
    assert '"stopped at the move limit"' in rig.saved
    assert '"White claimed a draw at the move limit"' in rig.saved


async def test_a_connecting_follower_ends_an_endless_match(rig):
    async with rig.listening_peer(games=2) as (peer, engine):
        for answer in "E00", "E01":
            assert await peer.ask(request()) == ACCEPTED
            assert await peer.ask("E10") == answer
        await engine
    assert rig.lines[-2] == "score: 2 won, 0 drawn, 0 lost, 0 without result"


async def test_the_next_game_is_asked_for_though_gameend_goes_unanswered(rig):
    settings = {"initiate": True, "games": 2, "moves": 1, "timeouts": {"game_end": 0.01}}
    async with rig.peer(**settings) as peer:
        await peer.read()
        await peer.ask(ACCEPT)
        assert await peer.ask("M0000202500") == "E00"
        assert (await peer.read()).startswith("R01")


@pytest.mark.parametrize(("message", "answer"), [("E00", "E00"), ("B001W", "K0")])
async def test_a_cancelled_search_never_sends_its_move(rig, message, answer):
    player = FirstMove()
    player.may_move.clear()
    async with rig.peer(player) as peer:
        await peer.ask(request(), "M0000322800")
        await until(lambda: player.limits)
        assert await peer.ask(message) == answer
        assert "cancelled" in player.calls
        player.may_move.set()
        peer.writer.write_eof()
        assert not [text for text in await peer.rest() if text.startswith("M")]


async def test_two_messages_in_a_row_are_kept_apart(rig):
    """With an endless pause, the move behind GAMEACC is still unsent when the game ends."""
    player = FirstMove()
    async with rig.peer(player, timeouts=FOR_EVER) as peer:
        assert await peer.ask(request("W")) == ACCEPTED
        await until(lambda: player.limits)
        assert await peer.ask("E01") == "E01"


async def test_an_answer_is_not_delayed(rig):
    async with rig.peer(timeouts=FOR_EVER) as peer:
        await peer.ask(request())
        assert await peer.ask("M0000322800") == "M0000162100"
        assert await peer.ask("E01") == "E01"


async def test_play_resumes_after_a_take_back(rig):
    async with rig.peer() as peer:
        await peer.ask(request())
        await peer.ask("M0000322800")
        assert await peer.ask("B001Z") == "K0"
        assert await peer.read() == "M0000162100"
        assert await peer.ask("B001W") == "K0"
        await peer.ask("M0000332900")
        await peer.ask("E01")
    assert rig.saved_moves[:2] == ["33-29", "16-21"]


async def test_the_clock_of_the_request_limits_the_search(rig):
    player = FirstMove()
    async with rig.peer(player) as peer:
        await peer.ask(request(clock="2.5", moves="080"))
        await peer.ask("M0000322800")
    [limit] = player.limits
    assert 0 < limit.clock <= 150 - 80 * 0.005  # Some is kept for handling the moves to come.
    assert (limit.moves_to_go, limit.move_time) == (80, None)


@pytest.mark.parametrize(
    ("clock", "move_time", "expected"), [("000", None, NO_CLOCK_SECONDS), ("999", 0.25, 0.25)]
)
async def test_zero_minutes_play_fast_and_move_time_overrides(rig, clock, move_time, expected):
    player = FirstMove()
    async with rig.peer(player, move_time=move_time) as peer:
        await peer.ask(request(clock=clock))
        await peer.ask("M0000322800")
    assert player.limits == [Limit(move_time=expected)]


async def test_by_default_it_neither_resigns_nor_chats(rig):
    async with rig.peer(FirstMove(score=-99.98)) as peer:
        await peer.ask(request(start="BW" + board(w=[37], z=[22])))
        assert await peer.ask("M0000373200") == "M0000222700"
        assert await peer.ask("M000032210127") == "E10"
        peer.send("E11")
        assert await peer.rest() == []
    assert '[Result "2-0"]' in rig.saved


async def test_resigning_and_chatting_are_there_on_request(rig):
    async with rig.peer(FirstMove(score=-5), resign=True, chat_score=True) as peer:
        await peer.ask(request())
        for move in "M0000353000", "M0000403500":
            assert (await peer.ask(move)).startswith("M")
            assert await peer.read() == "Cscore -5.00 depth 1"
        assert await peer.ask("M0000454000") == "E10"
    assert '[TerminationReason "resignation"]' in rig.saved


async def test_a_win_by_having_no_move_is_announced_in_losing_draughts(rig):
    async with rig.peer(variant="losing") as peer:
        await peer.ask(request(start="BW" + board(w=[28], z=[23])))
        assert await peer.ask("M000028190123") == "E30"


async def test_it_keeps_listening_after_stop_code_1_and_a_failed_write(rig, caplog):
    player = FirstMove()
    player.may_move.clear()
    async with rig.listening(player) as address:
        for number in 1, 2:
            peer = await rig.call(address)
            assert await peer.ask("E00", request("W")) == ACCEPTED
            peer.send("E01")
            peer.writer.close()
            await until(lambda n=number: player.calls.count("close") == n)
    assert rig.games_saved == 2
    assert not caplog.records


async def test_connect_retries_until_the_peer_listens(rig, caplog):
    with socket.socket() as late:
        late.bind(("127.0.0.1", 0))
        engine = rig.engine(connect=f"127.0.0.1:{late.getsockname()[1]}")
        task = asyncio.create_task(engine.run())
        await until(lambda: "waiting up to" in caplog.text)
        async with await asyncio.start_server(lambda _, writer: writer.close(), sock=late):
            await asyncio.wait_for(task, PATIENCE)
    assert rig.lines[-1].endswith("disconnected")


async def test_a_peer_that_never_listens_is_named(rig):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(ProtocolError, match=f"cannot connect to {address}"):
            await rig.engine(connect=address, connect_timeout=0.1).run()


async def test_four_ports_share_no_state(rig):
    openings = ["3127", "3228", "3329", "3430"]
    async with asyncio.TaskGroup() as group:
        barrier = asyncio.Barrier(len(openings))

        async def play(opening):
            async with rig.listening_peer(pdn=rig.pdn.with_stem(opening)) as (peer, engine):
                await peer.ask(request())
                await barrier.wait()
                await peer.ask(f"M0000{opening}00")
                await peer.ask("E11")
                await engine

        for opening in openings:
            group.create_task(play(opening))
    for opening in openings:
        (game,) = read_pdn(rig.pdn.with_stem(opening))
        assert list(map(str, game.moves())) == [f"{opening[:2]}-{opening[2:]}", "16-21"]


async def test_a_frysk_follower_takes_the_normal_start_for_that_of_frysk(rig):
    async with rig.peer(variant="frysk") as peer:
        assert await peer.ask(request("W")) == ACCEPTED
        assert await peer.read() == "M0000464100"
    assert next(read_pdn(rig.pdn)).root.position == Position(variant="frysk")


async def test_a_draw_by_our_own_move_is_claimed_on_our_next_turn(rig):
    class Shuffler(FirstMove):
        async def play(self, game, limit):
            return Choice(game.position.parse_move("1-7" if len(game.moves) % 4 == 1 else "7-1"))

    start = "BW" + board(W=[50], w=[36], Z=[1], z=[15])
    async with rig.peer(Shuffler) as peer:
        assert await peer.ask(request(start=start)) == ACCEPTED
        for _ in range(2):
            assert await peer.ask("M0000504400") == "M0000010700"
            assert await peer.ask("M0000445000") == "M0000070100"
        assert await peer.ask("B999W") == "K2"  # Nothing came on the peer's turn.
        assert await peer.ask("M0000504500") == "E20"
    assert '[Result "1-1"]' in rig.saved
