"""Time controls, and a player's clock. The caller supplies the time, in monotonic seconds."""

import math
import re
from dataclasses import dataclass
from typing import Self

from dxp_engine.errors import ConfigError

_NUMBER = r"[0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+"
_CONTROL = re.compile(rf"(?:([0-9]{{1,9}})/)?({_NUMBER})(?:\+({_NUMBER}))?")


@dataclass(frozen=True, slots=True)
class TimeControl:
    """``seconds`` for every ``moves`` moves (0: the whole game), plus ``increment`` a move."""

    seconds: float
    increment: float = 0.0
    moves: int = 0

    def __post_init__(self) -> None:
        if not all(0 <= value < math.inf for value in (self.seconds, self.increment, self.moves)):
            raise ConfigError(f"time control {self} must have finite values, none negative")
        if not self.seconds and not self.increment:
            raise ConfigError("a time control needs some time: give seconds or an increment")

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read ``[MOVES/]SECONDS[+INCREMENT]``, such as ``300``, ``10+0.1`` or ``75/1200+2``."""
        match = _CONTROL.fullmatch(text.replace(" ", ""))
        if not match:
            raise ConfigError(
                f"invalid time control {text!r}: write [MOVES/]SECONDS[+INCREMENT], "
                "such as 10+0.1 or 75/1200"
            )
        moves, seconds, increment = match.groups("0")
        return cls(float(seconds), float(increment), int(moves))

    def pdn(self) -> str | None:
        """Return the value of the TimeControl tag, or None if PDN has no form for this control."""
        whole = self.seconds % 1 == 0 and self.increment % 1 == 0
        return str(self) if whole and not (self.moves and self.increment) else None

    def __str__(self) -> str:
        moves = f"{self.moves}/" if self.moves else ""
        increment = f"+{self.increment:.12g}" if self.increment else ""
        return f"{moves}{self.seconds:.12g}{increment}"


class Clock:
    """One player's time. The increment is added after each move, and so is a new period's time."""

    def __init__(self, control: TimeControl) -> None:
        self.control = control
        self.moves_made = 0
        self.used = 0.0  # Seconds, not counting a turn in progress.
        self._started: float | None = None

    @property
    def running(self) -> bool:
        return self._started is not None

    @property
    def moves_to_go(self) -> int | None:
        """Moves left in this period, the next one included, or None if there are no periods."""
        period = self.control.moves
        return period - self.moves_made % period if period else None

    def start(self, now: float) -> None:
        """Begin the player's turn."""
        self._started = now

    def elapsed(self, now: float) -> float:
        """Return the seconds of the turn in progress, or 0."""
        return 0.0 if self._started is None else now - self._started

    def remaining(self, now: float) -> float:
        """Return the seconds left, negative once overdrawn. To judge a flag, ask before press."""
        control = self.control
        periods = 1 + (self.moves_made // control.moves if control.moves else 0)
        # With no base time, the first move would be lost before it began.
        increments = self.moves_made + (not control.seconds)
        granted = periods * control.seconds + increments * control.increment
        return granted - self.used - self.elapsed(now)

    def pause(self, now: float) -> float:
        """Stop the clock without a move, and return the seconds that it ran."""
        seconds = self.elapsed(now)
        self.used += seconds
        self._started = None
        return seconds

    def press(self, now: float) -> float:
        """End the turn with a move, and return the seconds that it took."""
        self.moves_made += 1
        return self.pause(now)

    def take_back(self) -> None:
        """Forget one move and the time that it earned. Time spent stays spent."""
        self.moves_made = max(0, self.moves_made - 1)
