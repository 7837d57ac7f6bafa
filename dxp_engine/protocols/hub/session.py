"""The engine's end of a Hub conversation: lines and search results in, actions out."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from dxp_engine.errors import DraughtsError, GameOverError, ProtocolError
from dxp_engine.game import VARIANTS, Position, get_variant
from dxp_engine.protocols.hub import replies
from dxp_engine.protocols.hub.actions import (
    Action,
    Configure,
    Load,
    Mode,
    NewGame,
    Pause,
    PonderHit,
    Send,
    StartSearch,
    StopSearch,
)
from dxp_engine.protocols.hub.codec import check_length, command_of, parse_line
from dxp_engine.protocols.hub.go import moves_to_search
from dxp_engine.protocols.hub.level import Level
from dxp_engine.protocols.hub.notation import variant_name
from dxp_engine.protocols.hub.pos import PosReader
from dxp_engine.protocols.numbering import Numbering, Scheme
from dxp_engine.protocols.search_line import SearchLine
from dxp_engine.settings import Option
from dxp_engine.settings.common import VARIANT

_VARIANT = replace(VARIANT, choices=tuple(map(variant_name, VARIANTS.values())))
_PONDER = Option("ponder", bool, "tells the Hub GUI that it may let the engine ponder")
NUMBERING = Option(
    "numbering",
    str,
    "8x8 squares in moves: index for pydraughts 0.5, native for 0.6; "
    "auto is index for lidraughts-bot and otherwise native",
    choices=("auto", *(scheme.value for scheme in Scheme)),
    default="auto",
)

_DEFAULT_LEVEL = Level(move_time=1.0)
# py-draughts waits on the pipe but reads through a buffer, so it stalls for good if the line it
# needs arrives together with the one before.
_GAP = Pause(0.012)
# It catches up on earlier lines when the next arrives, so only `wait` needs the full gap.
_SHORT_GAP = Pause(0.005)
# Below this the engine moves in a millisecond, so gaps would be most of the time that it uses.
_NO_GAP_SECONDS = 0.3
# Below this, waking the client for each depth could lose the game on a busy machine.
_NO_REPORTS_SECONDS = 2.0


class State(Enum):
    IDLE = auto()
    SEARCHING = auto()
    STOPPING = auto()  # Lines are held until the search has given its `done`.
    CLOSED = auto()


class HubSession:
    """Answers every ``go`` with exactly one ``done``, and runs commands in the order they came.

    ``options`` are the engine's parameters with their values. A driver should read no more lines
    while the state is STOPPING: that bounds the lines held here.
    """

    def __init__(self, options: Mapping[Option, object], variant: str, numbering: str) -> None:
        self.state = State.IDLE
        self._values = {_VARIANT: variant, _PONDER: False, **options, NUMBERING: numbering}
        self._set_variant(variant)
        self._level = _DEFAULT_LEVEL
        self._level_given = False  # Since the last `go`
        self._level_open = False  # Whether the next `level` line adds to the last
        self._search: StartSearch | None = None
        self._held: deque[str] = deque()
        self._configured = False  # py-draughts is the client that never sends `set-param`.
        self._is_lidraughts_bot = False
        self._commands: dict[str, Callable[[str], list[Action]]] = {
            "hub": self._hub,
            "set-param": self._set_param,
            "init": lambda _: [*self._load(), Send("ready")],
            "new-game": self._new_game,
            "pos": self._pos,
            "level": self._set_level,
            "go": self._go,
            "quit": self._quit,
        }

    @property
    def numbering(self) -> Numbering:
        scheme = str(self._values[NUMBERING])
        if scheme == "auto":
            scheme = Scheme.INDEX if self._is_lidraughts_bot else Scheme.NATIVE
        return Numbering(self._variant, Scheme(scheme))

    def receive(self, line: str) -> list[Action]:
        """Take one line from the client. Pass ``quit`` when its input ends."""
        command = command_of(line)
        match self.state, command:
            case State.CLOSED, _:
                return []
            case State.STOPPING, _:
                self._held.append(line)
                return []
            case _, "ping":
                return [Send("pong")]
            case State.SEARCHING, "ponder-hit":
                return [PonderHit()]
            case State.SEARCHING, _ if command == "stop" or command in self._commands:
                self.state = State.STOPPING
                self._held.appendleft(line)
                return [StopSearch()]
        try:
            if command in self._commands:
                return self._commands[command](line)
            check_length(line)
        except DraughtsError as error:
            return [replies.error(error)]
        return []

    def understands(self, line: str) -> bool:
        """Return whether the line begins with a command of Hub."""
        return command_of(line) in (*self._commands, "ping", "stop", "ponder-hit")

    @property
    def wants_reports(self) -> bool:
        """Whether the client is to see the running search, or only its end."""
        if self._search is None:
            return False
        if not self._configured:  # It may be py-draughts, which only ever asks us to think.
            return self._search.mode is Mode.ANALYZE
        hurried = _clock_under(_NO_REPORTS_SECONDS, self._search.level)
        return self._search.mode is not Mode.THINK or not hurried

    def report(self, finding: SearchLine) -> list[Action]:
        """Take a line that the running search has found."""
        return [self._info(finding)] if self.wants_reports else []

    def finish(self, best: SearchLine) -> list[Action]:
        """Take the result of the search."""
        assert self._search is not None
        gap = (
            [] if self._configured or _clock_under(_NO_GAP_SECONDS, self._search.level) else [_GAP]
        )
        done = replies.done(best, self._search.position, self.numbering)
        return [self._info(best), *gap, done, *self._resume()]

    def fail(self, cause: object) -> list[Action]:
        """End a search that gave no move. The Hub GUI still counts on its ``done``."""
        return [replies.error(cause), Send("done"), *self._resume()]

    def _resume(self) -> list[Action]:
        self.state, self._search = State.IDLE, None
        actions: list[Action] = []
        while self._held and self.state in (State.IDLE, State.SEARCHING):
            actions += self.receive(self._held.popleft())
        return actions

    def _info(self, finding: SearchLine) -> Send:
        ranked = any(o.name == "multipv" and value != 1 for o, value in self._values.items())
        return replies.info(finding, self.numbering, ranked=ranked)

    def _hub(self, line: str) -> list[Action]:
        actions: list[Action] = [replies.identity()]
        for option, value in self._values.items():
            actions += [_SHORT_GAP, replies.parameter(option, value)]
        return [*actions, _GAP, Send("wait")]

    def _set_param(self, line: str) -> list[Action]:
        self._configured = True
        message = parse_line(line)
        name = message.require("name")
        self._is_lidraughts_bot |= name == "initial-time"  # Only it sends this, and always.
        option = next((option for option in self._values if option.name == name), None)
        if option is None:
            return []
        text = message.require("value")
        if option is _VARIANT:
            self._set_variant(text)
            return []
        if option.kind is Path:  # pydraughts does not quote, so a path with spaces falls apart.
            text = " ".join([text, *(word for word, v in message.fields.items() if v is None)])
        self._values[option] = value = option.parse_hub(text)
        if option in (_PONDER, NUMBERING):
            return []
        self._loaded = False
        return [Configure(option.field, value)]

    def _set_variant(self, name: str) -> None:
        self._variant = get_variant(name)
        self._values[_VARIANT] = variant_name(self._variant)
        self._position: Position | None = Position(variant=name)
        self._pos_reader = PosReader(self._position)
        self._loaded = False

    def _load(self) -> list[Action]:
        loaded, self._loaded = self._loaded, True
        return [] if loaded else [Load(self._variant)]

    def _new_game(self, line: str) -> list[Action]:
        self._loaded = False  # Clear the hash table now, not on the clock of the first move.
        return [NewGame(), *self._load()]

    def _pos(self, line: str) -> list[Action]:
        # After a bad `pos`, a move for the position before it would only do harm.
        self._position = None
        self._level_open = False
        self._position = self._pos_reader.read(parse_line(line), self.numbering)
        return []

    def _set_level(self, line: str) -> list[Action]:
        message = parse_line(line)
        level = (self._level if self._level_open else Level()).updated(message)
        if level != Level() or "infinite" in message.fields:
            self._level = level
            self._level_given = self._level_open = True
        return []

    def _go(self, line: str) -> list[Action]:
        words = line.split()
        mode = next((mode for mode in Mode if mode in words), Mode.THINK)
        level = Level() if mode is Mode.ANALYZE and not self._level_given else self._level
        self._level_given = self._level_open = False
        try:
            if self._position is None:
                raise ProtocolError("no position to search: the last pos was refused")
            if not self._position.legal_moves():
                raise GameOverError(f"no legal move in {self._position.fen()}: the game is over")
            moves = moves_to_search(line, self._position, self.numbering)
        except DraughtsError as error:
            return [replies.error(error), Send("done")]
        self.state = State.SEARCHING
        self._search = StartSearch(self._position, level, mode, moves)
        return [*self._load(), self._search]

    def _quit(self, line: str) -> list[Action]:
        self.state = State.CLOSED
        return []


def _clock_under(seconds: float, level: Level) -> bool:
    return level.available is not None and level.available < seconds
