"""Endgame tables as the library, the engine and the referee read them."""

import contextlib
import functools
import logging
import os
import threading
from pathlib import Path
from typing import Literal

from dxp_engine import _core
from dxp_engine.engine.options import EngineOptions
from dxp_engine.engine.tablebase.catalog import (
    DISTANCE_PIECES,
    MAX_PIECES,
    Entry,
    Measure,
    build_advice,
    bundled_folder,
    list_entries,
    variant_folder,
)
from dxp_engine.engine.tablebase.database import EndgameDatabase, shared_database
from dxp_engine.engine.tablebase.files import MappedTable, attach_tables
from dxp_engine.engine.tablebase.scores import EFFORT, is_drawn, move_score, standing_score
from dxp_engine.errors import ConfigError, DataFileError, InvalidPositionError
from dxp_engine.game import DrawRules, Move, Outcome, Position, Reason, Variant, get_variant
from dxp_engine.game.position import to_core
from dxp_engine.game.score import TABLE_DRAW, Score

_log = logging.getLogger(__name__)
_opening = threading.Lock()
_SUFFIXES = tuple(f".{measure.name.lower()}" for measure in Measure)
Verdict = Literal["win", "draw", "loss", "unconfirmed win", "unconfirmed loss"]
_VERDICTS: dict[int, Verdict] = {1: "win", 0: "draw", -1: "loss"}


class Tablebase:
    """The endgame tables of one variant that are in a folder, by default the user's own.

    ``pieces`` is the size up to which all are there, or 0. A damaged file is left out, and named
    in ``problems``. A ``database`` answers where the tables cannot. Any number of threads may share
    one Tablebase.
    """

    def __init__(
        self,
        variant: Variant | str = "international",
        directory: Path | str | None = None,
        *,
        max_pieces: int = MAX_PIECES,
        database: EndgameDatabase | None = None,
    ) -> None:
        if not isinstance(max_pieces, int) or not 0 <= max_pieces <= MAX_PIECES:
            raise ConfigError(f"max_pieces must be from 0 to {MAX_PIECES}, not {max_pieces!r}")
        self.variant = get_variant(variant)
        name = self.variant.name
        self.folder = variant_folder(directory, name)
        self._tables = _core.Tables(name)
        folders = list(filter(os.path.isdir, _folders(directory, name)))
        entries = list_entries(self._tables, max_pieces, tuple(DrawRules)) if folders else []
        sound: set[Entry] = set()
        self._problems: list[str] = []
        self._mapped: list[MappedTable] = []
        for folder in folders:
            wanted = [entry for entry in entries if entry not in sound]
            found = attach_tables(self._tables, folder, wanted, lazily=True)
            sound |= found.sound
            self._problems += found.problems
            self._mapped += found.mapped
        self.database = database
        if database:
            database.serve(self._tables)
        self.core_tables = self._tables if sound or database else None  # For a search in the core
        gaps = [e for e in entries if e not in sound and not e.measure.follows_counts]
        complete = min((entry.material.pieces for entry in gaps), default=max_pieces + 1) - 1
        self.pieces = complete if sound and complete >= 2 else 0
        self.problems_at_opening = tuple(self._problems)
        self._checker = None
        if unchecked := [file for file in self._mapped if not file.trust_stored_sums()]:
            self._checker = threading.Thread(target=self._check, args=[unchecked], daemon=True)
            self._checker.start()

    @property
    def problems(self) -> tuple[str, ...]:
        self.await_checks()
        return (*self._problems, *filter(None, (file.problem for file in self._mapped)))

    @property
    def reach(self) -> int:
        """The size up to which the tables or the database answer."""
        if self.database is None:
            return self.pieces
        self.database.wait()
        return max(self.pieces, self.database.pieces)

    def await_checks(self) -> None:
        """Wait until the large files that are new here have been read. A search needs not."""
        if self._checker:
            self._checker.join()

    def _check(self, files: list[MappedTable]) -> None:
        for file in files:
            try:
                file.check()
            except DataFileError as error:
                self._problems.append(str(error))
                _warn_of(str(error))

    def probe(self, position: Position, *, counts: bool = True) -> Verdict | None:
        """Return the result for the side to move, or None if no table has it.

        A win is a draw if a draw count runs out first, and unconfirmed if a running one may.
        With ``counts=False`` they are ignored.
        """
        standing = self._standing(position, EFFORT * counts)
        if standing is None or not counts:
            return standing and _VERDICTS[standing.verdict]
        if standing.spoilt or is_drawn(position):
            return "draw"
        if standing.unconfirmed and standing.counting:
            return "unconfirmed win" if standing.verdict > 0 else "unconfirmed loss"
        return _VERDICTS[standing.verdict]

    def score(self, position: Position, move: Move | None = None) -> Score | None:
        """Return the score for the side to move under the draw rules, or that of one move."""
        standing = self._standing(position, EFFORT * (move is None))
        if move is not None:
            return move_score(self._tables, position, move, EFFORT)
        return standing and (TABLE_DRAW if is_drawn(position) else standing_score(standing))

    def distance(self, position: Position) -> int | None:
        """Return the plies to the end of a won or lost game, draw counts ignored, if known."""
        standing = self._standing(position)
        return standing and standing.distance

    def best_line(self, position: Position) -> list[Move]:
        """Return the quickest win against the longest defence; empty if no distance is known."""
        return self._tables.line(to_core(position)) if self._standing(position) else []

    def outcome(self, position: Position) -> Outcome | None:
        """Return how perfect play ends under the draw rules, or None if the tables cannot tell.

        They cannot for a win that is not known to come before a draw count runs out.
        """
        score = self.score(position)
        if ended := position.outcome():
            return ended
        if score is None or score.unconfirmed:
            return None
        winner = position.turn if score > 0 else position.turn.opponent
        return Outcome(winner if score else None, Reason.ADJUDICATION)

    def database_of(self, position: Position) -> str | None:
        """Return the name of the database, if it is the source of this position's result."""
        standing = self._standing(position) if self.database else None
        return self.database.name if self.database and standing and standing.from_database else None

    def _standing(self, position: Position, effort: int = 0) -> _core.TableStanding | None:
        if not isinstance(position, Position) or position.variant != self.variant:
            raise InvalidPositionError(f"expected a {self.variant.name} position, not {position!r}")
        self.await_checks()
        if self.database:
            self.database.wait()
        return self._tables.standing(to_core(position), effort)


