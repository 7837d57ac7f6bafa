"""A collection of games, as the library, the command and the browser use it."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import IO, Self, Unpack

from dxp_engine.collection import importing, rows, search, sources, storing
from dxp_engine.collection.database import Database
from dxp_engine.collection.entry import entry_of, parse_stored, tree_of
from dxp_engine.collection.file_import import Watcher, import_file
from dxp_engine.collection.filters import Filters, positions_meant, query_of
from dxp_engine.collection.importing import Import, ImportReport
from dxp_engine.collection.positions import MoveTally, opens_games
from dxp_engine.collection.sources import Source, SourceName
from dxp_engine.collection.stored_game import StoredGame, stored_game
from dxp_engine.errors import ConfigError
from dxp_engine.game import VARIANTS, Game, Position, Variant, get_variant
from dxp_engine.game.pdn import GameTree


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
        entry = entry_of(tree_of(game))
        with self.database.writing() as sql:
            number = sources.named_source(sql, source)
            return storing.store(sql, [entry], number, sources.take_places(sql, number, 1))[0][0]

    def add_games(
        self,
        games: Iterable[Game | GameTree],
        *,
        source: str = "",
        keep_damaged: bool = False,
        progress: Callable[[ImportReport], object] | None = None,
    ) -> ImportReport:
        """Store games as they come, and add them to what the ``source`` of this name has.

        A game with ``errors`` is left out, or with ``keep_damaged`` stored as far as it replays.
        If reading fails or is interrupted, the games before that are kept.
        """
        work = Import(
            self.database, lambda sql: sources.named_source(sql, source), keep_damaged, progress
        )
        work.add(games)
        return work.report

    def import_file(
        self,
        file: str | os.PathLike[str] | IO[bytes],
        *,
        name: str = "",
        replace: SourceName | None = None,
        variant: str | Variant | None = None,
        encoding: str | None = None,
        keep_damaged: bool = False,
        watch: Watcher | None = None,
    ) -> ImportReport:
        """Store a PDN file's games in place of what it gave before.

        A path is one source. An open file is a new one, called ``name``, unless the same bytes
        came under that name before. ``replace`` names another source whose place it takes.
        ``watch`` is shown each game as it is read.
        """

        settings = {"variant": get_variant(variant).name if variant else None, "encoding": encoding}
        return import_file(self.database, file, name, replace, settings, keep_damaged, watch)

    def reread(
        self,
        source: SourceName,
        *,
        variant: str | Variant | None = None,
        encoding: str | None = None,
        keep_damaged: bool | None = None,
        watch: Watcher | None = None,
    ) -> ImportReport:
        """Import a source's file again, with the settings of last time unless others are given."""
        known = self.source(source)
        if known.kind != "file":
            raise ConfigError(
                f"{known.name} has no path to read it from; import the file to replace that source"
            )
        return self.import_file(
            known.name,
            variant=variant or known.variant,
            encoding=encoding or known.encoding,
            keep_damaged=known.keep_damaged if keep_damaged is None else keep_damaged,
            watch=watch,
        )

    def sources(self) -> list[Source]:
        """Return the sources in the order in which they first came."""
        with self.database.reading() as sql:
            return sources.list_sources(sql)

    def source(self, name: SourceName) -> Source:
        """Raise ConfigError unless the name, path or number fits exactly one."""
        with self.database.reading() as sql:
            return sources.list_sources(sql, sources.the_source(sql, name))[0]

    def count_removal(self, source: SourceName) -> int:
        """Return how many games ``remove_source`` would take."""
        with self.database.reading() as sql:
            return len(sources.games_only_from(sql, sources.the_source(sql, source)))

    def remove_source(self, source: SourceName) -> int:
        """Take out all that a source gave, and say how many games no other source has."""
        with self.database.reading() as sql:
            number = sources.the_source(sql, source)
        return importing.remove_source(self.database, number)

    def replace(self, number: int, game: Game | GameTree) -> None:
        """Put the user's own version in a stored game's place, whatever its sources do later."""
        entry = entry_of(tree_of(game))
        with self.database.writing() as sql:
            storing.edit(sql, number, entry)

    def revert(self, number: int) -> None:
        """Drop the edit of a game, and show it as its sources have it."""
        with self.database.writing() as sql:
            storing.revert(sql, number)

    def remove(self, number: int) -> None:
        with self.database.writing() as sql:
            storing.remove(sql, [number])

    def backup(self, path: str | os.PathLike[str]) -> None:
        """Write a whole copy to a new file. Other programs may go on using the collection."""
        self.database.backup(Path(path))

    def game(self, number: int) -> GameTree:
        with self.database.reading() as sql:
            return parse_stored(rows.stored_text(sql, number))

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
        with self.database.reading() as sql:  # Not in the generator: a bad filter raises here.
            query = query_of(sql, filters)

        def found() -> Iterator[StoredGame]:
            with (
                self.database.reading() as sql,
                closing(search.matches(sql, query, newest_first=newest_first)) as matches,
            ):
                for game, ply in islice(matches, offset, None if limit is None else offset + limit):
                    yield stored_game(sql, game, ply)

        return found()

    def count(self, **filters: Unpack[Filters]) -> int:
        with self.database.reading() as sql:
            return search.count(sql, query_of(sql, filters))

    def position(self, text: str | None = None, /, **filters: Unpack[Filters]) -> Position:
        """Read a FEN. With no variant, it is of the one in which most games go on from it."""
        if variant := filters.get("variant"):
            return Position(text, variant)
        with self.database.reading() as sql:
            positions = positions_meant(text, list(VARIANTS.values()))
            if text is None:  # Only the first plies need be looked at, which is quicker.
                positions = [p for p in positions if opens_games(sql, p)] or positions
            return search.likeliest(sql, positions, filters)

    def explore(
        self, position: Position | str | None = None, **filters: Unpack[Filters]
    ) -> list[MoveTally]:
        """Return the moves played in a position, or at the start, the most played first.

        Only games that pass the filters count. With no position, that of ``fen`` is taken.
        """
        position, variant = position or filters.pop("fen", None), filters.get("variant")
        if not isinstance(position, Position):
            position = self.position(position or None, **filters)
        elif variant and get_variant(variant) != position.variant:
            raise ConfigError(f"the position is {position.variant}, not {variant}")
        filters.pop("variant", None)  # The position implies it.
        with self.database.reading() as sql:
            return search.explore(sql, position, filters)
