"""How long an engine may think: a clock, or a fixed time, node count or depth for each move."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from dxp_engine.engine import Limit
from dxp_engine.errors import ConfigError
from dxp_engine.game.clock import Clock, TimeControl
from dxp_engine.settings import Option

PACE_OPTIONS = (
    Option("tc", str, "a clock, such as 10+0.1 or 75/1200", metavar="[MOVES/]SECONDS[+INC]"),
    Option("move-time", float, "time for each move", 0.001, 86400, metavar="SECONDS"),
    Option("nodes", int, "nodes for each move", 1, 2**53),
    Option("depth", int, "plies for each move", 1, 127),
)
PACE_FIELDS = tuple(option.field for option in PACE_OPTIONS)
_USUAL_MOVES = 60
_DXP_MAX = 999  # Minutes or moves: each has three characters.


@dataclass(frozen=True, slots=True)
class Pace:
    control: TimeControl | None = None
    move_time: float | None = None
    nodes: int | None = None
    depth: int | None = None

    @classmethod
    def given(cls, values: Mapping[str, Any]) -> Self | None:
        """Return the one limit among these settings, if there is one."""
        names = [option.name for option in PACE_OPTIONS if option.field in values]
        if len(names) > 1:
            raise ConfigError(f"give only one limit, not {' and '.join(names)}")
        if not names:
            return None
        control = TimeControl.parse(values["tc"]) if "tc" in values else None
        return cls(control, values.get("move_time"), values.get("nodes"), values.get("depth"))

    def clock(self) -> Clock:
        """Return a clock. Without a time control it only measures."""
        return Clock(self.control or TimeControl(1))

    def limit(self, clock: Clock) -> Limit:
        """Return the limit for the next move, given the player's stopped clock."""
        if self.control is None:
            return Limit(self.move_time, self.depth, self.nodes)
        left, increment = clock.remaining(0), self.control.increment
        return Limit(clock=left, increment=increment, moves_to_go=clock.moves_to_go)

    def nearest_in_dxp(self) -> TimeControl:
        """Return a clock that DXP can send, with about as much time for a game of usual length."""
        seconds, moves = (self.move_time or 1) * _USUAL_MOVES, 0
        if control := self.control:
            moves = min(control.moves, _DXP_MAX)
            seconds = control.seconds + control.increment * (moves or _USUAL_MOVES)
        minutes = min(max(seconds / 60, 0.01), _DXP_MAX)
        digits = 2 if minutes < 1 else 1 if minutes < 10 else 0
        return TimeControl(round(60 * round(minutes, digits), 1), moves=moves)

    def __str__(self) -> str:
        if self.control:
            return f"tc {self.control}"
        if self.move_time:
            return f"move-time {self.move_time:g}"
        return f"nodes {self.nodes}" if self.nodes else f"depth {self.depth}"
