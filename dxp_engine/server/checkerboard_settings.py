"""The settings of CheckerBoard's engine dialog. The GUI leaves it to an engine to remember them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from dxp_engine.engine import EngineOptions
from dxp_engine.engine.options import FULL_SKILL
from dxp_engine.files.atomic import write_atomically
from dxp_engine.settings import Settings, options_of, setting, shared
from dxp_engine.settings.common import EGDB_CACHE
from dxp_engine.settings.toml import parse_table, read_toml

_DEFAULTS = EngineOptions()
# For all kinds of moves, good moves and best moves
_BOOK_MARGINS = {1: 3 * _DEFAULTS.book_margin, 2: _DEFAULTS.book_margin, 3: 0}
_ENTRIES_IN_MIB = 1 << 16
_MOST_LINES = 64


@dataclass(frozen=True, slots=True)
class CheckerBoardSettings(Settings):
    """Under the names that ``get`` and ``set`` use."""

    hashsize: int = setting(_DEFAULTS.table_bytes >> 20, "MiB of hash table, at most", 1, 16384)
    searchthreads: int = setting(_DEFAULTS.threads, "search threads", 1, 64)
    book: int = setting(2, "0 is off, and 1 to 3 keep ever closer to the best moves", 0, 3)
    bookfile: Path | None = setting(None, "an opening book in place of the built-in one")
    enable_wld: int = setting(1, "1 uses endgame tables", 0, 1, name="enable_wld")
    max_dbpieces: int = setting(24, "the largest tables to use", 0, 24, name="max_dbpieces")
    dbpath: Path | None = setting(None, "a folder with an endgame database, or our own tables")
    dbmbytes: int = shared(EGDB_CACHE, help="MiB of memory for that database", name="dbmbytes")
    allscores: int = setting(0, "1 scores every move", 0, 1)
    skill: int = setting(FULL_SKILL, "playing strength", 1, FULL_SKILL)

    @classmethod
    def read(cls, path: Path) -> Self:
        if not path.exists():
            return cls()
        return cls(**parse_table(read_toml(path), OPTIONS, path, "settings"))

    def write(self, path: Path) -> None:
        """Only what was changed is kept, so that a new release can bring new defaults."""
        lines = []
        for option in OPTIONS:
            if (value := getattr(self, option.field)) != option.default:
                text = json.dumps(value, ensure_ascii=False, default=str)  # Which is TOML too
                lines.append(f"{option.name} = {text}\n")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, "".join(lines).encode(errors="replace"))

    def engine_options(self) -> EngineOptions:
        return EngineOptions(
            tt_size=(self.hashsize * _ENTRIES_IN_MIB).bit_length() - 1,
            threads=self.searchthreads,
            multipv=_MOST_LINES if self.allscores else 1,
            skill=self.skill,
            book=self.book > 0 and not self.allscores,
            book_margin=_BOOK_MARGINS.get(self.book, 0),
            book_file=self.bookfile,
            bb_size=min(self.max_dbpieces, _DEFAULTS.bb_size) * self.enable_wld,
            bb_dir=self.dbpath,
            exchange_cost=0,  # A search for analysis looks like any other.
            egdb_cache=self.dbmbytes,
            egdb_pieces=max(min(self.max_dbpieces, _DEFAULTS.egdb_pieces), 2),
        )


OPTIONS = options_of(CheckerBoardSettings)
