"""What ends a search."""

from dataclasses import dataclass

from dxp_engine.option import Option

_BOUNDS = (
    Option("move_time", float, "seconds for this move", minimum=0),
    Option("depth", int, "plies", minimum=1),
    Option("nodes", int, "moves made in the search", minimum=1),
    Option("clock", float, "seconds available now"),
    Option("increment", float, "seconds gained with each later move"),
    Option("moves_to_go", int, "moves to make on this clock", minimum=1),
)


@dataclass(frozen=True, slots=True)
class Limit:
    """The search ends at the first limit it reaches; ``Limit()`` searches until stopped.

    Times are seconds. ``clock`` is all the time available now, and may be zero or negative.
    ``moves_to_go`` counts this move; without it the clock must last the game.
    """

    move_time: float | None = None
    depth: int | None = None
    nodes: int | None = None
    clock: float | None = None
    increment: float = 0.0
    moves_to_go: int | None = None

    def __post_init__(self) -> None:
        for bound in _BOUNDS:
            value = getattr(self, bound.field)
            if value is not None or bound.field == "increment":
                object.__setattr__(self, bound.field, bound.parse(value))

    @property
    def is_infinite(self) -> bool:
        return all(bound is None for bound in (self.move_time, self.depth, self.nodes, self.clock))
