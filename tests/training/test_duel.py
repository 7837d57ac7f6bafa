from dxp_engine.arena.playing.engine_limit import EngineLimit
from dxp_engine.engine.budget import Allocation
from dxp_engine.engine.weights import load_evaluator
from dxp_engine.training.duel import Side, Tally, play_pairs


def pairs(first, second, count=3, threads=1, **settings):
    evaluator = load_evaluator("english", None)
    sides = Side(evaluator, first, **settings), Side(evaluator, second)
    return list(play_pairs(*sides, count, seed=1, threads=threads))


def test_equal_sides_share_the_points_of_every_pair():
    assert [sum(pair) for pair in pairs(EngineLimit(nodes=300), EngineLimit(nodes=300))] == [
        2,
        2,
        2,
    ]


def test_node_limited_games_do_not_depend_on_the_threads():
    limits = EngineLimit(nodes=900), EngineLimit(nodes=100)
    assert pairs(*limits, count=6, threads=2) == pairs(*limits, count=6)


def test_a_side_whose_clock_runs_out_loses():
    flagged, other = EngineLimit(tc="0.000000001"), EngineLimit(nodes=100)
    assert pairs(flagged, other, allocation=Allocation(10, 2)) == [(0, 0)] * 3
    assert pairs(other, flagged) == [(2, 2)] * 3


def test_games_on_a_clock_of_nodes_repeat():
    limits = EngineLimit(tc="1+0.01"), EngineLimit(nodes=300)
    played = pairs(*limits, count=6, node_rate=10_000)
    assert played == pairs(*limits, count=6, threads=2, node_rate=10_000)
    assert 0 < sum(map(sum, played)) < 20


def test_a_depth_limits_a_side():
    assert sum(map(sum, pairs(EngineLimit(depth=8), EngineLimit(depth=1)))) >= 10


def test_a_move_time_is_never_lost_on_time():
    assert sum(map(sum, pairs(EngineLimit(move_time=0.001), EngineLimit(depth=1)))) > 0


def test_a_tally_counts_games_and_pairs_by_the_first_side_s_points():
    tally = Tally()
    tally.add((2, 1))
    assert str(tally) == "+1 =1 -0, Elo +191 (? to ?)"
    for pair in (0, 2), (1, 1), (1, 1):
        tally.add(pair)
    assert (tally.games, tally.pairs) == ([1, 5, 2], [0, 0, 3, 1, 0])
    assert str(tally) == "+2 =5 -1, Elo +44 (-30 to +122)"
