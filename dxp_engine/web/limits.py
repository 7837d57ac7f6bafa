"""What the server is allowed, and how it says no."""

from dataclasses import dataclass, field
from pathlib import Path

from dxp_engine.engine import EngineOptions
from dxp_engine.errors import DraughtsError

MAX_UPLOAD_BYTES = 1 << 20
MAX_MESSAGE_BYTES = 4096
MAX_GAME_PLIES = 1000
MAX_TREE_MOVES = 5000
MAX_LISTED_GAMES = 500
MAX_VIEWERS = 16
ANALYSIS_SECONDS = 20.0


@dataclass(frozen=True, slots=True)
class WebSettings:
    engine: EngineOptions = field(default_factory=EngineOptions)
    watch: tuple[Path, ...] = ()
    allowed_hosts: tuple[str, ...] = ()
    max_games: int = 100
    max_searches: int = 2


class RefusedError(DraughtsError):
    """A request that will not be served, with the HTTP status that says so."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status
