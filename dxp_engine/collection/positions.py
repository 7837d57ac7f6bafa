"""The index from a position to the games that reached it, and the moves played there.

A row for each position of each game would cost more than all the rest of an import. So a row is a
bucket: the entries of all positions whose keys end alike, in one block of games. An import writes
to the last block only, and is as quick in a large collection as in a small one.

The first plies of a game are shared by too many others to be counted at each request. They have
buckets of their own, which the explorer passes over for the running counts in ``openings``.
"""

import re
import sqlite3
import struct
from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass

from dxp_engine.collection.header import Result
from dxp_engine.collection.trail import Trail, position_key
from dxp_engine.game import Color, Move, Position

BLOCK_GAMES = 4096
_BUCKETS = 1024
_OPENING_PLIES = 6
# Six bytes of the key, the game's place in its block, and the sequel: 29 bits of the next
# position's key, which tell the move, with the result in the lowest three.
_ENTRY = struct.Struct("<QI")
_KEY_BYTES, _KEY_SHIFT, _PLACE_SHIFT = 6, 10, 48
_KEY_BITS = (1 << _PLACE_SHIFT) - 1
_MOVE_BITS = 0xFFFF_FFF8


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
    rows: dict[int, bytearray] = defaultdict(bytearray)
    openings: Counter[tuple[int, int]] = Counter()
    pack = _ENTRY.pack
    for game, result, trail in games:
        block, place = divmod(game, BLOCK_GAMES)
        place <<= _PLACE_SHIFT
        early, late = _steps(trail, result)
        openings.update(early)
        for steps, first in ((early, _bucket(block, 0, True)), (late, _bucket(block, 0, False))):
            for key, sequel in steps:
                rows[first + key % _BUCKETS] += pack(key >> _KEY_SHIFT & _KEY_BITS | place, sequel)
    sql.executemany(
        "INSERT INTO positions VALUES (?, ?) "
        "ON CONFLICT (bucket) DO UPDATE SET entries = CAST(entries || excluded.entries AS BLOB)",
        sorted(rows.items()),
    )
    _count_openings(sql, ((*step, count) for step, count in openings.items()))


def remove_positions(sql: sqlite3.Connection, games: list[tuple[int, Result, Trail]]) -> None:
    places: dict[int, set[int]] = defaultdict(set)
    for game, result, trail in games:
        block, place = divmod(game, BLOCK_GAMES)
        early, late = _steps(trail, result)
        for step in early | late:
            places[_bucket(block, step[0], step in early)].add(place)
        _count_openings(sql, ((*step, -1) for step in early))
    for bucket, gone in places.items():
        entries = _ENTRY.iter_unpack(_read(sql, bucket))
        rest = b"".join(_ENTRY.pack(*e) for e in entries if e[0] >> _PLACE_SHIFT not in gone)
        sql.execute("UPDATE positions SET entries = ? WHERE bucket = ?", (rest, bucket))


def blocks(sql: sqlite3.Connection) -> range:
    (last,) = sql.execute("SELECT coalesce(max(id), 0) FROM games").fetchone()
    return range(last // BLOCK_GAMES + 1)


def games_through(sql: sqlite3.Connection, block: int, key: int) -> list[int]:
    """Return the games of one block that reached the position."""
    entries = _entries(sql, block, key, True) + _entries(sql, block, key, False)
    places = memoryview(entries).cast("H")[_KEY_BYTES // 2 :: _ENTRY.size // 2]
    first = block * BLOCK_GAMES
    return [first + place for place in set(places)]


def opens_games(sql: sqlite3.Connection, position: Position) -> bool:
    """Tell whether any game has the position among its first plies."""
    query = "SELECT 1 FROM openings WHERE key = ? AND games > 0 AND sequel & ?"
    return bool(sql.execute(query, (position_key(position), _MOVE_BITS)).fetchone())


def tally_moves(
    sql: sqlite3.Connection, position: Position, among: Set[int] | None = None
) -> list[MoveTally]:
    """Count the moves of all games, or of those whose numbers are given."""
    key = position_key(position)
    sequels = _all_sequels(sql, key) if among is None else _sequels_among(sql, key, among)
    sides = (Result.WHITE, Result.DRAW, Result.BLACK)
    order = sides if position.turn is Color.WHITE else sides[::-1]
    tallies = []
    for move in position.legal_moves() if sequels else ():
        code = position_key(position.play(move)) & _MOVE_BITS
        if games := sum(sequels[code | result] for result in Result):
            tallies.append(MoveTally(move, games, *(sequels[code | result] for result in order)))
    return sorted(tallies, key=lambda tally: (-tally.games, tally.move.origin, tally.move.target))


def _all_sequels(sql: sqlite3.Connection, key: int) -> Counter[int]:
    counted = sql.execute("SELECT sequel, games FROM openings WHERE key = ?", (key,))
    sequels: Counter[int] = Counter(dict(counted))
    for block in blocks(sql):
        sequels.update(memoryview(_entries(sql, block, key, False)).cast("I")[2::3].tolist())
    return sequels


def _sequels_among(sql: sqlite3.Connection, key: int, games: Set[int]) -> Counter[int]:
    return Counter(
        sequel
        for block in {game // BLOCK_GAMES for game in games}
        for early in (True, False)
        for head, sequel in _ENTRY.iter_unpack(_entries(sql, block, key, early))
        if block * BLOCK_GAMES + (head >> _PLACE_SHIFT) in games
    )


def _steps(trail: Trail, result: Result) -> tuple[set[tuple[int, int]], set[tuple[int, int]]]:
    """Return the keys and sequels of the opening, and of the rest. A repeated move counts once."""
    ending = int(result)
    sequels = [key & _MOVE_BITS | ending for key in trail.keys[1:]]
    steps = list(zip(trail.keys, [*sequels, ending], strict=True))
    early = set(steps[:_OPENING_PLIES])
    return early, set(steps) - early


def _count_openings(sql: sqlite3.Connection, changes: Iterable[tuple[int, int, int]]) -> None:
    sql.executemany(
        "INSERT INTO openings VALUES (?, ?, ?) "
        "ON CONFLICT (key, sequel) DO UPDATE SET games = games + excluded.games",
        sorted(changes),
    )


def _entries(sql: sqlite3.Connection, block: int, key: int, early: bool) -> bytes:
    """Those of a common position stand side by side, and are taken a run at a time."""
    start = (key >> _KEY_SHIFT & _KEY_BITS).to_bytes(_KEY_BYTES, "little")
    if start not in (bucket := _read(sql, _bucket(block, key, early))):
        return b""
    entry = re.escape(start) + b".{6}"
    return b"".join(re.findall(b"(?s)%s(?:%s)*" % (entry, entry), bucket))


def _bucket(block: int, key: int, early: bool) -> int:
    return (2 * block + early) * _BUCKETS + key % _BUCKETS


def _read(sql: sqlite3.Connection, bucket: int) -> bytes:
    row = sql.execute("SELECT entries FROM positions WHERE bucket = ?", (bucket,)).fetchone()
    return bytes(row[0]) if row else b""
