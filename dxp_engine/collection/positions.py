"""The index from a position to the games that reached it, and the moves played there.

It is cut into blocks of games, so that an import writes to the last block only, and is as quick
in a large collection as in a small one. A row lists all of its block's games with their results,
so that the start position costs the explorer a few rows a block and not one a game.
"""

import sqlite3
import struct
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from dxp_engine.collection.header import Result
from dxp_engine.collection.trail import Trail, move_code, position_key
from dxp_engine.game import Color, Move, Position

BLOCK_GAMES = 4096
_ENTRY = struct.Struct("<BH")  # The result, and the game's place in its block
_ROW = "block = ? AND key = ? AND move = ?"


@dataclass(frozen=True, slots=True)
class MoveTally:
    """How the games with a move ended, for the side that played it."""

    move: Move
    games: int  # Those with no result too
    wins: int
    draws: int
    losses: int

    @property
    def score(self) -> float | None:
        """The mover's share of the points, from 0 to 1, or None if no game has a result."""
        ended = self.wins + self.draws + self.losses
        return (self.wins + self.draws / 2) / ended if ended else None


def add_positions(sql: sqlite3.Connection, games: list[tuple[int, Result, Trail]]) -> None:
    blocks: dict[int, dict[tuple[int, int], bytes]] = defaultdict(dict)
    for game, result, trail in games:
        block, place = divmod(game, BLOCK_GAMES)
        rows, entry = blocks[block], _ENTRY.pack(result, place)
        for step in set(zip(trail.keys, trail.moves, strict=True)):
            rows[step] = rows.get(step, b"") + entry
    for block, rows in blocks.items():
        sql.executemany(
            "INSERT INTO positions VALUES (?, ?, ?, ?) "
            "ON CONFLICT (block, key, move) "
            "DO UPDATE SET games = CAST(games || excluded.games AS BLOB)",
            # A bytearray is bound as it is, where bytes are first offered to the adapters.
            ((block, key, move, bytearray(entries)) for (key, move), entries in rows.items()),
        )


def remove_positions(sql: sqlite3.Connection, game: int, trail: Trail) -> None:
    block, place = divmod(game, BLOCK_GAMES)
    for step in set(zip(trail.keys, trail.moves, strict=True)):
        row = (block, *step)
        (entries,) = sql.execute(f"SELECT games FROM positions WHERE {_ROW}", row).fetchone()
        if rest := b"".join(_ENTRY.pack(*e) for e in _ENTRY.iter_unpack(entries) if e[1] != place):
            sql.execute(f"UPDATE positions SET games = ? WHERE {_ROW}", (rest, *row))
        else:
            sql.execute(f"DELETE FROM positions WHERE {_ROW}", row)


def blocks(sql: sqlite3.Connection) -> range:
    (last,) = sql.execute("SELECT coalesce(max(id), 0) FROM games").fetchone()
    return range(last // BLOCK_GAMES + 1)


def games_through(sql: sqlite3.Connection, block: int, key: int) -> list[int]:
    """Return the games of one block that reached the position."""
    entries = b"".join(entries for _, entries in _rows(sql, block, key))
    return list({block * BLOCK_GAMES + place for _, place in _ENTRY.iter_unpack(entries)})


def tally_moves(sql: sqlite3.Connection, position: Position) -> list[MoveTally]:
    key = position_key(position)
    results: dict[int, bytes] = defaultdict(bytes)
    for block in blocks(sql):
        for code, entries in _rows(sql, block, key):
            results[code] += entries[:: _ENTRY.size]
    sides = (Result.WHITE, Result.DRAW, Result.BLACK)
    order = sides if position.turn is Color.WHITE else sides[::-1]
    tallies = [
        MoveTally(move, len(ends), *map(ends.count, order))
        for move in position.legal_moves()
        if (ends := results.get(move_code(move)))
    ]
    return sorted(tallies, key=lambda tally: (-tally.games, tally.move.origin, tally.move.target))


def _rows(sql: sqlite3.Connection, block: int, key: int) -> Iterator[tuple[int, bytes]]:
    return sql.execute(
        "SELECT move, games FROM positions WHERE block = ? AND key = ?", (block, key)
    )
