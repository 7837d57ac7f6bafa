"""In a timed game the engine keeps pieces on the board, and still tells the true score."""

from random import Random

import pytest

from dxp_engine import Engine, EngineOptions, Limit, Position, _core
from dxp_engine.engine.weights import load_evaluator
from dxp_engine.game.position import to_core

TIMED = Limit(move_time=0.01)


def quiet_openings(variant, count):
    random = Random(1)
    while count:
        position = Position(variant=variant)
        for _ in range(random.choice([4, 5])):
            position = position.play(random.choice(position.legal_moves()))
        if not position.legal_moves()[0].is_capture:
            count -= 1
            yield position


def best_line(position, cost, depth, searcher=None):
    searcher = searcher or _core.Searcher(load_evaluator(position.variant.name, None), 1 << 20)
    searcher.prepare(to_core(position), depth=depth, exchange_cost=cost)
    return searcher.run()[0]


@pytest.mark.parametrize("variant", ["international", "english"])
def test_the_dearer_an_exchange_the_fewer_its_lines_hold(variant):
    positions = list(quiet_openings(variant, 30))
    seeking, neutral, keeping = (
        sum(len(move.captured) for p in positions for move in best_line(p, cost, 8).moves)
        for cost in (-20, 0, 20)
    )
    assert seeking > neutral > keeping


@pytest.mark.parametrize("variant", ["international", "english"])
def test_the_score_leaves_the_bonus_out(variant):
    errors = sorted(
        abs(best_line(position, 2, 8).score - best_line(position, 0, 8).score)
        for position in quiet_openings(variant, 31)
    )
    assert errors[15] <= 4


def test_a_draw_by_a_count_has_no_bonus_to_leave_out():
    position = Position("W:WK9,K10,K11,K12,K13,K14,K1,K2,K3:BK21:H79", "english")
    assert best_line(position, 10, 14).score == best_line(position, 0, 14).score == 1


@pytest.mark.parametrize("cost", [-20, 20])
def test_a_later_search_takes_no_bonus_from_the_hash_table(cost):
    start, searcher = Position(), _core.Searcher(load_evaluator("international", None), 1 << 20)
    best_line(start, cost, 10, searcher)
    assert abs(best_line(start, 0, 6, searcher).score - best_line(start, 0, 6).score) <= 15


@pytest.mark.parametrize(
    ("limit", "options", "steering", "variant", "cost"),
    [
        (TIMED, {}, {}, "international", 1),
        (Limit(clock=1), {"exchange_cost": 5}, {}, "english", 5),
        (TIMED, {"exchange_cost": 0}, {}, "international", 0),
        (TIMED, {}, {"analyze": True}, "international", 0),
        (TIMED, {"multipv": 2}, {}, "international", 0),
        (TIMED, {"skill": 10}, {}, "international", 0),
        (Limit(nodes=1000), {}, {}, "international", 0),
        (Limit(move_time=1, depth=2), {}, {}, "international", 0),
        (TIMED, {}, {}, "losing", 0),
    ],
)
def test_only_a_timed_game_is_played_for_a_win(limit, options, steering, variant, cost):
    with Engine(EngineOptions(tt_size=16, book=False, bb_size=0, **options)) as engine:
        search = engine.start(Position(variant=variant), limit, **steering)
        search.lines()
    assert search._exchange_cost == cost
