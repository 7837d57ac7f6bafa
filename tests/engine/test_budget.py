import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dxp_engine.engine import EngineOptions, Limit
from dxp_engine.engine.budget import UNLIMITED, default_allocation, plan_budget
from dxp_engine.engine.lag import LagMeter
from dxp_engine.game import get_variant

MARGIN = EngineOptions().lag_margin
USUAL, BRISK = (default_allocation(get_variant(name)) for name in ("international", "english"))


@pytest.mark.parametrize("limit", [Limit(), Limit(depth=5), Limit(nodes=100)])
def test_no_clock_means_no_time_limit(limit):
    assert plan_budget(limit, MARGIN) == (UNLIMITED, UNLIMITED)


def test_a_fixed_move_time_is_used_in_full():
    assert plan_budget(Limit(move_time=0.25), lag_margin=5, elapsed=0.1) == (UNLIMITED, 0.25)


def test_a_fixed_move_time_gives_way_to_a_shorter_clock():
    assert plan_budget(Limit(move_time=1, clock=60), MARGIN).deadline == 1
    assert plan_budget(Limit(move_time=10, clock=1), MARGIN).deadline < 1 - MARGIN


@pytest.mark.parametrize("clock", [0.05, 0, -0.1, -1e9])
@pytest.mark.parametrize("increment", [0, 5, -0.1])
def test_a_spent_clock_gets_the_shortest_search(clock, increment):
    assert plan_budget(Limit(clock=clock, increment=increment), MARGIN) == (0.001, 0.001)


def test_time_spent_before_the_search_comes_off_the_clock():
    assert plan_budget(Limit(clock=10), MARGIN, elapsed=4) == plan_budget(Limit(clock=6), MARGIN)


def test_the_last_move_before_a_control_may_use_most_of_the_clock():
    assert 8 < plan_budget(Limit(clock=10, moves_to_go=1), MARGIN).target < 10 - MARGIN


@given(
    st.builds(
        Limit,
        clock=st.floats(0.001, 10_000),
        increment=st.sampled_from([0, 0.01, 30]),
        moves_to_go=st.sampled_from([None, 1, 2, 75]),
    ),
    st.sampled_from([0, 0.1, 2]),
    st.sampled_from([USUAL, BRISK]),
    st.sampled_from([0, 0.005, math.inf]),
)
def test_the_margin_is_never_spent(limit, margin, allocation, seen_lag):
    target, deadline = plan_budget(limit, margin, allocation=allocation, seen_lag=seen_lag)
    assert 0 < target <= deadline <= max(limit.clock - margin, 0.001)


@pytest.mark.parametrize(
    ("seconds", "increment", "moves", "overhead"),
    [
        (1, 0.01, 0, 0.008),
        (2, 0, 75, 0.005),
        (0.05, 0.01, 0, 0.005),
        (60, 0, 75, 0.001),
        (3, 0, 10, 0.005),
        (0.5, 0.005, 0, 0.0002),
        (0.5, 0.005, 0, 0.0029),
        (0.5, 0.005, 0, 0.004),
    ],
)
def test_a_game_is_not_lost_on_time_even_if_every_search_meets_its_deadline(
    seconds, increment, moves, overhead
):
    clock, meter = seconds, LagMeter()
    for played in range(moves or 300):
        limit = Limit(
            clock=clock, increment=increment, moves_to_go=(moves and moves - played) or None
        )
        used = plan_budget(limit, MARGIN, seen_lag=meter.begin(limit)).deadline
        meter.end(limit, used)
        clock -= used + overhead
        assert clock > 0, f"move {played + 1}"
        clock += increment


def test_sudden_death_lasts_a_long_game_and_is_mostly_used():
    clock, history = 60.0, []
    for _ in range(150):
        clock -= plan_budget(Limit(clock=clock), MARGIN).target + 0.005
        history.append(clock)
    assert history[49] < 10
    assert history[-1] > MARGIN


@pytest.mark.parametrize(("increment", "extra"), [(0, 0), (-1, 0), (0.1, 0.5), (1, 0.9 * 3.168)])
def test_kings_that_step_spend_time_early_only_as_far_as_an_increment_repays_it(increment, extra):
    limit = Limit(clock=60, increment=increment)
    usual, brisk = (plan_budget(limit, 0, allocation=chosen) for chosen in (USUAL, BRISK))
    assert brisk.target - usual.target == pytest.approx(extra)
    assert brisk.deadline == usual.deadline


def test_a_short_clock_is_shared_out_in_full_once_the_lag_is_known_to_be_small():
    limit = Limit(clock=0.5, increment=0.005)
    assert plan_budget(limit, MARGIN).target == pytest.approx((0.4 - 24 * 0.006) / 25)
    assert plan_budget(limit, MARGIN, seen_lag=0.001).target == pytest.approx(
        (0.4 + 24 * 0.003) / 25
    )


@pytest.mark.parametrize(("increment", "seen_lag"), [(0, 0), (0.001, 0), (0.005, 0.004), (1, 0.05)])
def test_a_lag_that_is_large_or_not_repaid_changes_nothing(increment, seen_lag):
    limit = Limit(clock=2, increment=increment)
    assert plan_budget(limit, MARGIN, seen_lag=seen_lag) == plan_budget(limit, MARGIN)
