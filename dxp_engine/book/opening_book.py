"""Reading an opening book from a program."""

import os
from dataclasses import dataclass
from pathlib import Path

from dxp_engine.book.counts import moves_under_counts
from dxp_engine.engine.book import book_line
from dxp_engine.engine.book_file import load_book, nodes_behind
from dxp_engine.errors import InvalidPositionError
from dxp_engine.game import Move, Position, Variant, get_variant
from dxp_engine.game.score import Score


@dataclass(frozen=True, slots=True)
class BookEntry:
    """A book move. ``score`` is the mover's, and ``games`` counts the imported games with it.

    ``nodes`` is the size of the search behind it, or 0 if that is not recorded. ``basis`` is
    "search", or "table" or "proof" where the result is certain under the position's counts.
    """

    move: Move
    score: Score
    games: int
    nodes: int = 0
    basis: str = "search"


class OpeningBook:
    """The book in a file, or else the one that ships for the variant.

    Raise DataFileError if the file is missing, damaged or for another variant.
    """

    def __init__(
        self, variant: Variant | str = "international", path: str | os.PathLike[str] | None = None
    ) -> None:
        self.variant = get_variant(variant)
        self._book = load_book(self.variant.name, None if path is None else Path(path))

    def entries(self, position: Position) -> list[BookEntry]:
        """Return the book's moves, best first: none if the position is not in it."""
        moves = moves_under_counts(self._book, check_variant(position, self.variant))
        return [
            BookEntry(
                entry.move,
                Score(entry.value / 100),
                entry.games,
                nodes_behind(entry, moves),
                entry.basis.name.lower(),
            )
            for entry in moves
        ]

    def line(self, position: Position) -> tuple[Move, ...]:
        """Return the book's best play from the position, up to 12 plies."""
        entries = self.entries(position)
        return book_line(self._book, position, entries[0].move) if entries else ()

    def __contains__(self, position: Position) -> bool:
        return bool(self.entries(position))

    def __len__(self) -> int:
        """The number of positions."""
        return len({record.key for record in self._book.records()})


def check_variant(position: object, variant: Variant) -> Position:
    if not isinstance(position, Position) or position.variant != variant:
        raise InvalidPositionError(f"expected a Position of {variant}, not {position!r}")
    return position
