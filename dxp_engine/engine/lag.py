"""How much of the clock a move loses outside its search, on the way to the opponent and back."""

import math
from collections import deque

from dxp_engine.engine.limit import Limit

_REMEMBERED_MOVES = 8


class LagMeter:
    """Compares each clock that an engine is given with what its last search should have left."""

    def __init__(self) -> None:
        self._expected: float | None = None
        self._lags: deque[float] = deque(maxlen=_REMEMBERED_MOVES)

    def begin(self, limit: Limit) -> float:
        """Return the mean lag of the latest moves, which is infinite until one is known."""
        expected, self._expected = self._expected, None
        if expected is not None and limit.clock is not None:
            self._lags.append(max(expected - limit.clock, 0.0))
        return sum(self._lags) / len(self._lags) if self._lags else math.inf

    def end(self, limit: Limit, seconds: float) -> None:
        """Note that a search has used so much of its clock."""
        if limit.clock is not None:
            self._expected = limit.clock - seconds + limit.increment
