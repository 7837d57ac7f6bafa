"""How much of the clock one move may take."""

import math
from typing import NamedTuple

from dxp_engine.engine.limit import Limit
from dxp_engine.game import Variant

UNLIMITED = -1.0  # As the core writes it.

# Spending a little less than the increment lets a low clock recover.
_INCREMENT_SHARE = 0.8
# A pace adds at most so many increments. Without one, the late moves would have nothing left.
_ADVANCED_INCREMENTS = 5
# The lag margin covers one bad delay. Every later move is expected to lose this share of it.
_USUAL_LAG = 0.1
# Less than this saves nothing beside the cost of sending a move, and it avoids the worst blunders.
_SHORTEST_SECONDS = 0.001


class Allocation(NamedTuple):
    """The settings that tools/tune.py can play against each other."""

    # Each move gets this fraction of what is left, so the clock outlasts a game of any length.
    horizon_moves: int = 25
    # How many times its target a search may take while its best move is unsettled.
    overrun: int = 4
    # The percentage of its share that a move aims at, as far as an increment makes that safe.
    pace: int = 100


DEFAULT_ALLOCATION = Allocation()


def default_allocation(variant: Variant) -> Allocation:
    """Games with kings that step are decided early, so their time is best spent early."""
    return DEFAULT_ALLOCATION if variant.flying_kings else Allocation(pace=190)


class Budget(NamedTuple):
    """Seconds from the start of the search: when to aim to end, and when it must have ended."""

    target: float
    deadline: float


def plan_budget(
    limit: Limit,
    lag_margin: float,
    elapsed: float = 0.0,
    allocation: Allocation = DEFAULT_ALLOCATION,
    seen_lag: float = math.inf,
) -> Budget:
    """Share out the time. ``elapsed`` has already gone from the clock since the limit was set.

    ``seen_lag`` is what one of the latest moves lost outside its search, on average.
    """
    if limit.clock is None:
        return Budget(UNLIMITED, UNLIMITED if limit.move_time is None else limit.move_time)

    usable = max(limit.clock - elapsed - lag_margin, 0.0)
    horizon, overrun, pace = allocation
    moves = min(limit.moves_to_go or horizon, horizon)
    # Even a run of moves that all reach their deadline must leave time for those after it.
    ceiling = usable * (0.9 if moves == 1 else min(0.5, 2 * overrun / moves))
    if limit.move_time is not None:
        return Budget(UNLIMITED, min(limit.move_time, max(ceiling, _SHORTEST_SECONDS)))

    increment = max(limit.increment, 0.0)
    lag = _USUAL_LAG * lag_margin
    if seen_lag + _SHORTEST_SECONDS < _INCREMENT_SHARE * increment:  # A low clock would recover.
        lag = min(lag, seen_lag)
    gain = _INCREMENT_SHARE * increment - lag
    target = (usable + gain * (moves - 1)) / moves
    deadline = max(min(overrun * target, ceiling), _SHORTEST_SECONDS)
    target += min(target * (pace - 100) / 100, _ADVANCED_INCREMENTS * increment)
    return Budget(min(max(target, _SHORTEST_SECONDS), deadline), deadline)


def in_time_trouble(limit: Limit, lag_margin: float, seen_lag: float) -> bool:
    """Tell whether the clock allows only the shortest search."""
    return (
        limit.clock is not None
        and plan_budget(limit, lag_margin, seen_lag=seen_lag).deadline <= _SHORTEST_SECONDS
    )
