import math

import pytest

from dxp_engine.engine import Engine, EngineOptions, Limit, search
from dxp_engine.engine.lag import LagMeter
from dxp_engine.game import Position


def lags_seen(clocks):
    meter, seen = LagMeter(), []
    for clock in clocks:
        limit = Limit(clock=clock, increment=1)
        seen.append(meter.begin(limit))
        meter.end(limit, 2)
    return seen


def test_the_lag_is_what_the_clock_lost_beyond_the_search():
    assert lags_seen([60, 58.5, 57.5]) == [math.inf, 0.5, 0.25]


def test_a_clock_that_was_refilled_makes_up_for_no_lag():
    assert lags_seen([60, 58.5, 120]) == [math.inf, 0.5, 0.25]


def test_a_delay_is_forgotten_after_eight_moves():
    assert lags_seen([60, *range(51, 42, -1)])[-2:] == [1, 0]


def test_searches_without_a_clock_show_no_lag():
    assert lags_seen([60, None, 30]) == [math.inf] * 3


@pytest.mark.parametrize("ponders", [False, True])
def test_an_engine_plans_by_the_lag_of_its_earlier_moves(monkeypatch, ponders):
    seen, plan = [], search.plan_budget
    monkeypatch.setattr(search, "plan_budget", lambda *args: seen.append(args[-1]) or plan(*args))
    with Engine(EngineOptions(book=False, bb_size=0, tt_size=16)) as engine:
        engine.start(Position(), Limit(clock=1000, increment=1, depth=2)).join()
        later = Limit(clock=500, increment=1, depth=2)
        if ponders:  # For a move that does not come
            engine.start(Position(), later, ponder=True)
        engine.start(Position(), later).join()
    assert seen[0] == math.inf
    assert 440 < seen[-1] <= 501
