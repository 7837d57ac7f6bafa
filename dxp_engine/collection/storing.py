"""The copies that sources give, and the games that follow from them.

A game is there while it has a copy. Its text is its copies merged, in the order of their sources
and places, unless the user has edited it: then it is that edit, and the others wait behind it.
"""

import dataclasses
import sqlite3
from collections import defaultdict
from typing import Literal

from dxp_engine.collection import rows
from dxp_engine.collection.entry import GameEntry, entry_of, parse_stored, unpacked
from dxp_engine.collection.merging import merged
from dxp_engine.collection.positions import add_positions
from dxp_engine.collection.sources import EDITS, edits_source, take_places
from dxp_engine.errors import ConfigError

Fate = Literal["added", "known", "merged"]
EVERY_PLACE = 1 << 62
_ADD_COPY = "INSERT INTO copies VALUES (?, ?, ?, ?, ?, ?, ?)"
_COPIES = """
SELECT source, place, problem, coalesce(copies.pdn, texts.pdn) FROM copies JOIN texts USING (game)
WHERE game = ? AND {} ORDER BY source, place
"""


def store(
    sql: sqlite3.Connection, entries: list[GameEntry], source: int, place: int, since: int = 0
) -> list[tuple[int, Fate]]:
    """Return the number of each game, and what became of it.

    The copies take the places from ``place`` on. One that the source has from before the place
    ``since`` moves up to its new one, which keeps it from ``withdraw``.
    """
    fates: list[tuple[int, Fate]] = []
    new = []
    arrivals: dict[int, list[int]] = defaultdict(list)  # For a stored game: indexes of entries
    for index, entry in enumerate(entries):
        game, of_edit = _game_of(sql, entry.identity)
        if added := game is None:
            game = rows.insert(sql, entry)
            new.append((game, entry.result, entry.trail))
        assert game is not None
        fates.append((game, "added" if added else "known"))
        copy = (game, source, entry.digest)
        again = "UPDATE copies SET place = CASE WHEN place < ? THEN ? ELSE place END"
        which = "game = ? AND source = ? AND digest = ?"
        if (
            added
            or not sql.execute(f"{again} WHERE {which}", (since, place + index, *copy)).rowcount
        ):
            own = None if added or _shows(sql, game, entry) else entry.pdn
            sql.execute(_ADD_COPY, (*copy, place + index, entry.problem, of_edit, own))
            if not added:
                arrivals[game].append(index)
    add_positions(sql, new)
    for game, indexes in arrivals.items():
        gave = _take_in(sql, game, source, [entries[index] for index in indexes])
        for index in (index for index, more in zip(indexes, gave, strict=True) if more):
            fates[index] = game, "merged"
    return fates


def withdraw(
    sql: sqlite3.Connection, source: int, games: list[int], before: int
) -> tuple[int, int]:
    """Take back a source's copies of these games, up to a place.

    Return how many of the games went, and how many changed.
    """
    gone, changed = [], 0
    for game in games:
        if source == EDITS:
            _drop_edit(sql, game)
        sql.execute(
            "DELETE FROM copies WHERE game = ? AND source = ? AND place < ?", (game, source, before)
        )
        if not sql.execute("SELECT 1 FROM copies WHERE game = ?", (game,)).fetchone():
            gone.append(game)
        else:
            changed += _restore(sql, game) if source == EDITS else _settle(sql, game)
    remove(sql, gone)
    return len(gone), changed


def remove(sql: sqlite3.Connection, games: list[int]) -> None:
    rows.delete(sql, games)
    for table in "copies", "edits":
        sql.executemany(f"DELETE FROM {table} WHERE game = ?", zip(games))


