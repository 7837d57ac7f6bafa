"""Chosen moves, threats, bounds, and lines that go on past their first move."""

import itertools

import pytest

from dxp_engine import (
    VARIANTS,
    ConfigError,
    Engine,
    EngineOptions,
    GameOverError,
    IllegalMoveError,
    Limit,
    Position,
    Tablebase,
)
from dxp_engine.engine.tablebase.build import TableBuild

SHOT = Position().play("33-28").play("18-22").play("39-33")  # 22-27 wins two men.


@pytest.fixture
def engine():
    with Engine(EngineOptions(tt_size=16)) as engine:
        yield engine


@pytest.mark.parametrize("variant", VARIANTS)
def test_only_the_chosen_moves_are_searched(engine, variant):
    start = Position(variant=variant)
    first, second, third, *_ = start.legal_moves()
    infos = engine.analyze(
        start, Limit(depth=4), lines=5, only=[first, f"{second}, {third}"], exclude=second
    )
    assert {info.move for info in infos} == {first, third}


@pytest.mark.parametrize("threads", [1, 3])
def test_excluding_the_best_move_gives_the_next_and_leaves_no_trace(threads):
    with Engine(EngineOptions(tt_size=16, threads=threads)) as engine:
        best, other, again = (
            engine.best_move(SHOT, Limit(depth=8), exclude=moves) for moves in ((), "22-27", ())
        )
    assert (str(best.move), str(again.move)) == ("22-27", "22-27")
    assert other.move != best.move and other.score < 0.7 < best.score


def test_one_chosen_move_is_searched_and_the_book_is_not_asked(engine):
    info = engine.best_move(Position(), Limit(move_time=0.05), only="35-30")
    assert (str(info.move), info.scored) == ("35-30", True)
    assert info.nodes > 0


def test_a_threat_is_the_opponents_best_move(engine):
    ours = Position("W" + SHOT.fen()[1:])
    info = engine.best_move(ours, Limit(depth=8), threat=True)
    assert (str(info.move), info.position) == ("22-27", SHOT)
    assert info.wdl.win > 0.5


def test_what_leaves_nothing_to_search_is_refused(engine):
    with pytest.raises(IllegalMoveError, match="32-26"):
        engine.start(Position(), Limit(), exclude="32-26")
    with pytest.raises(ConfigError, match="no move to search"):
        engine.start(Position(), Limit(), only="32-28", exclude="32-28")
    with pytest.raises(GameOverError, match="no threat"):
        engine.start(Position("W:W41,47:B36"), Limit(), threat=True)


def test_a_search_that_ends_within_a_depth_says_so_and_still_has_a_line(engine):
    bounds = set()
    positions = [SHOT, *map(SHOT.play, SHOT.legal_moves())]
    for position, nodes in itertools.product(positions, range(300, 12000, 97)):
        engine.new_game()
        infos = list(engine.analyze(position, Limit(nodes=nodes), lines=1 + nodes % 2))
        final = {info.rank: info for info in infos}.values()
        assert all(len(info.pv) > 1 for info in final if info.depth > 1)
        assert len({info.move for info in final}) == len(final)
        assert infos[-1].rank == 1
        bounds |= {info.bound for info in final}
    assert bounds == {"exact", "lower", "upper"}
    assert {info.bound for info in engine.analyze(Position(), Limit(depth=8), lines=3)} == {"exact"}


def test_the_tables_keep_to_the_chosen_moves(tmp_path):
    TableBuild("english", 2, tmp_path).run()
    position = Position("B:WK32:BK24", "english")
    with Engine(EngineOptions(tt_size=16, bb_dir=tmp_path)) as engine:
        for move in position.legal_moves():
            info = engine.best_move(position, Limit(depth=6), only=move)
            assert info.move == move and len(info.pv) > 1
            verdict = Tablebase("english", tmp_path).probe(position.play(move))
            assert (info.wdl.loss == 1) == (verdict == "win")