def shared_tablebase(
    variant: str, directory: Path | None, max_pieces: int, database: EndgameDatabase | None = None
) -> Tablebase:
    """Open tables once for all engines of a process, and log the files that are damaged."""
    folder = variant_folder(directory, variant)
    files: list[tuple[str, int, int]] = []
    with contextlib.suppress(OSError), os.scandir(folder) as found:
        for file in found:
            if file.name.endswith(_SUFFIXES):
                with contextlib.suppress(OSError):
                    files.append((file.name, file.stat().st_size, file.stat().st_mtime_ns))
    with _opening:
        opener = _open_with_database if database else _open_alone
        return opener(variant, directory, max_pieces, database, (folder, frozenset(files)))


def chosen_tablebase(variant: str, options: EngineOptions) -> Tablebase:
    """Return the tables and the database that these options name."""
    database = shared_database(variant, options)
    return shared_tablebase(variant, options.bb_dir, options.bb_size, database)


def search_tables(variant: str, options: EngineOptions, coming: int = 0) -> Tablebase:
    """Return the tables for a search, with a notice if they fall short of the request.

    Those of up to ``coming`` pieces are being built, and need none.
    """
    tablebase = chosen_tablebase(variant, options)
    directory, max_pieces = options.bb_dir, options.bb_size
    # The largest size is the default, and stands for whatever is there.
    sized = max_pieces < MAX_PIECES and not tablebase.database
    asked = max_pieces if sized else 2 * (directory is not None)
    if asked >= 2 and asked > max(tablebase.pieces, coming):
        found = (
            f"endgame tables for {tablebase.pieces} pieces, not {asked}"
            if tablebase.pieces
            else "no complete endgame tables"
        )
        advice = build_advice(directory, variant, asked if sized else DISTANCE_PIECES)
        _notify_once(f"{tablebase.folder} has {found}; {advice}")
    return tablebase


def _folders(directory: Path | str | None, variant: str) -> list[Path]:
    own = variant_folder(directory, variant)
    return [own] if directory else [own, bundled_folder(variant)]


def _open(
    variant: str,
    directory: Path | None,
    max_pieces: int,
    database: EndgameDatabase | None,
    _files: object,
) -> Tablebase:
    tablebase = Tablebase(variant, directory, max_pieces=max_pieces, database=database)
    for problem in tablebase.problems_at_opening:
        _warn_of(problem)
    return tablebase


_open_alone = functools.lru_cache(maxsize=10)(_open)
_open_with_database = functools.lru_cache(maxsize=1)(_open)  # It keeps the database's cache.


def _warn_of(problem: str) -> None:
    _log.warning("%s; it is not used", problem)


@functools.lru_cache(maxsize=10)
def _notify_once(notice: str) -> None:
    _log.warning("%s", notice)
