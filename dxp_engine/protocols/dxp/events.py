"""What a session tells its driver, to be acted on in order."""

from dataclasses import dataclass

from dxp_engine.game import Color, Move
from dxp_engine.protocols.dxp.messages import Chat, Message
from dxp_engine.protocols.dxp.timed_game import TimedGame


@dataclass(frozen=True, slots=True)
class Send:
    message: Message


@dataclass(frozen=True, slots=True)
class Started:
    timed: TimedGame


@dataclass(frozen=True, slots=True)
class Moved:
    color: Color
    move: Move
    seconds: float


@dataclass(frozen=True, slots=True)
class TakenBack:
    plies_kept: int


@dataclass(frozen=True, slots=True)
class Ended:
    timed: TimedGame


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that the user should know, though play goes on."""

    text: str


Event = Send | Started | Moved | TakenBack | Ended | Notice | Chat
