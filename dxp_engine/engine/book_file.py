"""The opening book's file: one record a move, sorted by position."""

import bisect
import functools
import struct
from collections.abc import Iterable, Iterator
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple, Self

from dxp_engine import _core
from dxp_engine.errors import DataFileError
from dxp_engine.files.binary import BinaryFormat
from dxp_engine.game import Move, Position
from dxp_engine.game.variant import filed_under

BOOK_FORMAT = BinaryFormat("book", b"DXPEBOOK", 2)
MAX_PLY = 255

_RECORD = struct.Struct("<QBBBB?hIB?BhQ")
_FIRST_RECORD = struct.Struct("<QBBBB?hI")  # Of version 1
_LENGTH = struct.Struct("<I")
_SHIPPED = Path(__file__).parent.parent / "data" / "books"


class BookFileError(DataFileError):
    """A book is missing, damaged, too new, or made for another variant."""


class Basis(IntEnum):
    """What stands behind a value."""

    SEARCH = 0
    TABLE = 1
    PROOF = 2

    @classmethod
    def _missing_(cls, value: object) -> "Basis":
        return cls.SEARCH


class BookRow(NamedTuple):
    key: int
    origin: int
    target: int
    twin: int  # Which of the legal moves with these ends, ordered by their captured squares
    ply: int
    searched: bool
    value: int
    games: int
    basis: int = Basis.SEARCH
    chosen: bool = False
    own_basis: int = Basis.SEARCH
    own_value: int = 0
    nodes: int = 0


def game_record(digest: int, plies: int) -> BookRow:
    """Note an imported game. It has no squares, so no look-up takes it for a move."""
    return BookRow(digest, 0, 0, 0, plies, False, 0, 0)


class BookMove(NamedTuple):
    """A move of the book. ``value`` is in hundredths of a man, for the side that makes it."""

    move: Move
    value: int
    ply: int  # Plies before it in the shortest known line. A Hub client sends no move number.
    searched: bool = False  # A build chose it, or searched the position after it.
    games: int = 0  # Imported games that played it
    basis: Basis = Basis.SEARCH
    # The rest is what was found in this position itself, before any value was backed up.
    chosen: bool = False  # It was the best in a build's full search.
    own_basis: Basis = Basis.SEARCH
    own_value: int = 0
    nodes: int = 0  # Of the search that gave ``own_value``. 0 if that was not recorded.

    def record(self, position: Position) -> BookRow:
        origin, target = self.move.origin, self.move.target
        twin = _twins(position, origin, target).index(self.move)
        key, ply = position_key(position), min(self.ply, MAX_PLY)
        return BookRow(key, origin, target, twin, ply, self.searched, self.value, *self[4:])


class Book:
    """The records of one file, looked up in place, so that a large book opens quickly."""

    def __init__(
        self, records: bytes | memoryview = b"", topics: bytes = b"", form: struct.Struct = _RECORD
    ) -> None:
        self._records, self._form = records, form
        self._count = len(records) // form.size
        self.topics = topics  # What was researched. Play has no need to read it.

    @classmethod
    def read(cls, path: Path, variant: str) -> Self:
        try:
            data = memoryview(path.read_bytes())
            payload = BOOK_FORMAT.unwrap(data, path, filed_under(variant))
        except OSError as error:
            raise BookFileError(f"cannot read book file {path}: {error.strerror}") from None
        except DataFileError as error:
            raise BookFileError(str(error)) from None
        form, start = _FIRST_RECORD, 0
        if BOOK_FORMAT.version_of(data, path) > 1:
            form, start = _RECORD, _LENGTH.size + int.from_bytes(payload[: _LENGTH.size], "little")
        if start > len(payload) or (len(payload) - start) % form.size:
            raise BookFileError(f"book file {path} is damaged: it ends inside a record")
        return cls(payload[start:], bytes(payload[:start][_LENGTH.size :]), form)

    def moves(self, position: Position) -> list[BookMove]:
        """Return the book's legal moves in a position, best first."""
        key = position_key(position)
        first = bisect.bisect_left(range(self._count), key, key=lambda at: self._record(at).key)
        moves = []
        for index in range(first, self._count):
            entry = self._record(index)
            if entry.key != key:
                break
            twins = _twins(position, entry.origin, entry.target)
            if entry.twin < len(twins):
                moves.append(_book_move(twins[entry.twin], entry))
        return sorted(moves, key=rank)

    def records(self) -> Iterator[BookRow]:
        """Yield the records of moves."""
        return (record for record in self._every_record() if record.origin)

    def imported_games(self) -> dict[int, int]:
        """Return the digest of each game that is counted, and how many of its plies are."""
        return {record.key: record.ply for record in self._every_record() if not record.origin}

    def _every_record(self) -> Iterator[BookRow]:
        return map(self._row, self._form.iter_unpack(self._records))

    def _record(self, index: int) -> BookRow:
        return self._row(self._form.unpack_from(self._records, index * self._form.size))

    def _row(self, fields: tuple[Any, ...]) -> BookRow:
        row = BookRow(*fields)
        if self._form is _FIRST_RECORD:  # It kept one value, and not the size of any search.
            return row._replace(chosen=row.searched, own_value=row.value)
        return row


def rank(entry: BookMove) -> tuple[int, bool, bool]:
    """Sort the best move first."""
    return -entry.value, not entry.basis, not entry.searched


def nodes_behind(entry: BookMove, moves: Iterable[BookMove]) -> int:
    """Return the size of the search that vouches for one of a position's moves, or 0."""
    if entry.searched:
        return max((other.nodes for other in moves if other.chosen), default=0)
    return entry.nodes


def write_book(path: Path, variant: str, records: Iterable[BookRow], topics: bytes = b"") -> None:
    rows = (_RECORD.pack(*entry) for entry in sorted(records))
    payload = b"".join([_LENGTH.pack(len(topics)), topics, *rows])
    BOOK_FORMAT.write(path, filed_under(variant), payload)


def shipped_book(variant: str) -> Path:
    return _SHIPPED / f"{filed_under(variant)}.book"


def load_book(variant: str, path: Path | None = None) -> Book:
    """Return the book in a file, or else the shipped one, which may be empty. It is cached."""
    if path is None:
        path = shipped_book(variant)
        if not path.exists():
            return Book()
    try:
        status = path.stat()
    except OSError as error:
        raise BookFileError(f"cannot read book file {path}: {error.strerror}") from None
    if not path.is_file():
        raise BookFileError(f"{path} is not a dxp-engine book file")
    return _cached_book(path, variant, status.st_mtime_ns, status.st_size)


@functools.lru_cache(maxsize=4)
def _cached_book(path: Path, variant: str, *_stamp: int) -> Book:
    return Book.read(path, variant)


def position_key(position: Position) -> int:
    """Hash the FEN. The search's own keys may change from release to release, and files may not."""
    from hashlib import blake2b  # Slow to import, and an engine should start quickly.

    return int.from_bytes(blake2b(position.fen().encode(), digest_size=8).digest(), "little")


def _book_move(move: Move, row: BookRow) -> BookMove:
    value, own_value = (max(-_core.WIN, min(v, _core.WIN)) for v in (row.value, row.own_value))
    own = row.chosen, Basis(row.own_basis), own_value, row.nodes
    return BookMove(move, value, row.ply, row.searched, row.games, Basis(row.basis), *own)


def _twins(position: Position, origin: int, target: int) -> list[Move]:
    moves = [m for m in position.legal_moves() if (m.origin, m.target) == (origin, target)]
    return sorted(moves, key=lambda move: sorted(move.captured))
