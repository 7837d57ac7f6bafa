"""A book in memory, while it is being changed."""

import itertools
from dataclasses import dataclass
from pathlib import Path

from dxp_engine.engine.book_file import Book, BookMove, game_record, position_key, write_book
from dxp_engine.game import Move, Position, Variant


@dataclass(slots=True)
class Branch:
    """A BookMove that can change, with the position that it leads to."""

    after: Position
    value: int
    searched: bool = False
    games: int = 0


@dataclass(slots=True)
class BookNode:
    """A position of the book, and its moves."""

    ply: int
    branches: dict[Move, Branch]

    @property
    def searched(self) -> bool:
        return any(branch.searched for branch in self.branches.values())

    @property
    def value(self) -> int:
        return max(branch.value for branch in self.branches.values())


class Draft:
    """Starts from the file at ``path`` if there is one, and loses nothing that it holds."""

    def __init__(self, path: Path, variant: Variant) -> None:
        self.path = path
        self.variant = variant
        self._stored = Book.read(path, variant.name) if path.exists() else Book()
        self.games = self._stored.imported_games()
        self._nodes: dict[Position, BookNode] = {}

    def node(self, position: Position, ply: int) -> BookNode:
        """Return the position's entry, which may have no moves, as reached after ``ply`` plies."""
        node = self._nodes.get(position)
        if node is None:
            moves = self._stored.moves(position)
            branches = {
                entry.move: Branch(
                    position.play(entry.move), entry.value, entry.searched, entry.games
                )
                for entry in sorted(moves, key=lambda entry: str(entry.move))
            }
            node = self._nodes[position] = BookNode(moves[0].ply if moves else ply, branches)
        node.ply = min(node.ply, ply)
        return node

    def stored_searches(self) -> int:
        """Count the positions that had been searched when the file was read."""
        return len({record.key for record in self._stored.records() if record.searched})

    def save(self) -> tuple[int, int]:
        """Replace the file, unless the book is empty. Return its numbers of positions and moves."""
        nodes = {position: node for position, node in self._nodes.items() if node.branches}
        changed = set(map(position_key, nodes))
        records = [record for record in self._stored.records() if record.key not in changed]
        records += [
            BookMove(move, branch.value, node.ply, branch.searched, branch.games).record(position)
            for position, node in nodes.items()
            for move, branch in node.branches.items()
        ]
        if records:
            games = itertools.starmap(game_record, self.games.items())
            write_book(self.path, self.variant.name, [*records, *games])
        return len({record.key for record in records}), len(records)