def edit(sql: sqlite3.Connection, game: int, entry: GameEntry) -> None:
    """The game keeps its identity, so that the copies of what it was still come to it."""
    rows.stored_text(sql, game)  # It must be there.
    source = edits_source(sql)
    if _game_of(sql, entry.identity) != (game, True):
        _drop_edit(sql, game)
    (identity,) = sql.execute("SELECT identity FROM games WHERE id = ?", (game,)).fetchone()
    sql.execute("DELETE FROM copies WHERE game = ? AND source = ?", (game, source))
    rows.replace(sql, game, dataclasses.replace(entry, identity=identity))
    place = take_places(sql, source, 1)
    sql.execute(_ADD_COPY, (game, source, entry.digest, place, entry.problem, False, None))
    sql.execute("INSERT OR REPLACE INTO edits VALUES (?, ?)", (game, entry.identity))


def revert(sql: sqlite3.Connection, game: int) -> None:
    rows.stored_text(sql, game)  # It must be there.
    originals = "SELECT 1 FROM copies WHERE game = ? AND source != ? AND NOT of_edit"
    if not sql.execute(originals, (game, EDITS)).fetchone():
        raise ConfigError(f"no source has game {game} any more, so its edit is all that is left")
    if is_edited(sql, game):
        withdraw(sql, EDITS, [game], EVERY_PLACE)


def is_edited(sql: sqlite3.Connection, game: int) -> bool:
    return bool(sql.execute("SELECT 1 FROM edits WHERE game = ?", (game,)).fetchone())


def _game_of(sql: sqlite3.Connection, identity: bytes) -> tuple[int | None, bool]:
    """Return the game with this identity, and whether only its edit has it."""
    if row := sql.execute("SELECT id FROM games WHERE identity = ?", (identity,)).fetchone():
        return row[0], False
    row = sql.execute("SELECT game FROM edits WHERE identity = ?", (identity,)).fetchone()
    return (row[0], True) if row else (None, False)


def _shows(sql: sqlite3.Connection, game: int, entry: GameEntry) -> bool:
    query = "SELECT 1 FROM texts WHERE game = ? AND pdn = ?"
    return bool(sql.execute(query, (game, entry.pdn)).fetchone())


def _take_in(
    sql: sqlite3.Connection, game: int, source: int, entries: list[GameEntry]
) -> list[bool]:
    """Merge a source's new copies into a game, and say of each whether it changed it."""
    if is_edited(sql, game):
        return [False] * len(entries)
    text, gave = merged(rows.stored_text(sql, game), [unpacked(entry.pdn) for entry in entries])
    later = "SELECT 1 FROM copies WHERE game = ? AND source > ?"
    if not sql.execute(later, (game, source)).fetchone():
        rows.rewrite(sql, game, text)
    elif _settle(sql, game) and not any(gave):  # Its spelling or order now comes first.
        gave[0] = True
    return gave


def _settle(sql: sqlite3.Connection, game: int) -> bool:
    """Work out a game's text afresh from its copies. Return whether it changed."""
    return not is_edited(sql, game) and rows.rewrite(sql, game, _merged_copies(sql, game)[0])


def _merged_copies(sql: sqlite3.Connection, game: int) -> tuple[str, str]:
    """Return the text, and what is wrong with it."""
    copies = sql.execute(_COPIES.format("1"), (game,)).fetchall()
    first, *others = dict.fromkeys(unpacked(copy[3]) for copy in copies)
    return merged(first, others)[0], copies[0][2]


def _drop_edit(sql: sqlite3.Connection, game: int) -> None:
    """Let the copies that came to a game only through its edit be a game of their own."""
    copies = sql.execute(_COPIES.format("of_edit"), (game,)).fetchall()
    sql.execute("DELETE FROM copies WHERE game = ? AND of_edit", (game,))
    sql.execute("DELETE FROM edits WHERE game = ?", (game,))
    for source, place, problem, pdn in copies:
        store(sql, [entry_of(parse_stored(unpacked(pdn)), problem)], source, place)


def _restore(sql: sqlite3.Connection, game: int) -> bool:
    """Show a game as its sources have it, now that its edit is gone."""
    text, problem = _merged_copies(sql, game)
    (identity,) = sql.execute("SELECT identity FROM games WHERE id = ?", (game,)).fetchone()
    entry = entry_of(parse_stored(text), problem)
    rows.replace(sql, game, dataclasses.replace(entry, identity=identity))
    return True
