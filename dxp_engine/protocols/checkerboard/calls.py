"""The interface's calls as lines, for a library and a caller that are in different processes.

Each request gets one answer. ``getmove`` only starts a search, and ``poll`` asks after it, so
other calls can be made meanwhile. packaging/checkerboard/engine.c writes the same lines in C.

    command TEXT                                       return CODE - TEXT
    islegal COLOR FROM TO BOARD                        return CODE RECORD
    getmove COLOR MICROSECONDS INFO MOREINFO BOARD     busy
    poll PLAYNOW MILLISECONDS                          busy TEXT, or return CODE BOARD,RECORD TEXT
"""

import reprlib
from dataclasses import dataclass

from dxp_engine.errors import ProtocolError
from dxp_engine.protocols.checkerboard.board import BOARD_INTS

MAX_COMMAND_BYTES = 255
RESET = 1  # The bits of ``info``
EXACT = 2
ANSWERS = ("busy", "return ")  # How they begin

_NEW_LINE = "\x1f"  # Stands for one within a line.
_CLOCK_SHIFT = 2
# By bits 2 to 4. pydraughts 0.6.7 sets bit 4 where it means bit 2.
_CLOCK_UNITS = {0b001: 0.001, 0b010: 0.01, 0b011: 0.1, 0b100: 0.001, 0b110: 0.1}


@dataclass(frozen=True, slots=True)
class EngineCommand:
    text: str


@dataclass(frozen=True, slots=True)
class IsLegal:
    board: tuple[int, ...]
    color: int
    origin: int
    target: int


@dataclass(frozen=True, slots=True)
class GetMove:
    board: tuple[int, ...]
    color: int
    seconds: float
    info: int = 0
    more_info: int = 0

    @property
    def clock(self) -> tuple[float, float] | None:
        """The seconds left and the increment, if the game has such a clock."""
        unit = _CLOCK_UNITS.get(self.info >> _CLOCK_SHIFT & 0b111)
        if unit is None:
            return None
        return (self.more_info >> 16 & 0xFFFF) * unit, (self.more_info & 0xFFFF) * unit


@dataclass(frozen=True, slots=True)
class Poll:
    """Wait at most so long for the search to end."""

    play_now: bool
    seconds: float


@dataclass(frozen=True, slots=True)
class Busy:
    status: str = ""


@dataclass(frozen=True, slots=True)
class Return:
    """A call's value, the arrays that it has filled in, and its reply or status line."""

    code: int
    text: str = ""
    numbers: tuple[int, ...] = ()


Request = EngineCommand | IsLegal | GetMove | Poll
Answer = Busy | Return


def format_request(request: Request) -> str:
    match request:
        case EngineCommand(text):
            return f"command {_one_line(text)}"
        case IsLegal(board, color, origin, target):
            return f"islegal {color} {origin} {target} {_listed(board)}"
        case GetMove(board, color, seconds, info, more_info):
            return f"getmove {color} {round(seconds * 1e6)} {info} {more_info} {_listed(board)}"
        case Poll(play_now, seconds):
            return f"poll {play_now:d} {round(seconds * 1e3)}"


def parse_request(line: str) -> Request:
    word, _, rest = line.strip().partition(" ")
    if word == "command":
        return EngineCommand(rest)
    try:
        match word, [int(number) for number in rest.replace(",", " ").split()]:
            case "islegal", [color, origin, target, *board] if len(board) == BOARD_INTS:
                return IsLegal(tuple(board), color, origin, target)
            case "getmove", [color, time, info, more, *board] if len(board) == BOARD_INTS:
                return GetMove(tuple(board), color, time / 1e6, info, more)
            case "poll", [play_now, time]:
                return Poll(bool(play_now), time / 1e3)
    except (ValueError, OverflowError):
        pass
    raise ProtocolError(f"{reprlib.repr(line.strip())} is not a CheckerBoard call")


def format_answer(answer: Answer) -> str:
    if isinstance(answer, Busy):
        return f"busy {_one_line(answer.status)}"
    return f"return {answer.code} {_listed(answer.numbers) or '-'} {_one_line(answer.text)}"


def parse_answer(line: str) -> Answer | None:
    """Return None for any other line."""
    word, _, rest = line.partition(" ")
    if word == "busy":
        return Busy(rest.replace(_NEW_LINE, "\n"))
    try:
        code, listed, text = f"{rest} ".split(" ", 2)
        numbers = () if listed == "-" else tuple(map(int, listed.split(",")))
        answer = Return(int(code), text.replace(_NEW_LINE, "\n").strip(), numbers)
    except ValueError:
        return None
    return answer if word == "return" else None


def _listed(numbers: tuple[int, ...]) -> str:
    return ",".join(map(str, numbers))


def _one_line(text: str) -> str:
    return "".join(c if c.isprintable() else _NEW_LINE if c == "\n" else " " for c in text)
