"""The rows that show a game: its text, and all that is searched."""

import sqlite3
from collections.abc import Mapping

from dxp_engine.collection.dates import day_number
from dxp_engine.collection.entry import GameEntry, packed, parse_stored, split_text, unpacked
from dxp_engine.collection.header import Result, folded, stated
from dxp_engine.collection.identity import date_of
from dxp_engine.collection.positions import add_positions, remove_positions
from dxp_engine.collection.trail import trail_of
from dxp_engine.errors import DataFileError


def insert(sql: sqlite3.Connection, entry: GameEntry, game: int | None = None) -> int:
    """The caller adds its positions, which is quicker for many games at once."""
    trail = entry.trail
    game = sql.execute(
        "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (game, entry.identity, entry.variant, *_header(sql, entry.tags), entry.result, trail.plies),
    ).lastrowid
    assert game is not None
    sql.execute("INSERT INTO texts VALUES (?, ?)", (game, entry.pdn))
    sql.execute("INSERT INTO trails VALUES (?, ?, ?)", (game, trail.lanes, trail.kings))
    if entry.problem:
        sql.execute("INSERT INTO damage VALUES (?, ?)", (game, entry.problem))
    return game


def delete(sql: sqlite3.Connection, games: list[int]) -> None:
    indexed = []
    for game in games:
        trail = trail_of(parse_stored(stored_text(sql, game)))
        (result,) = sql.execute("SELECT result FROM games WHERE id = ?", (game,)).fetchone()
        indexed.append((game, Result(result), trail))
    remove_positions(sql, indexed)
    for table in "texts", "trails", "damage":
        sql.executemany(f"DELETE FROM {table} WHERE game = ?", zip(games))
    sql.executemany("DELETE FROM games WHERE id = ?", zip(games))


def replace(sql: sqlite3.Connection, game: int, entry: GameEntry) -> None:
    """Show other moves under the same number."""
    _part_from_copies(sql, game)
    delete(sql, [game])
    insert(sql, entry, game)
    add_positions(sql, [(game, entry.result, entry.trail)])


def rewrite(sql: sqlite3.Connection, game: int, text: str) -> bool:
    """Show the same moves with other notes. Return whether they are other."""
    if text == stored_text(sql, game):
        return False
    _part_from_copies(sql, game)
    sql.execute("UPDATE texts SET pdn = ? WHERE game = ?", (packed(text), game))
    set_header(sql, game, split_text(text)[0])
    return True


def set_header(sql: sqlite3.Connection, game: int, tags: Mapping[str, str]) -> None:
    sql.execute(
        "UPDATE games SET (white, black, event, round, date, day) = (?, ?, ?, ?, ?, ?) "
        "WHERE id = ?",
        (*_header(sql, tags), game),
    )


def stored_text(sql: sqlite3.Connection, game: int) -> str:
    query = "SELECT pdn FROM texts WHERE game = ?"
    row = sql.execute(query, (game,)).fetchone() if 0 < game < 1 << 63 else None
    if row is None:
        raise DataFileError(f"there is no game {game} in the collection")
    return unpacked(row[0])


def _part_from_copies(sql: sqlite3.Connection, game: int) -> None:
    """Give the copies that share the game's text one of their own, before it changes."""
    own = "(SELECT pdn FROM texts WHERE game = :game)"
    sql.execute(f"UPDATE copies SET pdn = {own} WHERE game = :game AND pdn IS NULL", {"game": game})


def _header(sql: sqlite3.Connection, tags: Mapping[str, str]) -> tuple[object, ...]:
    names = [_name_id(sql, stated(tags.get(tag, ""))) for tag in ("White", "Black", "Event")]
    date = date_of(tags)
    return *names, stated(tags.get("Round", "")), date, day_number(date)


def _name_id(sql: sqlite3.Connection, name: str) -> int:
    row = sql.execute("SELECT id FROM names WHERE name = ?", (name,)).fetchone()
    insert = "INSERT INTO names VALUES (NULL, ?, ?)"
    return int(row[0] if row else sql.execute(insert, (name, folded(name))).lastrowid or 0)
