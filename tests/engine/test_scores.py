"""Forced moves, several lines and the static evaluation."""

import pytest

from dxp_engine import ConfigError, Engine, EngineOptions, InvalidPositionError, Limit, Position

# Black has one move, a capture, and then loses more than it took.
TRAPPED = Position("B:W27,29,30,32,37,42,43,45,46:B1,6,8,9,15,16,17,19,23")


@pytest.fixture
def engine():
    with Engine(EngineOptions(tt_size=16, book=False)) as engine:
        yield engine


def test_a_depth_is_honoured_on_a_forced_move(engine):
    info = engine.best_move(TRAPPED, Limit(depth=12))
    assert (info.depth, info.scored) == (12, True)
    assert info.known_score < -1


def test_a_node_count_is_honoured_on_a_forced_move(engine):
    assert engine.best_move(TRAPPED, Limit(nodes=20_000)).nodes >= 20_000


@pytest.mark.parametrize("limit", [Limit(clock=600), Limit(move_time=60), Limit(clock=60, depth=9)])
def test_under_a_clock_a_forced_move_is_not_searched_and_has_no_score(engine, limit):
    info = engine.best_move(TRAPPED, limit)
    assert (info.depth, info.scored, info.known_score) == (1, False, None)
    assert isinstance(info.score, float)
    assert "score none" in str(info)


def test_a_forced_move_carries_the_score_of_the_search_that_foresaw_it(engine):
    searched = engine.best_move(TRAPPED, Limit(depth=12))
    position, carried = TRAPPED, 0
    for ply, move in enumerate(searched.pv[:8]):
        if len(position.legal_moves()) == 1:
            info = engine.best_move(position, Limit(clock=600))
            assert info.known_score == searched.score * (-1) ** ply
            assert (info.pv, info.depth) == (searched.pv[ply:], 12 - ply)
            carried += 1
        position = position.play(move)
    assert carried >= 2


def test_no_score_is_carried_into_a_new_game(engine):
    engine.best_move(TRAPPED, Limit(depth=12))
    engine.new_game()
    assert not engine.best_move(TRAPPED, Limit(clock=600)).scored


def test_a_forced_move_that_wins_keeps_its_score(engine):
    assert engine.best_move(Position("W:W32:B28"), Limit(clock=600)).known_score == 99.99


def test_analysis_gives_the_lines_that_an_argument_asks_for(engine):
    infos = list(engine.analyze(Position(), Limit(depth=4), lines=3))
    deepest = {info.rank: info.move for info in infos if info.depth == 4}
    assert sorted(deepest) == [1, 2, 3]
    assert len(set(deepest.values())) == 3
    assert {info.rank for info in engine.analyze(Position(), Limit(depth=4))} == {1}


async def test_asynchronous_analysis_gives_several_lines(engine):
    ranks = {info.rank async for info in engine.analyze_async(Position(), Limit(depth=3), lines=2)}
    assert ranks == {1, 2}


def test_a_bad_number_of_lines_is_refused_by_its_name(engine):
    with pytest.raises(ConfigError, match="lines"):
        next(engine.analyze(Position(), lines=0))


def test_the_static_evaluation_is_for_the_side_to_move(engine):
    assert engine.evaluate(Position("W:W31-50:B1-17")) > 1
    assert engine.evaluate(Position("B:W31-50:B1-17")) < -1
    with pytest.raises(InvalidPositionError):
        engine.evaluate("W:W31:B1")
