"""A draughts engine and library for sixteen variants.

Names load on first use, so that an engine launched by a GUI imports only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from dxp_engine.errors import (
    AmbiguousMoveError,
    ConfigError,
    DataFileError,
    DraughtsError,
    GameOverError,
    IllegalMoveError,
    InvalidMoveError,
    InvalidPositionError,
    MoveError,
    PdnError,
    ProtocolError,
    UnknownVariantError,
)
from dxp_engine.version import __version__

__all__ = [
    "VARIANTS",
    "AmbiguousMoveError",
    "AnyEngine",
    "BookEntry",
    "Bound",
    "Chances",
    "Collection",
    "Color",
    "ConfigError",
    "DataFileError",
    "DraughtsError",
    "DrawRules",
    "Engine",
    "EngineOptions",
    "Game",
    "GameOverError",
    "GameTree",
    "Guess",
    "IllegalMoveError",
    "ImportReport",
    "Info",
    "InvalidMoveError",
    "InvalidPositionError",
    "Limit",
    "Move",
    "MoveError",
    "MoveTally",
    "Node",
    "OpeningBook",
    "Outcome",
    "PdnError",
    "Piece",
    "Position",
    "Problem",
    "ProtocolError",
    "ProvedResult",
    "Reason",
    "Research",
    "Solution",
    "Standing",
    "StoredGame",
    "Tablebase",
    "UnknownVariantError",
    "Variant",
    "__version__",
    "append_game",
    "open_engine",
    "parse_pdn",
    "read_pdn",
    "solve",
    "write_pdn",
]

# Where the names live, in the order of their cost to import.
_HOMES = (
    "game",
    "game.chances",
    "game.pdn",
    "engine",
    "engine.proof.solving",
    "book.opening_book",
    "players.open_engine",
    "book.research",
    "collection",
)

if TYPE_CHECKING:
    from dxp_engine.book.opening_book import BookEntry, OpeningBook
    from dxp_engine.book.research import Research, Standing
    from dxp_engine.collection import Collection, ImportReport, MoveTally, StoredGame
    from dxp_engine.engine import AnyEngine, Bound, Engine, EngineOptions, Info, Limit, Tablebase
    from dxp_engine.engine.proof.solving import ProvedResult, Solution, solve
    from dxp_engine.game import (
        VARIANTS,
        Color,
        DrawRules,
        Game,
        Move,
        Outcome,
        Piece,
        Position,
        Reason,
        Variant,
    )
    from dxp_engine.game.chances import Chances
    from dxp_engine.game.pdn import (
        GameTree,
        Guess,
        Node,
        Problem,
        append_game,
        parse_pdn,
        read_pdn,
        write_pdn,
    )
    from dxp_engine.players.open_engine import open_engine
else:

    def __getattr__(name: str) -> object:
        for package in _HOMES if name in __all__ else ():
            module = import_module(f"{__name__}.{package}")
            if hasattr(module, name):
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
