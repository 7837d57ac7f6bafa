"""Printing a position's book moves."""

import sys

from dxp_engine.book.counts import moves_under_counts
from dxp_engine.engine import EngineOptions
from dxp_engine.engine.book import book_line, playable
from dxp_engine.engine.book_file import load_book, nodes_behind
from dxp_engine.game import Position
from dxp_engine.game.score import Score


def list_moves(position: Position, options: EngineOptions) -> None:
    book = load_book(position.variant.name, options.book_file)
    moves = moves_under_counts(book, position)
    if not moves:
        print(f"{position.fen()} is not in the book")
        return
    print(
        f"{position.turn} to move. Values are in men, for {position.turn}; "
        "* marks what the engine may play.",
        file=sys.stderr,
    )
    chosen = [entry.move for entry in playable(book.moves(position), options)]
    print(f"{'move':<8} {'value':>6}   games  {'nodes':>13}  line")
    for entry in moves:
        line = " ".join(map(str, book_line(book, position, entry.move)[1:]))
        value, star = Score(entry.value / 100).short, "*" if entry.move in chosen else " "
        nodes = nodes_behind(entry, moves)
        basis = entry.basis.name.lower() if entry.basis else f"{nodes:,}" if nodes else "?"
        print(f"{entry.move!s:<8} {value:>6} {star} {entry.games:5}  {basis:>13}  {line}".rstrip())
