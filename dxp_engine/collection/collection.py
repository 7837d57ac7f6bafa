"""A collection of games, as the library, the command and the browser use it."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from typing import Self, Unpack

from dxp_engine.collection import search, storing
from dxp_engine.collection.database import Database
from dxp_engine.collection.filters import Filters, positions_meant, query_of
from dxp_engine.collection.header import Result
from dxp_engine.collection.positions import MoveTally, tally_moves
from dxp_engine.errors import ConfigError
from dxp_engine.game import VARIANTS, Game, Position, Variant, get_variant
from dxp_engine.game.pdn import GameTree

_BATCH_PLIES = 100_000  # What an import holds in memory, and writes in one transaction.
_BATCH_BYTES = 1 << 22
_REMOVED_AT_ONCE = 1000
_GAME = """
SELECT variant, w.name, b.name, e.name, round, date, result, plies, pdn
FROM games JOIN texts ON game = games.id
JOIN names w ON w.id = white JOIN names b ON b.id = black JOIN names e ON e.id = event
WHERE games.id = ?
"""


@dataclass(frozen=True, slots=True)
class StoredGame:
    """A game that was found. What its tags do not say is empty text."""

    id: int
    variant: Variant
    white: str
    black: str
    event: str
    round: str
    date: str
    result: str
    plies: int
    ply: int | None  # Where it first has the pattern and material that were asked for
    _packed: bytes = field(repr=False)

    def pdn(self) -> str:
        return storing.unpacked(self._packed)

    def tree(self) -> GameTree:
        return storing.parse_stored(self.pdn())


@dataclass(slots=True)
class ImportReport:
    """Counts of games: each one read is in exactly one of them."""

    added: int = 0
    known: int = 0  # Stored already
    merged: int = 0  # Stored already, and given this copy's tags, comments or variations
    bad: int = 0

    @property
    def games(self) -> int:
        return self.added + self.known + self.merged + self.bad


class Collection:
    """The games in one SQLite file: by default the user's own. Any threads may use it at once."""

    def __init__(self, path: str | os.PathLike[str] | None = None, *, create: bool = True) -> None:
        self.database = Database(path, create=create)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def __len__(self) -> int:
        return self.count()

    def add(self, game: Game | GameTree, *, source: str = "") -> int:
        """Store a game unless it is there already, and return its number."""
        entry = storing.entry_of(_tree(game))
        with self.database.writing() as sql:
            return storing.store(sql, [entry], source)[0][0]

    def add_games(
        self,
        games: Iterable[Game | GameTree],
        *,
        source: str = "",
        keep_damaged: bool = False,
        progress: Callable[[ImportReport], object] | None = None,
    ) -> ImportReport:
        """Store games as they come, such as those of ``read_pdn``, under the name of a ``source``.

        A game with ``errors`` is left out, or with ``keep_damaged`` stored as far as it replays.
        If reading fails or is interrupted, the games before that are kept.
        """
        report = ImportReport()
        batch: list[storing.Entry] = []

        def write() -> None:
            entries, batch[:] = batch[:], []
            with self.database.writing() as sql:
                fates = storing.store(sql, entries, source)
            for _, fate in fates:
                setattr(report, fate, getattr(report, fate) + 1)
            if progress:
                progress(report)

        plies = size = 0
        try:
            for tree in map(_tree, games):
                if not tree.playable or (tree.errors and not keep_damaged):
                    report.bad += 1
                    continue
                batch.append(storing.entry_of(tree))
                plies, size = plies + batch[-1].trail.plies + 10, size + len(batch[-1].pdn)
                if plies >= _BATCH_PLIES or size >= _BATCH_BYTES:
                    plies = size = 0
                    write()
        finally:
            if batch:
                write()
        return report

    def remove(self, number: int) -> None:
        with self.database.writing() as sql:
            storing.remove(sql, [number])

    def remove_source(self, source: str) -> int:
        """Undo an import: remove the games that came from this source alone, and say how many."""
        if source not in (sources := self.sources()):
            known = ", ".join(islice(sources, 20)) or "none"
            raise ConfigError(f"no game came from {source!r}; the sources are: {known}")
        removed = 0
        while True:
            with self.database.writing() as sql:
                if not (count := storing.remove_source(sql, source, _REMOVED_AT_ONCE)):
                    return removed
            removed += count

    def game(self, number: int) -> GameTree:
        with self.database.reading() as sql:
            return storing.parse_stored(storing.stored_pdn(sql, number))

    def find(
        self,
        *,
        limit: int | None = None,
        offset: int = 0,
        newest_first: bool = False,
        **filters: Unpack[Filters],
    ) -> Iterator[StoredGame]:
        """Yield the games that pass every filter, in the order in which they were stored."""
        if offset < 0 or (limit or 0) < 0:
            raise ConfigError("limit and offset may not be negative")
        query = query_of(filters)  # Outside the generator, so that a bad filter raises here.

        def found() -> Iterator[StoredGame]:
            with (
                self.database.reading() as sql,
                closing(search.matches(sql, query, newest_first=newest_first)) as matches,
            ):
                for game, ply in islice(matches, offset, None if limit is None else offset + limit):
                    yield _stored(sql, game, ply)

        return found()

    def count(self, **filters: Unpack[Filters]) -> int:
        query = query_of(filters)
        with self.database.reading() as sql:
            return search.count(sql, query)

    def position(self, fen: str | None = None, variant: str | Variant | None = None) -> Position:
        """Read a FEN. With no variant, it is of the one in which most stored games reach it."""
        if variant is not None:
            return Position(fen, variant)
        with self.database.reading() as sql:
            return max(
                positions_meant(fen, list(VARIANTS.values())),
                key=lambda position: sum(tally.games for tally in tally_moves(sql, position)),
            )

    def explore(
        self, position: Position | str | None = None, *, variant: str | Variant | None = None
    ) -> list[MoveTally]:
        """Return the moves played in a position, or at the start, the most played first."""
        if not isinstance(position, Position):
            position = self.position(position, variant)
        elif variant is not None and get_variant(variant) != position.variant:
            raise ConfigError(f"the position is {position.variant}, not {variant}")
        with self.database.reading() as sql:
            return tally_moves(sql, position)

    def sources(self) -> dict[str, int]:
        """Return how many games came from each source."""
        with self.database.reading() as sql:
            counts = "SELECT name AS id, count(*) AS games FROM sources GROUP BY name"
            named = f"SELECT name, games FROM ({counts}) JOIN names USING (id) ORDER BY folded"
            return dict(sql.execute(named))


def _tree(game: Game | GameTree) -> GameTree:
    if not isinstance(game, Game | GameTree):
        raise ConfigError(f"expected a Game or a GameTree, as read_pdn gives, not {game!r:.60}")
    return game.tree() if isinstance(game, Game) else game


def _stored(sql: sqlite3.Connection, game: int, ply: int | None) -> StoredGame:
    name, white, black, event, round_, date, result, plies, pdn = sql.execute(
        _GAME, (game,)
    ).fetchone()
    variant = VARIANTS[name]
    ended = Result(result).text(variant)
    return StoredGame(game, variant, white, black, event, round_, date, ended, plies, ply, pdn)
