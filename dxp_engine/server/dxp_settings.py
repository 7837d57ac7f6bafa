"""The settings of ``dxp-engine dxp``: its flags, and the keys of the ``[dxp]`` table."""

from dataclasses import dataclass, field
from pathlib import Path

from dxp_engine.errors import ConfigError
from dxp_engine.game import Color, Position, get_variant
from dxp_engine.protocols.dxp.dialect import Dialect
from dxp_engine.protocols.dxp.messages import PORT
from dxp_engine.protocols.dxp.session import Timeouts
from dxp_engine.protocols.numbering import Scheme
from dxp_engine.settings import Option
from dxp_engine.transport.tcp import LOOPBACK, Address
from dxp_engine.version import __version__

_SECONDS = "SECONDS"
_ADDRESS = "HOST:PORT"

CONNECTION_OPTIONS = (
    Option("listen", str, f"wait for peers here (default: {LOOPBACK}:{PORT})", metavar=_ADDRESS),
    Option("connect", str, "connect to a peer that listens", metavar=_ADDRESS),
    Option("initiate", bool, "ask for the games; without this, follow the peer's requests"),
    Option("connect-timeout", float, "how long to retry --connect", 0.1, 1e9, metavar=_SECONDS),
    Option("max-connections", int, "peers served at once; more are refused", 1, 1000),
    Option("idle-timeout", float, "silence allowed beyond the clock", 0.1, 1e9, metavar=_SECONDS),
    Option("trace", Path, "append the traffic, both ways and with times, to this file"),
)
PLAY_OPTIONS = (
    Option("variant", str, "the rules; DXP does not send them", metavar="NAME"),
    Option(
        "numbering",
        str,
        "8x8 squares in moves: index for pydraughts 0.5, native for 0.6",
        choices=tuple(scheme.value for scheme in Scheme),
    ),
    Option("name", str, "the name that peers see", metavar="TEXT"),
    Option("move-time", float, "think this long, whatever the clock", 0, 1e9, metavar=_SECONDS),
    Option("games", int, "games a connection (default: 1 as Initiator, else no limit)", 1),
    Option("ponder", bool, "think on the opponent's time"),
    Option("resign", bool, "give up lost games (pydraughts hangs on this)"),
    Option("chat-score", bool, "send the score as chat after each move"),
    Option("pdn", Path, "append each game to this file; '' for none"),
)
INITIATOR_OPTIONS = (
    Option("minutes", float, "each side's time for the whole game", 0.01, 999),
    Option("moves", int, "moves for each side, after which the game stops; 0 for no limit", 0, 999),
    Option("color", str, "this engine's side", choices=("white", "black", "alternate")),
    Option("fen", str, "the start position", metavar="FEN"),
)
DXP_OPTIONS = CONNECTION_OPTIONS + PLAY_OPTIONS + INITIATOR_OPTIONS


@dataclass(frozen=True, slots=True)
class DxpSettings:
    """Checked as a whole, so that a bad setting is reported before any peer has connected."""

    listen: str | None = None
    connect: str | None = None
    initiate: bool = False
    connect_timeout: float = 60
    max_connections: int = 64
    idle_timeout: float = 3600
    trace: Path | None = None
    variant: str = "international"
    numbering: str = Scheme.NATIVE
    name: str = f"dxp-engine {__version__}"
    move_time: float | None = None
    games: int | None = None
    ponder: bool = False
    resign: bool = False
    chat_score: bool = False
    pdn: Path | None = Path("games", "dxp.pdn")
    minutes: float = 5
    moves: int = 0
    color: str = "alternate"
    fen: str | None = None
    timeouts: Timeouts = field(default_factory=Timeouts)  # Not a user's setting.

    def __post_init__(self) -> None:
        if self.listen is not None and self.connect is not None:
            raise ConfigError("give either listen or connect, not both")
        if self.address.port == 0 and self.connect is not None:
            raise ConfigError("cannot connect to port 0")
        dialect = self.dialect
        if self.initiate:
            dialect.request(self.name, self.start, Color.BLACK, self.minutes, self.moves)

    @property
    def address(self) -> Address:
        text = self.listen if self.connect is None else self.connect
        return Address(LOOPBACK, PORT) if text is None else Address.parse(text, PORT)

    @property
    def dialect(self) -> Dialect:
        return Dialect(get_variant(self.variant), Scheme(self.numbering))

    @property
    def start(self) -> Position:
        return Position(self.fen, self.variant)

    @property
    def games_a_connection(self) -> int | None:
        return self.games or (1 if self.initiate else None)

    def color_in_game(self, index: int) -> Color:
        """Return our side as Initiator. When sides alternate, we make the first move of all."""
        if self.color != "alternate":
            return Color(self.color)
        first = self.start.turn
        return first.opponent if index % 2 else first
