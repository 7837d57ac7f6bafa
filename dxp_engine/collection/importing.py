"""Taking in a source's games a batch at a time, and taking them out again."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from dxp_engine.collection import storing
from dxp_engine.collection.database import Database
from dxp_engine.collection.entry import GameEntry, doubt_of, entry_of, tree_of
from dxp_engine.collection.sources import take_places
from dxp_engine.game import Game
from dxp_engine.game.pdn import GameTree

_BATCH_PLIES = 100_000  # What an import holds in memory, and writes in one transaction.
_BATCH_BYTES = 1 << 22
_WITHDRAWN_AT_ONCE = 1000
_MAX_PROBLEMS = 20
_MAX_PROBLEM = 300


@dataclass(slots=True)
class ImportReport:
    """Counts of games. Each one read is in exactly one of the first four."""

    added: int = 0
    known: int = 0  # Stored already
    merged: int = 0  # Stored already, and given this copy's tags, comments or variations
    bad: int = 0
    removed: int = 0  # Only the source's last reading had them.
    revised: int = 0  # They lost notes that only the source's last reading had.
    damaged: int = field(default=0, compare=False)  # Stored in spite of an error
    problems: list[str] = field(default_factory=list, compare=False)  # The first few errors
    source: str = field(default="", compare=False)  # Its name in the collection

    @property
    def games(self) -> int:
        return self.added + self.known + self.merged + self.bad


class Import:
    """``claim`` finds or makes the source. It is not called unless there is a game."""

    def __init__(
        self,
        database: Database,
        claim: Callable[[sqlite3.Connection], int],
        keep_damaged: bool,
        progress: Callable[[ImportReport], object] | None = None,
    ) -> None:
        self.report = ImportReport()
        self._database, self._claim = database, claim
        self._keep_damaged, self._progress = keep_damaged, progress
        self._batch: list[GameEntry] = []
        self._source: int | None = None
        self._since = 0  # The first place of a reading that replaces the one before
        self._replaces = False

    def add(self, games: Iterable[Game | GameTree]) -> None:
        """If reading fails or is interrupted, the games before that are kept."""
        plies = size = 0
        try:
            for tree in filter(self._is_wanted, map(tree_of, games)):
                self._batch.append(entry := entry_of(tree))
                plies, size = plies + entry.trail.plies + 10, size + len(entry.pdn)
                if plies >= _BATCH_PLIES or size >= _BATCH_BYTES:
                    plies = size = 0
                    self._write()
        finally:
            if self._batch:
                self._write()

    def replace(
        self, games: Iterable[GameTree], digest: bytes | None, settings: Mapping[str, object]
    ) -> None:
        """Make these games all that the source has. The old ones go only once these are stored."""
        self._replaces, report = True, self.report
        self.add(games)
        if not report.games:
            return
        if self._source is None:
            self._write()
        assert self._source is not None
        if self._since:
            report.removed, report.revised = withdraw(self._database, self._source, self._since)
        reading = {**settings, "bad": report.bad, "problems": report.problems}
        with self._database.writing() as sql:
            update = "UPDATE sources SET digest = ?, reading = ? WHERE id = ?"
            sql.execute(update, (digest, json.dumps(reading), self._source))

    def _is_wanted(self, tree: GameTree) -> bool:
        report, doubt = self.report, doubt_of(tree)
        if len(report.problems) < _MAX_PROBLEMS and tree.errors:
            error = tree.errors[0]
            message = error.message[:_MAX_PROBLEM]
            report.problems.append(f"game {error.game}, line {error.line}: {message}")
        elif len(report.problems) < _MAX_PROBLEMS and doubt:
            report.problems.append(doubt)
        if not is_storable(tree) or (tree.errors and not self._keep_damaged):
            report.bad += 1
            return False
        report.damaged += bool(tree.errors)
        return True

    def _write(self) -> None:
        entries, self._batch = self._batch, []
        with self._database.writing() as sql:
            source = self._claim(sql) if self._source is None else self._source
            place = take_places(sql, source, len(entries))
            if self._source is None and self._replaces:
                self._since = place
            fates = storing.store(sql, entries, source, place, self._since)
            (name,) = sql.execute("SELECT name FROM sources WHERE id = ?", (source,)).fetchone()
        self._source, self.report.source = source, name
        for _, fate in fates:
            setattr(self.report, fate, getattr(self.report, fate) + 1)
        if self._progress:
            self._progress(self.report)


def is_storable(tree: GameTree) -> bool:
    """Tell whether an import that keeps damaged games would take this one."""
    return tree.playable and not doubt_of(tree)


def withdraw(database: Database, source: int, before: int = storing.EVERY_PLACE) -> tuple[int, int]:
    """Take back a source's copies up to a place. Return how many games went, and how many changed.

    A game of which the source has several copies is looked at too, since their order may be new.
    """
    query = """
        SELECT game FROM copies WHERE source = ? AND game > ?
        GROUP BY game HAVING min(place) < ? OR count(*) > 1 ORDER BY game LIMIT ?
    """
    removed = changed = last = 0
    while True:
        with database.writing() as sql:
            found = sql.execute(query, (source, last, before, _WITHDRAWN_AT_ONCE))
            if not (games := [game for (game,) in found]):
                return removed, changed
            went, differ = storing.withdraw(sql, source, games, before)
        removed, changed, last = removed + went, changed + differ, games[-1]


def remove_source(database: Database, source: int) -> int:
    """Return how many games went with it."""
    removed = 0
    while True:  # An import may be adding to it meanwhile.
        removed += withdraw(database, source)[0]
        with database.writing() as sql:
            if not sql.execute("SELECT 1 FROM copies WHERE source = ?", (source,)).fetchone():
                sql.execute("DELETE FROM sources WHERE id = ?", (source,))
                return removed
