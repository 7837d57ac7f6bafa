"""The engine's settings."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

from dxp_engine.engine.machine import MAX_THREADS, auto_threads, auto_tt_size
from dxp_engine.game import DrawRules, Variant
from dxp_engine.settings import Settings, options_of, setting, shared
from dxp_engine.settings.common import BB_DIR, EGDB_CACHE, EGDB_DIR, EGDB_LIBRARY, EGDB_PIECES

FULL_SKILL = 20
_IN_EVERY_IDENTITY = (
    "tt_size", "threads", "multipv", "skill", "weights", "lag_margin", "book", "book_ply",
    "book_margin", "book_file", "bb_size", "bb_dir", "bb_auto", "draw_rules",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class EngineOptions(Settings):
    """How the engine searches. A value out of range raises ConfigError."""

    tt_size: int | Literal["auto"] = setting(
        22, "the hash table takes 2^N times 16 bytes; auto suits the clock", 16, 30, auto=True
    )
    threads: int | Literal["auto"] = setting(
        1, "search threads; auto is one for each core", 1, MAX_THREADS, auto=True
    )
    multipv: int = setting(1, "how many of the best moves get a line and a score", 1, 64)
    skill: int = setting(FULL_SKILL, "playing strength, from 1 to 20 (full)", 1, FULL_SKILL)
    weights: Path | None = setting(None, "evaluation weights to use in place of the built-in ones")
    lag_margin: float = setting(0.1, "clock time that is never spent", 0, 60, metavar="SECONDS")
    book: bool = setting(True, "play from the opening book")
    book_ply: int = setting(4, "book-margin applies in so many first plies of a game", 0, 255)
    book_margin: int = setting(4, "vary among book moves within N hundredths of a man", 0, 100)
    book_file: Path | None = setting(None, "an opening book to use in place of the built-in one")
    bb_size: int = setting(8, "use endgame tables of at most N pieces; 8 is all there are", 0, 8)
    bb_dir: Path | None = shared(BB_DIR)
    bb_auto: bool = setting(True, "build the small endgame tables that the usual folder lacks")
    draw_rules: str = setting(
        DrawRules.STANDARD.value,
        "whose reading of the draw counts to play by",
        choices=tuple(rules.value for rules in DrawRules),
    )
    exchange_cost: int = setting(
        1, "in a timed game, give N hundredths of a man to avoid an exchange", 0, 10
    )
    egdb_library: Path | None = shared(EGDB_LIBRARY)
    egdb_dir: Path | None = shared(EGDB_DIR)
    egdb_cache: int = shared(EGDB_CACHE)
    egdb_pieces: int = shared(EGDB_PIECES)
    sharers: int = 1  # Engines that search side by side, and so divide what "auto" takes

    @property
    def thread_count(self) -> int:
        return auto_threads(self.sharers) if self.threads == "auto" else self.threads

    @property
    def table_bytes(self) -> int:
        """With ``auto``, the size that it has before a search asks for more."""
        return 16 << (auto_tt_size(0, self.sharers) if self.tt_size == "auto" else self.tt_size)

    def keeps_pieces(self, variant: Variant) -> bool:
        """Whether ``exchange_cost`` acts in a timed game of this variant."""
        return self.skill == FULL_SKILL and self.multipv == 1 and not variant.no_move_wins

    def identity(self) -> dict[str, object]:
        """Return what names a journal. A later option counts only when set, so old names hold."""
        return {
            field.name: getattr(self, field.name)
            for field in fields(self)
            if field.name in _IN_EVERY_IDENTITY or getattr(self, field.name) != field.default
        }

    def __repr__(self) -> str:
        """A suite's journal is named after this."""
        return f"EngineOptions({', '.join(f'{k}={v!r}' for k, v in self.identity().items())})"


ENGINE_OPTIONS = options_of(EngineOptions)
