"""A verdict allows for every count, in the endings that follow and in lines that transpose."""

import shutil
from random import Random

import pytest

from dxp_engine import Engine, EngineOptions, Limit, Position, Tablebase
from dxp_engine.engine.tablebase.build import TableBuild
from dxp_engine.engine.tablebase.catalog import list_entries
from dxp_engine.game.position import to_core
from tests.tablebase.positions import random_position
from tests.tablebase.test_counts import with_count
from tests.tablebase.test_play import play_out

HELD_OFF = "W:Wa1,Kc1,Kh6:Bh2,a3"


@pytest.fixture(scope="module")
def site(both_readings):
    return Tablebase("russian", both_readings)


def result(tables, position):
    """Return what the tables say with no search, which must be certain."""
    if outcome := position.outcome():
        return 0 if outcome.winner is None else 1 if outcome.winner is position.turn else -1
    standing = tables.standing(to_core(position))
    assert not standing.unconfirmed, position
    return 0 if standing.spoilt else standing.verdict


def test_three_pieces_against_a_lone_king_need_no_search_on_lidraughts(site):
    """The counts make the game finite, so results that agree move by move are the true ones."""
    tables, random = site.core_tables, Random(1)
    games = spoilt = 0
    while games < 60:
        start = random_position(random, "russian", 4).with_draw_rules("lidraughts")
        sides = [piece.color for piece in start.pieces().values()]
        if sides.count(start.turn) == 2 or site.probe(start, counts=False) == "draw":
            continue
        games += 1
        position = with_count(start, random.choice([0, 5, 20, 27, 45]))
        for _ in range(24):
            children = [position.play(move) for move in position.legal_moves()]
            if position.outcome() or any(
                (ended := child.outcome()) and ended.reason == "repetition" for child in children
            ):
                break
            best = max(-result(tables, child) for child in children)
            assert result(tables, position) == best, position
            spoilt += best == 0
            won = [child for child in children if site.probe(child, counts=False) != "draw"]
            position = max(won, key=lambda child: site.distance(child) + 20 * random.random())
    assert spoilt > 20


@pytest.mark.parametrize(
    "fen", ["W:WK19,K25,K28:BK17,K31", "W:WK10,K15,K21:BK3,K26", "W:WK3,K6,K17:BK12,K29"]
)
def test_a_search_takes_no_win_from_a_line_with_other_counts(built, fen):
    folder, fresh = built("english", 4), Position(fen, "english")
    tablebase, late = Tablebase("english", folder), with_count(fresh, 76)

    def wins(position):
        if outcome := position.outcome() or tablebase.outcome(position):
            return outcome.winner is late.turn
        after = (wins(position.play(move)) for move in position.legal_moves())
        return (any if position.turn is late.turn else all)(after)

    with Engine(EngineOptions(tt_size=16, bb_dir=folder)) as engine:
        assert engine.start(fresh, Limit(depth=10), analyze=True).lines()[0].score.proven
        score = engine.start(late, Limit(depth=4), analyze=True).lines()[0].score
    assert (score.proven, wins(late)) == (False, False)


@pytest.fixture(scope="module")
def some_of_five(built, tmp_path_factory):
    def leading_to_1220(*arguments):
        names = "0302", "0311", "1202", "0320", "1211", "1220"
        entries = list_entries(*arguments)
        return [e for e in entries if e.material.pieces < 5 or str(e.material) in names]

    directory = shutil.copytree(built("russian", 4), tmp_path_factory.mktemp("five") / "tables")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dxp_engine.engine.tablebase.build.list_entries", leading_to_1220)
        TableBuild("russian", 5, directory).run()
    return directory


def test_the_idle_plies_of_the_ending_after_a_crowning_are_counted(some_of_five):
    tablebase, position = Tablebase("russian", some_of_five), Position(HELD_OFF, "russian")
    assert tablebase.probe(position, counts=False) == "win"
    assert max(tablebase.score(position, move) for move in position.legal_moves()) == 0
    assert tablebase.probe(position) == "draw"


@pytest.mark.parametrize(
    "fen", ["B:Wf4,Kd8:BKd4,Ke7,f8", "B:Wg1,Kh6:BKc5,Ka7,f8", "W:Wc1,Kb2,Kh8:BKe1,b8"]
)
@pytest.mark.parametrize("lines", [1, 3])
def test_a_win_that_outlasts_the_idle_plies_is_not_played_in_a_circle(some_of_five, fen, lines):
    start = Position(fen, "russian")
    options = EngineOptions(tt_size=16, bb_dir=some_of_five, multipv=lines)
    assert play_out(start, options, Limit(nodes=2000)).winner is start.turn
