"""When a search answers. Its clock counts nodes here, so nothing depends on the machine."""

import pytest

from dxp_engine import Position, _core
from dxp_engine.engine.weights import load_evaluator

RATE = 1_000_000
POLL_SECONDS = 2048 / RATE
CALM = Position().play("32-28").play("18-23")


def search(position, report=None, **limits):
    searcher = _core.Searcher(load_evaluator("international"), 1 << 20, node_rate=RATE)
    searcher.prepare(position._board, **limits)
    return searcher.run(report and (lambda line: report(searcher, line)))[0]


def test_a_deadline_alone_is_used_in_full():
    assert 0.05 <= search(CALM, deadline=0.05).seconds <= 0.05 + POLL_SECONDS


def test_the_deadline_cuts_short_a_search_whose_target_is_later():
    assert search(CALM, target=10, deadline=0.05).seconds <= 0.05 + POLL_SECONDS


@pytest.mark.parametrize("target", [0.01, 0.03, 0.1])
def test_a_search_ends_with_a_finished_depth_near_its_target(target):
    depths = []
    line = search(CALM, lambda _, line: depths.append(line), target=target, deadline=10)
    assert line.nodes == depths[-1].nodes
    assert depths[-2].seconds < 2.5 * target
    assert line.seconds >= 0.35 * target


def test_a_forced_move_is_answered_at_once_unless_it_is_analysed():
    forced = Position().play("32-28").play("19-23")
    assert search(forced, target=0.05, deadline=0.2).seconds < 0.001
    assert search(forced, deadline=0.05, hurry=False).seconds >= 0.05


def test_a_proven_win_is_answered_long_before_the_target():
    line = search(Position("W:W33:B2"), target=10, deadline=10)
    assert line.score > _core.FORCED
    assert line.seconds < 1


def test_no_time_limit_applies_until_the_ponder_hit():
    def hit_at_depth_12(searcher, line):
        if line.depth == 12:
            searcher.ponder_hit()

    line = search(CALM, hit_at_depth_12, target=0.0001, deadline=0.0001, pondering=True)
    assert line.depth == 12
