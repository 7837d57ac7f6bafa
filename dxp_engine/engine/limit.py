"""What ends a search."""

from dataclasses import dataclass

from dxp_engine.game.clock import Clock
from dxp_engine.settings import Settings, setting


@dataclass(frozen=True, slots=True)
class Limit(Settings):
    """The search ends at the first limit it reaches; ``Limit()`` searches until stopped.

    Times are seconds. ``clock`` is all the time available now, and may be zero or negative.
    ``moves_to_go`` counts this move; without it the clock must last the game.
    """

    move_time: float | None = setting(None, "seconds for this move", 0, name="move_time")
    depth: int | None = setting(None, "plies", 1)
    nodes: int | None = setting(None, "moves made in the search", 1)
    clock: float | None = setting(None, "seconds available now")
    increment: float = setting(0.0, "seconds gained with each later move")
    moves_to_go: int | None = setting(None, "moves to make on this clock", 1, name="moves_to_go")

    @property
    def is_infinite(self) -> bool:
        return all(bound is None for bound in (self.move_time, self.depth, self.nodes, self.clock))


def is_timed(limit: Limit) -> bool:
    """Tell whether only time ends the search. A depth or a node count asks for one that repeats."""
    return not limit.is_infinite and limit.depth is None and limit.nodes is None


def clock_limit(clock: Clock, now: float, reserve: float = 0.0) -> Limit:
    """Return the limit for a player's next move, with ``reserve`` seconds held back."""
    left = clock.remaining(now) - reserve
    return Limit(clock=left, increment=clock.control.increment, moves_to_go=clock.moves_to_go)
