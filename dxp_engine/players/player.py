"""The interface behind which our engine, a Hub process and a DXP peer all look alike."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from dxp_engine.engine import Limit
from dxp_engine.game import Color, Game, Move, Outcome, Position
from dxp_engine.game.clock import TimeControl


@dataclass(frozen=True, slots=True)
class Terms:
    """What is fixed before a game. A DXP peer learns its clock only from here."""

    start: Position
    color: Color  # The player's own.
    control: TimeControl | None = None
    move_limit: int = 0  # Moves for each side; 0 is no limit.


@dataclass(frozen=True, slots=True)
class Choice:
    """A legal move, with the score (in men, for the mover) and depth if the player tells them."""

    move: Move
    score: float | None = None
    depth: int | None = None
    seconds: float | None = None  # From request to answer on the wire, by our own measure.


@dataclass(frozen=True, slots=True)
class Claim:
    """The player ends the game instead of moving. Whoever asked decides what to believe."""

    outcome: Outcome | None
    remark: str = "ended the game"


class Player(ABC):
    """Plays one game at a time: ``begin_game``, then ``play`` on each turn, then ``end_game``.

    The caller owns the game and the clocks, and may take moves back between calls; the player
    only reads the game. A player that fails raises a DraughtsError that names the cause.
    Whoever makes a player must ``close`` it.
    """

    async def start(self) -> None:  # noqa: B027
        """Start a process or connect now, unless that is done, so that no game waits for it."""

    def last_output(self) -> str:
        """Return the last lines that the program wrote, to explain a failure."""
        return ""

    @abstractmethod
    async def begin_game(self, terms: Terms) -> None:
        """Get ready, starting a process or connecting if need be. This may take a while."""

    @abstractmethod
    async def play(self, game: Game, limit: Limit) -> Choice | Claim:
        """Take the turn. If this is cancelled, its move is never returned by a later call."""

    @abstractmethod
    async def moved(self, game: Game, limit: Limit) -> None:
        """The player's move is on the board; ``limit`` is what its next turn will have.

        Return at once. A player that ponders does so from now until the next call.
        """

    @abstractmethod
    async def end_game(self, game: Game) -> None:
        """Stop thinking, and release what only this game needed."""

    @abstractmethod
    async def close(self) -> None:
        """Release everything, in any state, and wait until that is done."""
