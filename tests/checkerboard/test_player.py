"""``checkerboard:PATH``, with a small engine in C."""

import asyncio
import math
from contextlib import aclosing

import pytest

from dxp_engine.engine import Limit
from dxp_engine.errors import ConfigError
from dxp_engine.game import Game, get_variant
from dxp_engine.players.checkerboard import CheckerBoardPlayer, library_command, share_of
from dxp_engine.players.player import Terms
from dxp_engine.transport.fault import Fault, PlayerError

QUICK = Limit(move_time=0.05)


@pytest.fixture(scope="module")
def library(compile_library, tmp_path_factory):
    return compile_library("small_engine.c", tmp_path_factory.mktemp("my engines") / "small.so")


class Closing(aclosing):
    async def __aexit__(self, *exception):
        await self.thing.close()


def player(library, variant="english", **parameters):
    command = library_command(library.name, library.parent)
    return Closing(CheckerBoardPlayer(command, get_variant(variant), parameters))


@pytest.mark.parametrize(
    ("limit", "share"),
    [
        (Limit(clock=2, increment=0.02), (0.12, 0.6, False)),
        (Limit(clock=0.25, increment=0.1), (0.1125, 0.14, False)),
        (Limit(clock=60, moves_to_go=2), (20, 41.965, False)),
        (Limit(clock=-1), (0.00005, 0.00025, False)),
        (Limit(move_time=0.5), (0.5, 0.5, True)),
        (Limit(), (86400, math.inf, False)),
    ],
)
def test_the_share_of_the_clock(limit, share):
    assert share_of(limit) == pytest.approx(share)


def test_what_cannot_work_is_refused_before_a_process_starts(tmp_path):
    with pytest.raises(ConfigError, match="no depth or node limit"):
        share_of(Limit(depth=3))
    with pytest.raises(ConfigError, match=r"there is no CheckerBoard engine .*cake\.dll"):
        library_command("cake.dll", tmp_path)


def test_an_engine_runs_above_checkerboards_engines_folder(tmp_path):
    (tmp_path / "engines").mkdir()
    (tmp_path / "engines" / "a.dll").touch()
    assert library_command("engines/a.dll", tmp_path).folder == tmp_path


async def test_the_calls_that_an_engine_gets(library, tmp_path):
    game = Game("B:WK32,29:BK1,4", variant="english")
    async with player(library, log=str(tmp_path / "log"), book="false") as engine:
        await engine.begin_game(Terms(game.position, game.position.turn))
        choice = await engine.play(game, Limit(clock=2, increment=0.02))
        assert (str(choice.move), choice.depth, choice.score) == ("4-8", 7, None)
        for move in "1-5", "32-28":
            game.play(move)
        await engine.play(game, QUICK)
        forced = await engine.play(Game("B:W6,32:B1", variant="english"), QUICK)
        assert str(forced.move) == "1x10"
        await engine.play(Game("W:W32:B1", variant="english"), QUICK)
    start = "B:W21,22,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,11,12"
    assert (tmp_path / "log").read_text().splitlines() == [
        *("set book 0", "get book", "get gametype"),
        *(f"set gamehist {start}", "getmove 0.010 1 0", "about"),
        *("set gamehist B:W29,K32:BK1,4", "getmove 0.120 0 0"),
        *("set gamehist B:W29,K32:BK1,4 1-5 32-28", "getmove 0.050 2 0"),
        *("set gamehist W:W32:B1", "getmove 0.050 3 0"),  # Reset: it is not the same game.
    ]


async def test_play_now_ends_a_search_and_a_cancelled_one_is_forgotten(library, monkeypatch):
    monkeypatch.setenv("SMALL_NAME", "Cake 1.89g")
    game = Game(variant="english")
    async with player(library, fault="slow") as engine:
        await engine.start()
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(engine.play(game, Limit()), 0.05)
        game.play("11-15")
        choice = await engine.play(game, QUICK)
        assert (str(choice.move), choice.score) == ("24-20", -0.35)
        assert choice.seconds >= 0.05
        game.play(choice.move)
        game.play("9-13")
        search = asyncio.create_task(engine.play(game, Limit()))
        await asyncio.sleep(0)
        assert engine.hurry()
        assert (await search).move in game.position.legal_moves()


@pytest.mark.parametrize(
    ("fault", "cause"), [("idle", "left the board unchanged"), ("cheat", "no legal move gives")]
)
async def test_a_board_that_no_move_gives_is_an_illegal_move(library, fault, cause):
    async with player(library, fault=fault) as engine:
        with pytest.raises(PlayerError, match=f"{cause}.*status line: depth 7") as failure:
            await engine.play(Game(variant="english"), QUICK)
    assert failure.value.fault is Fault.ILLEGAL_MOVE


async def test_an_engine_that_ignores_play_now_is_replaced(library):
    game = Game(variant="english")
    async with player(library, fault="hang") as engine:
        await engine.start()
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(engine.play(game, QUICK), 0.1)
        hung = engine._process
        await engine.begin_game(Terms(game.position, game.position.turn))
        assert hung.exited.is_set()
        assert not engine._process.exited.is_set()


@pytest.mark.parametrize(
    ("variant", "parameters", "cause"),
    [
        ("russian", {}, "Small plays english, not russian"),
        ("english", {"hashsze": "64"}, "Small does not accept 'set hashsze 64'"),
        ("english", {"book": "0\nname"}, "must be one line"),
        ("english", {}, "found no network file"),
    ],
)
async def test_a_wrong_set_up_is_named(library, monkeypatch, variant, parameters, cause):
    monkeypatch.setenv("SMALL_ABOUT", "Neural Nets : 0")
    async with player(library, variant, **parameters) as engine:
        with pytest.raises(ConfigError, match=cause):
            await engine.start()


async def test_a_file_that_is_no_engine_is_named(tmp_path):
    (tmp_path / "notes.dll").write_text("no library " * 20)
    async with player(tmp_path / "notes.dll") as engine:
        with pytest.raises(PlayerError, match=r"notes\.dll did not start"):
            await engine.start()
        assert "not a 64-bit CheckerBoard engine" in engine.last_output()
