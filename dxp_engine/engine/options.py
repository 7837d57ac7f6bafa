"""The engine's settings. To add one, give it an entry in ENGINE_OPTIONS and a field below."""

from dataclasses import dataclass
from pathlib import Path

from dxp_engine.option import Option

ENGINE_OPTIONS = (
    Option("tt-size", int, "the hash table takes 2^N times 16 bytes", 16, 30),
    Option("threads", int, "search threads", 1, 64),
    Option("multipv", int, "how many of the best moves get a line and a score", 1, 64),
    Option("skill", int, "playing strength, from 1 to 20 (full)", 1, 20),
    Option("weights", Path, "evaluation weights to use in place of the built-in ones"),
    Option("lag-margin", float, "time on a clock that is never spent", 0, 60, metavar="SECONDS"),
    Option("book", bool, "play from the opening book"),
    Option("book-ply", int, "book-margin applies in so many first plies of a game", 0, 255),
    Option("book-margin", int, "vary among book moves within N hundredths of a man", 0, 100),
    Option("book-file", Path, "an opening book to use in place of the built-in one"),
    Option("bb-size", int, "use endgame tables of at most N pieces; 8 is all that are there", 0, 8),
    Option("bb-dir", Path, "endgame tables to use in place of the user's own", metavar="DIR"),
)


@dataclass(frozen=True, slots=True)
class EngineOptions:
    """How the engine searches. A value out of range raises ConfigError."""

    tt_size: int = 22
    threads: int = 1
    multipv: int = 1
    skill: int = 20
    weights: Path | None = None
    lag_margin: float = 0.1
    book: bool = True
    book_ply: int = 4
    book_margin: int = 4
    book_file: Path | None = None
    bb_size: int = 8
    bb_dir: Path | None = None

    def __post_init__(self) -> None:
        for option in ENGINE_OPTIONS:
            object.__setattr__(self, option.field, option.parse(getattr(self, option.field)))

    @property
    def table_bytes(self) -> int:
        return 16 << self.tt_size
