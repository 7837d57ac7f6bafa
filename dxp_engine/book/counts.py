"""What a book's values are worth in a game whose draw counts are running.

A book finds each value with every count at its start, under the standard draw rules.
"""

from dxp_engine.engine.book_file import Basis, Book, BookMove
from dxp_engine.game import Position
from dxp_engine.game.position import to_core
from dxp_engine.game.score import Score


def keeps_draws(position: Position) -> bool:
    """No count turns a draw into a win, but other rules may, and so may a king's run in frisian."""
    board = to_core(position)
    return not (board.one_count or board.king_runs)


def keeps_wins(position: Position) -> bool:
    """Tell whether the position is sure to have all its counts at their start."""
    board = to_core(position)
    counting = board.counted or board.reversible_plies or _may_be_held_on_diagonal(position)
    return keeps_draws(position) and not counting


def keeps_value(position: Position, value: int) -> bool:
    return keeps_wins(position) if value else keeps_draws(position)


def doubted(value: int) -> Score:
    """Return the score for a value that a count may spoil."""
    if not (score := Score(value / 100)).decided:
        return score
    return Score.unconfirmed_win() if value > 0 else -Score.unconfirmed_win()


def under_counts(entry: BookMove, position: Position) -> BookMove:
    """Return a book move as it stands in this game, with no certainty that a count may spoil."""
    after = position.play(entry.move)
    outcome = after.outcome()
    if outcome and not outcome.winner:
        return entry._replace(value=0, basis=Basis.PROOF)
    if outcome or keeps_value(position, entry.value) or keeps_value(after, entry.value):
        return entry
    return entry._replace(value=doubted(entry.value).hundredths, basis=Basis.SEARCH)


def moves_under_counts(book: Book, position: Position) -> list[BookMove]:
    """Return a position's book moves as they stand in this game, the best first."""
    entries = (under_counts(stored, position) for stored in book.moves(position))
    return sorted(entries, key=lambda entry: -entry.value)


def _may_be_held_on_diagonal(position: Position) -> bool:
    """The long diagonal's count runs on through a crowning, which restarts those that show."""
    board = to_core(position)
    if board.is_set_up or not position.variant.flying_kings or len(board.kings) < 3:
        return False
    return sorted([len(board.white), len(board.black)]) == [1, 3]
