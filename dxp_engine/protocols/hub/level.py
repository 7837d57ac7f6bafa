"""The ``level`` command: a search limit in Hub's own terms."""

from dataclasses import dataclass, replace
from typing import Self

from dxp_engine.protocols.hub.codec import Message
from dxp_engine.settings import Option

_FIELDS = (
    Option("depth", int, "plies", minimum=0),
    Option("nodes", int, "nodes", minimum=0),
    Option("move-time", float, "seconds for this move", minimum=0),
    Option("moves", int, "moves to the next time control; 0 for the whole game", minimum=0),
    # Clients take their own overhead off both, so either can be negative.
    Option("time", float, "seconds on the clock, before the increment", -1e15, 1e15),
    Option("inc", float, "seconds added before each move", -1e15, 1e15),
)


@dataclass(frozen=True, slots=True)
class Level:
    """With nothing set, the search is infinite."""

    depth: int | None = None
    nodes: int | None = None
    move_time: float | None = None
    moves: int | None = None
    time: float | None = None
    inc: float | None = None

    @property
    def available(self) -> float | None:
        """Seconds on the clock for this move: Hub adds the increment first."""
        return None if self.time is None else self.time + (self.inc or 0.0)

    def updated(self, message: Message) -> Self:
        """Return this level with a ``level`` line added to it, or raise ConfigError."""
        values = {
            option.field: option.parse_hub(message.fields[option.name] or "")
            for option in _FIELDS
            if option.name in message.fields
        }
        return replace(type(self)() if "infinite" in message.fields else self, **values)

    def message(self) -> Message:
        fields = {
            option.name: f"{value:.3f}" if option.kind is float else str(value)
            for option in _FIELDS
            if (value := getattr(self, option.field)) is not None
        }
        return Message("level", fields or {"infinite": None})
